"""Exhaustive search for (l,d) motifs and its cost model, shared by exact, median and winnower."""
