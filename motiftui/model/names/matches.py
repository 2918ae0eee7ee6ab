"""The known motifs that resemble a query, and the name that they give it."""

from dataclasses import dataclass

from motiftui.model.matrices import ProbabilityMatrix

# A match names a motif if it is similar, and unlikely by chance. A short motif cannot reach so low an E-value, and is
# named if it is nearly identical. The limits keep names for random motifs under 2%: tests/benchmarks/identify.py.
MIN_SIMILARITY = 0.7
_MAX_LOG10_EVALUE = -2.3
_SHORT_LIMITS = (-1.5, 0.95)  # log10 E-value, similarity
_SHORT_LIMITS_ONE_STRAND = (-1.0, 0.93)  # RNA libraries repeat a few short words, so their E-values are too high
FACTORS_SHOWN = 3
WIDEST = 300  # positions, of a motif that is matched


@dataclass(frozen=True, eq=False)
class Match:
    """`matrix`, reverse-complemented first if `strand` is -1, starts at position `offset` of the query."""

    id: str
    name: str
    log10_pvalue: float
    log10_evalue: float  # the p-value times the size of the database
    offset: int
    strand: int
    similarity: float  # the correlation of the two matrices, so placed
    near_tie: bool  # not the best match, but nearly as good
    family: str  # where the database names one
    matrix: ProbabilityMatrix
    taxon: str = ""  # such as vertebrates
    one_strand: bool = False  # whether only the given strand was tried

    @property
    def strong(self) -> bool:
        """Whether it is convincing without the allowance for short motifs."""
        return self.similarity >= MIN_SIMILARITY and self.log10_evalue < _MAX_LOG10_EVALUE

    @property
    def convincing(self) -> bool:
        """Whether it may name the query: every motif has a best match, however poor."""
        short_evalue, short_similarity = _SHORT_LIMITS_ONE_STRAND if self.one_strand else _SHORT_LIMITS
        return self.strong or (self.similarity >= short_similarity and self.log10_evalue < short_evalue)


@dataclass(frozen=True)
class Naming:
    """What a motif is called. Related factors share a motif, so the family is surer than any one of them."""

    family: str  # empty where the library names none, or only a fold whose members share no motif
    factors: tuple[str, ...]  # the likeliest first

    @property
    def label(self) -> str:
        """Such as "bHLH-ZIP: MAX, MYC"."""
        factors = ", ".join(self.factors[:FACTORS_SHOWN])
        return f"{self.family}: {factors}" if self.family and self.family.upper() != factors.upper() else factors


@dataclass(frozen=True, eq=False)
class Identification:
    matches: list[Match]  # best first
    naming: Naming | None  # None where no match is convincing
