"""Find sequence motifs in DNA, RNA and protein."""

__version__ = "0.2.0"
