"""Matrices and patterns over sequences."""
