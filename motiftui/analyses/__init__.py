"""Questions about motifs: one package each."""
