"""Searches over alignments of sites, as gibbs, greedy and anneal make them."""
