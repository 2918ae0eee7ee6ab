"""What every run's motifs get after the search: the common score, and the names of known motifs like them."""

from dataclasses import replace

from motiftui.algorithms.common.scoring.score import score_motifs
from motiftui.algorithms.spec import Spec
from motiftui.analyses.identify.naming import name_motifs
from motiftui.formats.motifs.libraries import Library
from motiftui.model.motif import Motif
from motiftui.model.names.matches import Match
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context, Reporter


def annotate_motifs(
    motifs: list[Motif],
    sequences: SequenceSet,
    context: Context,
    parameters: Spec,
    library: Library | None = None,
    genome_group: str | None = None,
) -> tuple[list[Motif], list[list[Match]]]:
    quiet = replace(context, report=Reporter())
    context.report.progress(1.0, "Scoring the motifs")
    control = context.sets.get("control")
    motifs = score_motifs(motifs, sequences, control, quiet, seed=parameters.seed, independent=not parameters.related)
    return name_motifs(motifs, library, genome_group, context)
