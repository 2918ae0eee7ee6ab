"""The result of study, for scripts, motif files, tables and the history."""

from collections.abc import Iterable, Iterator

from motiftui.analyses.enrich import export as enrich
from motiftui.analyses.study.findings import describe_findings
from motiftui.analyses.study.methods import describe_methods
from motiftui.analyses.study.motif_files import FINDINGS_WRITERS, write_sites
from motiftui.analyses.study.result import VERDICTS, Family, Result, SetStudy
from motiftui.analyses.study.tables import tabulate_families
from motiftui.formats.storage.motifs import to_json_values
from motiftui.formats.writing.documents import Document, matrix_rows, naming_document
from motiftui.formats.writing.writer import Writer
from motiftui.model.names.labelled import LabelledMotif
from motiftui.units import format_count

table = tabulate_families


def document(result: Result) -> Document:
    fields = {
        "findings": describe_findings(result),
        "sets": list(map(_set_document, result.sets)),
        "by_set": enrich.document(result.across) if result.across else None,
        "library": result.library,
        "log10_cutoff": result.log10_cutoff,
        "methods": describe_methods(result),
        "notes": result.notes,
    }
    return to_json_values(fields)


def headline(result: Result) -> str:
    found = [family for _, family in result.families if family.is_finding]
    if not found:
        return "no significant motif"
    if len(result.sets) > 1:
        count = sum(bool(study.findings) for study in result.sets)
        return f"{format_count(len(found), 'motif')} in {count} of {len(result.sets)} sets"
    return f"{found[0].name}, {VERDICTS[found[0].verdict]}" + (
        f"; {format_count(len(found) - 1, 'more motif')}" if found[1:] else ""
    )


def list_motifs(result: Result) -> dict[int, LabelledMotif]:
    """Every family, by its number."""
    return {family.number: family.labelled for _, family in result.families}


def choose_motifs(result: Result) -> list[int]:
    """The numbers of those that stand for the whole result."""
    return [family.number for _, family in result.families if family.is_finding]


def list_files(result: Result) -> Iterator[tuple[str, Iterable[str]]]:
    from motiftui.analyses.study.report.folder import list_report_files  # the app does without templates

    return list_report_files(result)


def _set_document(study: SetStudy) -> Document:
    return {
        "name": study.name,
        "sequences": len(study.names),
        "independent_sequences": study.comparison.targets,
        "motifs": list(map(_family_document, study.families)),
        "spacings": [
            {
                "first": pair.first.label,
                "first_name": pair.first.name,
                "second": pair.second.label,
                "second_name": pair.second.name,
                "gap": pair.spacing.gaps[0].gap,
                "count": pair.spacing.gaps[0].count,
                "expected": pair.spacing.gaps[0].expected,
                "log10_evalue": pair.log10_evalue,
                "within_lead": pair.within_lead,
            }
            for pair in study.pairs
        ],
        "binding_model": study.account.to_details() if study.account else None,
        "notes": study.notes,
    }


def _family_document(family: Family) -> Document:
    motif, test = family.motif, family.centrality
    return {
        "number": family.number,
        "consensus": motif.consensus,
        **naming_document(motif.naming),
        "verdict": family.verdict,
        "reason": family.reason,
        "discovered": family.discovered,
        "members": family.members,
        "log10_evalue": family.log10_evalue,
        "target_share": family.target_share,
        "control_share": family.control_share,
        "enrichment": family.fold,
        "log10_central_evalue": test.log10_evalue if test else None,
        "central_window": test.window if test else None,
        "effect": family.effect,
        "share_by_rank": family.by_rank,
        "site_count": len(motif.sites),
        "alphabet": motif.alphabet.letters,
        "matrix": matrix_rows(motif.matrix),
    }


def _write_page(result: Result) -> Iterator[str]:
    from motiftui.analyses.study.report.figures import draw_heat_map
    from motiftui.analyses.study.report.page import render_study

    return iter([render_study(result, draw_heat_map(result), {})])


WRITERS = {
    "html": Writer("The report alone", _write_page),
    **FINDINGS_WRITERS,
    "bed": Writer("Sites, as BED6", write_sites),
    "txt": Writer("The methods, for a paper", lambda result: iter([describe_methods(result) + "\n"])),
}
