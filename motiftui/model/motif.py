"""Motifs, and the result of a search."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from motiftui.model.alphabet import Alphabet
from motiftui.model.gaps import Gap
from motiftui.model.matrices import ProbabilityMatrix, column_entropies
from motiftui.model.names.matches import Naming
from motiftui.model.sites import Sites, make_sites


@dataclass(frozen=True)
class Anchor:
    """Where in its sequence a site must lie, as in aligned peptides or at a protein's end. None leaves a side free."""

    before: int | None = None  # letters between the sequence's start and the site
    after: int | None = None  # letters between the site and the sequence's end
    # The shortest and longest of the peptides that were aligned. In other sequences a p-value scan leaves it free.
    lengths: tuple[int, int] | None = None


@dataclass(frozen=True)
class Rule:
    """How a scan finds a motif's sites, so that scanning the run's own set repeats the run's count.

    matrix: `log_odds(motif.matrix, motif.background)` is at least `threshold` bits; see `expand_gap` for a gap.
    word: at most `threshold` mismatches to the consensus.
    pattern: the consensus, read as an IUPAC, dotted or PROSITE pattern, matches.
    """

    kind: Literal["matrix", "word", "pattern"]
    threshold: float = 0.0
    # "best" keeps one site in each sequence; "disjoint" drops a site that overlaps a better one.
    keep: Literal["all", "best", "disjoint"] = "all"
    both_strands: bool = False
    anchor: Anchor | None = None  # for a matrix, on the given strand


@dataclass(frozen=True)
class Score:
    """The one score that every method shares: how well a motif tells targets from controls."""

    target_share: float
    control_share: float
    enrichment: float
    log10_pvalue: float | None  # None where no valid test can be had
    auroc: float
    threshold: float  # the log-odds bits that count as a site
    held_out: bool  # false for a long repeat, for a difference of composition, and in runs of version 0.1.0
    flag: str | None = None  # why the motif may be an artefact, such as "simple repeat"


@dataclass(frozen=True, eq=False)
class Motif:
    consensus: str  # for a word or pattern method, the word or pattern that was found
    alphabet: Alphabet
    matrix: ProbabilityMatrix  # one row of probabilities for each position
    background: NDArray[np.float64]  # the letter frequencies that its figures are measured against
    sites: Sites = field(default_factory=make_sites)
    log10_evalue: float | None = None
    rule: Rule | None = None
    score: Score | None = None
    name: str = ""
    details: dict[str, Any] = field(default_factory=dict)  # the method's own figures, as JSON values, only to show
    gap: Gap | None = None  # a spacer whose length varies; the matrix has it at its commonest length
    naming: Naming | None = None  # from the known motifs that it matches
    seeded: bool = False  # the search started from a known motif, so a match to that is no further evidence
    # Of a motif that was read from a file or a library:
    id: str = ""
    source_sites: int | None = None  # how many sites its matrix was made from
    family: str = ""  # of the factor
    collection: str = ""  # the library, or the large file, that it is one of
    taxon: str = ""  # such as vertebrates
    single_strand: bool = False  # its file says that it was found on the given strand alone

    @property
    def anchor(self) -> Anchor | None:
        return self.rule.anchor if self.rule else None

    @property
    def width(self) -> int:
        return len(self.matrix)

    @property
    def display_name(self) -> str:
        return self.name or self.consensus

    @property
    def max_width(self) -> int:
        """The length of its longest site."""
        return self.width + (self.gap.longest - self.gap.commonest if self.gap else 0)

    def oriented_gap(self, reverse: bool) -> Gap | None:
        """As it lies in the matrix, or in the matrix's reverse complement."""
        return self.gap.reversed(self.width) if self.gap and reverse else self.gap

    def uses_both_strands(self, alphabet: Alphabet, asked: bool | None = None) -> bool:
        """Whether to look for it on both strands of sequences in this alphabet.

        Unless the user has asked, a motif that was found on one strand keeps to one, as does any RNA motif or set.
        """
        if asked is not None:
            return alphabet.uses_both_strands(asked)
        if self.rule and alphabet == self.alphabet:
            return alphabet.uses_both_strands(self.rule.both_strands)
        if self.single_strand or (self.rule and not self.rule.both_strands):
            return False
        return self.alphabet.double_stranded and alphabet.double_stranded

    @property
    def site_count(self) -> int:
        """How many sites the matrix rests on; 0 where that is not known."""
        return len(self.sites) or self.source_sites or 0

    @property
    def relative_entropy(self) -> float:
        return float(column_entropies(self.matrix, self.background).sum())

    def _repr_svg_(self) -> str:
        """Its logo, in a notebook."""
        from motiftui.logos.figure import Panel, draw_logos

        title = self.naming.label if self.naming else self.name
        return draw_logos([Panel(self.matrix, self.alphabet, title, gap=self.gap)], "svg").decode()


@dataclass(frozen=True, eq=False)
class Result:
    motifs: list[Motif]  # best first
    notes: list[str] = field(default_factory=list)  # sentences that the user should read
    details: dict[str, Any] = field(default_factory=dict)  # figures of the whole search, as JSON values
    model: dict[str, NDArray[Any]] = field(default_factory=dict)  # what it fitted beyond its motifs, for later use


def best_letters(matrix: ProbabilityMatrix, alphabet: Alphabet) -> str:
    """The likeliest letter at each position."""
    return "".join(alphabet.letters[code] for code in matrix.argmax(axis=1))
