"""The search of a large set: matrices are fitted to tell targets from controls, and tested on held-out sequences."""
