"""Search all past runs for similar motifs."""
