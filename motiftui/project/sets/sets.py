"""A project's sequence sets."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motiftui.datasets.groups.records import group_records
from motiftui.formats.motifs.libraries import check_library
from motiftui.formats.storage.checksum import checksum
from motiftui.formats.storage.sequences import pack_records, unpack_records
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.history import find_last_value
from motiftui.model.sets.records import Origin, Records
from motiftui.model.sites import SITE, Sites
from motiftui.project.jobs.stored_job import ACTIVE_STATUSES
from motiftui.project.layouts import (
    answer_to_json,
    step_to_json,
    summary_to_json,
)
from motiftui.project.names import unique_name, validate_name
from motiftui.project.sets.answer import PlantedAnswer
from motiftui.project.sets.info import SetInfo, info_from_row
from motiftui.project.sets.summary import summarise
from motiftui.project.store import Row, Store, run_queries, set_queries, setting_queries
from motiftui.units import format_count

Progress = Callable[[float], None]

_ROWS_AT_ONCE = 20_000
_ARRAY_TYPES = {"groups": "<i4", "scores": "<f8"}


@dataclass(frozen=True)
class NewSet:
    records: Records
    name: str | None  # as the user gave it
    default_name: str
    source: str
    answer: PlantedAnswer | None = None
    truth: Sites | None = None
    library: str | None = None


class Sets:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[SetInfo]:
        return [info_from_row(row) for row in set_queries.every(self._store)]

    def find(self, key: str | int) -> SetInfo | None:
        """By name, or by id if given an int."""
        rows = set_queries.find(self._store, "id" if isinstance(key, int) else "name", key)
        return info_from_row(rows[0]) if rows else None

    def get(self, key: str | int) -> SetInfo:
        if (info := self.find(key)) is None:
            raise InputError(f"There is no set {key!r} in {self._store.path}.")
        return info

    def add(self, new: NewSet) -> SetInfo:
        return self.add_all([new])[0]

    def add_all(
        self, new_sets: Sequence[NewSet], progress: Progress | None = None, committing: Callable[[], Any] | None = None
    ) -> list[SetInfo]:
        """All of them or none. `committing` is called at the last moment at which an exception undoes them.

        Adding the same records again gives the set that holds them, unless they are given a new name.
        """
        checked = []
        for new in new_sets:
            new = replace(new, name=None if new.name is None else validate_name(new.name))
            digest = checksum(new.records)
            if not self._find_same(new, digest):  # grouping is slow, so it is done before the project is locked
                new = replace(new, records=group_records(new.records))
            checked.append((new, digest))
        added: list[SetInfo] = []

        def report(fraction: float) -> None:
            if progress:
                progress((len(added) + fraction) / len(checked))

        with self._store.writing():
            for new, digest in checked:
                info = self._find_same(new, digest) or self._insert(new, digest, report)
                if new.library:
                    self.set_library(info, new.library)
                if genome := find_last_value(new.records.history[:1], "genome"):
                    setting_queries.put(self._store, "genome", {"path": genome})
                added.append(self.get(info.id))
            if committing:
                committing()
        return added

    def _find_same(self, new: NewSet, digest: str) -> SetInfo | None:
        """The set that holds these records under the name that they would get. Refuses a name that another has."""
        for info in map(info_from_row, set_queries.find(self._store, "checksum", digest)):
            if new.name:
                same_name = info.name == new.name
            else:
                same_name = info.source == new.source or info.name == new.default_name
            if same_name and info.answer == new.answer:
                return info
        if new.name:
            self._refuse_taken_name(new.name)
        return None

    def _refuse_taken_name(self, name: str) -> None:
        if self.find(name):
            raise ParameterError("name", f"another set is called {name!r}")

    def _insert(self, new: NewSet, digest: str, progress: Progress) -> SetInfo:
        records = group_records(new.records)
        lengths = np.fromiter(map(len, records.letters), "<i8", len(records))
        row: Row = {
            "name": new.name or unique_name(new.default_name, set_queries.names(self._store)),
            "created": time.time(),
            "source": new.source,
            "checksum": digest,
            "summary": summary_to_json(summarise(records, lengths)),
            "answer": answer_to_json(new.answer) if new.answer else None,
            "kind": records.kind,
            "history": list(map(step_to_json, records.history)),
        }
        id = set_queries.add(self._store, row, lengths.tobytes(), None if new.truth is None else new.truth.tobytes())
        self._put_array(id, "groups", records.groups)
        self._put_array(id, "scores", records.scores)
        if records.default_control:
            set_queries.put_extra(self._store, id, "control", pack_records(records.default_control))
        for first in range(0, len(records), _ROWS_AT_ONCE):
            columns = _stored_columns(records, slice(first, first + _ROWS_AT_ONCE))
            set_queries.add_records(self._store, id, first, columns)
            progress(first / len(records))
        return self.get(id)

    def rename(self, info: SetInfo, name: str) -> None:
        name = validate_name(name)
        with self._store.writing():
            if name != self.get(info.id).name:
                self._refuse_taken_name(name)
            set_queries.change(self._store, info.id, {"name": name})

    def set_library(self, info: SetInfo, library: str | None) -> None:
        if library:
            check_library(library, info.alphabet)
        set_queries.change(self._store, info.id, {"library": library})

    def remembered_genome(self) -> str | None:
        """The last genome that a set was cut from."""
        return setting_queries.get(self._store, "genome").get("path")

    def run_count(self, info: SetInfo) -> int:
        """Of the runs that searched it, or had it as their control."""
        return len(set_queries.runs_using(self._store, info.id))

    def delete(self, info: SetInfo, with_runs: bool = False) -> None:
        with self._store.deleting():
            runs = set_queries.runs_using(self._store, info.id)
            if active := [run["id"] for run in runs if run["status"] in ACTIVE_STATUSES]:
                raise InputError(f"{info.name} is in use by run {active[0]}. Cancel that, or let it finish.")
            if runs and not with_runs:
                raise InputError(
                    f"{info.name} has {format_count(len(runs), 'run')}. Use --with-runs to delete them too."
                )
            run_queries.delete(self._store, [run["id"] for run in runs])
            set_queries.delete(self._store, info.id)

    def records(self, info: SetInfo) -> Records:
        rows = self._columns(info, set_queries.RECORD_COLUMNS)
        names, descriptions, chromosomes, starts, strands, letters, aligned = rows
        origins = list(map(Origin, chromosomes, starts, strands)) if info.summary.in_genome else None
        return Records(
            info.alphabet,
            names,
            descriptions,
            letters,
            aligned if aligned[0] else None,
            origins,
            scores=self.scores(info),
            score_name=info.summary.scores.name if info.summary.scores else "",
            why_unscored=info.summary.why_unscored,
            kind=info.kind,
            groups=self._array(info, "groups"),
            default_control=self._default_control(info),
            history=info.history,
        )

    def sequences(self, info: SetInfo) -> SequenceSet:
        """With all that a search or a test needs."""
        groups, control = self._array(info, "groups"), self._default_control(info)
        return replace(
            self.bare_sequences(info),
            groups=self._find_and_keep_groups(info) if groups is None else groups,
            scores=self.scores(info),
            default_control=control.encoded() if control else None,
        )

    def bare_sequences(self, info: SetInfo) -> SequenceSet:
        """Without groups, scores or a default control: enough to scan or to show, and it never loads numba."""
        names, letters, aligned = self._columns(info, ("name", "letters", "aligned"))
        sequences = SequenceSet.from_letters(letters, info.alphabet, names, aligned if aligned[0] else None)
        return replace(sequences, kind=info.kind)

    def scores(self, info: SetInfo) -> NDArray[np.float64] | None:
        return self._array(info, "scores")

    def names(self, info: SetInfo, indices: Sequence[int] | None = None) -> list[str]:
        return [name for (name,) in set_queries.records(self._store, info.id, ("name",), indices)]

    def origins(self, info: SetInfo, indices: Sequence[int] | None = None) -> list[Origin] | None:
        if not info.summary.in_genome:
            return None
        rows = set_queries.records(self._store, info.id, ("chromosome", "start", "strand"), indices)
        return list(map(Origin._make, rows))

    def find_record(self, info: SetInfo, text: str, after: int = -1) -> int | None:
        """The index of the next record whose name holds the text."""
        return set_queries.find_record(self._store, info.id, text, after)

    def subsequences(self, info: SetInfo, places: Sequence[tuple[int, int, int]]) -> list[str]:
        """The letters at each (record, start, end), cut short at the record's ends."""
        return [letters.decode("ascii", "replace") for letters in set_queries.stretches(self._store, info.id, places)]

    def lengths(self, info: SetInfo) -> NDArray[np.int64]:
        if not (packed := set_queries.array(self._store, info.id, "lengths")):
            raise _deleted(info)
        return np.frombuffer(packed, "<i8")

    def truth(self, info: SetInfo) -> Sites | None:
        packed = set_queries.array(self._store, info.id, "truth") if info.answer else None
        return None if packed is None else np.frombuffer(packed, SITE)

    def _find_and_keep_groups(self, info: SetInfo) -> NDArray[np.int32] | None:
        """For a set that version 0.1.0 stored."""
        records = group_records(self.records(info))
        summary = replace(summarise(records, self.lengths(info)), notes=info.summary.notes)
        with suppress(InputError), self._store.writing():  # a read-only project finds them again at each use
            self._put_array(info.id, "groups", records.groups)
            set_queries.change(self._store, info.id, {"summary": summary_to_json(summary)})
        return records.groups

    def _default_control(self, info: SetInfo) -> Records | None:
        packed = set_queries.extra(self._store, info.id, "control")
        return unpack_records(packed, info.alphabet) if packed else None

    def _array(self, info: SetInfo, name: str) -> NDArray[Any] | None:
        packed = set_queries.extra(self._store, info.id, name)
        return np.frombuffer(packed, _ARRAY_TYPES[name]).copy() if packed else None

    def _put_array(self, id: int, name: str, values: NDArray[Any] | None) -> None:
        if values is not None:
            set_queries.put_extra(self._store, id, name, values.astype(_ARRAY_TYPES[name]).tobytes())

    def _columns(self, info: SetInfo, columns: Sequence[str]) -> list[list[Any]]:
        rows = set_queries.records(self._store, info.id, columns)
        if not rows:
            raise _deleted(info)
        return [[row[column] for row in rows] for column in range(len(columns))]


def _deleted(info: SetInfo) -> InputError:
    return InputError(f"The set {info.name} has been deleted.")


def _stored_columns(records: Records, part: slice) -> dict[str, Iterable[Any]]:
    columns: dict[str, Iterable[Any]] = {"name": records.names[part], "description": records.descriptions[part]}
    columns["letters"] = map(bytearray, records.letters[part])  # sqlite3 binds these faster than bytes
    if records.origins:
        columns |= zip(Origin._fields, zip(*records.origins[part], strict=True), strict=True)
    if records.aligned:
        columns["aligned"] = records.aligned[part]
    return columns
