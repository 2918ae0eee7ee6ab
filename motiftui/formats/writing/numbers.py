"""Numbers as other programs read them. Those for people are in units.py."""

import math

LOG10_ROUNDS_UP = 0.000217  # 9.995 rounds up to the next power of ten


def format_scientific(log10: float) -> str:
    """Three figures of a number from its logarithm, which may lie far outside the range of a float."""
    exponent = math.floor(log10 + LOG10_ROUNDS_UP)
    return f"{10 ** (log10 - exponent):.2f}e{exponent:+03d}"
