"""Motifs, with their sites, scores and matches."""

from motiftui.formats.storage.motifs import to_json_values
from motiftui.formats.writing.documents import Document, match_document, naming_document
from motiftui.model.gaps import Gap
from motiftui.model.motif import Rule, Score
from motiftui.project.results.motifs import StoredMotif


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
        **naming_document(motif.naming),
        "seeded": motif.seeded,
        "matches": [match_document(match) for match in stored.matches],
        "details": motif.details,
    }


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
