"""Tabulate which sequence has which motif."""
