"""A project's sequence sets, and the ways in which one is made."""
