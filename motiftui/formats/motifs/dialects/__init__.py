"""One module for each format of motif file."""
