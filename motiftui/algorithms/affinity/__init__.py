"""A binding model that is fitted to measurements, or to a set and its control."""
