"""The options of scan."""

from dataclasses import dataclass
from typing import Annotated

from motiftui.algorithms.common.options import Strands
from motiftui.analyses.spec import MOTIFS_HELP, AnalysisSpec, Target
from motiftui.model.errors import ParameterError
from motiftui.parameters import Option

Background = Annotated[
    str,
    Option(
        "The background letter frequencies: motif (each motif's own), uniform, input, "
        "a set or sequence file, or a MEME background file.",
        source="set",
        keywords=("motif", "uniform", "input"),
    ),
]


@dataclass(frozen=True, kw_only=True)
class SiteOptions(AnalysisSpec):
    """What counts as a site."""

    arguments = ("motifs", "set")

    motifs: Annotated[str | None, Option(MOTIFS_HELP, empty="none, with a pattern", source="motifs")] = None
    set: Target = ""
    pvalue: Annotated[
        float | None,
        Option("The p-value threshold for a site.", 0, 1, "1e-4; on the set that a run searched, the run's threshold"),
    ] = None
    pattern: Annotated[
        str | None, Option("A word, IUPAC or PROSITE pattern to find, in place of motifs.", empty="none")
    ] = None
    mismatches: Annotated[int, Option("Substitutions allowed in a pattern.", 0, 32)] = 0
    edits: Annotated[int, Option("Substitutions, insertions and deletions allowed in a pattern.", 0, 32)] = 0
    strands: Strands = None
    background: Background = "motif"

    def check(self) -> None:
        if bool(self.motifs) == bool(self.pattern):
            raise ParameterError("pattern", "give either motifs or a pattern")
        if self.motifs and (self.mismatches or self.edits):
            raise ParameterError("edits" if self.edits else "mismatches", "applies to a pattern, not to motifs")
        if self.pattern and self.pvalue is not None:
            raise ParameterError("pvalue", "applies to motifs, not to a pattern")
        if self.pattern and self.background.lower() != "motif":
            raise ParameterError("background", "applies to motifs, not to a pattern")


@dataclass(frozen=True, kw_only=True)
class Options(SiteOptions):
    summary = "Scan a set or a genome for motifs or a pattern, like FIMO."
    streamed = ("tsv", "bed", "gff", "json")
