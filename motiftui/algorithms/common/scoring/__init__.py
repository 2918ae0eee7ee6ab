"""The cross-validated score that every method shares."""
