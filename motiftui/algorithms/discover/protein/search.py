"""The search in proteins or peptides, from the set to its ranked motifs."""

from dataclasses import replace

import numpy as np

from motiftui.algorithms.common.profile import with_sites
from motiftui.algorithms.common.scoring.score import score_motifs
from motiftui.algorithms.discover.details import BACKGROUND, GIVEN_CONTROLS, SearchDetails
from motiftui.algorithms.discover.mixtures.columns import ColumnPrior
from motiftui.algorithms.discover.protein.layout import choose_layout
from motiftui.algorithms.discover.protein.motifs import Finding
from motiftui.algorithms.discover.protein.patterns.search import MIN_GROUPS
from motiftui.algorithms.discover.protein.peptides import search_peptides
from motiftui.algorithms.discover.protein.proteins import search_proteins
from motiftui.algorithms.discover.protein.rounds import Task
from motiftui.algorithms.discover.ranking import is_flagged, is_significant
from motiftui.algorithms.discover.spec import Parameters
from motiftui.datasets.controls import check_controls
from motiftui.datasets.groups.find import with_groups
from motiftui.model.alphabet import PROTEIN
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.scan import find_sites
from motiftui.stats.artefacts import SHARED_DOMAIN


def search_protein(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    sequences, control = with_groups(sequences), context.sets.get("control")
    if control:
        check_controls(control, sequences)
    task = Task(
        control and with_groups(control),
        ColumnPrior(PROTEIN, sequences.frequencies()),
        parameters.widths(sequences.shape),
        parameters.motifs,
        np.random.default_rng(parameters.seed),
        context,
    )
    if layout := choose_layout(sequences):
        findings, notes = search_peptides(sequences, layout, task)
    else:
        findings, sequences, notes = search_proteins(sequences, task)
    assert sequences.groups is not None
    if len(np.unique(sequences.groups)) < MIN_GROUPS:
        notes.append(
            f"A motif must be in {MIN_GROUPS} unrelated sequences. For repeats within one, run meme with model anr."
        )
    context.report.progress(0.9, "scoring the motifs")
    motifs = _add_sites_and_scores(findings, sequences, task, parameters.seed)
    motifs.sort(key=lambda motif: (not is_significant(motif), is_flagged(motif), motif.log10_evalue))
    details = SearchDetails(
        searched_as="peptides" if layout else "proteins", compared_with=GIVEN_CONTROLS if control else BACKGROUND
    )
    return Result(motifs[: parameters.motifs], notes, details.to_json())


def _add_sites_and_scores(findings: list[Finding], sequences: SequenceSet, task: Task, seed: int) -> list[Motif]:
    motifs: list[Motif] = []
    domains: list[Motif] = []
    for finding in findings:
        motif = with_sites(finding.motif, find_sites(finding.motif, sequences, task.context))
        (domains if finding.is_domain else motifs).append(motif)
    motifs = score_motifs(motifs, sequences, task.control, task.context, seed=seed)
    # A domain's sequences are one group, which no fold could learn from.
    for domain in score_motifs(domains, sequences, task.control, task.context, seed=seed, independent=False):
        assert domain.score
        motifs.append(replace(domain, score=replace(domain.score, flag=SHARED_DOMAIN)))
    return motifs
