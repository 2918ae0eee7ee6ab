"""Beam search: the best alignments of n sites each take a site from one more sequence."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.alignment.alignments import Alignment, PaddedSequences
from motiftui.algorithms.common.alignment.chain_kernels import ABSENT, ODDS, Floats, Integers
from motiftui.algorithms.common.alignment.search import Candidate, SearchTask, best_over_widths, find_motifs, resize
from motiftui.algorithms.common.alignment.seeds import seed_sites
from motiftui.algorithms.greedy.kernels import find_extensions
from motiftui.algorithms.greedy.spec import SAMPLE_MIN_SEQUENCES, SAMPLE_POSITIONS, Parameters
from motiftui.model.motif import Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context

_WINDOWS_PER_CALL = 2_000_000
_CALLS_PER_ROUND = 32
_TIE_TOLERANCE = 1e-4  # bits by which a score must pass the beam's last, so that ties do not flood it


class Beam(NamedTuple):
    """Alignments of as many sites each, best first."""

    sites: Integers
    scores: Floats
    hashes: NDArray[np.uint64]  # two hashes each: of its sites, and of the same sites read on the other strand


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    find = _find_in_any_order if parameters.in_any_order(sequences.shape) else _find_in_fixed_order
    return find_motifs(sequences, parameters, context, partial(find, parameters.beam))


def _find_in_any_order(size: int, task: SearchTask) -> Candidate:
    best = best_over_widths(task, partial(beam_search, size), _align_remaining)
    return Candidate.of(task.padded, best, {"order": "any"})


def _find_in_fixed_order(size: int, task: SearchTask) -> Candidate:
    padded = task.padded
    count = padded.sample_size(SAMPLE_POSITIONS, SAMPLE_MIN_SEQUENCES, task.widths[-1])
    best = best_over_widths(task.part(0, 0.97), partial(_grow_independently, size, count), _align_remaining)
    if count < len(padded):
        task = task.part(0.97, 1, "all sequences")
        best = resize(task, _align_remaining(task, best, len(padded)), _align_remaining)
    return Candidate.of(padded, best, {"order": "fixed", "sequences in the beam": count})


def _align_remaining(task: SearchTask, alignment: Alignment, count: int | None = None) -> Alignment:
    """In one pass, each sequence takes the site that best fits the others."""
    return task.chain(task.padded.entropy, alignment, count=count).run(ODDS, np.array([np.inf])).best


def _grow_independently(size: int, count: int, task: SearchTask, width: int) -> Alignment:
    """Grow alignments from so many windows of the first `count` sequences, each without regard to the others."""
    seeds = seed_sites(task.padded, width, count, size or len(task.padded.layout.codes), task.rng)
    return task.best_of(partial(_align_remaining, task, count=count), [Alignment(sites[:1], width) for sites in seeds])


def beam_search(size: int, task: SearchTask, width: int) -> Alignment:
    """With a beam of this size; 0 sets no limit."""
    padded, count = task.padded, len(task.padded)
    usable = np.flatnonzero(padded.can_hold_site(width))
    # Where nothing is dropped, one order of the sequences gives every alignment.
    singles = padded.windows(width, count if size else usable[0] + 1, len(padded.layout.codes), task.rng)
    sequence_indices = padded.sequence_indices(singles)
    sites = np.full((len(singles), count), ABSENT)
    sites[np.arange(len(singles)), sequence_indices] = singles
    beam = Beam(sites, np.zeros(len(singles)), _hash_sites(padded, singles, width))
    work = np.array([len(singles)] + [size or len(singles)] * (len(usable) - 2), float)
    bounds = np.append(0, work.cumsum() / work.sum()).tolist()
    for step, sequence in enumerate(usable[1:].tolist()):
        part = task.part(*bounds[step : step + 2])
        if not size:
            beam = _extend_beam(part, beam, np.full(len(beam.sites), sequence), sequence + 1, width, None)
        elif step == 0:  # a pair is made only from its earlier sequence
            beam = _extend_beam(part, beam, sequence_indices + 1, count, width, size)
        else:
            beam = _extend_beam(part, beam, np.zeros(len(beam.sites), np.int64), count, width, size)
        part.report_best(1, Alignment(beam.sites[0], width))
    return Alignment(beam.sites[0].copy(), width, beam.scores[0])


def _extend_beam(task: SearchTask, beam: Beam, firsts: Integers, last: int, width: int, size: int | None) -> Beam:
    """The best distinct alignments with one more site. Each round raises the score that the next must pass."""
    padded = task.padded

    def extend_chunk(min_score: float, chunk: slice) -> tuple[Integers, Floats]:
        buffers, capacity = padded.make_buffers(width, last), 8192
        while True:
            moves, scores = np.empty((capacity, 2), np.int64), np.empty(capacity)
            found = find_extensions(
                min_score,
                padded.layout,
                *padded.entropy,
                beam.sites[chunk],
                firsts[chunk],
                last,
                buffers,
                moves,
                scores,
            )
            if found <= capacity:
                return moves[:found] + np.array([chunk.start, 0]), scores[:found]
            capacity = found

    moves, scores, min_score = np.empty((0, 2), np.int64), np.empty(0), -np.inf
    for chunks in _plan_rounds(len(beam.sites), max(_WINDOWS_PER_CALL // int(padded.layout.starts[last]), 1), size):
        parts = [(moves, scores), *task.context.map(partial(extend_chunk, min_score), chunks)]
        moves, scores = (np.concatenate(column) for column in zip(*parts, strict=True))
        order = np.argsort(-scores, kind="stable")
        hashes = beam.hashes[moves[order, 0]] + _hash_sites(padded, moves[order, 1], width)
        distinct = np.sort(np.unique(hashes.min(axis=1), return_index=True)[1])[:size]
        moves, scores, hashes = moves[order[distinct]], scores[order[distinct]], hashes[distinct]
        if len(scores) == size:
            min_score = scores[-1] + _TIE_TOLERANCE
        task.done = min(chunks[-1].stop / len(beam.sites), 1)
        task.report_progress()
    sites = beam.sites[moves[:, 0]]
    sites[np.arange(len(sites)), padded.sequence_indices(moves[:, 1])] = moves[:, 1]
    return Beam(sites, scores, hashes)


def _plan_rounds(parents: int, chunk: int, size: int | None) -> Iterator[list[slice]]:
    """Chunks of parents, in rounds that start small, while the score to pass is low."""
    first, taken = 0, 1 if size else parents
    while first < parents:
        last = min(first + taken, parents)
        yield [slice(start, min(start + chunk, last)) for start in range(first, last, chunk)]
        first, taken = last, min(6 * taken, max(_CALLS_PER_ROUND * chunk, (size or 0) // 20))


def _hash_sites(padded: PaddedSequences, positions: Integers, width: int) -> NDArray[np.uint64]:
    """Each site's hash, and that of the same site on the other strand; shape (sites, 2)."""
    mirrored = positions
    if padded.both_strands:
        sequence_indices = padded.sequence_indices(positions)
        mirrored = (
            2 * padded.layout.starts[sequence_indices] + padded.layout.spans[sequence_indices] - width - positions
        )
    hashes = np.stack([positions, mirrored], axis=1).astype(np.uint64)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        hashes *= np.uint64(multiplier)
        hashes ^= hashes >> np.uint64(30)
    return hashes
