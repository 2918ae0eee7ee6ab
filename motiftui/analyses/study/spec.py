"""The options of study."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from motiftui.analyses.references import References
from motiftui.analyses.spec import AnalysisSpec, Seed, Subject
from motiftui.datasets.reading import is_gene_list
from motiftui.formats.intervals.peaks import is_peak_file
from motiftui.model.errors import ParameterError
from motiftui.parameters import Option

FLANK, RNA_FLANK = 100, 50
MOST_SETS = 100


@dataclass(frozen=True, kw_only=True)
class Options(AnalysisSpec):
    summary = "Run the whole analysis and write a report, like MEME-ChIP."
    arguments = ("set",)
    counts_groups = True
    library_option = "library"
    starts_project = True

    set: Annotated[tuple[str, ...], Option("One set or file; or several, to compare them.", source="set")] = ()
    control: Annotated[
        str | None,
        Option("The control (negative) sequences.", empty="the set's own control, or shuffles", source="set"),
    ] = None
    genome: Annotated[
        str | None,
        Option("For peaks and genes: the genome, as FASTA or 2bit.", empty="the project's last", source="path"),
    ] = None
    annotation: Annotated[
        str | None,
        Option("GTF, GFF3 or BED12: for a gene list, or to give peaks' nearest genes.", empty="none", source="path"),
    ] = None
    flank: Annotated[
        int | None,
        Option("Letters on each side of a peak's summit.", 1, 10**6, f"{FLANK}; {RNA_FLANK} for RNA", advanced=True),
    ] = None
    whole_peaks: Annotated[bool, Option("Take each peak whole, not around its summit.", advanced=True)] = False
    top: Annotated[
        int | None, Option("Keep only this many of a file's peaks, the best by score.", 1, empty="all", advanced=True)
    ] = None
    scores: Annotated[
        str | None,
        Option("The column that has the scores: its heading, or its number.", empty="detected", advanced=True),
    ] = None
    alphabet: Annotated[
        Literal["dna", "rna", "protein"] | None, Option("The files' alphabet.", empty="detected", advanced=True)
    ] = None
    library: Annotated[
        str | None,
        Option("The known motifs, such as jaspar:fungi.", empty="the set's; else jaspar, for DNA", source="motifs"),
    ] = None
    seed: Seed = 1

    def check(self) -> None:
        if self.flank and self.whole_peaks:
            raise ParameterError("flank", "cannot be given with whole-peaks")
        if len(self.set) > MOST_SETS:
            raise ParameterError("set", f"names {len(self.set):,} sets: the limit is {MOST_SETS}")

    def plan_reading(self, option: str, file: str, references: References) -> dict[str, Any]:
        """A control is read as its targets are, but none of it is left out."""
        path, is_target = Path(file), option == "set"
        genome, annotation = references.paths.get("genome"), references.paths.get("annotation")
        reading: dict[str, Any] = {"alphabet": self.alphabet}
        if is_target:
            reading |= {"genome": genome, "flank": self.flank, "top": self.top, "scores": self.scores}
        if annotation and is_gene_list(path):
            reading |= {"genome": genome, "annotation": annotation}
        elif is_peak_file(path):
            if not (genome or any(each.reading.get("genome") for each in references.sets[option])):
                raise ParameterError("genome", f"is needed, as {path.name} holds peaks")
            reading["genome"] = genome
            if not self.whole_peaks and (is_target or references.sets["set"][0].path):
                reading["flank"] = self.flank or (RNA_FLANK if self.alphabet == "rna" else FLANK)
        return reading

    @classmethod
    def suggest(cls, subject: Subject) -> dict[str, Any]:
        return {"set": (subject.set,) if subject.set else ()}
