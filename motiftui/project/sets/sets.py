"""A project's sequence sets."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motiftui.model.alphabet import Alphabet, parse_alphabet
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.records import Origin, Records
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import SITE, Sites
from motiftui.project.layouts import answer_from_json, answer_to_json, summary_from_json, summary_to_json
from motiftui.project.names import unique_name, validate_name
from motiftui.project.sets.answer import PlantedAnswer
from motiftui.project.sets.summary import Summary, checksum, summarise
from motiftui.units import format_count
from store import runs as run_queries
from store import sets as set_queries
from store.database import LOCK_TIMEOUT, Row, Store

Progress = Callable[[float], None]

_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class SetInfo:
    id: int
    name: str
    created: float
    source: str  # the file that it was read from, or how it was made
    checksum: str
    summary: Summary
    answer: PlantedAnswer | None  # what was planted, where the true sites are known

    @property
    def alphabet(self) -> Alphabet:
        return parse_alphabet(self.summary.letters)


class Sets:
    def __init__(self, store: Store) -> None:
        self._store = store

    def __reduce__(self) -> tuple[Any, ...]:
        """For another process, which opens its own connections."""
        return _sets_at, (self._store.path,)

    def all(self) -> list[SetInfo]:
        return [_info(row) for row in set_queries.every(self._store)]

    def find(self, key: str | int) -> SetInfo | None:
        """By name, or by id if given an int."""
        rows = set_queries.find(self._store, "id" if isinstance(key, int) else "name", key)
        return _info(rows[0]) if rows else None

    def get(self, key: str | int) -> SetInfo:
        if (info := self.find(key)) is None:
            raise InputError(f"There is no set {key!r} in {self._store.path}.")
        return info

    def add(
        self,
        records: Records,
        name: str | None,
        *,
        default_name: str,
        source: str,
        answer: PlantedAnswer | None = None,
        truth: Sites | None = None,
        progress: Progress | None = None,
    ) -> SetInfo:
        """Adding the same records again gives the set that holds them, unless they are given a new name."""
        name = None if name is None else validate_name(name)
        lengths = np.fromiter(map(len, records.letters), "<i8", len(records))
        row: Row = {
            "source": source,
            "checksum": checksum(records),
            "answer": answer_to_json(answer) if answer else None,
        }
        row |= {"summary": summary_to_json(summarise(records, lengths)), "created": time.time()}
        with self._store.writing():
            existing = self.all()
            for info in existing:
                same_name = info.name == name if name else info.source == source or info.name == default_name
                if same_name and (info.checksum, info.answer) == (row["checksum"], answer):
                    return info
            taken = {info.name for info in existing}
            if name in taken:
                raise ParameterError("name", f"another set is called {name!r}")
            row["name"] = name or unique_name(default_name, taken)
            packed = None if truth is None else truth.tobytes()
            id = set_queries.add(self._store, row, lengths.tobytes(), packed)
            for first in range(0, len(records), _ROWS_AT_ONCE):
                columns = _stored_columns(records, slice(first, first + _ROWS_AT_ONCE))
                set_queries.add_records(self._store, id, first, columns)
                if progress:
                    progress(first / len(records))
            return self.get(id)

    def rename(self, info: SetInfo, name: str) -> None:
        name = validate_name(name)
        with self._store.writing():
            if (other := self.find(name)) and other.id != info.id:
                raise ParameterError("name", f"another set is called {name!r}")
            set_queries.rename(self._store, info.id, name)

    def run_count(self, info: SetInfo) -> int:
        """Of the runs that searched it, or had it as their control."""
        return len(set_queries.runs_using(self._store, info.id))

    def delete(self, info: SetInfo, with_runs: bool = False) -> None:
        with self._store.writing():
            runs = set_queries.runs_using(self._store, info.id)
            if active := [run["id"] for run in runs if run["status"] in ("queued", "running")]:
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
        return Records(info.alphabet, names, descriptions, letters, aligned if aligned[0] else None, origins)

    def sequences(self, info: SetInfo) -> SequenceSet:
        names, letters, aligned = self._columns(info, ("name", "letters", "aligned"))
        return SequenceSet.from_letters(letters, info.alphabet, names, aligned if aligned[0] else None)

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

    def _columns(self, info: SetInfo, columns: Sequence[str]) -> list[list[Any]]:
        rows = set_queries.records(self._store, info.id, columns)
        if not rows:
            raise _deleted(info)
        return [[row[column] for row in rows] for column in range(len(columns))]


def _sets_at(path: Path) -> Sets:
    return Sets(Store(path, InputError, LOCK_TIMEOUT))


def _deleted(info: SetInfo) -> InputError:
    return InputError(f"The set {info.name} has been deleted.")


def _info(row: Row) -> SetInfo:
    try:
        return SetInfo(
            id=row["id"],
            name=row["name"],
            created=row["created"],
            source=row["source"],
            checksum=row["checksum"],
            summary=summary_from_json(row["summary"]),
            answer=answer_from_json(row["answer"]) if row["answer"] else None,
        )
    except (KeyError, TypeError):
        raise InputError(f"The set {row['name']} is damaged. Restore the project from a copy.") from None


def _stored_columns(records: Records, part: slice) -> dict[str, Iterable[Any]]:
    columns: dict[str, Iterable[Any]] = {"name": records.names[part], "description": records.descriptions[part]}
    columns["letters"] = map(bytearray, records.letters[part])  # sqlite3 binds these faster than bytes
    if records.origins:
        columns |= zip(Origin._fields, zip(*records.origins[part], strict=True), strict=True)
    if records.aligned:
        columns["aligned"] = records.aligned[part]
    return columns
