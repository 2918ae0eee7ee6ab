"""The options of the commands that make sets. Like a spec, each makes both its flags and its form."""

from dataclasses import dataclass
from typing import Annotated, Literal

from motiftui.analyses.spec import Seed
from motiftui.datasets.reading import ReadOptions
from motiftui.parameters import Form, Option

Name = Annotated[str | None, Option("What to call the set.", empty="automatic")]


@dataclass(frozen=True, kw_only=True)
class ImportOptions(ReadOptions):
    library: Annotated[
        str | None,
        Option("The library of known motifs to name this set's motifs from, such as jaspar:fungi.", empty="automatic"),
    ] = None
    name: Name = None


@dataclass(frozen=True, kw_only=True)
class PlantOptions(Form):
    width: Annotated[int, Option("The motif's length, l.", 2, 300)] = 15
    mismatches: Annotated[int, Option("Substitutions in each site, d.", 0, 299)] = 4
    sequences: Annotated[int, Option("How many sequences to make, t.", 1)] = 20
    length: Annotated[int, Option("The length of each.", 2)] = 600
    quorum: Annotated[str, Option("Sequences that get a site: a count, or a percentage such as 50%.")] = "100%"
    strands: Annotated[Literal["given", "both"], Option("Plant on the given strand, or on either.")] = "given"
    alphabet: Annotated[str, Option("dna, rna, protein, or your own letters.")] = "dna"
    matrix: Annotated[
        str | None, Option("Draw the sites from this motif: a file, a run, or RUN.N.", empty="a random word")
    ] = None
    gc: Annotated[float | None, Option("The GC content of the background, such as 0.4.", 0, 1, "uniform")] = None
    background: Annotated[
        str | None, Option("Cut the background from this set or file.", empty="random letters", source="set")
    ] = None
    seed: Seed = 1
    name: Name = None


@dataclass(frozen=True, kw_only=True)
class DeriveOptions(Form):
    with_motif: Annotated[
        str | None, Option("Keep the sequences that have a site of any of these motifs.", empty="all", source="motifs")
    ] = None
    without_motif: Annotated[
        str | None, Option("Keep the sequences that have no site of these motifs.", empty="all", source="motifs")
    ] = None
    pvalue: Annotated[
        float | None,
        Option(
            "The p-value threshold for a site of those motifs.",
            0,
            1,
            "1e-4; on the set that a run searched, the run's threshold",
            advanced=True,
        ),
    ] = None
    top: Annotated[int | None, Option("Keep the N with the best scores, or else the first N.", 1, empty="all")] = None
    trim: Annotated[int | None, Option("Keep this many letters at the centre of each.", 1, empty="all")] = None
    mask_repeats: Annotated[bool, Option("Mask soft-masked repeats (lower-case letters) as N.")] = False
    drop_duplicates: Annotated[bool, Option("Keep one copy of each sequence.")] = False
    shuffle: Annotated[
        bool, Option("Shuffle each sequence, keeping its dinucleotide counts (for protein, its composition).")
    ] = False
    gc_matched: Annotated[
        str | None,
        Option("Make a control set: windows of this genome, matched by length and GC.", empty="no", source="file"),
    ] = None
    seed: Seed = 1
    name: Name = None
