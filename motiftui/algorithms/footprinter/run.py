"""FootPrinter: solve the tables, merge their solutions into regions, and describe the best."""

import math
from dataclasses import replace

import numpy as np
from Bio.Align import PairwiseAligner

from motiftui.algorithms.common.strand_text import Coverage, StrandText
from motiftui.algorithms.common.trees.orthologs import build_ortholog_motif
from motiftui.algorithms.footprinter.details import MotifDetails, SearchDetails
from motiftui.algorithms.footprinter.edits import EditModel
from motiftui.algorithms.footprinter.labels import Words
from motiftui.algorithms.footprinter.pairs import PairFinder
from motiftui.algorithms.footprinter.regions import Regions, merge_regions, orient_solutions, trace_solutions
from motiftui.algorithms.footprinter.spec import MOST_LISTED, Parameters
from motiftui.algorithms.footprinter.substitutions import SubstitutionModel
from motiftui.algorithms.footprinter.tables import SubstringParsimony
from motiftui.formats.trees import read_tree
from motiftui.model.errors import ParameterError
from motiftui.model.motif import Motif, Result
from motiftui.model.results.report import site_texts
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites
from motiftui.runtime.context import Context
from motiftui.units import format_count

_MOST_CELLS = 1e8  # of one table, while it is built
_MOST_TRACED = 2_000_000  # solutions times species
_VARIANT_SHARE = 0.5


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    tree = read_tree(context.texts["tree"], sequences.names)
    tree_length = sum(tree.lengths)
    spans = parameters.least_spans(tree_length)
    if min(spans) > 1 + 1e-9:
        raise ParameterError("spans", f"all exceed the total branch length of the tree, {tree_length:g}")
    text = StrandText(sequences, parameters.strands == "both")
    finder = PairFinder(context, math.inf if parameters.force else _MOST_CELLS)
    model = (EditModel if parameters.indels else SubstitutionModel)(parameters.width, parameters.mismatches, finder)
    words = [Words(text, record, model.lengths) for record in range(len(sequences))]
    tables = list(SubstringParsimony(tree, words, model, spans if parameters.with_losses else None).solve())
    choice_counts = sum(table.choice_counts.sum(axis=0) for table in tables) + np.zeros(2)
    total = round(choice_counts.mean() if text.both_strands else choice_counts[0])
    details = SearchDetails(total if total < 2**53 else float(total), tree_length, tree).to_json()
    if not total:
        cure = "lower the spans" if parameters.with_losses else "allow losses"
        note = f"No window is conserved well enough. Raise mismatches, lower the width, or {cure}."
        return Result([], [note], details)

    context.report.progress(0.8, "merging solutions")
    solutions = trace_solutions(tables, len(sequences), _MOST_TRACED // len(sequences))
    if text.both_strands:
        solutions = orient_solutions(solutions, words)
    regions = merge_regions(solutions, words, text, parameters.width, parameters.merge)
    motifs, more = _list_motifs(regions, text, parameters, tree_length, context)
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


def _list_motifs(
    regions: Regions, text: StrandText, parameters: Parameters, tree_length: float, context: Context
) -> tuple[list[Motif], bool]:
    """The best regions, and whether there are more."""
    present = regions.starts >= 0
    all_sites = text.sites(regions.starts[present], (regions.ends - regions.starts)[present])
    sites = np.split(all_sites, np.cumsum(present.sum(axis=1))[:-1])
    wanted = min(parameters.motifs or MOST_LISTED, MOST_LISTED)
    chosen = (
        _select_distinct(regions, sites, text.sequences, wanted, context) if parameters.merge else range(len(sites))
    )
    background = text.sequences.frequencies(text.both_strands)
    motifs = []
    for index in sorted(chosen[:wanted]):
        rows = _align_sites(site_texts(text.sequences, sites[index]))
        motif, alignment = build_ortholog_motif(rows, sites[index], text.sequences.alphabet, background)
        details = MotifDetails(
            parsimony_score=int(regions.scores[index]),
            species=len(sites[index]),
            span=round(float(regions.spans[index]) * tree_length, 9),
            solutions_merged=int(regions.merged[index]),
            alignment=alignment,
        )
        motifs.append(replace(motif, details=details.to_json()))
    return motifs, len(chosen) > wanted


def _select_distinct(
    regions: Regions, sites: list[Sites], sequences: SequenceSet, wanted: int, context: Context
) -> list[int]:
    """Regions that are not variants, then the variants that are as good as the region that they overlap.

    A variant lies mostly on better regions that span as much of the tree with no higher score.
    """
    coverages = [Coverage(sequences) for _ in range(regions.scores.max() + 1)]
    distinct: list[int] = []
    ties = []
    tied = Coverage(sequences)  # the regions of the present rank
    for index, (region_sites, score, span) in enumerate(zip(sites, regions.scores, regions.spans + 1, strict=True)):
        if index % 1000 == 0:
            context.report.progress(0.9 + 0.1 * index / len(sites), "listing regions")
        if coverages[score].share(region_sites, span - 1e-9) < _VARIANT_SHARE:
            distinct.append(index)
            if len(distinct) > wanted:
                break
            tied.add(region_sites, regions.ranks[index] + 1)
            for coverage in coverages[score:]:
                coverage.add(region_sites, span)
        elif tied.share(region_sites, regions.ranks[index] + 1) >= _VARIANT_SHARE:
            ties.append(index)
    return distinct + ties


def _align_sites(rows: list[str]) -> list[str]:
    """Centre-star alignment of sites that differ in length, around the one of median length."""
    if len(set(map(len, rows))) == 1:
        return rows
    centre = sorted(rows, key=len)[len(rows) // 2]
    aligner = PairwiseAligner(match_score=0, mismatch_score=-1, gap_score=-1)
    split = []  # each row as what lies before the centre's first letter, on it, before its second, and so on
    for row in rows:
        pieces = [""]
        for centre_letter, letter in zip(*aligner.align(centre, row)[0], strict=True):
            if centre_letter == "-":
                pieces[-1] += letter
            else:
                pieces += [letter, ""]
        split.append(pieces)
    widths = [max(map(len, column)) for column in zip(*split, strict=True)]
    return ["".join(piece.ljust(width, "-") for piece, width in zip(pieces, widths, strict=True)) for pieces in split]
