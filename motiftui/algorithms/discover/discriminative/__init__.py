"""The quick search: matrices are fitted to tell targets from controls."""
