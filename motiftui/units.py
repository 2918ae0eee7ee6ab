"""Numbers as people read them."""

import math


def duration(seconds: float) -> str:
    for unit, size in (("years", 31_557_600), ("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:.3g} {unit}" if seconds >= 1000 * size else f"{seconds / size:.0f} {unit}"
    return f"{seconds:.2f} s" if seconds < 1 else f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"


def memory(size: float) -> str:
    return f"{max(size / 1e6, 1):.0f} MB" if size < 1e9 else f"{size / 1e9:.3g} GB"


def probability(log10: float | None) -> str:
    """A p-value or E-value from its logarithm, which may lie far outside the range of a float."""
    if log10 is None or not math.isfinite(log10):
        return "-"
    if -2 <= log10 < 1.99:
        return f"{10**log10:.2g}"
    exponent = math.floor(log10)
    mantissa = round(10 ** (log10 - exponent), 1)
    return f"1.0e{exponent + 1}" if mantissa == 10 else f"{mantissa}e{exponent}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
