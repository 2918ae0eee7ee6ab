"""What differs between targets and real controls: their composition, and motifs beyond it."""
