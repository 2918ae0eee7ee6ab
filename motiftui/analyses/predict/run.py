"""Scoring each sequence of a set."""

import numpy as np

from motiftui.algorithms.affinity.model.binding import BindingModel
from motiftui.algorithms.affinity.model.text import is_about
from motiftui.analyses.inputs import InputRun, Inputs
from motiftui.analyses.predict.models import AffinityModel, MotifModel
from motiftui.analyses.predict.result import Explanations, Result, rank_scores
from motiftui.analyses.predict.spec import Options
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.scan import check_alphabet
from motiftui.stats.significance import is_significant
from motiftui.units import format_count

MAX_CHANGES = 20_000_000  # places times letters
_DRAWN, _DRAWN_LETTERS = 100, 10_000  # the highest sequences are explained unasked, within both limits
_MAX_MOTIFS = 10


def run(options: Options, inputs: Inputs, context: Context) -> Result:
    source, sequences = inputs.runs["run"], inputs.set().sequences
    if options.explain and len(sequences.codes) > (most := MAX_CHANGES // sequences.alphabet.size):
        raise ParameterError("explain", f"takes at most {most:,} letters, and the set has {len(sequences.codes):,}")
    model: AffinityModel | MotifModel
    if source.model:
        model, notes = _open_affinity(source, sequences)
        description, unit = f"the model of run {source.id}", model.model.link.unit
    else:
        model, notes = _choose_motifs(source, sequences)
        description, unit = f"{format_count(len(model.motifs), 'motif')} of run {source.id}", "bits"
    if sequences.scores is not None and inputs.set().contents.checksum == source.checksum:
        notes.append(
            f"Run {source.id} was fitted to this set, so the correlation with its scores overstates the accuracy. "
            "Use the run's held-out figures, or another set."
        )
    context.report.progress(0.0, "scoring the sequences")
    scores = model.score(sequences, context)
    if unscored := int(np.isnan(scores).sum()):
        notes.append(f"No score for {format_count(unscored, 'sequence')} with too few known letters.")

    context.report.progress(0.2, "scoring single changes")
    chosen = np.arange(len(sequences))
    if not options.explain:
        highest = rank_scores(scores)[:_DRAWN]
        chosen = np.sort(highest[sequences.lengths[highest].cumsum() <= _DRAWN_LETTERS])
    subset = sequences.subset(chosen)
    explanations = Explanations(chosen, subset.offsets, subset.codes, model.score_changes(subset, context))
    names = list(sequences.names)
    return Result(
        description, unit, sequences.alphabet, names, scores, sequences.scores, explanations, options.explain, notes
    )


def _open_affinity(source: InputRun, sequences: SequenceSet) -> tuple[AffinityModel, list[str]]:
    if not sequences.alphabet.nucleic:
        raise InputError(f"The model of run {source.id} is of DNA or RNA, but the set is {sequences.alphabet.name}.")
    model, notes = BindingModel.from_arrays(source.model), []
    if others := int(np.sum(~is_about(sequences.lengths, model.length))):
        notes.append(
            f"The model was fitted to sequences of about {model.length:,} letters. Length affects scores, so compare "
            f"the {format_count(others, 'sequence')} of other lengths only with sequences as long."
        )
    return AffinityModel(model), notes


def _choose_motifs(source: InputRun, sequences: SequenceSet) -> tuple[MotifModel, list[str]]:
    """The first significant ones; or else the first one."""
    motifs = [each.motif for each in source.motifs]
    if not motifs:
        raise InputError(f"Run {source.id} has no motifs.")
    for motif in motifs:
        check_alphabet(motif, sequences.alphabet)
    if significant := [motif for motif in motifs if is_significant(motif.log10_evalue)]:
        return MotifModel(significant[:_MAX_MOTIFS]), []
    return MotifModel(motifs[:1]), [f"Run {source.id} has no significant motif, so its first was used."]
