"""WINNOWER: build the graph, winnow it, find its cliques and verify them."""

import dataclasses

from motiftui.algorithms.common.exhaustive.cost import Problem
from motiftui.algorithms.common.exhaustive.strategies import STRATEGIES, enumerate_words
from motiftui.algorithms.common.words.near_copies import count_excess_shared_words, refuse_near_copies
from motiftui.algorithms.common.words.options import MAX_SITES, listing_limit, listing_notes
from motiftui.algorithms.common.words.ranking import BestWords, rank_words
from motiftui.algorithms.common.words.significance import WordScorer
from motiftui.algorithms.common.words.windows import WordWindows
from motiftui.algorithms.winnower.graph import Graph
from motiftui.algorithms.winnower.spec import Parameters
from motiftui.model.errors import InputError
from motiftui.model.motif import Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.runtime.stages import staged

_LINKED, _WINNOWED = 0.1, 0.8  # shares of the time
_MAX_MOTIFS = 250_000


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    problem, progress = parameters.problem(sequences.shape), context.report.progress
    windows = WordWindows(sequences, problem.width, problem.both_strands)
    if not windows.counts.any():
        raise InputError(f"No sequence has {problem.width} known letters in a row. Lower the width.")
    if parameters.mismatches is None:
        problem = _limit_mismatches(problem, windows)
    elif not parameters.force:
        refuse_near_copies(windows, problem.mismatches, problem.quorum)
    graph = Graph(windows, problem.mismatches, problem.quorum, context)
    for done in graph.add_edges():
        progress(_LINKED * done, "building the graph")
    level = parameters.level_for(problem)
    details = {"mismatches": problem.mismatches, "quorum": problem.quorum, "level": level}
    details |= {"vertices": len(graph.vertices()), "edges": graph.edge_count}

    for number, done in graph.winnow(level):
        left = (2 - done) * 0.5**number  # the rounds needed are not known, but each is quicker than the last
        progress(_WINNOWED - (_WINNOWED - _LINKED) * left, f"winnowing, round {number}")
    details |= {"vertices left": len(graph.vertices()), "edges left": graph.edge_count}

    cliques = graph.find_cliques(lambda: progress(_WINNOWED, "finding cliques"))
    if cliques is not None:
        details |= {"cliques found": len(cliques), "vertices in cliques": len(graph.vertices())}

    scorer = WordScorer(windows, problem.mismatches)
    best = BestWords(problem.width, listing_limit(parameters.motifs))
    if cliques != []:
        best = _find_centres(graph.mask_removed(), problem, scorer, best.limit, staged(context, "", _WINNOWED, 1))
    motifs = scorer.motifs(best.rank()[0], max_sites=MAX_SITES, context=context)
    notes = listing_notes(best.total, len(motifs), parameters.motifs)
    if cliques is None:
        notes.append(
            "Pruning left too many edges to search for cliques, so every remaining window was checked instead."
        )
    if not motifs:
        reason = "The graph has cliques, but none has a consensus within the allowed mismatches. " if cliques else ""
        notes.append(
            f"No ({problem.width},{problem.mismatches}) motif is in {problem.quorum:,} sequences. {reason}"
            "Raise mismatches, or lower the quorum or the width."
        )
    return Result(motifs, notes, details | {"motifs found": best.total})


def _limit_mismatches(problem: Problem, windows: WordWindows) -> Problem:
    """With fewer mismatches if the sequences are near copies, for every neighbour of a shared word is a motif too."""
    mismatches = problem.mismatches
    while mismatches and count_excess_shared_words(windows, mismatches, problem.quorum, _MAX_MOTIFS):
        mismatches -= 1
    return dataclasses.replace(problem, mismatches=mismatches)


def _find_centres(masked: SequenceSet, problem: Problem, scorer: WordScorer, limit: int, context: Context) -> BestWords:
    """A clique is only a candidate, and may have no centre or several. An exact search of what is left finds them."""
    name, seconds = dataclasses.replace(problem, shape=masked.shape).plan()
    windows = WordWindows(masked, problem.width, problem.both_strands)
    strategy = STRATEGIES[name](windows, problem.mismatches, problem.quorum)
    found = enumerate_words(strategy, seconds, problem.both_strands, context)
    return rank_words(found, scorer, limit, context, "verifying")
