"""Sequence sets with a planted motif, whose answer is known."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motiftui.model.alphabet import DNA, Alphabet
from motiftui.model.errors import ParameterError
from motiftui.model.known_runs import known_runs
from motiftui.model.matrices import CountMatrix, ProbabilityMatrix, to_probabilities
from motiftui.model.motif import best_letters
from motiftui.model.sequences import SequenceSet, complement
from motiftui.model.sets.quorum import quorum_count
from motiftui.model.sets.records import Records
from motiftui.model.sites import Sites, make_sites

WIDEST = 300
MOST_SEQUENCES = 1_000_000
MOST_LETTERS = 200_000_000
_BLOCK = 1 << 20  # letters drawn at a time, since each draw takes eight bytes

Codes = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Planted:
    records: Records
    sites: Sites
    consensus: str


def plant(
    *,
    width: int,
    mismatches: int,
    sequences: int,
    length: int,
    quorum: str = "100%",
    alphabet: Alphabet = DNA,
    strands: str = "given",
    matrix: ProbabilityMatrix | None = None,
    gc: float | None = None,
    background: SequenceSet | None = None,
    seed: int = 1,
) -> Planted:
    """Put one site in each of `quorum` sequences: a random word with exactly `mismatches` substitutions.

    With a `matrix`, sites are drawn from it instead, and `width` and `mismatches` are not used. The other letters
    are uniform, or have the G+C share `gc`, or are cut from `background`, whose alphabet then holds.
    """
    if background is not None:
        alphabet = background.alphabet
    if matrix is not None:
        matrix = _normalise_matrix(matrix, alphabet)
        width, mismatches = len(matrix), 0
    _check_sizes(width, mismatches, sequences, length, seed)
    _check_letters(alphabet, strands, gc, background)
    count = quorum_count(str(quorum).strip(), sequences)

    rng = np.random.default_rng(seed)
    if matrix is None:
        word = rng.integers(alphabet.size, size=width, dtype=np.uint8)
        consensus = word.tobytes().translate(alphabet.decoding()).decode()
        copies = _mutate(word, mismatches, count, alphabet.size, rng)
    else:
        consensus = best_letters(matrix, alphabet)
        copies = np.stack([_draw_letters(row, count, rng) for row in matrix], axis=1)
    if background is None:
        rows = _draw_letters(_letter_frequencies(alphabet, gc), sequences * length, rng).reshape(sequences, length)
    else:
        rows = _cut_background(background, sequences, length, rng)

    with_site = rng.choice(sequences, count, replace=False)
    starts = rng.integers(length - width + 1, size=count)
    strand = rng.choice([1, -1] if strands == "both" else [1], count)
    if strands == "both":
        copies[strand < 0] = complement(copies[strand < 0, ::-1], alphabet.size)
    for column in range(width):
        rows[with_site, starts + column] = copies[:, column]

    text = rows.tobytes().translate(alphabet.decoding())
    letters = [text[start : start + length] for start in range(0, len(text), length)]
    names = [f"seq_{number}" for number in range(1, sequences + 1)]
    records = Records(alphabet, names, [""] * sequences, letters)
    return Planted(records, make_sites(with_site, starts, starts + width, strand), consensus)


def _check_sizes(width: int, mismatches: int, sequences: int, length: int, seed: int) -> None:
    if not 2 <= width <= WIDEST:
        raise ParameterError("width", f"must be from 2 to {WIDEST}")
    if not 0 <= mismatches < width:
        raise ParameterError("mismatches", f"must be from 0 to {width - 1}, less than the width")
    if not 1 <= sequences <= MOST_SEQUENCES:
        raise ParameterError("sequences", f"must be from 1 to {MOST_SEQUENCES:,}")
    if length < width:
        raise ParameterError("length", f"must be at least the motif's width, {width}")
    if sequences * length > MOST_LETTERS:
        raise ParameterError("length", f"{sequences:,} x {length:,} is more than the limit of {MOST_LETTERS:,} letters")
    if seed < 0:
        raise ParameterError("seed", "must be at least 0")


def _check_letters(alphabet: Alphabet, strands: str, gc: float | None, background: SequenceSet | None) -> None:
    if strands not in ("given", "both"):
        raise ParameterError("strands", f"must be one of both, given, not {strands!r}")
    if strands == "both" and not alphabet.has_complement:
        raise ParameterError("strands", f"{alphabet.name} sequences have only one strand")
    if gc is None:
        return
    if background is not None:
        raise ParameterError("gc", "cannot be set for a real background")
    if not alphabet.nucleic:
        raise ParameterError("gc", f"does not apply to {alphabet.name} sequences")
    if not 0 <= gc <= 1:
        raise ParameterError("gc", "must be a share from 0 to 1, such as 0.4")


def _normalise_matrix(matrix: NDArray[np.float64], alphabet: Alphabet) -> ProbabilityMatrix:
    matrix = np.asarray(matrix, np.float64)
    if matrix.ndim != 2 or matrix.shape[1] != alphabet.size:
        raise ParameterError("matrix", f"must have {alphabet.size} letters a position, for {alphabet.name} sequences")
    totals = matrix.sum(axis=1, keepdims=True)
    if not (np.isfinite(totals).all() and (matrix >= 0).all() and (totals > 0).all()):
        raise ParameterError("matrix", "must hold probabilities or counts at every position")
    return to_probabilities(CountMatrix(matrix))


def _letter_frequencies(alphabet: Alphabet, gc: float | None) -> NDArray[np.float64]:
    return np.full(alphabet.size, 1 / alphabet.size) if gc is None else np.array([1 - gc, gc, gc, 1 - gc]) / 2


def _draw_letters(frequencies: NDArray[np.float64], count: int, rng: np.random.Generator) -> Codes:
    codes = np.empty(count, np.uint8)
    for start in range(0, count, _BLOCK):
        codes[start : start + _BLOCK] = rng.choice(len(frequencies), min(_BLOCK, count - start), p=frequencies)
    return codes


def _mutate(word: Codes, mismatches: int, count: int, size: int, rng: np.random.Generator) -> Codes:
    changed = rng.permuted(np.tile(np.arange(len(word)) < mismatches, (count, 1)), axis=1)
    substitutes = (word + rng.integers(1, size, changed.shape, np.uint8)) % size
    return np.where(changed, substitutes, word)


def _cut_background(background: SequenceSet, count: int, length: int, rng: np.random.Generator) -> Codes:
    """Pieces without unknown letters. They never overlap, for a shared stretch would score above the planted motif."""
    starts, ends = known_runs(background)
    pieces, spare = np.divmod(ends - starts, length)
    cumulative = np.cumsum(pieces)
    available = int(pieces.sum())
    if available < count:
        raise ParameterError(
            "background",
            f"has room for only {available:,} sequences of {length:,} known letters; ask for fewer or shorter ones",
        )
    chosen = rng.choice(available, count, replace=False)
    run = np.searchsorted(cumulative, chosen, side="right")
    piece_starts = (starts + rng.integers(spare + 1))[run] + (chosen - (cumulative - pieces)[run]) * length
    return np.lib.stride_tricks.sliding_window_view(background.codes, length)[piece_starts]
