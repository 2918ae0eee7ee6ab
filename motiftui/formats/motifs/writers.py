"""Motifs in the formats of MEME, JASPAR, HOMER and TRANSFAC."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from motiftui.formats.intervals.site_writers import scientific
from motiftui.formats.writer import Writer
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif, degenerate_letters

_FINE_TOTAL = 100_000
_HOMER_FLOOR = 0.001  # the least probability that HOMER scores with


def motif_id(number: int, motif: Motif) -> str:
    """One word that names a motif in every export. A motif that was read from a file keeps its own."""
    return "_".join(motif.id.split()) or f"motif_{number}"


def write_meme(motifs: Sequence[Motif]) -> Iterator[str]:
    yield "MEME version 4\n\n"
    if not motifs:
        return
    alphabet = motifs[0].alphabet
    letters = "".join(sorted(alphabet.letters))  # MEME's columns are in this order, whatever the definition's
    order = [alphabet.letters.index(letter) for letter in letters]
    if alphabet.name == "custom":
        yield "\n".join(['ALPHABET "custom"', *letters, "END ALPHABET\n\n"])
    else:
        yield f"ALPHABET= {letters}\n\n"
    if alphabet.nucleic:
        both = alphabet.name == "DNA" and any(motif.rule is None or motif.rule.both_strands for motif in motifs)
        yield "strands: + -\n\n" if both else "strands: +\n\n"
    frequencies = " ".join(f"{alphabet.letters[code]} {motifs[0].background[code]:.6f}" for code in order)
    yield f"Background letter frequencies\n{frequencies}\n\n"
    for identifier, name, motif in _labelled(motifs):
        known = motif.log10_evalue is not None and math.isfinite(motif.log10_evalue)
        evalue = scientific(motif.log10_evalue or 0) if known else "0"
        yield f"MOTIF {identifier} {name.replace(' ', '_')}\n"
        yield f"letter-probability matrix: alength= {alphabet.size} w= {motif.width} "
        yield f"nsites= {_site_count(motif) or _FINE_TOTAL} E= {evalue}\n"
        yield "".join(" " + " ".join(f"{share:.6f}" for share in row) + "\n" for row in motif.matrix[:, order]) + "\n"


def write_jaspar(motifs: Sequence[Motif]) -> Iterator[str]:
    for identifier, name, motif in _labelled(motifs):
        yield f">{identifier}\t{name}\n"
        for letter, counts in zip(_column_letters(motif), _counts(motif).T, strict=True):
            yield f"{letter}  [ {' '.join(f'{count:6d}' for count in counts)} ]\n"


def write_transfac(motifs: Sequence[Motif]) -> Iterator[str]:
    for identifier, name, motif in _labelled(motifs):
        yield f"AC  {identifier}\nXX\nID  {identifier}\nXX\nNA  {name}\nXX\n"
        yield "P0" + "".join(f"{letter:>8}" for letter in _column_letters(motif)) + "\n"
        consensus = degenerate_letters(motif.matrix, motif.alphabet)
        for position, (counts, letter) in enumerate(zip(_counts(motif), consensus, strict=True), 1):
            yield f"{position:02d}" + "".join(f"{count:8d}" for count in counts) + f"      {letter}\n"
        yield "XX\n//\n"


def write_homer(motifs: Sequence[Motif]) -> Iterator[str]:
    # Not a generator, so that it refuses before the caller has opened a file.
    if not all(motif.alphabet.nucleic for motif in motifs):
        raise InputError("HOMER's format holds only DNA and RNA motifs. Export these as meme.")
    return (_homer_entry(*each) for each in _labelled(motifs))


MOTIF_WRITERS = {
    "meme": Writer("Motifs, for the MEME Suite", write_meme),
    "jaspar": Writer("Motifs, as JASPAR counts", write_jaspar),
    "homer": Writer("Motifs, for HOMER", write_homer),
    "transfac": Writer("Motifs, as TRANSFAC counts", write_transfac),
}


def _homer_entry(identifier: str, name: str, motif: Motif) -> str:
    # HOMER scores in natural logs against a uniform background. Some nine in ten of the motif's own sites pass.
    weights = np.log(motif.matrix.clip(_HOMER_FLOOR) / 0.25)
    means = (motif.matrix * weights).sum(axis=1)
    spread = math.sqrt((motif.matrix * (weights - means[:, None]) ** 2).sum())
    threshold = max(means.sum() - 1.3 * spread, means.sum() / 2) - 0.01
    consensus = degenerate_letters(motif.matrix, motif.alphabet).replace("U", "T")
    log_pvalue = (motif.score.log10_pvalue or 0) * math.log(10) if motif.score else 0
    rows = "".join("\t".join(f"{share:.6f}" for share in row) + "\n" for row in motif.matrix)
    return f">{consensus}\t{identifier}-{name}\t{threshold:.6f}\t{log_pvalue:.6f}\n{rows}"


def _labelled(motifs: Sequence[Motif]) -> Iterator[tuple[str, str, Motif]]:
    for number, motif in enumerate(motifs, 1):
        yield motif_id(number, motif), " ".join((motif.name or motif.consensus).split()), motif


def _column_letters(motif: Motif) -> str:
    """Readers of counts know T but not U."""
    return "ACGT" if motif.alphabet.nucleic else motif.alphabet.letters


def _site_count(motif: Motif) -> int:
    return motif.site_count


def _counts(motif: Motif) -> NDArray[np.int64]:
    """Whole counts, as some readers take no other: the sites' own where they give the matrix, or else finer ones."""
    total = _site_count(motif)
    if not total or abs(motif.matrix - (motif.matrix * total).round() / total).max() > 1 / _FINE_TOTAL:
        total = _FINE_TOTAL
    # Rounding running sums keeps every position's total the same.
    return np.diff((motif.matrix.cumsum(axis=1) * total).round().astype(np.int64), prepend=0)
