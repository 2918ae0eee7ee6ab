"""Search all past runs for motifs like these."""
