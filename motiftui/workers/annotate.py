"""What every run's motifs get after the search: the common score, and the names of known motifs like them."""

from dataclasses import replace

from motiftui.algorithms.common.score import score_motifs
from motiftui.algorithms.spec import Spec
from motiftui.analyses.identify.run import WIDEST, identify
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.model.matches import Match
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context, Reporter

MAX_IDENTIFIED = 20
_MATCHES_KEPT = 5


def score_run_motifs(motifs: list[Motif], sequences: SequenceSet, context: Context, parameters: Spec) -> list[Motif]:
    control = context.sets.get("control")
    return score_motifs(motifs, sequences, control, context, seed=parameters.seed, independent=not parameters.related)


def annotate_motifs(
    motifs: list[Motif], sequences: SequenceSet, context: Context, parameters: Spec
) -> tuple[list[Motif], list[list[Match]]]:
    quiet = replace(context, report=Reporter())
    context.report.progress(1.0, "Scoring the motifs")
    motifs = score_run_motifs(motifs, sequences, quiet, parameters)
    named = motifs[:MAX_IDENTIFIED]
    if not sequences.alphabet.double_stranded or not named or max(motif.width for motif in named) > WIDEST:
        return motifs, []
    context.report.progress(1.0, "Looking for them in JASPAR")
    found = identify(named, jaspar_core(), quiet, most=_MATCHES_KEPT)
    return motifs, found
