"""Making sets of sequences."""
