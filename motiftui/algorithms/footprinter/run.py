"""FootPrinter: solve the tables, merge their solutions into regions, and describe the best."""

import math
from dataclasses import asdict

import numpy as np
from Bio.Align import PairwiseAligner

from motiftui.algorithms.common.strand_text import Coverage, StrandText
from motiftui.algorithms.common.trees.orthologs import aligned_motif
from motiftui.algorithms.footprinter.edits import Edits
from motiftui.algorithms.footprinter.labels import Words
from motiftui.algorithms.footprinter.pairs import PairFinder
from motiftui.algorithms.footprinter.regions import Regions, one_strand, regions_of, traced
from motiftui.algorithms.footprinter.spec import MOST_LISTED, Parameters
from motiftui.algorithms.footprinter.substitutions import Substitutions
from motiftui.algorithms.footprinter.tables import Programme
from motiftui.formats.trees import read_tree
from motiftui.model.errors import ParameterError
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites
from motiftui.runtime.context import Context
from motiftui.units import format_count
from motiftui.views.methods.letters import site_letters

_MOST_CELLS = 1e8  # of one table, while it is built
_MOST_TRACED = 2_000_000  # solutions times species
_VARIANT_SHARE = 0.5


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    tree = read_tree(context.texts["tree"], sequences.names)
    tree_length = sum(tree.lengths)
    spans = parameters.least_spans(tree_length)
    if min(spans) > 1 + 1e-9:
        raise ParameterError("spans", f"are all above the length of these species' tree, {tree_length:g}")
    text = StrandText(sequences, parameters.strands == "both")
    finder = PairFinder(context, math.inf if parameters.force else _MOST_CELLS)
    model = (Edits if parameters.indels else Substitutions)(parameters.width, parameters.mismatches, finder)
    words = [Words(text, record, model.lengths) for record in range(len(sequences))]
    tables = list(Programme(tree, words, model, spans if parameters.with_losses else None).solutions())
    ways = sum(table.ways.sum(axis=0) for table in tables) + np.zeros(2)
    total = round(ways.mean() if text.both_strands else ways[0])
    details = {"solutions": total if total < 2**53 else float(total), "tree length": tree_length, "tree": asdict(tree)}
    if not total:
        cure = "lower the spans" if parameters.with_losses else "allow losses"
        note = f"No window is conserved well enough. Raise mismatches, lower the width, or {cure}."
        return Result([], [note], details)

    context.report.progress(0.8, "merging solutions")
    solutions = traced(tables, len(sequences), _MOST_TRACED // len(sequences))
    if text.both_strands:
        solutions = one_strand(solutions, words)
    regions = regions_of(solutions, words, text, parameters.width, parameters.merge)
    motifs, more = _listed(regions, text, parameters, tree_length, context)
    notes = []
    if len(solutions.scores) < total:
        notes.append(
            f"The regions come from {len(solutions.scores):,} of {total:.3g} solutions. "
            "Raise the width, lower mismatches or mask repeats to see all."
        )
    if inverted := sum(len(set(motif.sites["strand"].tolist())) > 1 for motif in motifs):
        notes.append(
            f"In {format_count(inverted, 'region')} a site is inverted. Use --strands given to allow no inversions."
        )
    if more:
        notes.append(f"Listed the best {len(motifs):,} regions. --motifs 0 lists up to {MOST_LISTED:,}.")
    return Result(motifs, notes, details)


def _listed(
    regions: Regions, text: StrandText, parameters: Parameters, tree_length: float, context: Context
) -> tuple[list[Motif], bool]:
    """The best regions, and whether there are more."""
    present = regions.starts >= 0
    everything = text.sites(regions.starts[present], (regions.ends - regions.starts)[present])
    sites = np.split(everything, np.cumsum(present.sum(axis=1))[:-1])
    wanted = min(parameters.motifs or MOST_LISTED, MOST_LISTED)
    chosen = _distinct(regions, sites, text.sequences, wanted, context) if parameters.merge else range(len(sites))
    background = text.sequences.frequencies(text.both_strands)
    motifs = []
    for index in sorted(chosen[:wanted]):
        details = {
            "parsimony score": int(regions.scores[index]),
            "species": len(sites[index]),
            "span": round(float(regions.spans[index]) * tree_length, 9),
            "solutions merged": int(regions.merged[index]),
        }
        rows = _aligned([site_letters(text.sequences, *site[:4]) for site in sites[index].tolist()])
        motifs.append(aligned_motif(rows, sites[index], text.sequences.alphabet, background, details))
    return motifs, len(chosen) > wanted


def _distinct(regions: Regions, sites: list[Sites], sequences: SequenceSet, wanted: int, context: Context) -> list[int]:
    """Regions that are not variants, then the variants that are as good as what they vary.

    A variant lies mostly on better regions that span as much of the tree with no higher score.
    """
    coverages = [Coverage(sequences) for _ in range(regions.scores.max() + 1)]
    distinct: list[int] = []
    equals = []
    tied = Coverage(sequences)  # the regions of the present rank
    for index, (own, score, span) in enumerate(zip(sites, regions.scores, regions.spans + 1, strict=True)):
        if index % 1000 == 0:
            context.report.progress(0.9 + 0.1 * index / len(sites), "listing regions")
        if coverages[score].share(own, span - 1e-9) < _VARIANT_SHARE:
            distinct.append(index)
            if len(distinct) > wanted:
                break
            tied.add(own, regions.ranks[index] + 1)
            for coverage in coverages[score:]:
                coverage.add(own, span)
        elif tied.share(own, regions.ranks[index] + 1) >= _VARIANT_SHARE:
            equals.append(index)
    return distinct + equals


def _aligned(rows: list[str]) -> list[str]:
    """Sites that differ in length, each aligned to the one of middle length."""
    if len(set(map(len, rows))) == 1:
        return rows
    centre = sorted(rows, key=len)[len(rows) // 2]
    aligner = PairwiseAligner(match_score=0, mismatch_score=-1, gap_score=-1)
    split = []  # each row as what lies before the centre's first letter, on it, before its second, and so on
    for row in rows:
        pieces = [""]
        for own, letter in zip(*aligner.align(centre, row)[0], strict=True):
            pieces[-1:] = [pieces[-1] + letter] if own == "-" else [pieces[-1], letter, ""]
        split.append(pieces)
    widths = [max(map(len, column)) for column in zip(*split, strict=True)]
    return ["".join(piece.ljust(width, "-") for piece, width in zip(pieces, widths, strict=True)) for pieces in split]
