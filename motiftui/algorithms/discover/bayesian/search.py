"""The rounds of the search: find the motif with the most evidence in the whole set, mask it, and repeat."""

import math
from dataclasses import replace

import numpy as np

from motiftui.algorithms.common.profile import profile_motif
from motiftui.algorithms.common.score import score_motifs
from motiftui.algorithms.discover.bayesian.fit import find_best_fit, select_sites
from motiftui.algorithms.discover.bayesian.priors import POSITION_NAMES, Priors
from motiftui.algorithms.discover.bayesian.repeats import mask_repeats
from motiftui.algorithms.discover.bayesian.settings import SETTINGS
from motiftui.algorithms.discover.bayesian.subtle import find_subtle_word
from motiftui.algorithms.discover.bayesian.variational import Fit
from motiftui.algorithms.discover.pieces import cut_into_pieces, locate_sites
from motiftui.algorithms.discover.ranking import count_remaining, is_duplicate, rank_motifs
from motiftui.algorithms.discover.settings import SHARED
from motiftui.algorithms.discover.spec import Parameters
from motiftui.model.alphabet import DNA
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import site_counts
from motiftui.runtime.context import Context
from motiftui.runtime.stages import staged
from motiftui.scanning.masks import mask_sites
from motiftui.stats.priors import Prior

_USUAL_ROUNDS = 2.5  # for the progress bar


def search_bayesian(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    rng = np.random.default_rng(parameters.seed)
    both_strands, widths = parameters.strands == "both", parameters.widths(sequences.shape)
    masked, notes = _mask_long_repeats(sequences, widths[-1] + SETTINGS.repeat_overhang)
    pieces = cut_into_pieces(masked, SETTINGS.max_uncut_length)
    control = context.sets.get("control")
    use_known = parameters.known and sequences.alphabet == DNA
    motifs: list[Motif] = []
    known_motifs: list[Motif] = []  # those whose evidence is that of a JASPAR matrix
    done = 0.0
    for _ in range(parameters.motifs + SHARED.spare_rounds):
        remaining = count_remaining(motifs, parameters.motifs)
        if remaining == 0:
            break
        start, done = done, done + (1 - done) / min(remaining + 0.1, _USUAL_ROUNDS)
        stage = staged(context, f"motif {len(motifs) + 1}", start, done)
        priors = Priors(pieces, both_strands, widths)
        motif, is_known = _find_motif(sequences, priors, use_known, not motifs, rng, stage, context)
        if motif is None:
            break
        log10_evalue = motif.log10_evalue or 0
        context.report.log(f"{motif.consensus} has log10 E = {log10_evalue:.1f}.")
        if log10_evalue >= SETTINGS.max_log10_evalue:
            limit = 10**SETTINGS.max_log10_evalue
            notes.append(f"The best candidate, {motif.consensus}, is too weak to list: its E-value is {limit} or more.")
            break
        positions = sequences.offsets[motif.sites["sequence"]] + motif.sites["start"]
        pieces = mask_sites(pieces, locate_sites(pieces, positions, motif.width))
        (motif,) = score_motifs([motif], sequences, control, context, seed=parameters.seed)
        if control and motif.score:
            motif = replace(motif, log10_evalue=max(log10_evalue, motif.score.log10_pvalue or 0))
        if not is_duplicate(motif.matrix, motifs, both_strands):
            motifs.append(motif)
            if is_known:
                known_motifs.append(motif)
            context.report.found(rank_motifs(motifs, parameters.motifs))
        if log10_evalue >= 0:
            break

    motifs = rank_motifs(motifs, parameters.motifs)
    if numbers := [str(number) for number, motif in enumerate(motifs, 1) if motif in known_motifs]:
        notes.append(
            f"A JASPAR matrix led to motif {', '.join(numbers)}, so a match to JASPAR is no further evidence there. "
            "The E-value allows for trying them all. Turn off 'known' to search without them."
        )
    return Result(motifs, notes, {"sequences searched": len(sequences), "sequences held out": 0})


def _mask_long_repeats(sequences: SequenceSet, min_length: int) -> tuple[SequenceSet, list[str]]:
    """The masked set, and a note if anything was masked."""
    if not sequences.alphabet.has_complement:
        return sequences, []
    masked = mask_repeats(sequences, min_length)
    count = sum(sequences.shape.letter_counts) - sum(masked.shape.letter_counts)
    if count == 0:
        return masked, []
    note = (
        f"{count:,} letters lie in later copies of a stretch of {min_length} or more, such as a transposon or a "
        "homologue, and were not counted as evidence. For sequences from related species, try footprinter."
    )
    return masked, [note]


def _find_motif(
    sequences: SequenceSet,
    priors: Priors,
    use_known: bool,
    is_first: bool,
    rng: np.random.Generator,
    stage: Context,
    context: Context,
) -> tuple[Motif | None, bool]:
    """This round's motif, and whether its evidence is that of a JASPAR matrix. Only the first may be a mere guess."""
    fit = find_best_fit(priors, use_known, rng, staged(stage, "", 0, 0.8))
    motif, is_known = None, False
    if fit and (fit.evidence > 0 or is_first):
        motif, is_known = _make_motif(sequences, priors, fit, context), fit.posterior.is_point_mass
    if is_first and not (fit and fit.evidence > SETTINGS.subtle_below_evidence):
        word = find_subtle_word(sequences, priors, rng, staged(stage, "annealing words", 0.8, 1, plotted=False))
        if word and (motif is None or (word.log10_evalue or 0) < (motif.log10_evalue or 0)):
            return word, False
    return motif, is_known


def _make_motif(sequences: SequenceSet, priors: Priors, fit: Fit, context: Context) -> Motif:
    """The matrix is that of the sites in this set, even where a known motif pointed to them."""
    chosen, width = select_sites(fit), len(fit.posterior.matrix)
    forward, reverse = fit.site_probabilities[chosen].T
    sites = locate_sites(sequences, fit.starts[chosen], width, np.where(forward >= reverse, 1, -1))
    matrix = Prior(sequences.alphabet, priors.background).matrix(site_counts(sequences, sites, width))
    motif = profile_motif(sequences, sites, width, priors.both_strands, "anr", matrix=matrix, context=context)
    source_label = "led by" if fit.posterior.is_point_mass else "started from"
    details = {
        "sequences with a site": len(np.unique(motif.sites["sequence"])),
        source_label: fit.posterior.source,
        "sites gather": POSITION_NAMES[fit.posterior.position_prior],
    }
    return replace(motif, log10_evalue=float(-fit.evidence / math.log(10)), details=details)
