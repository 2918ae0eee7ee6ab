"""Searching a set in which some sequences are related."""
