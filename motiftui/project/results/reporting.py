"""Gathering what the export of a run or of a comparison holds."""

from dataclasses import replace

from motiftui.algorithms.registry import spec_of
from motiftui.formats.motifs.writers import motif_id
from motiftui.model.motif import Result
from motiftui.model.results.report import Member, Named, RunReport, site_texts
from motiftui.project.project import Project
from motiftui.project.results.compare import Comparison
from motiftui.project.results.runs import Run
from motiftui.units import format_count


def load_report(project: Project, run: Run, with_texts: bool = False, rank: int | None = None) -> RunReport:
    """With a rank, of that motif alone. `with_texts` adds the letters of each site."""
    info, report = project.sets.get(run.set_id), project.runs.report(run)
    stored = [project.motifs.one((run.id, rank), with_sites=True)] if rank else project.motifs.of_run(run.id)
    motifs = [each.motif for each in stored]
    if rank:  # it keeps the name that it has among the others
        motifs[0] = replace(motifs[0], id=motif_id(rank, motifs[0]))
    sequences = project.sets.bare_sequences(info) if with_texts else None
    return RunReport(
        run.id,
        run.name,
        run.algorithm,
        run.set_name,
        run.parameters,
        spec_of(run.algorithm).describe_search(report.details, run.parameters),
        run.command,
        run.version,
        run.seconds,
        Result(motifs, report.notes, report.details),
        sequences.names if sequences else project.sets.names(info),
        project.sets.origins(info),
        [site_texts(sequences, each.motif.sites) for each in stored] if sequences else (),
        [
            [
                Named(match.id, match.name, match.log10_pvalue)
                for match in each.matches
                if each.factor and match.convincing
            ]
            for each in stored
        ],
        lengths=project.sets.lengths(info),
        status=run.status,
        history=[step.text for step in info.history],
        control_history=_describe_control(project, run),
    )


def _describe_control(project: Project, run: Run) -> list[str]:
    """One that came with the set is a step of the set's own history."""
    if (control := project.runs.control(run)) is None:
        return []
    size = format_count(control.summary.sequences, "sequence")
    return [f"The control was {control.name}, of {size}, made as follows.", *(step.text for step in control.history)]


def list_families(comparison: Comparison) -> list[list[Member]]:
    return [
        [
            Member(comparison.source_id(each.run), each.index, each.offset, each.strand, each.similarity, overlap)
            for each, overlap in zip(family.members, comparison.overlaps(family.members), strict=True)
        ]
        for family in comparison.families
    ]
