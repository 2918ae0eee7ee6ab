"""Records as bytes, which is how a project holds a set's default control. To change the layout needs a migration."""

import io
import json

import numpy as np

from motiftui.model.alphabet import Alphabet
from motiftui.model.records import Origin, Records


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
