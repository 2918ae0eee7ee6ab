"""Many short runs from seeds, then ever fewer and slower reheatings of the best of them."""

import math
import random
from bisect import insort
from functools import partial
from itertools import cycle, product
from typing import NamedTuple

import numpy as np

from motiftui.algorithms.anneal.spec import SAMPLE_MIN_SEQUENCES, SAMPLE_POSITIONS, Parameters
from motiftui.algorithms.anneal.words import find_better_word
from motiftui.algorithms.common.alignment.alignments import Alignment, PaddedSequences
from motiftui.algorithms.common.alignment.chain_kernels import ODDS
from motiftui.algorithms.common.alignment.search import Candidate, SearchTask, best_over_widths, find_motifs, resize
from motiftui.algorithms.common.alignment.seeds import seed_sites
from motiftui.model.motif import Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context


class Generation(NamedTuple):
    share: float  # its runs, as a share of the population
    children: int  # runs from each parent
    sweeps: int
    sample: int  # in units of SAMPLE_POSITIONS; a small sample flatters chance motifs, so it grows


_GENERATIONS = (
    Generation(4, 1, 2, 1),
    Generation(2, 1, 4, 2),
    Generation(1.2, 1, 6, 5),
    Generation(1 / 4, 1, 16, 8),
    Generation(1 / 8, 3, 30, 8),
    Generation(1 / 12, 4, 50, 8),
)
# Inverse temperatures, at which a run starts and ends. At 1, relative entropy is a log likelihood ratio.
_INITIAL_BETA_RANGE = (0.8, 1.7)
_FINAL_BETA = 2.6
_SHIFT_EVERY = 4


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    return find_motifs(sequences, parameters, context, partial(_find, parameters))


def _find(parameters: Parameters, task: SearchTask) -> Candidate:
    padded = task.padded
    counts = [
        padded.sample_size(SAMPLE_POSITIONS * each.sample, SAMPLE_MIN_SEQUENCES, task.widths[-1])
        for each in _GENERATIONS
    ]
    population, count = parameters.population(padded.layout.starts[counts[0]]), counts[-1]
    best = best_over_widths(task.part(0, 0.7), partial(_evolve, population, counts), _climb)
    if count < len(padded):
        part = task.part(0.7, 0.9, "all sequences")
        best = resize(part, _extend_to_all(part, best), _climb)
    details = {"population": population, "sequences in the population": count}
    if parameters.objective == "significance":
        word = find_better_word(task.part(0.9, 1, "words"), best, parameters.effort)
        if word:
            return word
    return Candidate.of(padded, best, details)


def _evolve(population: int, counts: list[int], task: SearchTask, width: int) -> Alignment:
    ranked: list[Alignment] = []
    for generation, ((share, children, sweeps, _), count) in enumerate(zip(_GENERATIONS, counts, strict=True)):
        size = math.ceil(share * population)
        if generation == 0:
            parents = [Alignment(sites, width) for sites in seed_sites(task.padded, width, count, size, task.rng)]
        else:
            parents = _select_diverse(task.padded, ranked, math.ceil(size / children))
            if count > counts[generation - 1]:
                ranked = []
        jobs = zip(cycle(parents), task.seeds(size))
        for done, child in enumerate(task.context.map(partial(_anneal, task, count, sweeps), jobs), 1):
            task.done = (generation + done / size) / len(_GENERATIONS)
            insort(ranked, child, key=lambda alignment: -alignment.score)
            if ranked[0] is child:
                task.report_best(task.done, child)
    return ranked[0]


def _anneal(task: SearchTask, count: int, sweeps: int, job: tuple[Alignment, int]) -> Alignment:
    start, seed = job
    rng = random.Random(seed)
    if start.size > 1 and rng.random() < 0.5:
        # Sites have adapted to their columns, so a shift that pays in the end looks bad until they have moved too.
        offset = rng.choice([-1, 1]) * min(1 + int(rng.expovariate(0.5)), start.width // 2)
        start = task.padded.shift_columns(start, offset, start.width)
    initial_beta = rng.uniform(*_INITIAL_BETA_RANGE)
    schedule = initial_beta * (_FINAL_BETA / initial_beta) ** (np.arange(sweeps) / sweeps)
    chain = task.chain(task.padded.entropy, start, seed, count)
    return chain.run(ODDS, schedule, _SHIFT_EVERY).rewind().climb(sweeps=sweeps // 2).best


def _select_diverse(padded: PaddedSequences, ranked: list[Alignment], count: int) -> list[Alignment]:
    """The best alignments, without any that has most of its sites in much the same places as a better one."""
    kept: list[Alignment] = []
    places = np.empty((count, len(ranked[0].sites)), np.int64)
    for alignment in ranked:
        own = places[len(kept)] = padded.given_starts(alignment)
        shared = (np.abs(places[: len(kept)] - own) <= alignment.width // 3).sum(axis=1)
        if (shared < 0.6 * len(own)).all():
            kept.append(alignment)
            if len(kept) == count:
                break
    return kept


def _extend_to_all(task: SearchTask, alignment: Alignment) -> Alignment:
    chain = task.chain(task.padded.entropy, alignment, count=len(task.padded))
    best = chain.climb().best
    for _ in range(3):
        children = task.context.map(partial(_anneal, task, len(task.padded), 60), product([best], task.seeds(4)))
        best = max(best, *children, key=lambda child: child.score)
    return best


def _climb(task: SearchTask, alignment: Alignment) -> Alignment:
    return task.chain(task.padded.entropy, alignment).climb().best
