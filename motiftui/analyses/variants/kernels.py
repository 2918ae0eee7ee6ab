"""The best window over the changed letters of an allele."""

from typing import Any

import numpy as np

from motiftui.kernels.jit import kernel


@kernel
def score_changes(
    codes: Any,
    offsets: Any,
    change_starts: Any,
    change_ends: Any,
    weights: Any,
    first_columns: Any,
    first_matrices: Any,
    sequences: Any,
    motifs: Any,
    scores: Any,
    places: Any,
) -> None:
    """For each sequence and motif asked for, the best score, and its start, width and strand in a row of `places`.

    Motif m has the matrices from `first_matrices[m]`, and matrix k the rows of `weights` from `first_columns[k]`, as
    `stack_strands` lays them out. A window counts if it covers a changed letter or, where none is, spans the join.
    """
    for row in range(len(sequences)):
        sequence, best = sequences[row], -np.inf
        origin, length = offsets[sequence], offsets[sequence + 1] - offsets[sequence]
        for matrix in range(first_matrices[motifs[row]], first_matrices[motifs[row] + 1]):
            first, width = first_columns[matrix], first_columns[matrix + 1] - first_columns[matrix]
            for start in range(
                max(change_starts[sequence] - width + 1, 0), min(change_ends[sequence], length - width + 1)
            ):
                forward = reverse = 0.0
                for column in range(width):
                    code = codes[np.uint64(origin + start + column)]
                    forward += weights[np.uint64(first + column), code, 0]
                    reverse += weights[np.uint64(first + column), code, 1]
                if max(forward, reverse) > best + 1e-9:
                    best = max(forward, reverse)
                    places[row, 0], places[row, 1], places[row, 2] = start, width, -1 if reverse > forward + 1e-9 else 1
        scores[row] = best
