"""Reading motifs, in any of the formats of registry.py.

Only JASPAR's sites are left to Biopython. Its other readers round MEME's probabilities to whole counts, drop names, or
stop at small departures of layout.
"""

import math
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from motiftui.formats.motifs.entry import MotifEntry
from motiftui.formats.motifs.registry import MOTIF_READERS
from motiftui.formats.text import normalise_text, read_text
from motiftui.model.alphabet import DNA, PROTEIN, RNA, Alphabet, parse_alphabet
from motiftui.model.consensus import spell_consensus
from motiftui.model.errors import InputError
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.motif import Motif, Rule
from motiftui.model.names.factors import are_rna_binding
from motiftui.units import parse_log10

LARGEST_FILE = 100_000_000
MOST_MOTIFS = 100_000
WIDEST_MOTIF = 5_000


class NoMotifsError(InputError):
    """A file is well formed, but empty."""


def read_motifs(path: Path | str) -> list[Motif]:
    """Each motif's `name` is the factor's, or else its `id`."""
    return parse_motifs(read_text(path, LARGEST_FILE), str(path))


def parse_motifs(text: str, source: str = "The text") -> list[Motif]:
    text = normalise_text(text, source)
    reader = next(reader for reader in MOTIF_READERS if reader.detect(text))
    try:
        entries = list(islice(reader.parse(text), MOST_MOTIFS + 1))
        motifs = list(map(_build_motif, entries))
    except ValueError as error:
        raise InputError(f"Cannot read {source} as motifs: {str(error).rstrip('.')}.") from error
    if not motifs:
        raise NoMotifsError(f"{source} holds no motifs.")
    if len(motifs) > MOST_MOTIFS:
        raise InputError(f"{source} has too many motifs: the limit is {MOST_MOTIFS:,}.")
    if all(entry.strands != 2 for entry in entries) and are_rna_binding([motif.name for motif in motifs]):
        return [with_alphabet(motif, RNA) if motif.alphabet == DNA else motif for motif in motifs]
    return motifs


def with_alphabet(motif: Motif, alphabet: Alphabet) -> Motif:
    """A DNA motif as RNA, or the reverse. Most collections of RNA motifs are spelt with T."""
    return replace(motif, alphabet=alphabet, consensus=spell_consensus(motif.matrix, alphabet), single_strand=False)


def _build_motif(entry: MotifEntry) -> Motif:
    label = f"motif {entry.id}".strip()
    if not entry.rows:
        raise ValueError(f"{label} has no matrix of counts or probabilities")
    if len(entry.rows) > WIDEST_MOTIF:
        raise ValueError(f"{label} is too wide: the limit is {WIDEST_MOTIF:,} positions")
    if entry.width and float(entry.width) != len(entry.rows):
        raise ValueError(f"{label} should have {entry.width} positions but has {len(entry.rows)}, as if cut short")
    letters = entry.letters or (PROTEIN if len(entry.rows[0]) == PROTEIN.size else DNA).letters
    alphabet = entry.alphabet or parse_alphabet(letters)
    letters = alphabet.normalise_case(letters)
    if any(len(row) != alphabet.size for row in entry.rows) or len(letters) != alphabet.size:
        raise ValueError(f"{label} needs {alphabet.size} numbers at each position, for {letters}")
    counts = np.array(entry.rows)[:, [letters.index(letter) for letter in alphabet.letters]]
    if not ((counts >= 0) & (counts < 1e15)).all():
        raise ValueError(f"{label} must hold counts or probabilities, not weights or other numbers")
    totals = counts.sum(axis=1, keepdims=True)
    if not totals.any() or (entry.probabilities and abs(totals - 1).max() > 0.1):
        raise ValueError(f"{label} has a position whose probabilities do not add up to 1")
    uniform = np.full(counts.shape, 1 / alphabet.size)
    matrix = ProbabilityMatrix(np.divide(counts, totals, out=uniform, where=totals > 0))
    sites = 0.0
    if entry.sites:
        sites = float(entry.sites)
    elif totals.max() > 1.5:  # counts, not probabilities
        sites = totals.max()
    consensus = entry.pattern or spell_consensus(matrix, alphabet)
    return Motif(
        consensus,
        alphabet,
        matrix,
        _build_background(entry.background, alphabet),
        log10_evalue=parse_log10(entry.evalue or ""),  # files give 0 where they have none
        name=" ".join((entry.name or entry.id or consensus).split()),
        id=entry.id or consensus,
        rule=Rule("pattern") if entry.pattern else None,
        single_strand=entry.strands == 1 and alphabet.double_stranded,
        family=entry.family,
        source_sites=round(sites) if 1 <= sites < math.inf else None,
    )


def _build_background(shares: dict[str, float], alphabet: Alphabet) -> np.ndarray:
    given = np.array([shares.get(letter, math.nan) for letter in alphabet.letters]).clip(1e-6)
    return given / given.sum() if np.isfinite(given).all() else np.full(alphabet.size, 1 / alphabet.size)
