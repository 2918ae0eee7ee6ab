"""The options of everything but the algorithms. Like a spec, each makes both its flags and its form."""

from dataclasses import dataclass
from typing import Annotated, Literal

from motiftui.algorithms.common.options import Control, Strands
from motiftui.parameters import Form, Option

Name = Annotated[str | None, Option("What to call the set.", empty="automatic")]
Seed = Annotated[int, Option("The same seed gives the same result.", 0, 2**32 - 1)]
Genome = Annotated[
    str | None, Option("The genome, as FASTA, that the peaks are cut from.", empty="none", source="file")
]
_MOTIFS = "A run, one motif such as 3.1, a motif file, jaspar, or a group such as jaspar:plants."
MotifSource = Annotated[str, Option(_MOTIFS, source="file")]
Target = Annotated[str, Option("The sequences: a set or a file.", source="set")]


@dataclass(frozen=True, kw_only=True)
class ImportOptions(Form):
    name: Name = None
    alphabet: Annotated[str | None, Option("dna, rna, protein, or your own letters.", empty="recognised")] = None
    genome: Genome = None
    flank: Annotated[
        int | None, Option("Letters to take on each side of a peak's summit or centre.", 1, 10**6, "from the file")
    ] = None
    top: Annotated[int | None, Option("Keep only this many peaks, the best by score.", 1, empty="all")] = None
    format: Annotated[
        str | None, Option("The file's format, as Biopython names it.", empty="recognised", advanced=True)
    ] = None


@dataclass(frozen=True, kw_only=True)
class PlantOptions(Form):
    width: Annotated[int, Option("The motif's length, l.", 2, 300)] = 15
    mismatches: Annotated[int, Option("Substitutions in each copy, d.", 0, 299)] = 4
    sequences: Annotated[int, Option("How many sequences to make, t.", 1)] = 20
    length: Annotated[int, Option("The length of each.", 2)] = 600
    quorum: Annotated[str, Option("Sequences that get a copy: a count, or a percentage such as 50%.")] = "100%"
    strands: Annotated[Literal["given", "both"], Option("Plant on the given strand, or on either.")] = "given"
    alphabet: Annotated[str, Option("dna, rna, protein, or your own letters.")] = "dna"
    matrix: Annotated[
        str | None, Option("Draw the sites from this motif: a file, a run, or RUN.N.", empty="a random word")
    ] = None
    gc: Annotated[float | None, Option("The background's share of G and C, such as 0.4.", 0, 1, "uniform")] = None
    background: Annotated[
        str | None, Option("Cut the background from this set or file.", empty="random letters", source="set")
    ] = None
    seed: Seed = 1
    name: Name = None


@dataclass(frozen=True, kw_only=True)
class DeriveOptions(Form):
    top: Annotated[int | None, Option("Keep the first N sequences.", 1, empty="all")] = None
    trim: Annotated[int | None, Option("Keep this many letters at the centre of each.", 1, empty="all")] = None
    mask_repeats: Annotated[bool, Option("Make lower-case letters, which mark repeats, unknown.")] = False
    drop_duplicates: Annotated[bool, Option("Keep one copy of each sequence.")] = False
    shuffle: Annotated[bool, Option("Shuffle each sequence, keeping its short-word counts.")] = False
    gc_matched: Annotated[
        str | None, Option("Make controls: like lengths and GC, drawn from this genome.", empty="no", source="file")
    ] = None
    seed: Seed = 1
    name: Name = None


@dataclass(frozen=True, kw_only=True)
class ScanOptions(Form):
    motifs: Annotated[str | None, Option(_MOTIFS, empty="none, with a pattern", source="file")] = None
    set: Target = ""
    pvalue: Annotated[
        float | None, Option("The largest p-value of a site.", 0, 1, "1e-4; on a run's own set, its own threshold")
    ] = None
    pattern: Annotated[
        str | None, Option("A word, IUPAC or PROSITE pattern to find, in place of motifs.", empty="none")
    ] = None
    mismatches: Annotated[int, Option("Substitutions allowed in a pattern.", 0, 32)] = 0
    edits: Annotated[int, Option("Substitutions, insertions and deletions allowed in a pattern.", 0, 32)] = 0
    strands: Strands = None


@dataclass(frozen=True, kw_only=True)
class IdentifyOptions(Form):
    motifs: MotifSource = ""
    database: Annotated[
        str, Option("The known motifs: a file, jaspar, or a group such as jaspar:plants.", source="file")
    ] = "jaspar"
    top: Annotated[int, Option("The most matches to list for each motif.", 1, 10_000)] = 10


@dataclass(frozen=True, kw_only=True)
class EnrichOptions(Form):
    motifs: MotifSource = ""
    set: Target = ""
    control: Control = None
    strands: Strands = None
    seed: Seed = 1


@dataclass(frozen=True, kw_only=True)
class CentralOptions(Form):
    motifs: MotifSource = ""
    set: Target = ""
    bits: Annotated[float, Option("The least score that counts as a site.", -100, 1000)] = 5.0
    strands: Strands = None


@dataclass(frozen=True, kw_only=True)
class SpacingOptions(Form):
    motifs: Annotated[
        str, Option("Two motifs, such as 3.1,3.2; of a run or a file, the first two; or one, twice.", source="file")
    ] = ""
    set: Target = ""
    max_gap: Annotated[int, Option("The most letters between the two sites.", 0, 1000)] = 50
    bits: Annotated[float, Option("The least score that counts as a site.", -100, 1000)] = 7.0
    strands: Strands = None


@dataclass(frozen=True, kw_only=True)
class SimilarOptions(Form):
    motifs: MotifSource = ""
    least: Annotated[float, Option("The least similarity to list; 1 is the same matrix.", 0, 1)] = 0.75
    top: Annotated[int, Option("The most past motifs to list for each one.", 1, 10_000)] = 20


@dataclass(frozen=True, kw_only=True)
class EvaluateOptions(Form):
    run: Annotated[str, Option("The run to judge.")] = ""
    truth: Annotated[str | None, Option("A BED file of the true sites.", empty="the planted ones", source="file")] = (
        None
    )
