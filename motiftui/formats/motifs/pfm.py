"""Position frequency matrices under a ">" header, as JASPAR and HOMER write them."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from motiftui.formats.motifs.entry import NUMBER, ROW_START, MotifEntry, content_lines, parse_numbers
from motiftui.formats.motifs.writers import column_letters, integer_counts, label_motifs
from motiftui.model.consensus import spell_consensus
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif

_HOMER_FLOOR = 0.001  # the least probability that HOMER scores with


def parse_pfm(text: str) -> Iterator[MotifEntry]:
    """JASPAR has a line for each letter, and HOMER one for each position. A lone matrix may lack its header."""
    lines = content_lines(text)
    starts = [index for index, line in enumerate(lines) if line[0] == ">"]
    if lines and not starts:
        lines, starts = [">", *lines], [0]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        header, letters = lines[start][1:].strip(), ""
        rows: list[list[float]] = []
        for line in lines[start + 1 : end]:
            label = re.match(r"([A-Za-z])[\s\[|:]", line)
            if not rows and len(line) >= 20 and line.isalpha():
                raise ValueError("it holds sequences, not matrices")
            if not (label or ROW_START.match(line.lstrip("[ "))):
                raise ValueError(f"the line {line[:50]!r} is not in the format of MEME, JASPAR, HOMER or TRANSFAC")
            cells = line
            if label:
                letters += label[1]
                cells = line[1:]
            rows.append(parse_numbers(re.sub(r"[\[\]|:]", " ", cells), line))
        homer = re.match(rf"\S+\s+([^\t]+?)\s+{NUMBER}(\s|$)", header[:1000])
        identifier, name = [*header.split(None, 1), "", ""][:2]
        sums_to_one = all(abs(sum(row) - 1) < 0.02 for row in rows)
        if not letters and all(len(row) == 4 for row in rows) and (len(rows) != 4 or sums_to_one):
            yield MotifEntry(homer[1] if homer else identifier, "" if homer else name, rows=rows)
        elif len(set(map(len, rows))) > 1:
            raise ValueError(f"motif {identifier} has lines of different lengths")
        else:
            yield MotifEntry(identifier, name, letters, [list(column) for column in zip(*rows, strict=True)])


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
