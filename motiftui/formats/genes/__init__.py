"""Gene annotations, and lists of genes."""
