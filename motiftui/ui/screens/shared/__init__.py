"""Screens that others build on or open."""
