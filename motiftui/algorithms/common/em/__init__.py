"""Expectation maximisation, as meme and em use it."""
