"""How many sequences must hold a motif."""

import math

from motiftui.model.errors import ParameterError


def quorum_count(quorum: str, sequences: int, *, occurrences: bool = False) -> int:
    """A quorum as a count. One in occurrences may exceed the number of sequences."""
    try:
        count = math.ceil(float(quorum[:-1]) * sequences / 100 - 1e-9) if quorum.endswith("%") else int(quorum)
    except (ValueError, OverflowError):
        raise ParameterError("quorum", f"must be a count, or a percentage such as 50%, not {quorum!r}") from None
    if count < 1:
        raise ParameterError("quorum", "must be at least one sequence")
    if count > sequences and not occurrences:
        raise ParameterError("quorum", f"{quorum} is more than the set's {sequences:,} sequences")
    return count
