"""COSMO: fit the codon model, test every window, and report the best that do not overlap."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.notes import Verdict
from motiftui.algorithms.common.trees.details import SiteAlignment
from motiftui.algorithms.common.trees.orthologs import build_ortholog_motif
from motiftui.algorithms.cosmo.alignment import gap_mask, read_codons, translation_table
from motiftui.algorithms.cosmo.conservation import ConservationTest, Integers
from motiftui.algorithms.cosmo.details import MotifDetails, SearchDetails
from motiftui.algorithms.cosmo.model import CodonModel, Floats
from motiftui.algorithms.cosmo.spec import Parameters
from motiftui.formats.trees import read_tree
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import make_sites
from motiftui.runtime.context import Context
from motiftui.stats.significance import is_significant

_TASK_CELLS = 3000  # codons times nodes
_FITTING_SHARE = 0.4  # of the time


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    tree = read_tree(context.texts["tree"], sequences.names)
    translation, gaps = translation_table(parameters.genetic_code), gap_mask(sequences)
    codons = read_codons(sequences, gaps, translation)
    model = CodonModel(tree, codons, translation)
    rates = model.fit(lambda share: context.report.progress(_FITTING_SHARE * share, "fitting the codon model"))
    windows = _list_windows(gaps.shape[1], parameters.widths(sequences.shape))
    statistics = _test_windows(
        ConservationTest(model, rates, parameters.samples), codons, windows, parameters.seed, context
    )

    motifs: list[Motif] = []
    letters_before = np.pad(
        np.cumsum(~gaps, axis=1, dtype=np.int64), [(0, 0), (1, 0)]
    )  # each record's letters, by column
    taken = np.zeros(gaps.shape[1], bool)
    for index in np.argsort(statistics[:, 0].round(9), kind="stable"):
        (start, end), (log10_pvalue, observed, expected) = windows[index].tolist(), statistics[index].tolist()
        if len(motifs) == parameters.motifs or log10_pvalue > -1e-9:
            break
        if taken[start:end].any():
            continue
        built = _build_motif(sequences, letters_before[:, start], letters_before[:, end], end - start)
        if built is None:
            continue
        motif, alignment = built
        taken[start:end] = True
        residues = translation[codons[motif.sites["sequence"], start // 3 : (end + 2) // 3]]
        details = MotifDetails(
            first_column=start + 1,
            parsimony_score=round(observed),
            expected_score=round(expected, 1),
            log10_pvalue=round(log10_pvalue, 3),
            amino_acids="".join(max(column, key=column.count) for column in residues.T.tolist()),
            alignment=alignment,
        )
        motifs.append(replace(motif, log10_evalue=log10_pvalue + math.log10(len(windows)), details=details.to_json()))
    notes: list[str] = []
    if not any(is_significant(motif.log10_evalue) for motif in motifs):
        notes.append(
            Verdict(
                "No window has an E-value below 0.05: the amino acids and codon usage explain "
                "the conservation. More species, or more distant ones, give more power."
            )
        )
    search_details = SearchDetails(
        windows_tested=len(windows),
        kappa=round(float(rates.kappa), 3),
        omega=round(float(rates.omega), 4),
        substitutions_per_codon=round(float(rates.lengths.sum()), 3),
        tree=tree,
    )
    return Result(motifs, notes, search_details.to_json())


def _list_windows(columns: int, widths: range) -> Integers:
    """Rows of start and end, in order. Whole codons start on a codon."""
    starts, lengths = np.meshgrid(np.arange(0, columns, widths.step), widths, indexing="ij")
    return np.stack([starts, starts + lengths], axis=-1)[starts + lengths <= columns]


def _test_windows(
    conservation: ConservationTest, codons: NDArray[np.uint8], windows: Integers, seed: int, context: Context
) -> Floats:
    step = max(_TASK_CELLS // len(conservation.model.tree), int(np.diff(windows).max()))  # in codons
    chunks = np.split(windows, np.flatnonzero(np.diff(windows[:, 0] // (3 * step))) + 1)

    def test(chunk: Integers) -> Floats:
        first, last = int(chunk[0, 0]) // 3, (chunk[:, 1].max() + 2) // 3
        return conservation.test_windows(codons[:, first:last], chunk - 3 * first, np.random.default_rng([seed, first]))

    parts = []
    for part in context.map(test, chunks):
        parts.append(part)
        share = _FITTING_SHARE + (1 - _FITTING_SHARE) * len(parts) / len(chunks)
        context.report.progress(share, "testing windows", score=-part[:, 0].min())
    return np.concatenate(parts)


def _build_motif(
    sequences: SequenceSet, starts: Integers, ends: Integers, width: int
) -> tuple[Motif, SiteAlignment] | None:
    """From the species that fill the window with known letters, if two or more do."""
    rows = {record: sequences.text(record, starts[record], ends[record]) for record in range(len(sequences))}
    whole = [record for record, row in rows.items() if len(row) == width and sequences.alphabet.wildcard not in row]
    if len(whole) < 2:
        return None
    sites = make_sites(whole, starts[whole], ends[whole])
    return build_ortholog_motif([rows[record] for record in whole], sites, sequences.alphabet, sequences.frequencies())
