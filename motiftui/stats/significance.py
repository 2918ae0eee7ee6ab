"""The one threshold for every verdict on a p-value or E-value."""

import math

LOG10_SIGNIFICANT = math.log10(0.05)


def is_significant(log10_value: float | None) -> bool:
    """Of a p-value or E-value. None, where there was no test, is not significant."""
    return log10_value is not None and log10_value <= LOG10_SIGNIFICANT
