"""What sequences look like without motifs: backgrounds, tracts and shuffles."""
