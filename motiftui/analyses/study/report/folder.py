"""The report and the files beside it."""

import re
from collections.abc import Iterable, Iterator

from motiftui.analyses.enrich import export as enrich
from motiftui.analyses.study.motif_files import FINDINGS_WRITERS, write_sites
from motiftui.analyses.study.report.figures import draw_heat_map, draw_logos, draw_plots
from motiftui.analyses.study.report.page import render_study
from motiftui.analyses.study.result import Result
from motiftui.analyses.study.tables import tabulate_families, tabulate_known, tabulate_pairs, tabulate_sequences
from motiftui.formats.writing.tables import write_table

_LONGEST_STEM = 50


def list_report_files(result: Result) -> Iterator[tuple[str, Iterable[str]]]:
    """The page comes last, so that the files it names are there."""
    files: dict[str, tuple[str, Iterable[str]]] = {
        "motifs.tsv": ("Each motif's figures and verdict", write_table(tabulate_families(result))),
        "motifs.meme": ("The findings' matrices, for the MEME Suite", FINDINGS_WRITERS["meme"].write(result)),
        "sites.bed": ("Their sites", write_sites(result)),
        "known_motifs.tsv": ("Every enriched known motif", write_table(tabulate_known(result))),
        "spacings.tsv": ("Motifs at a fixed distance", write_table(tabulate_pairs(result))),
    }
    for number, study in enumerate(result.sets, 1):
        stem = re.sub(r"[^\w-]+", "_", study.name)[:_LONGEST_STEM]
        name = f"sequences_{number}_{stem}.tsv" if result.across else "sequences.tsv"
        about = f"Each {study.noun}'s number of sites of each motif" + (", and its nearest gene" if study.genes else "")
        files[name] = about, write_table(tabulate_sequences(study))
    files["logos.svg"] = "The logos", [draw_logos(result).document]
    files["plots.svg"] = "The plots", [draw_plots(result).document]
    if result.across:
        files["motifs_by_sets.tsv"] = "Every motif in every set", write_table(enrich.table(result.across))
    if heat_map := draw_heat_map(result):
        files["heat_map.svg"] = "The heat map", [heat_map]
    yield from ((name, pieces) for name, (_, pieces) in files.items())
    yield "report.html", [render_study(result, heat_map, {name: about for name, (about, _) in files.items()})]
