"""The enrichment of motifs in one or more sets. The app reads this, so it imports no kernels."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from motiftui.model.names.labelled import LabelledMotif
from motiftui.stats.significance import is_significant, take_significant

# "default" came with the set: windows of its genome, or other genes. "others" are the other sets.
ControlKind = Literal["shuffles", "given", "default", "others"]


@dataclass(frozen=True)
class Enrichment:
    index: int  # of the motif, among those given
    id: str
    name: str
    hits: int  # independent sequences with a site
    targets: int
    control_hits: int
    controls: int
    enrichment: float  # over controls of the same length and composition
    log10_pvalue: float  # allows for the choice of threshold
    log10_evalue: float  # and for the numbers of motifs and sets
    log10_qvalue: float
    auroc: float
    threshold: float  # the log-odds bits that count as a site
    set: int = 0  # its place among the comparisons

    @property
    def target_share(self) -> float:
        return self.hits / self.targets

    @property
    def control_share(self) -> float:
        return self.control_hits / self.controls

    @property
    def significant(self) -> bool:
        return is_significant(self.log10_evalue)


@dataclass(frozen=True)
class Makeup:
    length: float  # the mean
    unknown: float  # the share of letters that are unknown or masked
    letters: dict[str, float]  # the shares of the known ones
    gc: float | None
    cpg: float | None  # its share of the dinucleotides


@dataclass(frozen=True)
class Comparison:
    """A set, its control, and the differences between them that the test allowed for."""

    name: str
    given: int  # sequences, with the related ones
    sampled: bool
    targets: int  # independent ones
    controls: int
    control: ControlKind
    of_targets: Makeup
    of_controls: Makeup
    cut: bool  # whether the controls were cut or joined to the targets' lengths
    strata: int  # 1 where the two differ only by chance
    overlap: float  # the share of the information that is left within strata
    shuffles_stand_in: bool


@dataclass(frozen=True)
class Family:
    name: str
    members: tuple[int, ...]  # indices of motifs, the most significant first


@dataclass(frozen=True, eq=False)
class Result:
    motifs: Sequence[LabelledMotif]  # as they were given
    rows: Sequence[Enrichment]  # the most significant first
    comparisons: list[Comparison] = field(default_factory=list)
    families: list[Family] = field(default_factory=list)  # of the significant motifs, the most significant first
    folded: bool = False  # whether a family is shown as one row
    notes: list[str] = field(default_factory=list)
    binned: bool = False  # whether the sets are bins of a score, from the highest down

    @cached_property
    def family_of(self) -> dict[int, Family]:
        return {index: family for family in self.families for index in family.members}

    @cached_property
    def significant_rows(self) -> list[Enrichment]:
        return take_significant(self.rows)

    def group_rows(self) -> list[list[int]]:
        """The places of the significant rows, for each family in each set; the most significant first."""
        groups: dict[tuple[int, int], list[int]] = {}
        for place, row in enumerate(self.significant_rows):
            groups.setdefault((row.set, self.family_of[row.index].members[0]), []).append(place)
        return list(groups.values())

    def lead_families(self) -> list[Enrichment]:
        """In each set, the most significant row of each family that is enriched there."""
        return [self.significant_rows[places[0]] for places in self.group_rows()]
