"""Run Sagot's walk on all threads and keep its best words. Weeder spells with it too."""

import math
import time
from collections.abc import Callable
from itertools import product

import numpy as np

from motiftui.algorithms.common.suffix_tree.kernels import spell
from motiftui.algorithms.common.suffix_tree.query import Demand
from motiftui.algorithms.common.suffix_tree.scoring import SupportScorer
from motiftui.algorithms.common.suffix_tree.tree import suffix_tree
from motiftui.algorithms.common.words.ranking import BestWords
from motiftui.algorithms.common.words.windows import is_canonical
from motiftui.runtime.context import Context

_LEAST_TASKS = 64
_BATCH = 8192  # words that one call of the kernel may find
_BUDGET = 30_000_000  # and the steps that it may take, so that progress is heard
_PUBLISH_SECONDS = 0.5


def spelled_words(
    demand: Demand,
    limit: int,
    scorer: SupportScorer,
    context: Context,
    progress: Callable[[float], None],
    publish: Callable[[BestWords], object],
) -> BestWords:
    """The `limit` most significant words. `publish` gets the best so far, now and then.

    On both strands a word stands for its reverse complement too, unless a prefix rule tells the two apart.
    """
    windows = scorer.windows
    if not windows.counts.any():
        return BestWords(demand.width, limit)
    tree = suffix_tree(windows.words, windows.counts, windows.sequences.alphabet.size, windows.both_strands)
    fixed = min(math.ceil(math.log(_LEAST_TASKS, tree.size) - 1e-9), demand.width - 1)
    done = np.zeros(tree.size**fixed)
    allowed = np.array(demand.allowed, np.int64)
    place_values = float(tree.size) ** -np.arange(1, demand.width - fixed + 1)

    cutoff = math.inf  # an E-value that `limit` words have reached; which tasks see it changes only their speed

    def walk(task: tuple[int, tuple[int, ...]]) -> BestWords:
        index, prefix = task
        word = np.array(prefix + (0,) * (demand.width - fixed), np.uint8)
        room = np.empty((_BATCH, demand.width), np.uint8), np.empty((_BATCH, demand.mismatches + 1), np.int64)
        quorums = demand.first_quorum, demand.quorum
        best, over = BestWords(demand.width, limit), False
        while not over:
            found, over = spell(
                tree, allowed, demand.mismatches, *quorums, demand.occurrences, word, fixed, _BUDGET, *room
            )
            words, supports = room[0][:found], room[1][:found]
            if tree.both_strands and demand.symmetric:
                canonical = is_canonical(words)
                words, supports = words[canonical], supports[canonical]
            if len(words):
                hopeful = scorer.bounds(words, supports) <= cutoff
                best.total += len(words) - int(hopeful.sum())
                words, supports = words[hopeful], supports[hopeful]
            if len(words):
                best.add(words, scorer.from_supports(words, supports))
            done[index] = 1 if over else word[fixed:] @ place_values
            progress(float(done.mean()))
        return best

    best, due, published = BestWords(demand.width, limit), time.monotonic() + _PUBLISH_SECONDS, 0
    counted = 0
    for part in context.map(walk, enumerate(product(range(tree.size), repeat=fixed))):
        best.merge(part)
        if best.total >= limit and best.total >= 1.3 * counted:
            cutoff, counted = best.ranked()[1][-1], best.total
        if best.total > published and (start := time.monotonic()) > due:
            publish(best)
            now = time.monotonic()
            due, published = now + max(_PUBLISH_SECONDS, 10 * (now - start)), best.total
    return best
