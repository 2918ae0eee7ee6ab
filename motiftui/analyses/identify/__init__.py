"""Which known motifs a motif resembles."""
