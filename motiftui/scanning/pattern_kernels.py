"""Matching patterns whose length varies, by flexible gaps or by edits."""

from typing import Any

from numpy import uint64

from motiftui.kernels.jit import kernel


@kernel
def shortest_ends(codes: Any, offsets: Any, allowed: Any, least: int, most: int, later: Any, ends: Any) -> None:
    """Put one element in front of a pattern's tail, in linear time whatever its range of repeats.

    `later` holds, for each start, where the tail's shortest match ends, or -1; `ends` gets the same for the longer
    pattern. Sequence s has a start at each letter and one after its last, so its entries are shifted by s.
    Ends never fall as starts rise, so the nearest start of the tail gives the shortest match.
    """
    for sequence in range(len(offsets) - 1):
        last = offsets[sequence + 1]
        ends[last + sequence] = end = later[last + sequence] if least == 0 else -1
        run, nearest = 0, last
        for start in range(last - 1, offsets[sequence] - 1, -1):  # arithmetic, not branches, which letters would foil
            run = (run + 1) * allowed[codes[uint64(start)]]
            tail = later[uint64(start + least + sequence)] if start + least <= last else -1
            nearest += (start + least - nearest) * (tail >= 0)
            end += (tail - end) * (tail >= 0)
            ends[uint64(start + sequence)] = end | -((nearest - start > run) | (nearest - start > most))


@kernel
def near_ends(
    codes: Any,
    offsets: Any,
    substitutions: Any,
    deletions: Any,
    insertion: int,
    limit: int,
    at_start: bool,
    cells: Any,
    keys: Any,
) -> None:
    """For each letter, the key of the cheapest match that ends on it (Sellers 1980, with Ukkonen's cut-off).

    A key is a sum of costs and, in its low bits, of 1 for each letter matched. Keys of `limit` or more are failures.
    `substitutions` has a row for each letter, the unknown last, and a column for each position of the pattern.
    """
    width = len(deletions)
    for sequence in range(len(offsets) - 1):
        live = -1  # the last cell that is within the limit, or -1 to start afresh
        for place in range(offsets[sequence], offsets[sequence + 1]):
            if live < 0:
                cells[0] = limit if at_start and place > offsets[sequence] else 0
                for position in range(width):
                    cell = cells[position] + deletions[position]
                    cells[position + 1] = cell if cell < limit else limit
                live = width
            keys[place] = limit
            code = codes[place]
            if code == len(substitutions) - 1:
                live = -1
                continue
            diagonal, reach, live = cells[0], live, 0
            above = cells[0] = limit if at_start else 0
            for position in range(width):
                if position > reach and above >= limit:
                    break
                left = cells[uint64(position + 1)]
                above += deletions[position]
                above = (
                    diagonal + substitutions[code, position]
                    if diagonal + substitutions[code, position] < above
                    else above
                )
                above = left + insertion if left + insertion < above else above
                above = above if above < limit else limit
                cells[uint64(position + 1)], diagonal = above, left
                live = position + 1 if above < limit else live
            keys[place] = cells[width]
