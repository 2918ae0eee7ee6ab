"""Find the words of least total or greatest distance, and prove that none is better."""

from collections import Counter
from collections.abc import Iterator

from motiftui.algorithms.common.exhaustive.cost import Problem
from motiftui.algorithms.common.exhaustive.strategies import STRATEGIES, enumerate_words
from motiftui.algorithms.common.words.objectives import Objective
from motiftui.algorithms.common.words.options import MAX_SITES, listing_limit, listing_notes
from motiftui.algorithms.common.words.windows import Words
from motiftui.algorithms.median.cost import greatest_seconds, prefix_seconds, total_seconds
from motiftui.algorithms.median.spec import Parameters
from motiftui.algorithms.median.strategies import BlockSearch, PrefixSearch
from motiftui.model.motif import Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context

# Batches of equally good words, among them all the optimal ones, each with its share of the work.
WordBatches = Iterator[tuple[Words, float]]


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    width, both_strands = parameters.width_for(sequences.shape), parameters.strands == "both"
    objective = Objective(sequences, width, both_strands, parameters.objective)
    usable = Objective(sequences.subset(objective.usable), width, both_strands, parameters.objective)
    ties: Counter[int] = Counter()

    def count_ties() -> WordBatches:
        minimise = _minimise_total if objective.kind == "total" else _minimise_greatest
        for words, share in minimise(usable, context):
            if len(words):
                ties[int(objective.costs(words[:1])[0])] += len(words)
            yield words, share

    words, costs = objective.select_best(
        count_ties(), listing_limit(parameters.motifs), context, "branch and bound"
    ).rank()
    optimum = min(ties)
    motifs = objective.motifs(words[costs < optimum + 1], MAX_SITES, context)
    return Result(
        motifs,
        objective.notes + listing_notes(ties[optimum], len(motifs), parameters.motifs),
        {f"least {objective.kind} distance": optimum, "optimal words": ties[optimum]},
    )


def _minimise_total(objective: Objective, context: Context) -> WordBatches:
    sequences, width, both = objective.windows.sequences, objective.windows.width, objective.windows.both_strands
    costs = total_seconds(sequences.shape, width, both)
    if min(costs, key=costs.__getitem__) == "blocks":
        yield from enumerate_words(BlockSearch(objective), costs["blocks"], both, context)
        return
    optima = [0]
    for length in range(1, width + 1):
        search = PrefixSearch(objective if length == width else Objective(sequences, length, both, "total"), optima)
        seconds = prefix_seconds(sequences.shape, length, both)
        for words, share in enumerate_words(search, seconds, both, context):
            yield words if length == width else words[:0], share * seconds / costs["prefixes"]
        optima.append(search.bound)


def _minimise_greatest(objective: Objective, context: Context) -> WordBatches:
    """The bound on every sequence's distance rises until some word meets it."""
    windows, shape = objective.windows, objective.windows.sequences.shape
    expected = greatest_seconds(shape, windows.width, windows.both_strands)
    for mismatches in range(windows.width + 1):
        strategy, seconds = Problem(shape, windows.width, mismatches, shape.count, windows.both_strands).plan()
        search, found_any = STRATEGIES[strategy](windows, mismatches, shape.count), False
        for words, share in enumerate_words(search, seconds, windows.both_strands, context):
            found_any |= len(words) > 0
            if mismatches < len(expected):
                yield words, share * expected[mismatches] / sum(expected)
            else:
                yield words, 0.0
        if found_any:
            return
