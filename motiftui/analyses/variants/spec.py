"""The options of variants."""

from dataclasses import dataclass
from typing import Annotated

from motiftui.algorithms.common.options import Strands
from motiftui.analyses.spec import AnalysisSpec, MotifSource
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Options(AnalysisSpec):
    summary = "Rank the variants in a VCF by the sites they create or destroy."
    arguments = ("motifs", "vcf")
    reads_models = True
    needs_genome = True
    streamed = ("tsv", "json")

    motifs: MotifSource = ""
    vcf: Annotated[str, Option("The variants, as VCF or BCF.", source="path")] = ""
    genome: Annotated[
        str | None,
        Option("The genome that they were called on, as FASTA or 2bit.", empty="the project's last", source="path"),
    ] = None
    pvalue: Annotated[
        float | None,
        Option("The p-value threshold for a site. At least one allele must reach it.", 0, 1, "1e-4, and above 0 bits"),
    ] = None
    strands: Strands = None
    background: Annotated[
        str,
        Option(
            "The background letter frequencies: motif (each motif's own), uniform, "
            "a set or sequence file, or a MEME background file.",
            source="set",
            keywords=("motif", "uniform"),
        ),
    ] = "motif"
