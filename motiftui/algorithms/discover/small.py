"""The search of a small set: candidates from several sources, refined and ranked together by their evidence."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.profile import profile_motif
from motiftui.algorithms.common.score import score_motifs
from motiftui.algorithms.discover.bayes import Belief, Fit, fitted, misfit, sampled_evidence
from motiftui.algorithms.discover.editing import erased, in_pieces
from motiftui.algorithms.discover.expectations import PLACEMENTS, Expectations
from motiftui.algorithms.discover.faint import faint_words
from motiftui.algorithms.discover.ranking import SPARE_ROUNDS, is_duplicate, ranked, still_wanted
from motiftui.algorithms.discover.repeats import without_repeats
from motiftui.algorithms.discover.spec import Parameters
from motiftui.algorithms.discover.starts import known_starts, new_starts, palindromes
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import make_sites, site_counts
from motiftui.runtime.context import Context
from motiftui.runtime.stages import staged
from motiftui.stats.priors import Prior
from motiftui.stats.shuffle import shuffle_sequences

_LONGEST_WHOLE = 3000
_REPEAT_OVERHANG = 15  # a shared stretch this much longer than the widest motif is a repeat
_SURVIVORS = (50, 30, 24, 16, 12, 12)  # after each step of refinement
_BEYOND_DOUBT = 14  # nats; a first motif with less may be a poor view of a faint word
_SURE_ENOUGH = 0.5  # the chance at which a window is listed as a site
_LOG10_HOPELESS = 1
_FEWEST_SITES = 2
_USUAL_ROUNDS = 2.5
_PRIOR = "led by"


def search_small(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    rng = np.random.default_rng(parameters.seed)
    both_strands, widths = parameters.strands == "both", parameters.widths(sequences.shape)
    working, notes = _without_repeats(sequences, widths[-1] + _REPEAT_OVERHANG)
    working = in_pieces(working, _LONGEST_WHOLE)
    control = context.sets.get("control")
    use_known = parameters.known and sequences.alphabet.name == "DNA"
    motifs: list[Motif] = []
    done = 0.0
    for _ in range(parameters.motifs + SPARE_ROUNDS):
        if (wanted := still_wanted(motifs, parameters.motifs)) == 0:
            break
        start, done = done, done + (1 - done) / min(wanted + 0.1, _USUAL_ROUNDS)
        expected = Expectations(working, both_strands, widths)
        stage = staged(context, f"motif {len(motifs) + 1}", start, done)
        fit = _best_fit(expected, use_known, rng, staged(stage, "", 0, 0.8))
        rivals = [_motif_of(sequences, expected, fit, context)] if fit and (fit.evidence > 0 or not motifs) else []
        if not motifs and not (fit and fit.evidence > _BEYOND_DOUBT):
            rivals += faint_words(sequences, expected, rng, staged(stage, "annealing words", 0.8, 1, plotted=False))
        if not rivals:
            break
        motif = min(rivals, key=lambda each: each.log10_evalue or 0)
        context.report.log(f"{motif.consensus} has log10 E = {motif.log10_evalue:.1f}.")
        if (motif.log10_evalue or 0) >= _LOG10_HOPELESS:
            notes.append(f"The best candidate, {motif.consensus}, is too weak to list: its E-value is 10 or more.")
            break
        favoured = (motif.log10_evalue or 0) < 0
        working = erased(working, sequences.offsets[motif.sites["sequence"]] + motif.sites["start"], motif.width)
        (motif,) = score_motifs([motif], sequences, control, context, seed=parameters.seed)
        if control and motif.score:
            motif = replace(motif, log10_evalue=max(motif.log10_evalue or 0, motif.score.log10_pvalue or 0))
        if not is_duplicate(motif.matrix, motifs, both_strands):
            motifs.append(motif)
            context.report.found(ranked(motifs, parameters.motifs))
        if not favoured:
            break

    motifs = ranked(motifs, parameters.motifs)
    if numbers := [str(number) for number, motif in enumerate(motifs, 1) if _PRIOR in motif.details]:
        notes.append(
            f"A JASPAR matrix led to motif {', '.join(numbers)}, so a match to JASPAR is no further evidence there. "
            "The E-value allows for trying them all. Turn off 'known' to search without them."
        )
    return Result(motifs, notes, {"sequences searched": len(sequences), "sequences held out": 0})


def _without_repeats(sequences: SequenceSet, shortest: int) -> tuple[SequenceSet, list[str]]:
    if not sequences.alphabet.nucleic:
        return sequences, []
    working = without_repeats(sequences, shortest)
    masked = sum(sequences.shape.letter_counts) - sum(working.shape.letter_counts)
    note = (
        f"{masked:,} letters lie in later copies of a stretch of {shortest} or more, such as a transposon or a "
        "homologue, and were not counted as evidence. For sequences from related species, try footprinter."
    )
    return working, [note] * (masked > 0)


def _best_fit(expected: Expectations, use_known: bool, rng: np.random.Generator, context: Context) -> Fit | None:
    seed = int(rng.integers(2**32))
    beliefs = new_starts(expected, seed, staged(context, "", 0, 0.5))
    known = _known_fits(expected, seed, staged(context, "JASPAR", 0.5, 0.7)) if use_known else []
    beliefs += [fit.belief._replace(source="a JASPAR matrix") for fit in known]
    fits = _refined(expected, beliefs, staged(context, "refining", 0.7, 0.9))
    shuffles = Expectations(shuffle_sequences(expected.sequences, seed), expected.both_strands, expected.widths)
    halving = math.log(2) * use_known  # known motifs and new ones each have half of the prior
    judged = []
    for fit in fits + known:
        evidence = sampled_evidence(expected, fit.belief, rng) - misfit(shuffles, fit.belief) - halving
        judged.append(fit._replace(evidence=evidence))
        context.report.progress(0.9 + 0.1 * len(judged) / len(fits + known), "weighing the evidence")
    return max(judged, key=lambda fit: fit.evidence, default=None)


def _known_fits(expected: Expectations, seed: int, context: Context) -> list[Fit]:
    """The best known matrices as they are, each with the placement that suits it."""
    beliefs = known_starts(expected, seed, staged(context, "", 0, 0.6))
    kept = expected.affordable(_SURVIVORS[-1])
    fits = _leaders(_fits(expected, beliefs, staged(context, "", 0.6, 0.9)), kept)
    moved = [fit.belief._replace(placement=fit.successor.placement) for fit in fits]
    return _leaders(fits + _fits(expected, moved, staged(context, "", 0.9, 1)), kept)


def _refined(expected: Expectations, beliefs: list[Belief], context: Context) -> list[Fit]:
    """Race the candidates: all are refined a little, and the best for longer."""
    marks = np.linspace(0.3, 1, len(_SURVIVORS) + 1).tolist()
    fits = _fits(expected, beliefs, staged(context, "", 0, marks[0]))
    for step, survivors in enumerate(map(expected.affordable, _SURVIVORS)):
        beliefs = [fit.successor for fit in fits]
        if step == 1:
            beliefs += [fitted(expected, each).successor for each in palindromes(expected, beliefs)]
        if fits := _leaders(_fits(expected, beliefs, staged(context, "", marks[step], marks[step + 1])), survivors):
            context.report.progress(marks[step + 1], score=fits[0].evidence, best=fits[0].belief.matrix)
    return fits


def _fits(expected: Expectations, beliefs: list[Belief], context: Context) -> list[Fit]:
    fits = []
    for fit in context.map(partial(fitted, expected), beliefs):
        fits.append(fit)
        context.report.progress(len(fits) / len(beliefs))
    return fits


def _leaders(fits: list[Fit], count: int) -> list[Fit]:
    """The best fits that have sites; of those that have converged on one motif, one."""
    usable = sorted((fit for fit in fits if len(_likely(fit)) >= _FEWEST_SITES), key=lambda fit: fit.evidence)
    distinct = {(round(fit.evidence, 1), len(fit.belief.matrix)): fit for fit in usable}
    return list(distinct.values())[::-1][:count]


def _likely(fit: Fit) -> NDArray[np.int64]:
    """Indices of the likely windows; of two that overlap, the likelier."""
    chances, width = fit.chances.sum(axis=1), len(fit.belief.matrix)
    kept: list[int] = []
    for index in np.flatnonzero(chances > _SURE_ENOUGH).tolist():
        if not kept or fit.starts[index] >= fit.starts[kept[-1]] + width:
            kept.append(index)
        elif chances[index] > chances[kept[-1]]:
            kept[-1] = index
    return np.array(kept, np.int64)


def _motif_of(sequences: SequenceSet, expected: Expectations, fit: Fit, context: Context) -> Motif:
    """The matrix is that of the sites in this set, even where a known motif pointed to them."""
    chosen, width = _likely(fit), len(fit.belief.matrix)
    owners = np.searchsorted(sequences.offsets, fit.starts[chosen], side="right") - 1
    starts = fit.starts[chosen] - sequences.offsets[owners]
    sites = make_sites(owners, starts, starts + width, 1 - 2 * fit.chances[chosen].argmax(axis=1))
    matrix = Prior(sequences.alphabet, expected.background).matrix(site_counts(sequences, sites, width))
    motif = profile_motif(sequences, sites, width, expected.both_strands, "anr", matrix=matrix, context=context)
    details = {
        "sequences with a site": len(np.unique(motif.sites["sequence"])),
        _PRIOR if fit.belief.counts is None else "started from": fit.belief.source,
        "sites gather": list(PLACEMENTS)[fit.belief.placement],
    }
    return replace(motif, log10_evalue=float(-fit.evidence / math.log(10)), details=details)
