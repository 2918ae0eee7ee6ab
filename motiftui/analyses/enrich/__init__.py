"""Which motifs are commoner in a set than in its control."""
