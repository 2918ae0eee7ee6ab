"""Patterns of residues and classes, such as [KR]VxF: finding the least likely one, and its E-value."""
