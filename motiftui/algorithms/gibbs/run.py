"""Restarts of the sampler on a sample of the sequences; the best of them goes on to the whole set."""

import math
from functools import partial

import numpy as np

from motiftui.algorithms.common.alignment.alignments import Alignment, Chain, Scoring
from motiftui.algorithms.common.alignment.chain_kernels import ABSENT, LAWRENCE, LINEAR, ODDS, ZOOPS
from motiftui.algorithms.common.alignment.search import Candidate, SearchTask, best_over_widths, find_motifs, resize
from motiftui.algorithms.gibbs.spec import SAMPLE_MIN_SEQUENCES, SAMPLE_POSITIONS, Parameters
from motiftui.model.motif import Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context

_NEAR_INFINITE_TEMPERATURE = np.array([1e-6])  # as an inverse temperature; such a sweep draws sites uniformly
_WHOLE_SET_SWEEPS = 30


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    order = parameters.markov_order if parameters.sampler == "lawrence" else 0
    return find_motifs(sequences, parameters, context, partial(_find, parameters), order, markov_search=True)


def _find(parameters: Parameters, task: SearchTask) -> Candidate:
    padded = task.padded
    count = padded.sample_size(SAMPLE_POSITIONS, SAMPLE_MIN_SEQUENCES, task.widths[-1])
    sampler = Sampler(parameters, task, count)
    best = best_over_widths(task.part(0, 0.85 if count < len(padded) else 1), sampler.run_restarts, sampler.climb)
    if count < len(padded):
        task, sampler = task.part(0.85, 1, "all sequences"), Sampler(parameters, task, len(padded))
        best = resize(task, sampler.extend(task, best), sampler.climb)
    restarts = parameters.restart_count(padded.layout.starts[count])
    return Candidate.of(padded, best, {"restarts at each width": restarts, "sequences in the restarts": count})


class Sampler:
    """On the first `count` sequences."""

    def __init__(self, parameters: Parameters, task: SearchTask, count: int) -> None:
        self.parameters, self.count = parameters, count
        self.zoops = parameters.model == "zoops"
        if parameters.sampler == "entropy":
            self.mode, self.scoring = LINEAR, task.padded.entropy
        else:
            pseudocounts = parameters.pseudocounts or math.sqrt(count)
            self.mode, self.scoring = (
                LAWRENCE,
                Scoring.from_predictive_update(task.padded.background, count, pseudocounts),
            )

    def run_restarts(self, task: SearchTask, width: int) -> Alignment:
        seeds = task.seeds(self.parameters.restart_count(task.padded.layout.starts[self.count]))
        return task.best_of(partial(self._restart, task, Alignment(np.full(self.count, ABSENT), width)), seeds)

    def _restart(self, task: SearchTask, empty: Alignment, seed: int) -> Alignment:
        parameters = self.parameters
        chain = task.chain(self.scoring, empty, seed).run(ODDS, _NEAR_INFINITE_TEMPERATURE)
        for first in range(0, parameters.iterations, parameters.plateau):
            before, sweeps = chain.best_score, min(parameters.plateau, parameters.iterations - first)
            if chain.run(self.mode, np.ones(sweeps), parameters.shift_every).best_score <= before:
                break
        chain.rewind()
        if self.zoops:
            # A run that could drop sites from the start would drop them all before it met a motif.
            chain.run(ZOOPS, np.ones(min(parameters.plateau, parameters.iterations)), parameters.shift_every)
        return self._climb_to_optimum(task, chain)

    def extend(self, task: SearchTask, alignment: Alignment) -> Alignment:
        chain = task.chain(self.scoring, alignment, task.seeds(1)[0], self.count)
        if self.mode == LAWRENCE:
            chain.run(ZOOPS if self.zoops else LAWRENCE, np.ones(_WHOLE_SET_SWEEPS), self.parameters.shift_every)
        return self._climb_to_optimum(task, chain)

    def climb(self, task: SearchTask, alignment: Alignment) -> Alignment:
        return self._climb_to_optimum(task, task.chain(self.scoring, alignment))

    def _climb_to_optimum(self, task: SearchTask, chain: Chain) -> Alignment:
        """The chain's local optimum. Under zoops it scores by E-value, as counts of sites differ."""
        shifts = self.parameters.shift_every > 0
        if not self.zoops:
            return chain.climb(ODDS, shifts).best
        found = chain.climb(ZOOPS, shifts).current
        if found.size < 2:
            found = chain.climb(ODDS, shifts).current
        found = task.padded.prune(found)
        return Alignment(found.sites, found.width, -task.padded.log10_evalue(found))
