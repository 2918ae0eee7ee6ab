"""Motifs, with their sites, scores and matches."""

import math
from collections.abc import Sequence

from motiftui.formats.intervals.site_writers import genome_coordinates, record_coordinates
from motiftui.formats.stored import to_json_values
from motiftui.model.gaps import Gap
from motiftui.model.matches import Match
from motiftui.model.motif import Rule, Score
from motiftui.model.records import Origin
from motiftui.model.report import Lengths, SiteTable
from motiftui.model.sites import Sites
from motiftui.project.documents import Document, strand_sign
from motiftui.project.results.motifs import StoredMotif
from motiftui.stats.evaluation import Accuracy


def motif_document(stored: StoredMotif) -> Document:
    motif = stored.motif
    return {
        "rank": stored.rank,
        "consensus": motif.consensus,
        "width": motif.width,
        "alphabet": motif.alphabet.letters,
        "matrix": motif.matrix.tolist(),
        "gap": _gap_document(motif.gap) if motif.gap else None,
        "background": motif.background.tolist(),
        "relative_entropy": to_json_values(motif.relative_entropy),
        "log10_evalue": motif.log10_evalue,
        "site_count": stored.site_count,
        "score": score_document(motif.score) if motif.score else None,
        "rule": _rule_document(motif.rule) if motif.rule else None,
        "factor": stored.factor,
        "matches": [match_document(match) for match in stored.matches],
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
    if origins:
        for document, chromosome, start, end, strand in zip(documents, *genome_coordinates(table), strict=True):
            document["genome"] = {"chromosome": chromosome, "start": start, "end": end, "strand": strand}
    return documents


def score_document(score: Score) -> Document:
    document = {
        "target_share": score.target_share,
        "control_share": score.control_share,
        "enrichment": score.enrichment,
        "log10_pvalue": score.log10_pvalue,
        "auroc": score.auroc,
        "threshold": score.threshold,
        "held_out": score.held_out,
        "flag": score.flag,
    }
    return to_json_values(document)


def match_document(match: Match) -> Document:
    document = {
        "id": match.id,
        "name": match.name,
        "log10_pvalue": match.log10_pvalue,
        "log10_evalue": match.log10_evalue,
        "offset": match.offset,
        "strand": strand_sign(match.strand),
        "similarity": match.similarity,
        "near_tie": match.near_tie,
        "family": match.family,
        "convincing": match.convincing,
    }
    return to_json_values(document)


def accuracy_document(accuracy: Accuracy) -> Document:
    return {
        "recall": accuracy.recall,
        "precision": accuracy.precision,
        "specificity": accuracy.specificity,
        "correlation": accuracy.correlation,
        "performance": accuracy.performance,
        "site_recall": accuracy.site_recall,
        "site_precision": accuracy.site_precision,
        "tp": accuracy.tp,
        "fp": accuracy.fp,
        "fn": accuracy.fn,
        "tn": accuracy.tn,
        "site_tp": accuracy.site_tp,
        "site_fp": accuracy.site_fp,
        "site_fn": accuracy.site_fn,
    }


def _gap_document(gap: Gap) -> Document:
    return {
        "start": gap.start,
        "end": gap.end,
        "lengths": [{"length": length, "probability": share} for length, share in gap.lengths.items()],
    }


def _rule_document(rule: Rule) -> Document:
    return {
        "kind": rule.kind,
        "threshold": to_json_values(rule.threshold),
        "keep": rule.keep,
        "both_strands": rule.both_strands,
    }
