"""Merging motifs into families, each with an average matrix and a name."""

from collections.abc import Sequence
from dataclasses import replace

from motiftui.analyses.cluster.result import Family, Member, Result
from motiftui.analyses.cluster.spec import Options
from motiftui.analyses.inputs import Inputs
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.model.alphabet import DNA
from motiftui.model.motif import Motif
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.names.matches import WIDEST
from motiftui.runtime.context import Context
from motiftui.stats.comparison.families import MotifFamily, cluster


def run(options: Options, inputs: Inputs, context: Context) -> Result:
    labelled = inputs.motifs["motifs"]
    found = sorted(cluster(inputs.plain_motifs(), options.similarity), key=lambda family: -len(family.members))
    families = []
    for number, family in enumerate(_name_from_jaspar(found, labelled, context), 1):
        first = labelled[family.members[0].index].motif
        average = Motif(
            family.consensus,
            first.alphabet,
            family.matrix,
            first.background,
            name=family.name,
            naming=family.naming,
            id=f"family_{number}",
            single_strand=not any(labelled[each.index].motif.uses_both_strands(DNA) for each in family.members),
        )
        members = []
        for each in sorted(family.members, key=lambda each: -each.similarity):
            member = labelled[each.index]
            members.append(
                Member(member.label, member.name, each.similarity, each.offset, each.strand, member.motif.matrix)
            )
        families.append(Family(LabelledMotif(average.id, average), members))
    return Result(families)


def _name_from_jaspar(
    families: list[MotifFamily], labelled: Sequence[LabelledMotif], context: Context
) -> list[MotifFamily]:
    """DNA families of nameless motifs from files. A run's motifs have had their chance of a name."""
    queries = {}
    for family in families:
        members = [labelled[each.index] for each in family.members]
        from_files = any(each.run_id is None and each.motif.alphabet == DNA for each in members)
        if from_files and not family.naming and len(family.matrix) <= WIDEST:
            queries[family] = Motif(family.consensus, DNA, family.matrix, members[0].motif.background)
    if not queries:
        return families
    from motiftui.analyses.identify.run import identify  # imports numba, which clustering does without

    found = dict(zip(queries, identify(list(queries.values()), jaspar_core(), context, most=1), strict=True))
    return [replace(family, naming=found[family].naming) if family in found else family for family in families]
