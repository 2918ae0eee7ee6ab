"""Rank variants by the sites that they make or break."""
