"""Fitting the binding model."""
