"""A project's work in flight."""
