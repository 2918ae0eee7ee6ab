"""Motifs and their matches as bytes and JSON values. Nothing is pickled, so reading runs no code.

Projects hold these layouts. A key may be added; to change one needs a migration.
"""

import dataclasses
import io
import json
import math
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from motiftui.model.alphabet import parse_alphabet
from motiftui.model.gaps import Gap
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.motif import Anchor, Motif, Rule, Score
from motiftui.model.names.matches import Match, Naming
from motiftui.model.sites import SITE

# Of a motif, and stored only where they are set.
_PLAIN_FIELDS = ("seeded", "single_strand", "id", "source_sites", "family", "collection", "taxon")

_DEFLATED = b"\xff" * 8  # a NaN, which no plain matrix starts with


def to_json_values(value: Any) -> Any:
    """As strict JSON values: no numpy types, and null for NaN or infinity."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [to_json_values(each) for each in value]
    if isinstance(value, dict):
        return {key: to_json_values(each) for key, each in value.items()}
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
            "background": motif.background,
            "rule": _rule_to_json(motif.rule) if motif.rule else None,
            "score": _score_to_json(motif.score) if motif.score else None,
            "name": motif.name,
            "details": motif.details,
            "gap": _gap_to_json(motif.gap) if motif.gap else None,
            "naming": _naming_to_json(motif.naming) if motif.naming else None,
        }
        fields |= {key: value for key in _PLAIN_FIELDS if (value := getattr(motif, key))}
        return cls(
            motif.consensus,
            motif.alphabet.definition,
            to_json_values(motif.log10_evalue),
            to_json_values(fields),
            pack_matrix(motif.matrix),
            motif.sites.astype(SITE, copy=False).tobytes(),
        )

    @property
    def auroc(self) -> float | None:
        score = self.fields["score"]
        return score["auroc"] if score else None

    @property
    def naming(self) -> Naming | None:
        naming = self.fields.get("naming")
        return _naming_from_json(naming) if naming else None

    def unpack(self) -> Motif:
        alphabet = parse_alphabet(self.letters)
        rule, score, gap = self.fields["rule"], self.fields["score"], self.fields.get("gap")
        return Motif(
            self.consensus,
            alphabet,
            unpack_matrix(self.matrix, alphabet.size),
            np.array(self.fields["background"], np.float64),
            np.frombuffer(self.sites, SITE),
            self.log10_evalue,
            _rule_from_json(rule) if rule else None,
            _score_from_json(score) if score else None,
            self.fields["name"],
            self.fields["details"],
            gap=_gap_from_json(gap) if gap else None,
            naming=self.naming,
            **{key: self.fields[key] for key in _PLAIN_FIELDS if key in self.fields},
        )


def pack_matrix(matrix: ProbabilityMatrix) -> bytes:
    """Little-endian doubles. A pattern's wide matrix is mostly zeros, and a run may list 100,000, so it is deflated."""
    data = matrix.astype("<f8").tobytes()
    if len(data) < 1024 or 2 * np.count_nonzero(matrix) > matrix.size:
        return data
    return _DEFLATED + zlib.compress(data, 1)


def unpack_matrix(data: bytes, letters: int) -> ProbabilityMatrix:
    if data.startswith(_DEFLATED):
        data = zlib.decompress(data[len(_DEFLATED) :])
    return ProbabilityMatrix(np.frombuffer(data, "<f8").reshape(-1, letters).copy())


def _gap_to_json(gap: Gap) -> dict[str, Any]:
    return {"start": gap.start, "shortest": gap.shortest, "probabilities": gap.probabilities}


def _gap_from_json(stored: dict[str, Any]) -> Gap:
    return Gap(start=stored["start"], shortest=stored["shortest"], probabilities=tuple(stored["probabilities"]))


def _naming_to_json(naming: Naming) -> dict[str, Any]:
    return {"family": naming.family, "factors": naming.factors}


def _naming_from_json(stored: dict[str, Any]) -> Naming:
    return Naming(family=stored["family"], factors=tuple(stored["factors"]))


def _rule_to_json(rule: Rule) -> dict[str, Any]:
    return {
        "kind": rule.kind,
        "threshold": rule.threshold,
        "keep": rule.keep,
        "both_strands": rule.both_strands,
        "anchor": [rule.anchor.before, rule.anchor.after] if rule.anchor else None,
        "anchor_lengths": rule.anchor.lengths if rule.anchor else None,
    }


def _rule_from_json(stored: dict[str, Any]) -> Rule:
    lengths = tuple(stored["anchor_lengths"]) if stored.get("anchor_lengths") else None
    return Rule(
        kind=stored["kind"],
        threshold=_null_as(stored["threshold"], -math.inf),
        keep=stored["keep"],
        both_strands=stored["both_strands"],
        anchor=Anchor(stored["anchor"][0], stored["anchor"][1], lengths) if stored.get("anchor") else None,
    )


def _score_to_json(score: Score) -> dict[str, Any]:
    return {
        "target_share": score.target_share,
        "control_share": score.control_share,
        "enrichment": score.enrichment,
        "log10_pvalue": score.log10_pvalue,
        "auroc": score.auroc,
        "threshold": score.threshold,
        "held_out": score.held_out,
        "flag": score.flag,
    }


def _score_from_json(stored: dict[str, Any]) -> Score:
    return Score(
        target_share=stored["target_share"],
        control_share=stored["control_share"],
        enrichment=stored["enrichment"],
        log10_pvalue=stored["log10_pvalue"] if stored["held_out"] else None,  # a fitted score is no test
        auroc=stored["auroc"],
        threshold=_null_as(stored["threshold"], math.inf),
        held_out=stored["held_out"],
        flag=stored["flag"],
    )


def match_to_json(match: Match) -> dict[str, Any]:
    stored = {
        "id": match.id,
        "name": match.name,
        "log10_pvalue": match.log10_pvalue,
        "log10_evalue": match.log10_evalue,
        "offset": match.offset,
        "strand": "+" if match.strand > 0 else "-",
        "similarity": match.similarity,
        "near_tie": match.near_tie,
        "family": match.family,
        "matrix": match.matrix.round(4),
        "taxon": match.taxon,
        "one_strand": match.one_strand,
    }
    return to_json_values(stored)


def match_from_json(stored: dict[str, Any]) -> Match:
    return Match(
        id=stored["id"],
        name=stored["name"],
        log10_pvalue=_null_as(stored["log10_pvalue"], -math.inf),
        log10_evalue=_null_as(stored["log10_evalue"], -math.inf),
        offset=stored["offset"],
        strand=1 if stored["strand"] == "+" else -1,
        similarity=_null_as(stored["similarity"], math.nan),
        near_tie=stored["near_tie"],
        family=stored["family"],
        matrix=ProbabilityMatrix(np.array(stored["matrix"], np.float64)),
        taxon=stored.get("taxon", ""),
        one_strand=stored.get("one_strand", False),
    )


def _null_as(value: float | None, non_finite: float) -> float:
    """JSON has only null for infinity and NaN."""
    return non_finite if value is None else value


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
