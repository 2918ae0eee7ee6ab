"""Fitting a binding model, and reporting it as motifs and an account of its skill."""

import numpy as np

from motiftui.algorithms.affinity.account import Account
from motiftui.algorithms.affinity.assessment import assess_model
from motiftui.algorithms.affinity.details import SearchDetails
from motiftui.algorithms.affinity.fitting.examples import Lesson, learn_from_control, learn_from_scores
from motiftui.algorithms.affinity.fitting.selection import LOG10_ACCEPTED
from motiftui.algorithms.affinity.fitting.training import train_model
from motiftui.algorithms.affinity.motifs import build_motifs
from motiftui.algorithms.affinity.spec import Parameters
from motiftui.algorithms.common.notes import Verdict
from motiftui.model.errors import ParameterError
from motiftui.model.motif import Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.units import format_count


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    lesson, source, notes = _choose_lesson(sequences, parameters, context)
    training = train_model(lesson, parameters.motifs, parameters.strands == "both", context.report)
    account = assess_model(training, lesson.kmers.test)
    motifs = build_motifs(training, lesson.motifs, sequences, context)
    if verdict := _judge(account, len(motifs)):
        notes.append(verdict)
    details = SearchDetails(learned_from=source).to_json() | account.to_details()
    return Result(motifs, notes, details, training.model.to_arrays())


def _choose_lesson(sequences: SequenceSet, parameters: Parameters, context: Context) -> tuple[Lesson, str, list[str]]:
    """With what it learns from, in words, and any notes."""
    control = context.sets.get("control")
    if sequences.scores is None and parameters.learn == "scores":
        raise ParameterError("learn", "the set has no scores; import a table with --scores COLUMN")
    if sequences.scores is not None and control is None and parameters.learn != "control":
        notes = []
        if missing := int(np.count_nonzero(~np.isfinite(sequences.scores))):
            notes.append(f"{format_count(missing, 'sequence')} with no score did not count in the fit.")
        if sequences.kind == "peaks" and parameters.learn is None:
            notes.append("The model predicts the peaks' scores. To tell peaks from other DNA, use --learn control.")
        return learn_from_scores(sequences, parameters.seed, context), "the sequences' scores", notes
    source = "the set against a control set"
    if control is None:
        control = sequences.default_control
        source = f"the set against its {'dinucleotide shuffles' if control is None else 'own control sequences'}"
    return learn_from_control(sequences, control, parameters.seed, context), source, []


def _judge(account: Account, motif_count: int) -> Verdict | None:
    if account.log10_pvalue <= LOG10_ACCEPTED:
        if motif_count:
            return None
        return Verdict("The model predicts held-out sequences, but no single motif contributes significantly.")
    if motif_count:
        return Verdict(
            f"The {account.sequences:,} held-out sequences are too few to confirm that the model predicts better "
            "than chance."
        )
    return Verdict("The model predicts held-out sequences no better than chance.")
