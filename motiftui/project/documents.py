"""Sets, runs and comparisons as the JSON that scripts rely on. Fields may be added, never renamed or dropped."""

import json
import math
from collections.abc import Sequence
from typing import Any

from motiftui.algorithms.registry import spec_of
from motiftui.formats.intervals.site_writers import genome_coordinates, record_coordinates
from motiftui.formats.stored import to_json_values
from motiftui.model.records import Origin
from motiftui.model.report import Lengths, SiteTable
from motiftui.model.sites import Sites
from motiftui.project.project import Project
from motiftui.project.results.compare import Comparison
from motiftui.project.results.motifs import StoredMotif
from motiftui.project.results.runs import Run
from motiftui.project.results.sweeps import Sweep
from motiftui.project.sets.sets import SetInfo

Document = dict[str, Any]


def dumps(document: Any) -> str:
    return json.dumps(document, allow_nan=False) + "\n"


def set_document(info: SetInfo) -> Document:
    summary = info.summary
    figures = {"alphabet": info.alphabet.name, **vars(summary), "gc": summary.gc, "unknown": summary.unknown}
    return {"id": info.id, "name": info.name, **figures, **{key: getattr(info, key) for key in _SET_FIELDS}}


_SET_FIELDS = ("source", "checksum", "created", "answer")


def answer_document(project: Project, info: SetInfo) -> Document:
    """For a planted set, the answer's own fields and its sites."""
    if not info.answer or (truth := project.sets.truth(info)) is None:
        return {}
    return info.answer | {"sites": site_documents(truth, project.sets.names(info), (), None)}


def algorithm_document(name: str) -> Document:
    spec = spec_of(name)
    parameters = [
        {"name": each.name, "type": each.kind.__name__, "choices": list(each.choices) or None, "default": each.default}
        | {"minimum": each.option.minimum, "maximum": each.option.maximum, "help": each.option.help}
        for each in spec.parameters()
    ]
    return {"name": name, "summary": spec.summary, "method": spec.method, "parameters": parameters}


def run_summary(run: Run) -> Document:
    fields = {name: value for name, value in vars(run).items() if name not in ("set_name", "sweep_name", "bad_input")}
    fields["held_out"] = None if run.held_out is None else bool(run.held_out)
    return fields | {"set": run.set_name, "sweep": run.sweep_name, "seed": run.parameters["seed"]}


def run_document(project: Project, run: Run) -> Document:
    motifs = project.motifs.of_run(run.id)
    sets, info = project.sets, project.sets.get(run.set_id)
    places = (sets.names(info), sets.lengths(info), sets.origins(info)) if motifs else ((), (), None)
    progress = project.jobs.progress(run.id) if run.active else None
    live = {"progress": progress and {"fraction": progress.fraction, "stage": progress.stage}}
    each = [motif_document(stored) | {"sites": site_documents(stored.motif.sites, *places)} for stored in motifs]
    return run_summary(run) | vars(project.runs.report(run)) | live | {"command": run.command, "motifs": each}


def motif_document(stored: StoredMotif) -> Document:
    motif = stored.motif
    return {
        "rank": stored.rank,
        "consensus": motif.consensus,
        "width": motif.width,
        "alphabet": motif.alphabet.letters,
        "matrix": motif.matrix.tolist(),
        "background": motif.background.tolist(),
        "relative_entropy": to_json_values(motif.relative_entropy),
        "log10_evalue": motif.log10_evalue,
        "site_count": stored.site_count,
        "score": to_json_values(motif.score),
        "rule": to_json_values(motif.rule),
        "factor": stored.factor,
        "matches": [{key: value for key, value in match.items() if key != "matrix"} for match in stored.matches],
        "details": motif.details,
    }


def site_documents(
    sites: Sites, names: Sequence[str], lengths: Lengths, origins: Sequence[Origin] | None
) -> list[Document]:
    table = SiteTable("", sites, (), names, lengths, origins)
    pvalues = [each if math.isfinite(each) else None for each in sites["log10_pvalue"].astype(float).round(5).tolist()]
    documents: list[Document] = [
        {"sequence": name, "start": start, "end": end, "strand": strand, "log10_pvalue": pvalue}
        for name, start, end, strand, pvalue in zip(*record_coordinates(table), pvalues, strict=True)
    ]
    for document, *place in zip(documents, *genome_coordinates(table), strict=True) if origins else ():
        document["genome"] = dict(zip(("chromosome", "start", "end", "strand"), place, strict=True))
    return documents


def sweep_summary(sweep: Sweep) -> Document:
    return vars(sweep) | {"status": sweep.status}


def sweep_document(project: Project, sweep: Sweep) -> Document:
    return sweep_summary(sweep) | {"runs": [run_summary(run) for run in project.sweeps.runs(sweep)]}


def comparison_document(comparison: Comparison) -> Document:
    groups = []
    for family in comparison.families:
        members = [
            {"run": comparison.runs[member.run].id, "algorithm": comparison.runs[member.run].algorithm}
            | {"rank": member.index + 1, "consensus": comparison.stored(member).motif.consensus}
            | {"similarity": member.similarity, "offset": member.offset, "strand": "+" if member.strand > 0 else "-"}
            | {"site_overlap": overlap, "score": to_json_values(comparison.stored(member).motif.score)}
            for member, overlap in zip(family.members, comparison.overlaps(family.members), strict=True)
        ]
        leader = comparison.stored(family.leader)
        runs = [comparison.runs[index].id for index in family.runs]
        groups.append({"consensus": leader.motif.consensus, "factor": leader.factor, "runs": runs, "members": members})
    summaries = [run_summary(run) for run in comparison.runs]
    return {"runs": summaries, "differing_parameters": comparison.differing(), "families": groups}
