"""Tails, p-values, E-values, backgrounds, priors and shuffles."""
