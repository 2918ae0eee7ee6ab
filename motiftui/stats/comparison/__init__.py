"""Comparing motifs with one another, with known motifs and with true sites."""
