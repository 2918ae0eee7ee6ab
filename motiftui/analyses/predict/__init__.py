"""Scoring sequences by a run's model or motifs."""
