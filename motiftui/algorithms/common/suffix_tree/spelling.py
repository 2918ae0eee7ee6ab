"""Run Sagot's walk on all threads and keep its best words."""

import math
import time
from collections.abc import Callable
from itertools import product

import numpy as np

from motiftui.algorithms.common.suffix_tree.kernels import spell
from motiftui.algorithms.common.suffix_tree.query import WordQuery
from motiftui.algorithms.common.suffix_tree.scoring import SupportScorer
from motiftui.algorithms.common.suffix_tree.tree import suffix_tree
from motiftui.algorithms.common.words.ranking import BestWords
from motiftui.algorithms.common.words.windows import is_canonical
from motiftui.runtime.context import Context

_MIN_TASKS = 64
_BATCH = 8192  # words that one call of the kernel may find
_BUDGET = 30_000_000  # and the steps that it may take, between two progress reports
_PUBLISH_SECONDS = 0.5


def spell_words(
    query: WordQuery,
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
        return BestWords(query.width, limit)
    tree = suffix_tree(windows.words, windows.counts, windows.sequences.alphabet.size, windows.both_strands)
    fixed = min(math.ceil(math.log(_MIN_TASKS, tree.size) - 1e-9), query.width - 1)
    done = np.zeros(tree.size**fixed)
    allowed = np.array(query.allowed, np.int64)
    place_values = float(tree.size) ** -np.arange(1, query.width - fixed + 1)

    cutoff = math.inf  # an E-value that `limit` words have reached; which tasks see it changes only their speed

    def walk(task: tuple[int, tuple[int, ...]]) -> BestWords:
        index, prefix = task
        word = np.array(prefix + (0,) * (query.width - fixed), np.uint8)
        word_buffer = np.empty((_BATCH, query.width), np.uint8)
        support_buffer = np.empty((_BATCH, query.mismatches + 1), np.int64)
        quorums = query.first_quorum, query.quorum
        best, finished = BestWords(query.width, limit), False
        while not finished:
            found, finished = spell(
                tree,
                allowed,
                query.mismatches,
                *quorums,
                query.occurrences,
                word,
                fixed,
                _BUDGET,
                word_buffer,
                support_buffer,
            )
            words, supports = word_buffer[:found], support_buffer[:found]
            if tree.both_strands and query.symmetric:
                canonical = is_canonical(words)
                words, supports = words[canonical], supports[canonical]
            if len(words):
                candidates = scorer.bounds(words, supports) <= cutoff
                best.total += len(words) - int(candidates.sum())
                words, supports = words[candidates], supports[candidates]
            if len(words):
                best.add(words, scorer.evalues_from_supports(words, supports))
            done[index] = 1 if finished else word[fixed:] @ place_values
            progress(float(done.mean()))
        return best

    best, due, published = BestWords(query.width, limit), time.monotonic() + _PUBLISH_SECONDS, 0
    total_at_cutoff = 0
    for part in context.map(walk, enumerate(product(range(tree.size), repeat=fixed))):
        best.merge(part)
        if best.total >= limit and best.total >= 1.3 * total_at_cutoff:
            cutoff, total_at_cutoff = best.rank()[1][-1], best.total
        if best.total > published and (start := time.monotonic()) > due:
            publish(best)
            now = time.monotonic()
            due, published = now + max(_PUBLISH_SECONDS, 10 * (now - start)), best.total
    return best
