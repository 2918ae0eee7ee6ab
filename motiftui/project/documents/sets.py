"""Sequence sets."""

from motiftui.formats.writing.documents import Document, site_documents
from motiftui.project.project import Project
from motiftui.project.sets.answer import PlantedAnswer
from motiftui.project.sets.info import SetInfo
from motiftui.project.sets.summary import ScoreSummary


def set_document(info: SetInfo) -> Document:
    summary = info.summary
    return {
        "id": info.id,
        "name": info.name,
        "alphabet": info.alphabet.name,
        "letters": info.alphabet.letters,
        "sequences": summary.sequences,
        "total_length": summary.total_length,
        "shortest": summary.shortest,
        "median": summary.median,
        "longest": summary.longest,
        "letter_counts": summary.letter_counts,
        "masked": summary.masked,
        "duplicates": summary.duplicates,
        "in_genome": summary.in_genome,
        "notes": summary.notes,
        "kind": info.kind,
        "groups": summary.groups,
        "overlapping": summary.overlapping,
        "scores": _scores_document(summary.scores) if summary.scores else None,
        "why_unscored": summary.why_unscored or None,
        "default_control": summary.controls,
        "library": info.library,
        "genome": info.genome,
        "history": [{"action": step.action, "text": step.text, **step.values} for step in info.history],
        "gc": summary.gc,
        "unknown": summary.unknown,
        "source": info.source,
        "checksum": info.checksum,
        "created": info.created,
        "answer": _answer_summary(info.answer) if info.answer else None,
    }


def answer_document(project: Project, info: SetInfo) -> Document:
    """For a planted set, the answer's own fields, with its sites in place of their count."""
    if not info.answer or (truth := project.sets.truth(info)) is None:
        return {}
    return _answer_summary(info.answer) | {"sites": site_documents(truth, project.sets.names(info), (), None)}


def _scores_document(scores: ScoreSummary) -> Document:
    return {"name": scores.name, "lowest": scores.lowest, "highest": scores.highest, "missing": scores.missing}


def _answer_summary(answer: PlantedAnswer) -> Document:
    return {
        "consensus": answer.consensus,
        "width": answer.width,
        "sites": answer.site_count,
        "mismatches": answer.mismatches,
        "log10_chance_motifs": answer.log10_chance_motifs,
    }
