"""The default search in proteins and peptides."""
