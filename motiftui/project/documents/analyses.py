"""The answers of the analyses, and of a scan."""

import math
from collections.abc import Sequence

from motiftui.analyses.central.result import Centrality
from motiftui.analyses.enrich.result import Enrichment
from motiftui.analyses.spacing.result import Gap
from motiftui.formats.stored import to_json_values
from motiftui.model.matches import Match
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.project.documents import Document, strand_sign
from motiftui.project.documents.motifs import accuracy_document, match_document, site_documents
from motiftui.project.results.answers import MotifAnswer, PairSpacing, PastMatch, RunEvaluation, Scan
from motiftui.project.results.references import LabelledMotif


def identify_document(answers: Sequence[MotifAnswer[list[Match]]]) -> list[Document]:
    documents = []
    for answer in answers:
        matches = [match_document(match) | {"matrix": _matrix_rows(match.matrix)} for match in answer.result]
        documents.append(_query_document(answer.query) | {"matches": matches})
    return documents


def similar_document(answers: Sequence[MotifAnswer[list[PastMatch]]]) -> list[Document]:
    return [
        _query_document(answer.query) | {"matches": [_past_match_document(match) for match in answer.result]}
        for answer in answers
    ]


def enrich_document(answers: Sequence[MotifAnswer[Enrichment]]) -> list[Document]:
    rows = [
        {
            "index": answer.result.index,
            "id": answer.query.label,
            "name": answer.result.name,
            "hits": answer.result.hits,
            "targets": answer.result.targets,
            "control_hits": answer.result.control_hits,
            "controls": answer.result.controls,
            "enrichment": answer.result.enrichment,
            "log10_pvalue": answer.result.log10_pvalue,
            "log10_evalue": answer.result.log10_evalue,
            "log10_qvalue": answer.result.log10_qvalue,
            "auroc": answer.result.auroc,
            "threshold": answer.result.threshold,
            "consensus": answer.query.motif.consensus,
            "target_share": answer.result.target_share,
            "control_share": answer.result.control_share,
        }
        for answer in answers
    ]
    return to_json_values(rows)


def central_document(answers: Sequence[MotifAnswer[Centrality]]) -> list[Document]:
    rows = [
        {
            "index": answer.result.index,
            "id": answer.query.label,
            "name": answer.result.name,
            "sites": answer.result.sites,
            "window": answer.result.window,
            "inside": answer.result.inside,
            "expected": answer.result.expected,
            "log10_pvalue": answer.result.log10_pvalue,
            "log10_evalue": answer.result.log10_evalue,
            "positions": answer.result.positions,
            "counts": answer.result.counts,
            "consensus": answer.query.motif.consensus,
            "enrichment": answer.result.enrichment,
        }
        for answer in answers
    ]
    return to_json_values(rows)


def spacing_document(answer: PairSpacing) -> Document:
    spacing = answer.spacing
    document = {
        "first": _query_document(answer.first),
        "second": _query_document(answer.second),
        "anchors": spacing.anchors,
        "pairs": spacing.pairs,
        "arrangements": [
            {"side": each.side, "strand": each.strand, "counts": each.counts} for each in spacing.arrangements
        ],
        "gaps": [_gap_document(gap) for gap in spacing.gaps],
    }
    return to_json_values(document)


def evaluate_document(evaluation: RunEvaluation) -> Document:
    """The first motif's measures, and under "motifs" those of each."""
    motifs = [
        {"rank": each.rank, "consensus": each.consensus} | accuracy_document(each.accuracy)
        for each in evaluation.motifs
    ]
    run = {"id": evaluation.run_id, "true_sites": evaluation.true_sites}
    return run | accuracy_document(evaluation.accuracy) | {"motifs": motifs}


def scan_document(scan: Scan) -> Document:
    sites = []
    for table in scan.tables:
        places = site_documents(table.sites, table.names, table.lengths, table.origins)
        scores, qvalues = (values.round(5).tolist() for values in table.figures.values())
        for place, text, score, qvalue in zip(places, table.texts, scores, qvalues, strict=True):
            log10_qvalue = qvalue if math.isfinite(qvalue) else None
            sites.append({"motif": table.motif, **place, "site": text, "score": score, "log10_qvalue": log10_qvalue})
    return {"sites": sites, "notes": scan.notes, "seconds": scan.seconds}


def _query_document(query: LabelledMotif) -> Document:
    return {
        "motif": query.label,
        "name": query.name,
        "consensus": query.motif.consensus,
        "alphabet": query.motif.alphabet.letters,
        "matrix": _matrix_rows(query.motif.matrix),
    }


def _past_match_document(match: PastMatch) -> Document:
    return {
        "id": match.id,
        "run": match.run.id,
        "algorithm": match.run.algorithm,
        "set": match.run.set_name,
        "consensus": match.consensus,
        "similarity": match.similarity,
        "offset": match.offset,
        "strand": strand_sign(match.strand),
        "matrix": _matrix_rows(match.matrix),
    }


def _gap_document(gap: Gap) -> Document:
    return {
        "side": gap.side,
        "strand": gap.strand,
        "gap": gap.gap,
        "count": gap.count,
        "expected": gap.expected,
        "log10_pvalue": gap.log10_pvalue,
    }


def _matrix_rows(matrix: ProbabilityMatrix) -> list[list[float]]:
    return to_json_values(matrix.round(4))
