"""What motifs are called, and the known motifs that they match."""
