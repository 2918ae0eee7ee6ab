"""Enrichment and centrality together, from one pass over the sequences."""

from collections.abc import Sequence
from typing import NamedTuple

from motiftui.analyses.central import result as central
from motiftui.analyses.central.run import CentralityTest
from motiftui.analyses.enrich import result as enrich
from motiftui.analyses.enrich.run import EnrichmentTest, choose_targets
from motiftui.analyses.site_pass import measure_batches
from motiftui.analyses.spacing.result import Partner
from motiftui.analyses.spacing.run import screen_spacing
from motiftui.model.labelled import LabelledMotif
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context


class Survey(NamedTuple):
    """Each result's `index` is a place among the motifs given."""

    enrichment: enrich.Result
    centrality: central.Result
    partners: list[Partner]  # of the lead motif, if there is one


def survey_motifs(
    motifs: Sequence[LabelledMotif],
    sequences: SequenceSet,
    control: SequenceSet | None = None,
    *,
    lead: Motif | None = None,
    name: str = "",
    both_strands: bool | None = None,
    seed: int = 1,
    context: Context | None = None,
) -> Survey:
    """What enrich, central and spacing give on their defaults, with the set grouped and scanned once.

    The `lead` is screened for a fixed spacing against every motif, which reads only the flanks of its sites.
    """
    context, plain = context or Context(), [each.motif for each in motifs]
    [target] = choose_targets({name: sequences}, seed)
    enrichment, centrality = EnrichmentTest(plain, [target], control, seed), CentralityTest(plain, target.sequences)
    outcomes = measure_batches(
        plain,
        enrichment.sequences,
        enrichment.frequencies,
        both_strands,
        context,
        lambda batch: (enrichment.measure(batch), centrality.measure(batch)),
    )
    return Survey(
        enrichment.summarise(list(motifs), enrichment.collect([each for each, _ in outcomes])),
        centrality.summarise(list(motifs), centrality.collect(each for _, each in outcomes), len(sequences)),
        screen_spacing(lead, plain, target.sequences, both_strands=both_strands, context=context) if lead else [],
    )
