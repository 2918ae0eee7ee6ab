"""A project's motifs."""

from collections.abc import Sequence
from dataclasses import dataclass

from motiftui.analyses.inputs import PastMotif
from motiftui.formats.storage.motifs import PackedMotif, match_from_json, unpack_matrix
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif
from motiftui.model.names.matches import Match
from motiftui.project.store import Row, Store, motif_queries

Key = tuple[int, int]  # a run's id and the motif's rank in it, from 1

ORDERS = tuple(motif_queries.ORDERS)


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

    def keys(self, text: str = "", order: str = "run", run_id: int | None = None) -> list[Key]:
        """Of the motifs whose consensus, factor, algorithm, run or set holds each word of the text."""
        return motif_queries.keys(self._store, text.split(), order, run_id)

    def get(self, keys: Sequence[Key], with_sites: bool = False) -> list[StoredMotif]:
        return list(map(_motif_from_row, motif_queries.get(self._store, keys, with_sites)))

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


def _motif_from_row(row: Row) -> StoredMotif:
    fields, score = row["fields"], row["fields"]["score"]
    is_format_1 = "gap" not in fields
    if is_format_1 and score and not score["held_out"]:  # that is no test, so the score is read without it
        fields["details"]["log10 p-value, fitted"] = score["log10_pvalue"]
    packed = PackedMotif(
        row["consensus"], row["letters"], row["log10_evalue"], fields, row["matrix"], row.get("packed", b"")
    )
    matches = [match_from_json(match) for match in row["matches"]]
    return StoredMotif(row["run_id"], row["rank"], packed.unpack(), row["site_count"], matches)
