"""Files of motifs, and patterns."""
