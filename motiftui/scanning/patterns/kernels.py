"""Matching patterns whose length varies, by flexible gaps or by edits."""

from typing import Any

from numpy import uint64

from motiftui.kernels.jit import kernel


@kernel
def prepend_element(
    codes: Any, offsets: Any, allowed: Any, min_repeats: int, max_repeats: int, tail_ends: Any, ends: Any
) -> None:
    """Put one element in front of a pattern's tail, in linear time whatever its range of repeats.

    `tail_ends` holds, for each start, where the tail's shortest match ends, or -1; `ends` gets the same for the longer
    pattern. Sequence s has a start at each letter and one after its last, so its entries are shifted by s.
    Ends never fall as starts rise, so the nearest start of the tail gives the shortest match.
    """
    for sequence in range(len(offsets) - 1):
        last = offsets[sequence + 1]
        ends[last + sequence] = end = tail_ends[last + sequence] if min_repeats == 0 else -1
        run, nearest = 0, last
        for start in range(last - 1, offsets[sequence] - 1, -1):  # no branches: they would be mispredicted
            run = (run + 1) * allowed[codes[uint64(start)]]
            tail = tail_ends[uint64(start + min_repeats + sequence)] if start + min_repeats <= last else -1
            nearest += (start + min_repeats - nearest) * (tail >= 0)
            end += (tail - end) * (tail >= 0)
            ends[uint64(start + sequence)] = end | -((nearest - start > run) | (nearest - start > max_repeats))


@kernel
def fill_edit_costs(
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
        last_active = -1  # the last cell that is within the limit, or -1 to start afresh
        for text_position in range(offsets[sequence], offsets[sequence + 1]):
            if last_active < 0:
                cells[0] = limit if at_start and text_position > offsets[sequence] else 0
                for position in range(width):
                    cell = cells[position] + deletions[position]
                    cells[position + 1] = cell if cell < limit else limit
                last_active = width
            keys[text_position] = limit
            code = codes[text_position]
            if code == len(substitutions) - 1:
                last_active = -1
                continue
            diagonal, previous_active, last_active = cells[0], last_active, 0
            above = cells[0] = limit if at_start else 0
            for position in range(width):
                if position > previous_active and above >= limit:
                    break
                left = cells[uint64(position + 1)]
                above += deletions[position]
                substituted = diagonal + substitutions[code, position]
                above = substituted if substituted < above else above
                above = left + insertion if left + insertion < above else above
                above = above if above < limit else limit
                cells[uint64(position + 1)], diagonal = above, left
                last_active = position + 1 if above < limit else last_active
            keys[text_position] = cells[width]


@kernel
def copy_letters(codes: Any, starts: Any, ends: Any, strands: Any, alphabet: Any, letters: Any) -> None:
    """Fill a row of `letters` for each match, as far as it has room. `alphabet` ends with the wildcard."""
    for row in range(len(starts)):
        length = ends[row] - starts[row]
        for column in range(length if length < letters.shape[1] else letters.shape[1]):
            if strands[row] > 0:
                letters[row, column] = alphabet[codes[uint64(starts[row] + column)]]
            else:
                letters[row, column] = alphabet[len(alphabet) - 2 - codes[uint64(ends[row] - 1 - column)]]
