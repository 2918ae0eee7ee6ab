"""Find the sites of motifs or a pattern, in a set or a genome."""
