"""Whether two motifs keep a fixed distance."""
