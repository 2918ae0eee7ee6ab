"""Scan a set or a genome for motifs or a pattern, like FIMO."""
