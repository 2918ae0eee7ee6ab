"""A study's findings as files of motifs and of sites."""

from collections.abc import Iterator

from motiftui.analyses.motif_writers import make_motif_writers
from motiftui.analyses.study.result import Result
from motiftui.formats.intervals.site_writers import SITE_WRITERS
from motiftui.model.motif import Motif
from motiftui.model.results.report import SiteTable


def _list_findings(result: Result) -> list[Motif]:
    return [family.motif for _, family in result.families if family.is_finding]


FINDINGS_WRITERS = make_motif_writers(_list_findings)


def write_sites(result: Result) -> Iterator[str]:
    return SITE_WRITERS["bed"].write(
        SiteTable(
            [f"{family.motif.id}_{''.join(family.name.split())}"],
            family.motif.sites,
            (),
            study.names,
            study.lengths,
            study.origins,
            nucleic=family.motif.alphabet.nucleic,
        )
        for study, family in result.families
        if family.is_finding
    )
