"""A run in every format that we write, but for the JSON of the command line."""

from collections.abc import Iterator

from motiftui.formats.intervals.site_writers import SITE_WRITERS
from motiftui.formats.motifs.writers import MOTIF_WRITERS, motif_id
from motiftui.model.errors import InputError
from motiftui.model.report import RunReport, SiteTable

# Each format's name, which is also its file suffix, and what it holds.
FORMATS = {
    "meme": "Motifs, for the MEME Suite",
    "jaspar": "Motifs, as JASPAR counts",
    "homer": "Motifs, for HOMER",
    "transfac": "Motifs, as TRANSFAC counts",
    "bed": "Sites, as BED6",
    "gff": "Sites, as GFF3",
    "tsv": "Sites, as a table",
    "svg": "Logos, as a drawing",
    "png": "Logos, as an image",
    "pdf": "Logos, for print",
    "html": "A report in one web page",
}


def export(report: RunReport, format: str) -> Iterator[bytes]:
    """The file, in pieces. What cannot be written is refused by this call, before the first piece is asked for."""
    motifs = report.result.motifs
    if format not in FORMATS:
        raise InputError(f"The format must be one of {', '.join(FORMATS)}, not {format!r}.")
    if format in MOTIF_WRITERS:
        return map(str.encode, MOTIF_WRITERS[format](motifs))
    if format in SITE_WRITERS:
        return map(str.encode, SITE_WRITERS[format](_site_tables(report)))
    # What follows needs matplotlib, which is slow to import.
    if format == "html":
        from motiftui.reports.html import run_html

        return iter([run_html(report).encode()])
    if not motifs:
        raise InputError(f"Run {report.id} has no motifs to draw.")
    from motiftui.logos.figure import draw_motifs

    return iter([draw_motifs(motifs, format)])


def _site_tables(report: RunReport) -> Iterator[SiteTable]:
    for index, motif in enumerate(report.result.motifs):
        yield SiteTable(
            motif_id(index + 1, motif),
            motif.sites,
            report.site_texts[index],
            report.names,
            report.lengths,
            report.origins,
            nucleic=motif.alphabet.nucleic,
        )
