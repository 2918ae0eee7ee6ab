"""Position frequency matrices under a ">" header, as JASPAR and HOMER write them."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from motiftui.formats.motifs.entry import NUMBER, ROW_START, MotifEntry, content_lines, parse_numbers
from motiftui.formats.motifs.writers import column_letters, integer_counts, label_motifs
from motiftui.model.consensus import spell_consensus
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif

_HOMER_FLOOR = 0.001  # the least probability that HOMER scores with


def parse_pfm(text: str) -> Iterator[MotifEntry]:
    """JASPAR has a line for each letter; HOMER and HOCOMOCO, for each position. A lone matrix needs no header."""
    lines = content_lines(text)
    starts = [index for index, line in enumerate(lines) if line[0] == ">"]
    if lines and not starts:
        lines, starts = [">", *_drop_position_titles([line.replace('"', "") for line in lines])], [0]
    entries = [_parse_block(lines[start:end]) for start, end in pairwise([*starts, len(lines)])]
    layouts = {_lines_are_positions(entry) for entry in entries if not entry.letters and not _is_square(entry)}
    for entry in entries:
        if entry.letters:
            by_position = False
        elif entry.probabilities or not _is_square(entry):
            by_position = _lines_are_positions(entry)
        else:
            by_position = _orient_square(entry, layouts)
        if not by_position:
            entry.rows = [list(column) for column in zip(*entry.rows, strict=True)]
        yield entry


def _drop_position_titles(lines: list[str]) -> list[str]:
    """R and pandas head a matrix with 1, 2, 3 or V1, V2, V3."""
    numbers = [cell.lstrip("VX") for cell in re.split(r"[\s,;]+", lines[0].strip(" ,;"))]
    counts_up = any(numbers == [str(first + each) for each in range(len(numbers))] for first in (0, 1))
    return lines[1:] if counts_up and len(lines) == 5 and all(line[:1].isalpha() for line in lines[1:]) else lines


def _parse_block(lines: list[str]) -> MotifEntry:
    """A header and its lines, which become rows as they stand."""
    header, letters = lines[0][1:].strip(), ""
    rows: list[list[float]] = []
    for line in lines[1:]:
        label = re.match(r"([A-Za-z])[\s\[|:,;]", line)
        if not rows and len(line) >= 20 and line.isalpha():
            raise ValueError("it holds sequences, not matrices")
        if not (label or ROW_START.match(line.lstrip("[ "))):
            raise ValueError(f"the line {line[:50]!r} is not in the format of any motif file that is known")
        cells = line
        if label:
            letters += label[1]
            cells = line[1:]
        rows.append(parse_numbers(re.sub(r"[\[\]|:]", " ", cells), line))
    identifier, name = [*header.split(None, 1), "", ""][:2]
    if len(set(map(len, rows))) > 1:
        raise ValueError(f"the matrix {identifier}".strip() + " has lines of different lengths")
    homer = re.match(rf"\S+\s+([^\t]+?)\s+{NUMBER}(\s|$)", header[:1000])
    if homer and not letters and all(len(row) == 4 and abs(sum(row) - 1) < 0.1 for row in rows):
        return MotifEntry(homer[1], rows=rows, probabilities=True)
    return MotifEntry(identifier, name, letters, rows)


def _lines_are_positions(entry: MotifEntry) -> bool:
    return all(len(row) == 4 for row in entry.rows)


def _is_square(entry: MotifEntry) -> bool:
    return len(entry.rows) == 4 and _lines_are_positions(entry)


def _orient_square(entry: MotifEntry, layouts: set[bool]) -> bool:
    """Whether the lines of a 4 x 4 matrix are positions: as in the file's other matrices, or else by their sums."""
    if len(layouts) == 1:
        return next(iter(layouts))
    matrix = np.nan_to_num(entry.rows, posinf=0, neginf=0).clip(0, 1e15)
    across, down = np.ptp(matrix.sum(axis=1)), np.ptp(matrix.sum(axis=0))
    if abs(across - down) > max(min(across, down), 0.02 * matrix.sum() / 4) or (matrix == matrix.T).all():
        return bool(across < down)
    raise ValueError(
        f"motif {entry.id} is 4 x 4, and its sums do not show whether its lines are letters or positions. "
        "Start the lines with A, C, G and T, or put the header A C G T above them"
    )


def write_jaspar(motifs: Sequence[Motif]) -> Iterator[str]:
    for identifier, name, motif in label_motifs(motifs):
        yield f">{identifier}\t{name}\n"
        for letter, counts in zip(column_letters(motif), integer_counts(motif).T, strict=True):
            yield f"{letter}  [ {' '.join(f'{count:6d}' for count in counts)} ]\n"


def write_homer(motifs: Sequence[Motif]) -> Iterator[str]:
    # Not a generator, so that it refuses before the caller has opened a file.
    if not all(motif.alphabet.nucleic for motif in motifs):
        raise InputError("HOMER's format holds only DNA and RNA motifs. Export these as meme.")
    return (_format_homer(*each) for each in label_motifs(motifs))


def _format_homer(identifier: str, name: str, motif: Motif) -> str:
    # HOMER scores in natural logs against a uniform background. Some nine in ten of the motif's own sites pass.
    weights = np.log(motif.matrix.clip(_HOMER_FLOOR) / 0.25)
    means = (motif.matrix * weights).sum(axis=1)
    deviation = math.sqrt((motif.matrix * (weights - means[:, None]) ** 2).sum())
    threshold = max(means.sum() - 1.3 * deviation, means.sum() / 2) - 0.01
    consensus = spell_consensus(motif.matrix, motif.alphabet).replace("U", "T")
    log_pvalue = (motif.score.log10_pvalue or 0) * math.log(10) if motif.score else 0
    rows = "".join("\t".join(f"{share:.6f}" for share in row) + "\n" for row in motif.matrix)
    return f">{consensus}\t{identifier}-{name}\t{threshold:.6f}\t{log_pvalue:.6f}\n{rows}"
