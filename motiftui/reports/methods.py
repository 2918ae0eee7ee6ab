"""A paragraph for a paper's methods: how the sequences came about, and the search that was used."""

import numpy as np

from motiftui.formats.motifs.libraries import JASPAR, credit_library
from motiftui.model.results.report import RunReport
from motiftui.units import format_count, format_value


def describe_methods(report: RunReport) -> str:
    settings = ", ".join(
        f"{name.replace('_', '-')} = {format_value(value) if isinstance(value, bool) else value}"
        for name, value in report.parameters.items()
        if value is not None and name != "threads"  # which changes no result
    )
    letters = format_count(int(np.sum(report.lengths)), "letter")
    sentences = [
        *report.history,
        f"Motifs were sought in {format_count(len(report.names), 'sequence')} ({letters} in all) "
        f"with the {report.algorithm} algorithm of motiftui {report.version}.",
        report.method.strip().removesuffix(".") + "." if report.method else "",
        *report.control_history,
        f"The parameters were {settings}." if settings else "",
    ]
    if any(report.matches):
        sentences.append("Motifs were named by matching them against known ones.")
        sentences.append(credit_library(report.parameters.get("library") or JASPAR))
    return " ".join(filter(None, sentences))
