"""Scoring a run's motifs against known sites."""

from dataclasses import replace

from motiftui.analyses.evaluate.result import MotifAccuracy, Result
from motiftui.analyses.evaluate.spec import Options
from motiftui.analyses.inputs import Inputs
from motiftui.formats.intervals.known_sites import read_known_sites
from motiftui.model.errors import ParameterError
from motiftui.model.sites import make_sites
from motiftui.runtime.context import Context
from motiftui.stats.comparison.accuracy import evaluate


def run(options: Options, inputs: Inputs, context: Context) -> Result:
    judged = inputs.runs["run"]
    searched, truth = judged.searched, judged.truth
    lengths = searched.sequences.lengths
    if "truth" in inputs.paths:
        truth = read_known_sites(inputs.paths["truth"], searched.sequences.names, lengths, searched.origins)
    if truth is None:
        raise ParameterError(
            "truth", f"{searched.name} has no planted answer; give a BED file of known sites (--truth)"
        )
    motifs = [
        MotifAccuracy(
            rank,
            replace(each, motif=replace(each.motif, sites=make_sites())),
            evaluate(each.motif.sites, truth, lengths),
        )
        for rank, each in enumerate(judged.motifs, 1)
    ]
    first = motifs[0].accuracy if motifs else evaluate(make_sites(), truth, lengths)
    return Result(judged.id, len(truth), first, motifs)
