"""The byte layouts that projects, libraries and workers use."""
