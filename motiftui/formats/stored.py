"""Motifs and sequence sets as bytes and JSON values. Nothing is pickled, so reading runs no code."""

import dataclasses
import io
import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from motiftui.model.alphabet import parse_alphabet
from motiftui.model.motif import Motif, Rule, Score
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import SITE


def to_json_values(value: Any) -> Any:
    """As strict JSON values: no numpy types or dataclasses, and null for NaN or infinity."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [to_json_values(each) for each in value]
    if isinstance(value, dict):
        return {key: to_json_values(each) for key, each in value.items()}
    if dataclasses.is_dataclass(value):
        return {field.name: to_json_values(getattr(value, field.name)) for field in dataclasses.fields(value)}
    return value


@dataclasses.dataclass(frozen=True)
class PackedMotif:
    """A motif as it passes from a worker to the project file."""

    consensus: str
    letters: str
    log10_evalue: float | None
    fields: dict[str, Any]
    matrix: bytes
    sites: bytes = b""

    @classmethod
    def of(cls, motif: Motif) -> "PackedMotif":
        fields = {
            name: to_json_values(getattr(motif, name)) for name in ("background", "rule", "score", "name", "details")
        }
        matrix, sites = motif.matrix.astype("<f8").tobytes(), motif.sites.astype(SITE, copy=False).tobytes()
        return cls(motif.consensus, motif.alphabet.letters, to_json_values(motif.log10_evalue), fields, matrix, sites)

    def unpack(self) -> Motif:
        rule, score = self.fields["rule"], self.fields["score"]
        return Motif(
            self.consensus,
            parse_alphabet(self.letters),
            np.frombuffer(self.matrix, "<f8").reshape(-1, len(self.letters)).copy(),
            np.array(self.fields["background"], np.float64),
            np.frombuffer(self.sites, SITE),
            self.log10_evalue,
            rule and Rule(**_restored(rule, "threshold", -math.inf)),
            score and Score(**_restored(score, "threshold", math.inf)),
            self.fields["name"],
            self.fields["details"],
        )


def _restored(fields: dict[str, Any], name: str, infinity: float) -> dict[str, Any]:
    return {**fields, name: infinity} if fields[name] is None else fields


def pack_motifs(motifs: Sequence[PackedMotif], **header: Any) -> bytes:
    """One line of JSON, then each motif's matrix and sites."""
    heads = [[m.consensus, m.letters, m.log10_evalue, m.fields, len(m.matrix), len(m.sites)] for m in motifs]
    line = json.dumps({**header, "motifs": heads}).encode()
    return b"".join([line, b"\n", *(part for motif in motifs for part in (motif.matrix, motif.sites))])


def unpack_motifs(data: bytes) -> tuple[list[PackedMotif], dict[str, Any]]:
    stream = io.BytesIO(data)
    header = json.loads(stream.readline())
    if stream.tell() + sum(sum(head[-2:]) for head in header["motifs"]) != len(data):
        raise ValueError("it is cut short")
    motifs = [
        PackedMotif(consensus, letters, evalue, fields, stream.read(matrix), stream.read(sites))
        for consensus, letters, evalue, fields, matrix, sites in header.pop("motifs")
    ]
    return motifs, header


def pack_sequences(sequences: SequenceSet) -> bytes:
    """One line of JSON, then the offsets and the codes."""
    header = {"letters": sequences.alphabet.letters, "names": sequences.names, "aligned": sequences.aligned}
    return b"".join([json.dumps(header).encode(), b"\n", sequences.offsets.astype("<i8").data, sequences.codes.data])


def unpack_sequences(stream: io.BufferedReader) -> SequenceSet:
    header = json.loads(stream.readline())
    offsets = np.frombuffer(bytearray(stream.read(8 * (len(header["names"]) + 1))), "<i8")
    codes = np.empty(offsets[-1], np.uint8)
    if stream.readinto(codes.data) != len(codes):
        raise OSError(f"{stream.name} is cut short")
    return SequenceSet(parse_alphabet(header["letters"]), codes, offsets, header["names"], header["aligned"])
