"""PROJECTION: run trials until the motifs asked for are verified and beyond chance, or the trials run out."""

from itertools import islice

import numpy as np

from motiftui.algorithms.common.notes import Verdict
from motiftui.algorithms.common.words.significance import Floats, WordScorer
from motiftui.algorithms.common.words.variants import select_nonredundant
from motiftui.algorithms.common.words.windows import Words, WordWindows
from motiftui.algorithms.projection.plan import Plan
from motiftui.algorithms.projection.spec import LOG10_STOP_EVALUE, Parameters
from motiftui.algorithms.projection.trial import Trials
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.stats.significance import LOG10_SIGNIFICANT


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    plan, report = parameters.plan(sequences.shape), context.report
    windows = WordWindows(sequences, plan.width, parameters.strands == "both")
    if np.count_nonzero(windows.counts) < 2:
        raise InputError(f"Fewer than two sequences have {plan.width} known letters in a row. Lower the width.")
    scorer = WordScorer(windows, plan.mismatches)
    done = 0

    def report_progress() -> None:
        report.progress(done / plan.trials, "projecting")

    trials = Trials(scorer, plan, parameters.iterations, parameters.seed, report_progress)
    words, evalues = np.empty((0, plan.width), np.uint8), np.empty(0)
    motifs: list[Motif] = []
    for found, costs in context.map(trials, range(plan.trials)):
        done += 1
        if len(found) and (len(words) < parameters.motifs or costs[0] < evalues[-1]):
            found[0], costs[0] = trials.polish(found[0], costs[0], substitutions=True)
            words, evalues = _select_best(
                np.concatenate([words, found]), np.concatenate([evalues, costs]), parameters.motifs, windows
            )
            motifs = scorer.motifs(words)
            report.found(motifs)
        if motifs:
            report.progress(done / plan.trials, "projecting", score=-float(evalues[0]), best=motifs[0].matrix)
        else:
            report_progress()
        if len(motifs) == parameters.motifs and all(_is_verified(motif, plan) for motif in motifs):
            break
    details = {
        "mismatches": plan.mismatches,
        "projection size": plan.size,
        "bucket threshold": plan.threshold,
        "trials planned": plan.trials,
        "trials run": done,
    }
    motifs = [motif for motif in motifs if len(motif.sites)]
    return Result(motifs, _write_notes(motifs, plan), details)


def _select_best(words: Words, evalues: Floats, most: int, windows: WordWindows) -> tuple[Words, Floats]:
    order = np.argsort(evalues, kind="stable")
    leaders = list(islice(select_nonredundant([(words[order], evalues[order])], windows.both_strands), most))
    return np.array([word for _, word, _ in leaders]), np.array([evalue for _, _, evalue in leaders])


def _is_verified(motif: Motif, plan: Plan) -> bool:
    return len(motif.sites) >= plan.quorum and (motif.log10_evalue or 0) < LOG10_STOP_EVALUE


def _write_notes(motifs: list[Motif], plan: Plan) -> list[str]:
    if not motifs:
        return ["No bucket led to a motif. Lower bucket-threshold or projection-size, or allow more mismatches."]
    if (motifs[0].log10_evalue or 0) > LOG10_SIGNIFICANT:
        return [
            Verdict("Chance alone could give a motif as good as the best found. Try more trials, or another width.")
        ]
    if len(motifs[0].sites) < plan.quorum:
        return [
            f"The best motif matches with up to {plan.mismatches} mismatches in only {len(motifs[0].sites):,} "
            f"sequences, short of the quorum of {plan.quorum:,}."
        ]
    return []
