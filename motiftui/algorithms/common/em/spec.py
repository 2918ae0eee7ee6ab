"""Sizes that both the EM searches and their estimates of running time use."""

SAMPLE_LETTERS = 120_000  # starting points are screened and first refined on about this much of a large set
SAMPLE_SEQUENCES = 20
