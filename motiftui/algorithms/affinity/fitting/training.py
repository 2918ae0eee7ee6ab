"""The whole fit: choose the terms, predict the test sequences, and then fit those terms to every sequence."""

from dataclasses import dataclass

import numpy as np

from motiftui.algorithms.affinity.fitting.examples import Lesson
from motiftui.algorithms.affinity.fitting.kmers import choose_kmers, step_kmers
from motiftui.algorithms.affinity.fitting.selection import Fit, Selection, select_modes
from motiftui.algorithms.affinity.model.binding import BindingModel
from motiftui.algorithms.affinity.model.modes import Doubles
from motiftui.runtime.context import Reporter

_FINAL_EVALUATIONS = 20
_FINAL_KMER_STEPS = 2


@dataclass(frozen=True, eq=False)
class Training:
    selection: Selection  # fitted without the validation and test sequences
    test_sums: dict[str, Doubles]  # of the test sequences, under ever fuller models
    final: Fit  # the modes, fitted to every sequence
    model: BindingModel


def train_model(lesson: Lesson, most_modes: int, both_strands: bool, report: Reporter) -> Training:
    selection = select_modes(lesson.motifs, most_modes, both_strands, report)
    report.progress(0.7, "Fitting gapped k-mers")
    split, chosen = lesson.kmers, selection.fit
    fit = chosen.carry_to(split.training)
    kmers = choose_kmers(fit, split.validation)
    test_sums = {
        "composition": fit.keep([]).predict_sums(split.test),
        "first motif": fit.keep([0] if len(fit.modes) else []).predict_sums(split.test),
        "all motifs": fit.predict_sums(split.test),
        "full model": fit.predict_sums(split.test),
    }
    if kmers:
        test_sums["full model"] = kmers.predict_sums(split.test, fit.list_features(split.test))

    report.progress(0.85, "Fitting to all sequences")
    final = chosen.carry_to(lesson.motifs.whole)
    if len(final.modes):
        final = final.refine(final.terms, _FINAL_EVALUATIONS)
    fit = final.carry_to(split.whole)
    coefficients, tables = fit.coefficients, np.empty(0, np.float32)
    if kmers:
        for _ in range(_FINAL_KMER_STEPS):
            kmers = step_kmers(fit, kmers, kmers.precision)
        coefficients, tables = kmers.coefficients, kmers.tables
    model = BindingModel(fit.examples.link, fit.modes, coefficients, tables, lesson.length, fit.terms.oriented)
    return Training(selection, test_sums, final, model)
