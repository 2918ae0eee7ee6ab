"""Questions about motifs. The engine is imported only when it is needed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from motiftui.analyses.central.result import Centrality
from motiftui.analyses.enrich.result import Enrichment
from motiftui.formats.intervals.known_sites import read_known_sites
from motiftui.model.errors import ParameterError
from motiftui.model.matches import Match
from motiftui.model.motif import Motif
from motiftui.model.sites import make_sites
from motiftui.parameters import Form
from motiftui.project import forms
from motiftui.project.documents import analyses as documents
from motiftui.project.project import Project
from motiftui.project.results.answers import MotifAccuracy, MotifAnswer, PairSpacing, PastMatch, RunEvaluation
from motiftui.project.results.references import LabelledMotif, resolve_motifs
from motiftui.project.results.scanning import both_strands
from motiftui.project.sets.importing import load_sequences
from motiftui.runtime.context import Context
from motiftui.runtime.cores import allowed_cores
from motiftui.stats.evaluation import evaluate
from motiftui.stats.similarity import most_similar

_MAX_EVALUATED = 100


def identify_motifs(project: Project, options: forms.IdentifyOptions) -> list[MotifAnswer[list[Match]]]:
    from motiftui.analyses.identify.run import identify

    queries = resolve_motifs(project, options.motifs)
    database = resolve_motifs(project, options.database)
    found = identify(_motifs(queries), _motifs(database), Context(allowed_cores()), most=options.top)
    return [MotifAnswer(query, matches) for query, matches in zip(queries, found, strict=True)]


def rank_by_enrichment(project: Project, options: forms.EnrichOptions) -> list[MotifAnswer[Enrichment]]:
    from motiftui.analyses.enrich.run import measure_enrichment

    queries = resolve_motifs(project, options.motifs)
    targets = load_sequences(project.sets, options.set)
    controls = load_sequences(project.sets, options.control) if options.control else None
    found = measure_enrichment(
        _motifs(queries),
        targets,
        controls,
        seed=options.seed,
        both_strands=both_strands(options.strands),
        context=Context(allowed_cores()),
    )
    return [MotifAnswer(queries[each.index], each) for each in found]


def rank_by_centrality(project: Project, options: forms.CentralOptions) -> list[MotifAnswer[Centrality]]:
    from motiftui.analyses.central.run import measure_centrality

    queries = resolve_motifs(project, options.motifs)
    sequences = load_sequences(project.sets, options.set)
    found = measure_centrality(
        _motifs(queries),
        sequences,
        threshold=options.bits,
        both_strands=both_strands(options.strands),
        context=Context(allowed_cores()),
    )
    return [MotifAnswer(queries[each.index], each) for each in found]


def measure_pair_spacing(project: Project, options: forms.SpacingOptions) -> PairSpacing:
    """Of the first two motifs; of a single motif, with itself."""
    from motiftui.analyses.spacing.run import measure_spacing

    first, *others = resolve_motifs(project, options.motifs)
    second = others[0] if others else first
    sequences = load_sequences(project.sets, options.set)
    found = measure_spacing(
        first.motif,
        second.motif,
        sequences,
        max_gap=options.max_gap,
        threshold=options.bits,
        both_strands=both_strands(options.strands),
        context=Context(allowed_cores()),
    )
    return PairSpacing(first, second, found)


def find_similar_motifs(project: Project, options: forms.SimilarOptions) -> list[MotifAnswer[list[PastMatch]]]:
    """Among the motifs of all past runs."""
    queries = resolve_motifs(project, options.motifs)
    stored = {alphabet: project.motifs.matrices(alphabet) for alphabet in {each.motif.alphabet for each in queries}}
    answers = []
    for query in queries:
        alphabet = query.motif.alphabet
        keys = [(run_id, rank) for run_id, rank in stored[alphabet] if f"{run_id}.{rank}" != query.label]
        matrices = [stored[alphabet][key] for key in keys]
        neighbours = most_similar(
            query.motif.matrix, matrices, alphabet.double_stranded, most=options.top, least=options.least
        )
        matches = [
            PastMatch(
                id=past.label,
                run=project.runs.get(past.run_id),
                consensus=past.motif.consensus,
                similarity=neighbour.similarity,
                offset=neighbour.offset,
                strand=neighbour.strand,
                matrix=past.motif.matrix,
            )
            for neighbour in neighbours
            for past in project.motifs.get([keys[neighbour.index]])  # none, if it was deleted meanwhile
        ]
        answers.append(MotifAnswer(query, matches))
    return answers


def evaluate_run(project: Project, options: forms.EvaluateOptions) -> RunEvaluation:
    run = project.runs.get(options.run)
    run.check_ended()
    info = project.sets.get(run.set_id)
    lengths = project.sets.lengths(info)
    if options.truth:
        truth = read_known_sites(options.truth, project.sets.names(info), lengths, project.sets.origins(info))
    elif (planted := project.sets.truth(info)) is not None:
        truth = planted
    else:
        raise ParameterError("truth", f"{info.name} has no planted answer; give a BED file of known sites (--truth)")
    motifs = [
        MotifAccuracy(stored.rank, stored.motif.consensus, evaluate(stored.motif.sites, truth, lengths))
        for stored in project.motifs.of_run(run.id, most=_MAX_EVALUATED)
    ]
    first = motifs[0].accuracy if motifs else evaluate(make_sites(), truth, lengths)
    return RunEvaluation(run.id, len(truth), first, motifs)


def _motifs(labelled: Sequence[LabelledMotif]) -> list[Motif]:
    return [each.motif for each in labelled]


@dataclass(frozen=True)
class Analysis:
    summary: str
    options: type[Form]
    answer: Callable[[Project, Any], Any]  # from the options to a result of answers.py
    document: Callable[[Any], Any]  # from that result to its public JSON


ANALYSES = {
    "identify": Analysis(
        "Name motifs by their matches in JASPAR or your own file.",
        forms.IdentifyOptions,
        identify_motifs,
        documents.identify_document,
    ),
    "enrich": Analysis(
        "Rank known motifs by their enrichment over a control.",
        forms.EnrichOptions,
        rank_by_enrichment,
        documents.enrich_document,
    ),
    "central": Analysis(
        "Test whether sites gather at the sequences' centres.",
        forms.CentralOptions,
        rank_by_centrality,
        documents.central_document,
    ),
    "spacing": Analysis(
        "Test whether two motifs keep a fixed distance.",
        forms.SpacingOptions,
        measure_pair_spacing,
        documents.spacing_document,
    ),
    "similar": Analysis(
        "Search all past runs for motifs like these.",
        forms.SimilarOptions,
        find_similar_motifs,
        documents.similar_document,
    ),
    "evaluate": Analysis(
        "Score a run against known sites.", forms.EvaluateOptions, evaluate_run, documents.evaluate_document
    ),
}
