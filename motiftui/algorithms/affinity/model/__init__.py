"""The binding model, and what it predicts."""
