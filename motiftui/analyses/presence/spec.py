"""The options of presence."""

from dataclasses import dataclass

from motiftui.analyses.scan.spec import SiteOptions


@dataclass(frozen=True, kw_only=True)
class Options(SiteOptions):
    summary = "Tabulate each motif's sites in each sequence."
