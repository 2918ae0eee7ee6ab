"""Whether one motif lies at a fixed distance from another, as the factors of a complex do (after SpaMo)."""

import math
from collections.abc import Sequence

from motiftui.analyses.inputs import Inputs
from motiftui.analyses.spacing.pairs import Anchors
from motiftui.analyses.spacing.result import Partner, Result
from motiftui.analyses.spacing.spec import Options
from motiftui.analyses.spec import asks_both_strands
from motiftui.datasets.groups.sampling import representatives
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.anchors import holds_in
from motiftui.scanning.scan import check_alphabet
from motiftui.units import list_some

WIDEST_GAP = 1000


def run(options: Options, inputs: Inputs, context: Context) -> Result:
    """Of the first two motifs; of a single motif, with itself; or of the first with each of `against`."""
    first, *others = inputs.motifs["motifs"]
    candidates = inputs.motifs.get("against") or others[:1] or [first]
    partners = screen_spacing(
        first.motif,
        [each.motif for each in candidates],
        representatives(inputs.set().sequences),
        max_gap=options.max_gap,
        threshold=options.bits,
        both_strands=asks_both_strands(options.strands),
        context=context,
    )
    second, spacing = candidates[partners[0].index], partners[0].spacing
    return Result(first, second, spacing, candidates, partners) if options.against else Result(first, second, spacing)


def screen_spacing(
    lead: Motif,
    others: Sequence[Motif],
    sequences: SequenceSet,
    *,
    max_gap: int = 50,
    both_strands: bool | None = None,
    threshold: float = 7.0,
    context: Context | None = None,
) -> list[Partner]:
    """Pairs each sequence's best site of the lead with the best of each other motif nearby; most significant first.

    The sequences must be independent, as `representatives` makes them. A pair is tested on one strand if either of
    its motifs keeps to one.
    """
    if not 0 <= max_gap <= WIDEST_GAP:
        raise ParameterError("max_gap", f"must be from 0 to {WIDEST_GAP:,}")
    context, alphabet = context or Context(), sequences.alphabet
    for motif in (lead, *others):
        check_alphabet(motif, alphabet)
    if tied := [motif.display_name for motif in others if holds_in(motif.anchor, sequences).any()]:
        raise InputError(
            f"Sites of {list_some(tied)} have a fixed place in these sequences. "
            "In a test of spacing, only the first of two different motifs may have one."
        )
    strands = [all(motif.uses_both_strands(alphabet, both_strands) for motif in (lead, other)) for other in others]
    anchors = {both: Anchors(lead, sequences, both, max_gap, threshold, context) for both in set(strands)}

    def measure(index: int) -> Partner:
        spacing = anchors[strands[index]].measure(others[index], context if len(others) == 1 else None)
        return Partner(index, spacing, spacing.log10_pvalue + math.log10(len(others)))

    partners = []
    # Motifs of one width share their flanks.
    for partner in context.map(measure, sorted(range(len(others)), key=lambda index: others[index].width)):
        partners.append(partner)
        context.report.progress(len(partners) / len(others), "pairing sites")
    return sorted(partners, key=lambda partner: (partner.log10_evalue, partner.index))
