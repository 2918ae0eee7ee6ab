"""Questions about motifs, each answered as a JSON document. The engine is imported only when it is needed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from motiftui.formats.stored import to_json_values
from motiftui.model.motif import Motif
from motiftui.parameters import Form
from motiftui.project import forms
from motiftui.project.documents import Document
from motiftui.project.project import Project
from motiftui.project.results.references import LabelledMotif, resolve_motifs
from motiftui.project.results.scanning import both_strands
from motiftui.project.sets.importing import load_sequences
from motiftui.project.sets.truth import evaluate_run
from motiftui.runtime.context import Context
from motiftui.runtime.cores import allowed_cores
from motiftui.stats.similarity import most_similar


def identify_motifs(project: Project, options: forms.IdentifyOptions) -> list[Document]:
    from motiftui.analyses.identify.run import identify
    from motiftui.workers.annotate import match_fields

    named, database = resolve_motifs(project, options.motifs), resolve_motifs(project, options.database)
    found = identify(_motifs(named), _motifs(database), Context(allowed_cores()), most=options.top)
    return [
        _query(each) | {"matches": list(map(match_fields, matches))} for each, matches in zip(named, found, strict=True)
    ]


def enriched_motifs(project: Project, options: forms.EnrichOptions) -> list[Document]:
    from motiftui.analyses.enrich.run import measure_enrichment

    named, targets = resolve_motifs(project, options.motifs), load_sequences(project.sets, options.set)
    controls = load_sequences(project.sets, options.control) if options.control else None
    found = measure_enrichment(_motifs(named), targets, controls, seed=options.seed, **_shared(options.strands))
    shares = ({"target_share": each.target_share, "control_share": each.control_share} for each in found)
    return [_row(each, named) | share for each, share in zip(found, shares, strict=True)]


def central_motifs(project: Project, options: forms.CentralOptions) -> list[Document]:
    from motiftui.analyses.central.run import measure_centrality

    named, sequences = resolve_motifs(project, options.motifs), load_sequences(project.sets, options.set)
    found = measure_centrality(_motifs(named), sequences, threshold=options.bits, **_shared(options.strands))
    return [_row(each, named) | {"enrichment": each.enrichment} for each in found]


def motif_spacing(project: Project, options: forms.SpacingOptions) -> Document:
    from motiftui.analyses.spacing.run import measure_spacing

    first, second = (resolve_motifs(project, options.motifs)[:2] * 2)[:2]
    sequences, shared = load_sequences(project.sets, options.set), _shared(options.strands)
    found = measure_spacing(
        first.motif, second.motif, sequences, max_gap=options.max_gap, threshold=options.bits, **shared
    )
    return {"first": _query(first), "second": _query(second), **to_json_values(found)}


def similar_motifs(project: Project, options: forms.SimilarOptions) -> list[Document]:
    """Among the motifs of all past runs."""
    named = resolve_motifs(project, options.motifs)
    stored = {alphabet: project.motifs.matrices(alphabet) for alphabet in {each.motif.alphabet for each in named}}
    answers = []
    for each in named:
        others = {
            key: matrix for key, matrix in stored[each.motif.alphabet].items() if f"{key[0]}.{key[1]}" != each.label
        }
        keys, two_strands = list(others), each.motif.alphabet.name == "DNA"
        near = most_similar(
            each.motif.matrix, list(others.values()), two_strands, most=options.top, least=options.least
        )
        matches = []
        for neighbour in near:
            for past in project.motifs.get([keys[neighbour.index]]):
                run = project.runs.get(past.run_id)
                where = {"id": past.label, "run": run.id, "algorithm": run.algorithm, "set": run.set_name}
                how: Document = {"similarity": neighbour.similarity, "offset": neighbour.offset}
                how |= {
                    "strand": "+" if neighbour.strand > 0 else "-",
                    "matrix": to_json_values(past.motif.matrix.round(4)),
                }
                matches.append(where | {"consensus": past.motif.consensus} | how)
        answers.append(_query(each) | {"matches": matches})
    return answers


def _motifs(named: list[LabelledMotif]) -> list[Motif]:
    return [each.motif for each in named]


def _shared(strands: str | None) -> dict[str, Any]:
    return {"both_strands": both_strands(strands), "context": Context(allowed_cores())}


def _query(each: LabelledMotif) -> Document:
    motif = each.motif
    names = {"motif": each.label, "name": motif.name or motif.consensus, "consensus": motif.consensus}
    return names | {"alphabet": motif.alphabet.letters, "matrix": to_json_values(motif.matrix.round(4))}


def _row(finding: Any, named: list[LabelledMotif]) -> Document:
    fields = to_json_values(finding)
    return fields | {"id": named[fields["index"]].label, "consensus": named[fields["index"]].motif.consensus}


@dataclass(frozen=True)
class Analysis:
    summary: str
    options: type[Form]
    answer: Callable[[Project, Any], Any]


ANALYSES = {
    "identify": Analysis(
        "Name motifs by their matches in JASPAR or your own file.", forms.IdentifyOptions, identify_motifs
    ),
    "enrich": Analysis("Rank known motifs by their enrichment over a control.", forms.EnrichOptions, enriched_motifs),
    "central": Analysis("Test whether sites gather at the sequences' centres.", forms.CentralOptions, central_motifs),
    "spacing": Analysis("Test whether two motifs keep a fixed distance.", forms.SpacingOptions, motif_spacing),
    "similar": Analysis("Search all past runs for motifs like these.", forms.SimilarOptions, similar_motifs),
    "evaluate": Analysis("Score a run against known sites.", forms.EvaluateOptions, evaluate_run),
}
