"""COSMO: fit the codon model, test every window, and report the best that do not overlap."""

import math
from dataclasses import asdict, replace

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.trees.orthologs import aligned_motif
from motiftui.algorithms.cosmo.alignment import amino_acids, codons_of, gap_mask
from motiftui.algorithms.cosmo.conservation import Conservation, Integers
from motiftui.algorithms.cosmo.model import CodonModel, Floats
from motiftui.algorithms.cosmo.spec import Parameters
from motiftui.formats.trees import read_tree
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import make_sites
from motiftui.runtime.context import Context

SIGNIFICANT = 0.05

_TASK_CELLS = 3000  # codons times nodes
_FITTING = 0.4  # of the time


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    tree = read_tree(context.texts["tree"], sequences.names)
    translation, gaps = amino_acids(parameters.genetic_code), gap_mask(sequences)
    codons = codons_of(sequences, gaps, translation)
    model = CodonModel(tree, codons, translation)
    rates = model.fit(lambda share: context.report.progress(_FITTING * share, "fitting the codon model"))
    windows = _windows(gaps.shape[1], parameters.widths(sequences.shape))
    figures = _tested(Conservation(model, rates, parameters.samples), codons, windows, parameters.seed, context)

    motifs: list[Motif] = []
    before = np.pad(np.cumsum(~gaps, axis=1, dtype=np.int64), [(0, 0), (1, 0)])  # each record's letters, by column
    taken = np.zeros(gaps.shape[1], bool)
    for index in np.argsort(figures[:, 0].round(9), kind="stable"):
        (start, end), (tail, observed, expected) = windows[index].tolist(), figures[index].tolist()
        if len(motifs) == parameters.motifs or tail > -1e-9:
            break
        if taken[start:end].any() or not (motif := _motif(sequences, before[:, start], before[:, end], end - start)):
            continue
        taken[start:end] = True
        residues = translation[codons[motif.sites["sequence"], start // 3 : (end + 2) // 3]]
        details = {
            "first column": start + 1,
            "parsimony score": round(observed),
            "expected score": round(expected, 1),
            "log10 p-value": round(tail, 3),
            "amino acids": "".join(max(column, key=column.count) for column in residues.T.tolist()),
        }
        motifs.append(replace(motif, log10_evalue=tail + math.log10(len(windows)), details=details | motif.details))
    notes = []
    if not any((motif.log10_evalue or 0) <= math.log10(SIGNIFICANT) for motif in motifs):
        notes.append(
            f"No window has an E-value below {SIGNIFICANT}: the amino acids and codon usage explain the conservation. "
            "More species, or more distant ones, give more power."
        )
    fitted = {
        "windows tested": len(windows),
        "transition ratio": round(float(rates.kappa), 3),
        "dN/dS": round(float(rates.omega), 4),
        "substitutions per codon": round(float(rates.lengths.sum()), 3),
    }
    return Result(motifs, notes, {**fitted, "tree": asdict(tree)})


def _windows(columns: int, widths: range) -> Integers:
    """Rows of start and end, in order. Whole codons start on a codon."""
    starts, lengths = np.meshgrid(np.arange(0, columns, widths.step), widths, indexing="ij")
    return np.stack([starts, starts + lengths], axis=-1)[starts + lengths <= columns]


def _tested(
    conservation: Conservation, codons: NDArray[np.uint8], windows: Integers, seed: int, context: Context
) -> Floats:
    step = max(_TASK_CELLS // len(conservation.model.tree), int(np.diff(windows).max()))  # in codons
    pieces = np.split(windows, np.flatnonzero(np.diff(windows[:, 0] // (3 * step))) + 1)

    def test(piece: Integers) -> Floats:
        first, last = int(piece[0, 0]) // 3, (piece[:, 1].max() + 2) // 3
        return conservation.windows(codons[:, first:last], piece - 3 * first, np.random.default_rng([seed, first]))

    parts = []
    for part in context.map(test, pieces):
        parts.append(part)
        share = _FITTING + (1 - _FITTING) * len(parts) / len(pieces)
        context.report.progress(share, "testing windows", score=-part[:, 0].min())
    return np.concatenate(parts)


def _motif(sequences: SequenceSet, starts: Integers, ends: Integers, width: int) -> Motif | None:
    """From the species that fill the window with known letters, if two or more do."""
    rows = {record: sequences.text(record, starts[record], ends[record]) for record in range(len(sequences))}
    whole = [record for record, row in rows.items() if len(row) == width and sequences.alphabet.wildcard not in row]
    if len(whole) < 2:
        return None
    sites = make_sites(whole, starts[whole], ends[whole])
    return aligned_motif([rows[record] for record in whole], sites, sequences.alphabet, sequences.frequencies(), {})
