"""The evidence for a motif against a model of the background, and the thorough search that maximises it."""
