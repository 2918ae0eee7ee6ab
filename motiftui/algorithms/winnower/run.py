"""WINNOWER: build the graph, winnow it, find its cliques and verify them."""

import dataclasses

from motiftui.algorithms.common.exhaustive.cost import Problem
from motiftui.algorithms.common.exhaustive.strategies import STRATEGIES, found_words
from motiftui.algorithms.common.words.near_copies import floods, refuse_flood
from motiftui.algorithms.common.words.options import MOST_SITES, listing_limit, listing_notes
from motiftui.algorithms.common.words.ranking import BestWords, best_words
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
_MOST_MOTIFS = 250_000


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    problem, progress = parameters.problem(sequences.shape), context.report.progress
    windows = WordWindows(sequences, problem.width, problem.both_strands)
    if not windows.counts.any():
        raise InputError(f"No sequence has {problem.width} known letters in a row. Lower the width.")
    if parameters.mismatches is None:
        problem = _within_reason(problem, windows)
    elif not parameters.force:
        refuse_flood(windows, problem.mismatches, problem.quorum)
    graph = Graph(windows, problem.mismatches, problem.quorum, context)
    for done in graph.link():
        progress(_LINKED * done, "building the graph")
    level = parameters.level_for(problem)
    details = {"mismatches": problem.mismatches, "quorum": problem.quorum, "level": level}
    details |= {"vertices": len(graph.vertices()), "edges": graph.edge_count}

    for number, done in graph.winnow(level):
        left = (2 - done) * 0.5**number  # the rounds needed are not known, but each is quicker than the last
        progress(_WINNOWED - (_WINNOWED - _LINKED) * left, f"winnowing, round {number}")
    details |= {"vertices left": len(graph.vertices()), "edges left": graph.edge_count}

    cliques = graph.cliques(lambda: progress(_WINNOWED, "finding cliques"))
    if cliques is not None:
        details |= {"cliques found": len(cliques), "vertices in cliques": len(graph.vertices())}

    scorer = WordScorer(windows, problem.mismatches)
    best = BestWords(problem.width, listing_limit(parameters.motifs))
    if cliques != []:
        best = _centres(graph.remains(), problem, scorer, best.limit, staged(context, "", _WINNOWED, 1))
    motifs = scorer.motifs(best.ranked()[0], most_sites=MOST_SITES, context=context)
    notes = listing_notes(best.total, len(motifs), parameters.motifs)
    if cliques is None:
        notes.append("Winnowing left too dense a graph to search for cliques, so all that was left was verified.")
    if not motifs:
        reason = "The graph has cliques, but no word is near all the windows of one. " if cliques else ""
        notes.append(
            f"No ({problem.width},{problem.mismatches}) motif is in {problem.quorum:,} sequences. {reason}"
            "Raise mismatches, or lower the quorum or the width."
        )
    return Result(motifs, notes, details | {"motifs found": best.total})


def _within_reason(problem: Problem, windows: WordWindows) -> Problem:
    """With fewer mismatches if the sequences are near copies, for every neighbour of a shared word is a motif too."""
    mismatches = problem.mismatches
    while mismatches and floods(windows, mismatches, problem.quorum, _MOST_MOTIFS):
        mismatches -= 1
    return dataclasses.replace(problem, mismatches=mismatches)


def _centres(remains: SequenceSet, problem: Problem, scorer: WordScorer, limit: int, context: Context) -> BestWords:
    """A clique is only a candidate, and may have no centre or several. An exact search of what is left finds them."""
    name, seconds = dataclasses.replace(problem, shape=remains.shape).plan()
    windows = WordWindows(remains, problem.width, problem.both_strands)
    strategy = STRATEGIES[name](windows, problem.mismatches, problem.quorum)
    found = found_words(strategy, seconds, problem.both_strands, context)
    return best_words(found, scorer, limit, context, "verifying")
