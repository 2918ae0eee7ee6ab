"""Beam search: the best alignments of n sites each take a site from one more sequence."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.alignment.alignments import Alignment, PaddedSequences
from motiftui.algorithms.common.alignment.chain_kernels import ABSENT, ODDS, Floats, Integers
from motiftui.algorithms.common.alignment.search import Candidate, SearchTask, best_over_widths, find_motifs, resized
from motiftui.algorithms.common.alignment.seeds import seed_sites
from motiftui.algorithms.greedy.kernels import children_above
from motiftui.algorithms.greedy.spec import SAMPLE_FEWEST, SAMPLE_POSITIONS, Parameters
from motiftui.model.motif import Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context

_WINDOWS_A_CALL = 2_000_000
_CALLS_A_ROUND = 32
_ROUNDING = 1e-4  # bits by which a score must pass the beam's last, so that ties do not flood it


class Beam(NamedTuple):
    """Alignments of as many sites each, best first."""

    sites: Integers
    scores: Floats
    keys: NDArray[np.uint64]  # two hashes each: of its sites, and of the same sites read on the other strand


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    find = _find_in_any_order if parameters.in_any_order(sequences.shape) else _find_in_fixed_order
    return find_motifs(sequences, parameters, context, partial(find, parameters.beam))


def _find_in_any_order(size: int, task: SearchTask) -> Candidate:
    best = best_over_widths(task, partial(beam_search, size), _completed)
    return Candidate.of(task.padded, best, {"order": "any"})


def _find_in_fixed_order(size: int, task: SearchTask) -> Candidate:
    padded = task.padded
    count = padded.sample_size(SAMPLE_POSITIONS, SAMPLE_FEWEST, task.widths[-1])
    best = best_over_widths(task.part(0, 0.97), partial(_lineages, size, count), _completed)
    if count < len(padded):
        task = task.part(0.97, 1, "all sequences")
        best = resized(task, _completed(task, best, len(padded)), _completed)
    return Candidate.of(padded, best, {"order": "fixed", "sequences in the beam": count})


def _completed(task: SearchTask, alignment: Alignment, count: int | None = None) -> Alignment:
    """In one pass, each sequence takes the site that best fits the others."""
    return task.chain(task.padded.entropy, alignment, count=count).run(ODDS, np.array([np.inf])).best


def _lineages(size: int, count: int, task: SearchTask, width: int) -> Alignment:
    """Grow alignments from so many windows of the first `count` sequences, each without regard to the others."""
    seeds = seed_sites(task.padded, width, count, size or len(task.padded.layout.codes), task.rng)
    return task.best_of(partial(_completed, task, count=count), [Alignment(sites[:1], width) for sites in seeds])


def beam_search(size: int, task: SearchTask, width: int) -> Alignment:
    """With a beam of this size; 0 sets no limit."""
    padded, count = task.padded, len(task.padded)
    holders = np.flatnonzero(padded.room_for(width))
    # Where nothing is dropped, one order of the sequences gives every alignment.
    singles = padded.windows(width, count if size else holders[0] + 1, len(padded.layout.codes), task.rng)
    owners = padded.owners(singles)
    sites = np.full((len(singles), count), ABSENT)
    sites[np.arange(len(singles)), owners] = singles
    beam = Beam(sites, np.zeros(len(singles)), _keys(padded, singles, width))
    work = np.array([len(singles)] + [size or len(singles)] * (len(holders) - 2), float)
    bounds = np.append(0, work.cumsum() / work.sum()).tolist()
    for step, holder in enumerate(holders[1:].tolist()):
        part = task.part(*bounds[step : step + 2])
        if not size:
            beam = _grown(part, beam, np.full(len(beam.sites), holder), holder + 1, width, None)
        else:  # a pair is made only from its earlier sequence
            beam = _grown(part, beam, np.zeros(len(beam.sites), np.int64) if step else owners + 1, count, width, size)
        part.progress(1, Alignment(beam.sites[0], width))
    return Alignment(beam.sites[0].copy(), width, beam.scores[0])


def _grown(task: SearchTask, beam: Beam, firsts: Integers, last: int, width: int, size: int | None) -> Beam:
    """The best distinct alignments with one more site. Each round raises the score that the next must pass."""
    padded = task.padded

    def children(floor: float, chunk: slice) -> tuple[Integers, Floats]:
        buffers, capacity = padded.make_buffers(width, last), 8192
        while True:
            moves, scores = np.empty((capacity, 2), np.int64), np.empty(capacity)
            found = children_above(
                floor, padded.layout, *padded.entropy, beam.sites[chunk], firsts[chunk], last, buffers, moves, scores
            )
            if found <= capacity:
                return moves[:found] + np.array([chunk.start, 0]), scores[:found]
            capacity = found

    moves, scores, floor = np.empty((0, 2), np.int64), np.empty(0), -np.inf
    for chunks in _rounds(len(beam.sites), max(_WINDOWS_A_CALL // int(padded.layout.starts[last]), 1), size):
        parts = [(moves, scores), *task.context.map(partial(children, floor), chunks)]
        moves, scores = (np.concatenate(column) for column in zip(*parts, strict=True))
        order = np.argsort(-scores, kind="stable")
        keys = beam.keys[moves[order, 0]] + _keys(padded, moves[order, 1], width)
        distinct = np.sort(np.unique(keys.min(axis=1), return_index=True)[1])[:size]
        moves, scores, keys = moves[order[distinct]], scores[order[distinct]], keys[distinct]
        if len(scores) == size:
            floor = scores[-1] + _ROUNDING
        task.done = min(chunks[-1].stop / len(beam.sites), 1)
        task.tick()
    sites = beam.sites[moves[:, 0]]
    sites[np.arange(len(sites)), padded.owners(moves[:, 1])] = moves[:, 1]
    return Beam(sites, scores, keys)


def _rounds(parents: int, chunk: int, size: int | None) -> Iterator[list[slice]]:
    """Chunks of parents, in rounds that start small, while the score to pass is low."""
    first, taken = 0, 1 if size else parents
    while first < parents:
        last = min(first + taken, parents)
        yield [slice(start, min(start + chunk, last)) for start in range(first, last, chunk)]
        first, taken = last, min(6 * taken, max(_CALLS_A_ROUND * chunk, (size or 0) // 20))


def _keys(padded: PaddedSequences, positions: Integers, width: int) -> NDArray[np.uint64]:
    mirrored = positions
    if padded.both_strands:
        owners = padded.owners(positions)
        mirrored = 2 * padded.layout.starts[owners] + padded.layout.spans[owners] - width - positions
    keys = np.stack([positions, mirrored], axis=1).astype(np.uint64)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        keys *= np.uint64(multiplier)
        keys ^= keys >> np.uint64(30)
    return keys
