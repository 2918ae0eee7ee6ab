"""Merging motifs into families."""
