"""The table of formats that a run's report can be written in."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from motiftui.formats.intervals.site_writers import SITE_WRITERS, SiteWriter
from motiftui.formats.motifs.registry import MOTIF_WRITERS
from motiftui.formats.motifs.writers import motif_id
from motiftui.formats.writing.writer import Writer
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif
from motiftui.model.results.report import RunReport, SiteTable
from motiftui.reports.methods import describe_methods


@dataclass(frozen=True)
class Exporter:
    description: str
    write: Callable[[Sequence[RunReport]], Iterator[bytes]]
    needs_site_texts: bool = False
    whole_run: bool = False  # covers every motif, even where one is selected


def export(report: RunReport, format: str) -> Iterator[bytes]:
    """The file, in pieces. What cannot be written is refused by this call, before the first piece is asked for."""
    return find_exporter(format).write([report])


def find_exporter(format: str) -> Exporter:
    if format not in EXPORTERS:
        raise InputError(f"The format must be one of {', '.join(EXPORTERS)}, not {format!r}.")
    return EXPORTERS[format]


def _all_motifs(reports: Sequence[RunReport]) -> list[Motif]:
    return [motif for report in reports for motif in report.result.motifs]


def _write_motifs(writer: Writer[Sequence[Motif]], reports: Sequence[RunReport]) -> Iterator[bytes]:
    motifs = _all_motifs(reports)
    if len(names := {motif.alphabet: motif.alphabet.name for motif in motifs}) > 1:
        raise InputError(f"A motif file holds one alphabet, but these are {' and '.join(names.values())}.")
    return map(str.encode, writer.write(motifs))


def _write_sites(writer: SiteWriter, reports: Sequence[RunReport]) -> Iterator[bytes]:
    if len({bool(report.origins) for report in reports}) > 1:
        raise InputError("Only some of these runs have genome coordinates, so their sites cannot share a file.")
    tables = (
        SiteTable(
            [motif_id(index + 1, motif)],
            motif.sites,
            report.site_texts[index],
            report.names,
            report.lengths,
            report.origins,
            nucleic=motif.alphabet.nucleic,
        )
        for report in reports
        for index, motif in enumerate(report.result.motifs)
    )
    return map(str.encode, writer.write(tables))


def _write_logos(format: str, reports: Sequence[RunReport]) -> Iterator[bytes]:
    if not (motifs := _all_motifs(reports)):
        raise InputError(f"Run {reports[0].id} has no motifs to draw.")
    from motiftui.logos.figure import draw_motifs  # matplotlib is slow to import

    return iter([draw_motifs(motifs, format)])


def _write_html(reports: Sequence[RunReport]) -> Iterator[bytes]:
    from motiftui.reports.html import run_html  # the app does without templates

    (report,) = reports
    return iter([run_html(report).encode()])


def _write_methods(reports: Sequence[RunReport]) -> Iterator[bytes]:
    return iter(["\n".join(f"{describe_methods(report)}\n" for report in reports).encode()])


# By name, which is also the file's suffix.
EXPORTERS = {
    **{name: Exporter(writer.description, partial(_write_motifs, writer)) for name, writer in MOTIF_WRITERS.items()},
    **{
        name: Exporter(writer.description, partial(_write_sites, writer), needs_site_texts=True)
        for name, writer in SITE_WRITERS.items()
    },
    "svg": Exporter("Logos, as a drawing", partial(_write_logos, "svg")),
    "png": Exporter("Logos, as an image", partial(_write_logos, "png")),
    "pdf": Exporter("Logos, for print", partial(_write_logos, "pdf")),
    "html": Exporter("A report in one web page", _write_html, whole_run=True),
    "txt": Exporter("The methods, for a paper", _write_methods, whole_run=True),
}
