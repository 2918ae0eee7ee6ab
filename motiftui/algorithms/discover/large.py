"""The search of a large set: fit on most of it, test on the rest, erase, and go again."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from motiftui.algorithms.common.score import score_motifs
from motiftui.algorithms.discover.chimeras import parted
from motiftui.algorithms.discover.contrast import Candidate, Contrast
from motiftui.algorithms.discover.editing import erased, in_pieces
from motiftui.algorithms.discover.polish import polished
from motiftui.algorithms.discover.ranking import SPARE_ROUNDS, is_duplicate, is_significant, ranked, still_wanted
from motiftui.algorithms.discover.seeds import seed_matrices
from motiftui.algorithms.discover.spec import FEWEST_TO_HOLD_OUT, MOST_TRAINING_LETTERS, Parameters
from motiftui.algorithms.discover.symmetry import folded
from motiftui.datasets.controls import match_lengths
from motiftui.model.errors import ParameterError
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Motif, Result, Rule, degenerate_letters
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.runtime.stages import staged
from motiftui.scanning.best_sites import best_sites
from motiftui.scanning.scan import find_sites
from motiftui.scanning.windows import find_windows
from motiftui.stats.artefacts import LONG_REPEAT
from motiftui.stats.enrichment import optimize_thresholds
from motiftui.stats.shuffle import has_reading_frames, shuffle_sequences
from motiftui.stats.tails import log10_fisher_tail

_ENOUGH_HELD_OUT = 200  # a fifth is held out, or up to a third to reach this many
_MOST_TRAINING_SEQUENCES = 50_000
_LONGEST_WHOLE, _LONGEST_PIECE = 5000, 1000
_FEWEST_CONTROLS = 20
_SEEDS = 24
_SURVIVORS = (24, 24, 16, 8, 8, 8, 4, 4, 4, 1)  # after each step of refinement
_MOST_PARTINGS, _STEPS_AFTER_PARTING = 2, 4
_STEPS_AS_PALINDROME = 3
_CONTROL_LETTERS = 400_000  # a smaller set is shuffled several times over
_MOST_COPIES = 16
_REPEAT_MARGIN = 150  # erased on each side of a piece of a long repeat, so that the rest of it goes too
_PATIENCE = 2  # motifs that may fail the test before the search ends
_SHORTEST_FOR_TRIPLETS = 50  # shorter sequences barely change in a shuffle that keeps triplets
_LONG = 300  # from this length the search's shuffles keep triplets too
_SPARE_SITES = 0.02  # the controls' crowd starts where chance sites would add this share to the sites
_WIDE_GAP = 2.0  # bits
_ROUNDING = 0.02  # bits; keeps sites that tie at the threshold on one side of it, whichever scanner sums them


class Part(NamedTuple):
    """The targets, and any given controls, for training or for testing."""

    targets: SequenceSet
    given: SequenceSet | None
    coding: bool

    def controls(self, seed: int, testing: bool = False) -> list[SequenceSet]:
        """A motif must beat shuffles even where controls are given, or their composition alone would make motifs.

        Longer sequences can keep more of their make-up and still be well shuffled.
        """
        targets = self.targets
        length = targets.shape.mean_length * targets.alphabet.nucleic
        copies = int(np.clip(_CONTROL_LETTERS // len(targets.codes), 1, _MOST_COPIES))
        shuffle = partial(shuffle_sequences, targets, seed, copies=copies)
        shuffles = [shuffle(3 if length >= (_SHORTEST_FOR_TRIPLETS if testing else _LONG) else None)]
        if self.coding and length >= _SHORTEST_FOR_TRIPLETS:
            framed = shuffle(3 if length >= _LONG else 2, period=3)
            shuffles = [framed, *shuffles * (testing and length < _LONG)]
        return [*shuffles, *([self.given] if self.given else [])]

    def without(self, motif: Motif, rule: Rule, in_repeat: bool, context: Context) -> "Part":
        def erase(sequences: SequenceSet) -> SequenceSet:
            weights = log_odds(motif.matrix, motif.background)
            starts = find_windows(weights, rule.threshold, sequences, rule.both_strands, context).start
            return erased(sequences, starts, motif.width, _REPEAT_MARGIN * in_repeat)

        return Part(erase(self.targets), self.given and erase(self.given), self.coding)


def search_large(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    rng = np.random.default_rng(parameters.seed)
    pieces = sequences
    if np.count_nonzero(sequences.lengths) < FEWEST_TO_HOLD_OUT or sequences.shape.longest > _LONGEST_WHOLE:
        pieces = in_pieces(
            sequences, int(np.clip(len(sequences.codes) // (2 * FEWEST_TO_HOLD_OUT), 500, _LONGEST_PIECE))
        )
    training, held_out = _parts(pieces, context.sets.get("control"), rng)
    testing, both_strands = held_out, parameters.strands == "both"
    frequencies, widths = sequences.frequencies(both_strands), parameters.widths(sequences.shape)
    motifs: list[Motif] = []
    tests = failures = 0
    done = 0.0
    for round_ in range(parameters.motifs + SPARE_ROUNDS):
        wanted = still_wanted(motifs, parameters.motifs)
        if wanted == 0 or failures == _PATIENCE:
            break
        start, done = done, done + (1 - done) / (wanted + 0.2)
        stage = staged(context, f"motif {len(motifs) + 1}", start, done)
        controls = training.controls(int(rng.integers(2**32)))
        contrast = Contrast(training.targets, controls, frequencies, both_strands, widths, stage)
        candidate = _best_candidate(contrast)
        if candidate is None:
            break
        contrast, candidate = _unblended(contrast, candidate)
        motif, rule = _motif_of(contrast, _symmetrised(contrast, candidate))
        in_repeat = contrast.lies_in_a_repeat(motif, rule)
        if is_duplicate(motif.matrix, motifs, both_strands):
            context.report.log(f"Round {round_ + 1}: {motif.consensus} repeats an earlier motif.")
        else:
            tests += 1
            pvalue = _log10_pvalue(motif, rule, testing, int(rng.integers(2**32)), context)
            # The reciprocals of these multipliers sum to 1, however many tests there turn out to be.
            motif = replace(motif, log10_evalue=pvalue + float(np.log10((tests + 1) * (tests + 2) / 2)))
            context.report.log(f"Round {round_ + 1}: {motif.consensus} has log10 E = {motif.log10_evalue:.1f}.")
            if is_significant(motif):
                stage.report.progress(0.9, "finding its sites")
                motifs.append(_completed(motif, sequences, held_out, in_repeat, parameters.seed, context))
                context.report.found(ranked(motifs, parameters.motifs))
            else:
                failures += 1
        training, testing = (each.without(motif, rule, in_repeat, context) for each in (training, testing))

    notes = []
    if training.coding:
        notes.append("The sequences seem to hold genes, so the search's shuffles kept their reading frames.")
    if len(pieces) > len(sequences):
        notes.append(f"Long sequences were cut, into {len(pieces):,} pieces in all; the scores count pieces.")
    details = {"sequences searched": len(training.targets), "sequences held out": len(held_out.targets)}
    return Result(ranked(motifs, parameters.motifs), notes, details)


def _parts(targets: SequenceSet, given: SequenceSet | None, rng: np.random.Generator) -> tuple[Part, Part]:
    def split(sequences: SequenceSet) -> list[SequenceSet]:
        order = rng.permutation(np.flatnonzero(sequences.lengths))
        most = min(MOST_TRAINING_LETTERS * len(order) // len(sequences.codes), _MOST_TRAINING_SEQUENCES)
        cut = min(len(order) - max(len(order) // 5, min(len(order) // 3, _ENOUGH_HELD_OUT)), most)
        return [sequences.subset(np.sort(chosen)) for chosen in (order[:cut], order[cut : 2 * cut])]

    coding = has_reading_frames(targets)
    if given is None:
        training, testing = (Part(each, None, coding) for each in split(targets))
    elif len(given := match_lengths(given, targets)) < _FEWEST_CONTROLS:
        raise ParameterError("control", f"needs the letters of at least {_FEWEST_CONTROLS} of the sequences")
    else:
        training, testing = map(Part, split(targets), split(given), [coding] * 2)
    return training, testing


def _best_candidate(contrast: Contrast) -> Candidate | None:
    """Race the seeds: all are refined a little, and the best for longer."""
    report = contrast.context.report
    matrices = seed_matrices(
        contrast.targets,
        contrast.controls,
        contrast.both_strands,
        contrast.widths[-1],
        _SEEDS,
        staged(contrast.context, "counting words", 0, 0.3),
    )
    if not matrices:
        return None
    for step, survivors in enumerate(_SURVIVORS):
        candidates = sorted(contrast.assessed(matrices), key=lambda candidate: -candidate.gain)[:survivors]
        matrices = [candidate.successor for candidate in candidates]
        fraction = 0.3 + 0.5 * sum(_SURVIVORS[: step + 1]) / sum(_SURVIVORS)
        report.progress(fraction, "refining", score=candidates[0].gain, best=candidates[0].matrix)
    return candidates[0]


def _unblended(contrast: Contrast, candidate: Candidate) -> tuple[Contrast, Candidate]:
    for _ in range(_MOST_PARTINGS):
        if (parts := parted(contrast, candidate)) is None:
            break
        contrast, matrix = parts
        for _ in range(_STEPS_AFTER_PARTING):
            (candidate,) = contrast.assessed([matrix])
            matrix = candidate.successor
    return contrast, candidate


def _symmetrised(contrast: Contrast, candidate: Candidate) -> Candidate:
    """A palindrome has half the parameters, so by Akaike's criterion it may fit that many nats worse."""
    fits, matrix = [], candidate.matrix
    for _ in range(_STEPS_AS_PALINDROME * contrast.both_strands):
        if (palindrome := folded(matrix)) is None or len(palindrome) not in contrast.widths:
            break
        fits += contrast.assessed([palindrome])
        matrix = fits[-1].successor
    best = max(fits, key=lambda each: each.gain, default=candidate)
    return best if best.gain > candidate.gain - 3 * len(candidate.matrix) / 2 else candidate


def _motif_of(contrast: Contrast, candidate: Candidate) -> tuple[Motif, Rule]:
    alphabet = contrast.targets.alphabet
    # Most scanners weigh nucleotides against even frequencies, so the matrix is made to work best that way.
    background = np.full(4, 0.25) if alphabet.nucleic else contrast.background
    matrix = polished(contrast, candidate, background)
    weights = [log_odds(matrix, background)]
    targets, controls = (
        best_sites(weights, each, contrast.both_strands, contrast.context).scores
        for each in (contrast.targets, contrast.controls[candidate.hardest])
    )
    best = optimize_thresholds(targets, controls)
    # The fit flatters the sites that it saw, so where the controls lie far below them the threshold goes midway.
    allowed = int(best.control_hits[0] + _SPARE_SITES * best.hits[0] * controls.size / targets.size)
    crowd = np.sort(controls[0])[::-1][min(allowed, controls.size - 1)]
    gap = best.threshold[0] - crowd
    threshold = float(best.threshold[0] - (gap / 2 if _WIDE_GAP < gap < np.inf else _ROUNDING))
    rule = Rule("matrix", threshold, "disjoint", contrast.both_strands)
    return Motif(degenerate_letters(matrix, alphabet), alphabet, matrix, background, rule=rule), rule


def _completed(
    motif: Motif, sequences: SequenceSet, held_out: Part, in_repeat: bool, seed: int, context: Context
) -> Motif:
    """With its sites in the whole set, and its score on the held-out part."""
    sites = find_sites(motif, sequences, context)
    (motif,) = score_motifs([motif], held_out.targets, held_out.given, context, seed=seed, held_out=True)
    score = replace(motif.score, flag=LONG_REPEAT) if motif.score and in_repeat else motif.score
    return replace(
        motif, sites=sites, score=score, details={"sequences with a site": len(np.unique(sites["sequence"]))}
    )


def _log10_pvalue(motif: Motif, rule: Rule, testing: Part, seed: int, context: Context) -> float:
    """Fisher's test against the hardest control, with the earlier motifs erased. These shuffles keep triplets too."""
    targets = testing.targets
    sets = [targets, *testing.controls(seed, testing=True)]
    weights = [log_odds(motif.matrix, motif.background)]
    hits = [(best_sites(weights, each, rule.both_strands, context).scores >= rule.threshold).sum() for each in sets]
    return float(log10_fisher_tail(hits[0], len(targets), hits[1:], [len(each) for each in sets[1:]]).max())
