"""Numbers and names as people read them, on the screens, on the command line and in reports."""

import math
import re
from collections.abc import Mapping, Sequence

_TIME_UNITS = (("years", 31_557_600), ("days", 86_400), ("h", 3600), ("min", 60))  # each in seconds


def format_value(value: object) -> str:
    """A parameter or a figure of any type: "-", "yes", "12,000" or "0.1235"."""
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:.4g}"
    return str(value)


def format_scalars(details: Mapping[str, object]) -> dict[str, str]:
    """The details that are one number or string. Lists and tables are left out."""
    return {key: format_value(value) for key, value in details.items() if isinstance(value, str | int | float)}


def format_duration(seconds: float) -> str:
    for unit, size in _TIME_UNITS:
        if seconds >= 1000 * size:
            return f"{seconds / size:.3g} {unit}"
        if seconds >= 1.5 * size:
            return f"{seconds / size:.0f} {unit}"
    if seconds < 1:
        return f"{seconds:.2f} s"
    if seconds < 10:
        return f"{seconds:.1f} s"
    return f"{seconds:.0f} s"


def format_memory(size: float) -> str:
    """From a size in bytes."""
    return f"{max(size / 1e6, 1):.0f} MB" if size < 1e9 else f"{size / 1e9:.3g} GB"


def format_probability(log10: float | None) -> str:
    """A p-value or E-value from its logarithm, which may lie far outside the range of a float."""
    if log10 is None or not math.isfinite(log10):
        return "-"
    if -2 <= log10 < 1.99:
        return f"{10**log10:.2g}"
    exponent = math.floor(log10)
    mantissa = round(10 ** (log10 - exponent), 1)
    return f"1.0e{exponent + 1}" if mantissa == 10 else f"{mantissa:.1f}e{exponent}"


def parse_log10(number: str) -> float | None:
    """The logarithm of a number that may be too small for a float, such as 1e-400. None unless it is above 0."""
    parts = re.fullmatch(r"(\d{1,30}(?:\.\d*)?|\.\d+)(?:e([-+]?\d{1,9}))?", number.lower())
    return math.log10(float(parts[1])) + int(parts[2] or 0) if parts and float(parts[1]) else None


def format_count(number: int, noun: str) -> str:
    """Such as "1 site" or "1,200 sites"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def format_tick(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def choose_round_numbers(low: float, high: float, most: int) -> range:
    """Whole multiples of 1, 2 or 5 times a power of ten."""
    least = max((high - low) / (most - 1), 1)
    power = 10 ** math.floor(math.log10(least))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
    return range(math.ceil(low / step) * step, math.floor(high) + 1, step)


def list_some(names: Sequence[str], most: int = 3) -> str:
    """Such as "a, b, c and 12 more". A very long name is cut short."""
    shown = ", ".join(name[:60] for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def blank_controls(text: str) -> str:
    """Replace control characters, which a terminal would obey, with spaces."""
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)
