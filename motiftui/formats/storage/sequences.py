"""Sequences as bytes: a set as a worker is sent it, and the records of a default control as a project holds them.

To change the layout of records needs a migration.
"""

import io
import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motiftui.model.alphabet import Alphabet, parse_alphabet
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.records import Origin, Records


def pack_records(records: Records) -> bytes:
    """One line of JSON; the groups, as little-endian int32; then each record's letters on a line."""
    assert records.groups is not None
    header = {"names": records.names, "descriptions": records.descriptions, "origins": records.origins}
    groups = records.groups.astype("<i4").tobytes()
    return b"\n".join([json.dumps(header).encode(), groups, *records.letters])


def unpack_records(packed: bytes, alphabet: Alphabet) -> Records:
    stream = io.BytesIO(packed)
    header = json.loads(stream.readline())
    groups = np.frombuffer(stream.read(4 * len(header["names"])), "<i4").copy()
    letters = stream.read().split(b"\n")[1:]
    origins = header["origins"] and list(map(Origin._make, header["origins"]))
    return Records(alphabet, header["names"], header["descriptions"], letters, origins=origins, groups=groups)


def pack_sequences(sequences: SequenceSet) -> bytes:
    """One line of JSON; the offsets and the codes; then whichever it has of groups, scores and a default control."""
    header = {
        "letters": sequences.alphabet.definition,
        "names": sequences.names,
        "aligned": sequences.aligned,
        "kind": sequences.kind,
        "has_groups": sequences.groups is not None,
        "has_scores": sequences.scores is not None,
        "has_control": sequences.default_control is not None,
    }
    parts: list[Any] = [json.dumps(header).encode(), b"\n", sequences.offsets.astype("<i8"), sequences.codes]
    if sequences.groups is not None:
        parts.append(sequences.groups.astype("<i4"))
    if sequences.scores is not None:
        parts.append(sequences.scores.astype("<f8"))
    if sequences.default_control is not None:
        parts.append(pack_sequences(sequences.default_control))
    return b"".join(parts)


def unpack_sequences(stream: io.BufferedReader) -> SequenceSet:
    header = json.loads(stream.readline())
    count = len(header["names"])
    offsets = _read_array(stream, "<i8", count + 1)
    return SequenceSet(
        parse_alphabet(header["letters"]),
        _read_array(stream, "u1", offsets[-1]),
        offsets,
        header["names"],
        header["aligned"],
        groups=_read_array(stream, "<i4", count) if header.get("has_groups") else None,
        scores=_read_array(stream, "<f8", count) if header.get("has_scores") else None,
        kind=header.get("kind", "sequences"),
        default_control=unpack_sequences(stream) if header.get("has_control") else None,
    )


def _read_array(stream: io.BufferedReader, dtype: str, length: int) -> NDArray[Any]:
    array = np.empty(length, dtype)
    if stream.readinto(array.data) != array.nbytes:
        raise OSError(f"{stream.name} is cut short")
    return array
