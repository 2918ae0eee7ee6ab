"""A project's motifs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from motiftui.analyses.inputs import PastMotif
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.formats.storage.motifs import PackedMotif, match_from_json, unpack_matrix
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif
from motiftui.model.names.matches import Match
from motiftui.project.store import Row, Store, motif_queries
from motiftui.stats.comparison.naming import name_run_motifs

Key = tuple[int, int]  # a run's id and the motif's rank in it, from 1

ORDERS = tuple(motif_queries.ORDERS)
_MATCHED_IN_FORMAT_1 = 20  # motifs of each run


@dataclass(frozen=True, eq=False)
class StoredMotif:
    run_id: int
    rank: int
    motif: Motif  # without its sites, unless they were asked for
    site_count: int
    matches: list[Match]  # the known motifs most like it, best first

    @property
    def factor(self) -> str | None:
        """The name that is shown for it."""
        return self.motif.naming.label if self.motif.naming else None

    @property
    def key(self) -> Key:
        return self.run_id, self.rank

    @property
    def label(self) -> str:
        return f"{self.run_id}.{self.rank}"


class Motifs:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._renamed: dict[int, list[Motif]] = {}  # by run

    def keys(self, text: str = "", order: str = "run", run_id: int | None = None) -> list[Key]:
        """Of the motifs whose consensus, factor, algorithm, run or set holds each word of the text."""
        return motif_queries.keys(self._store, text.split(), order, run_id, self.new_names if text else {})

    @cached_property
    def new_names(self) -> dict[Key, str]:
        """The factors shown for motifs of format 1, which filters search in place of the stored ones."""
        return {each.key: each.factor or "" for each in self.get(motif_queries.named_in_format_1(self._store))}

    def get(self, keys: Sequence[Key], with_sites: bool = False) -> list[StoredMotif]:
        rows = motif_queries.get(self._store, keys, with_sites)
        return [
            self._name_again(_motif_from_row(row))
            if row["matches"] and "naming" not in row["fields"]
            else _motif_from_row(row)
            for row in rows
        ]

    def one(self, key: Key, with_sites: bool = False) -> StoredMotif:
        if not (found := self.get([key], with_sites)):
            raise InputError(f"There is no motif {key[0]}.{key[1]}, or it has been deleted.")
        return found[0]

    def of_run(self, run_id: int, with_sites: bool = True, most: int | None = None) -> list[StoredMotif]:
        return self.get(self.keys(run_id=run_id)[:most], with_sites)

    def history(self) -> list[PastMotif]:
        """Every motif of every run, without its sites or figures."""
        return [
            PastMotif(
                f"{run_id}.{rank}",
                run_id,
                algorithm,
                set_name,
                consensus,
                letters,
                unpack_matrix(matrix, len(letters)),
            )
            for run_id, rank, algorithm, set_name, consensus, letters, matrix in motif_queries.history(self._store)
        ]

    def _name_again(self, stored: StoredMotif) -> StoredMotif:
        """Format 1 has matches to JASPAR, without their taxonomic groups, and no names by family."""
        if stored.run_id not in self._renamed:
            keys = self.keys(run_id=stored.run_id)[:_MATCHED_IN_FORMAT_1]
            siblings = list(map(_motif_from_row, motif_queries.get(self._store, keys, False)))
            taxa = {motif.id: motif.taxon for motif in jaspar_core()}
            matches = [[replace(match, taxon=taxa.get(match.id, "")) for match in each.matches] for each in siblings]
            self._renamed[stored.run_id] = name_run_motifs([each.motif for each in siblings], matches)
        naming = self._renamed[stored.run_id][stored.rank - 1].naming
        seeded = "JASPAR" in f"{stored.motif.details.get('led by')} {stored.motif.details.get('started from')}"
        return replace(stored, motif=replace(stored.motif, naming=naming, seeded=seeded))


def _motif_from_row(row: Row) -> StoredMotif:
    packed = PackedMotif(
        row["consensus"], row["letters"], row["log10_evalue"], row["fields"], row["matrix"], row.get("packed", b"")
    )
    matches = [match_from_json(match) for match in row["matches"]]
    return StoredMotif(row["run_id"], row["rank"], packed.unpack(), row["site_count"], matches)
