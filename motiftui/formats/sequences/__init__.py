"""Files of sequences, and genomes."""
