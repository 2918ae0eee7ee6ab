"""Runs side by side, with any motif files."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from motiftui.formats.motifs.references import load_motifs
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif
from motiftui.model.names.matches import Naming
from motiftui.model.sites import Sites, make_sites
from motiftui.project.project import Project
from motiftui.project.results.motifs import StoredMotif
from motiftui.project.results.runs import Run
from motiftui.stats.comparison.families import cluster
from motiftui.stats.comparison.similarity import Alignment, align, site_overlap

MOST_RUNS = 500
MOST_PER_RUN = 200
_SITES_SAMPLED = 50_000  # enough for a share to the nearest percent
_TYPICAL_MARGIN = 0.05  # in similarity to the family's mean
_MAX_MOTIFS = 3000  # grouping takes time in the square of this


@dataclass(frozen=True)
class Member(Alignment):
    """`motifs[run][index]`, aligned to its family's leader."""

    run: int
    index: int


@dataclass(frozen=True)
class Family:
    members: tuple[Member, ...]  # the leader, then the others by run and rank
    naming: Naming | None

    @property
    def leader(self) -> Member:
        return self.members[0]

    @property
    def runs(self) -> list[int]:
        return sorted({member.run for member in self.members})


@dataclass(frozen=True)
class Comparison:
    project: Project
    runs: list[Run]
    files: list[str]  # or parts of libraries; they are numbered after the runs
    motifs: list[list[StoredMotif]]  # each run's best, without their sites; then each file's, as of run 0
    families: list[Family]

    def run_of(self, source: int) -> Run | None:
        """None for a file."""
        return self.runs[source] if source < len(self.runs) else None

    def source_id(self, source: int) -> int:
        """A run's id, or a negative number for a file."""
        return self.runs[source].id if source < len(self.runs) else -1 - source

    def file_of(self, source: int) -> str | None:
        """None for a run."""
        return None if source < len(self.runs) else self.files[source - len(self.runs)]

    def stored(self, member: Member) -> StoredMotif:
        return self.motifs[member.run][member.index]

    def differing_parameters(self) -> dict[str, list[Any]]:
        """Each parameter's values, where they are not the same in all the runs that have it."""
        names = dict.fromkeys(name for run in self.runs for name in run.parameters)
        one_algorithm = len({run.algorithm for run in self.runs}) == 1
        chosen = {name for run in self.runs for name in run.chosen_parameters()}
        columns = {name: [run.parameters.get(name) for run in self.runs] for name in names}
        return {
            name: values
            for name, values in columns.items()
            if len(set(values)) > 1
            and (one_algorithm or name in chosen or all(name in run.parameters for run in self.runs))
        }

    def overlaps(self, members: Sequence[Member], roughly: bool = False) -> list[float | None]:
        """The share of sites that each has in common with the first; None for one on another set.

        `roughly`, it is measured on a sample of the sequences where the sites are very many.
        """
        most = max(self.stored(member).site_count for member in members)
        step = 1 << (most // _SITES_SAMPLED).bit_length() if roughly else 1

        def sites(member: Member) -> Sites:
            every = self.project.motifs.one(self.stored(member).key, with_sites=True).motif.sites
            return every if step == 1 else every[np.flatnonzero(every["sequence"] & (step - 1) == 0)]

        first, *others = (run.checksum if (run := self.run_of(member.run)) else None for member in members)
        same_set = [first is not None and other == first for other in others]
        leader = sites(members[0]) if any(same_set) else make_sites()
        pairs = zip(members[1:], same_set, strict=True)
        return [1.0, *(site_overlap(leader, sites(member)).share if same else None for member, same in pairs)]


def compare(project: Project, runs: Sequence[Run], files: Sequence[str] = ()) -> Comparison:
    runs, files = list({run.id: run for run in runs}.values()), list(dict.fromkeys(files))
    count = len(runs) + len(files)
    if not 2 <= count <= MOST_RUNS:
        raise InputError(f"Give from 2 to {MOST_RUNS} different runs or files to compare, not {count:,}.")
    most = min(_MAX_MOTIFS // count, MOST_PER_RUN)
    motifs = [project.motifs.of_run(run.id, with_sites=False, most=most) for run in runs]
    for file in files:
        read = [each.motif for each in load_motifs(file)]
        if len(read) > _MAX_MOTIFS:
            raise InputError(f"{file} has {len(read):,} motifs: the limit is {_MAX_MOTIFS:,}. Use cluster for more.")
        motifs.append([StoredMotif(0, rank, motif, motif.site_count, []) for rank, motif in enumerate(read, 1)])
    families = find_families([[stored.motif for stored in each] for each in motifs])
    return Comparison(project, runs, files, motifs, families)


def find_families(runs: Sequence[Sequence[Motif]]) -> list[Family]:
    """Those that the most runs agree on come first. A family's leader is the best-ranked of its typical members."""
    places = sorted((index, run) for run, motifs in enumerate(runs) for index in range(len(motifs)))
    motifs = [runs[run][index] for index, run in places]
    families = []
    for family in cluster(motifs):
        typical = max(each.similarity for each in family.members) - _TYPICAL_MARGIN
        leader = next(each.index for each in family.members if each.similarity >= typical)
        both_strands = any(motifs[each.index].alphabet.double_stranded for each in family.members)
        others = []
        for each in family.members:
            if each.index != leader:
                index, run = places[each.index]
                found = align(motifs[leader].matrix, motifs[each.index].matrix, both_strands)
                others.append(Member(found.similarity, found.offset, found.strand, run, index))
        index, run = places[leader]
        others.sort(key=lambda member: (member.run, member.index))
        families.append(Family((Member(1.0, 0, 1, run, index), *others), family.naming))
    return sorted(families, key=lambda family: -len(family.runs))
