"""From matches to names. This needs no kernels, so that stored matches can be named again."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Protocol

from motiftui.model.motif import Motif
from motiftui.model.names.factors import factor_name, merge_namings, name_known_motif
from motiftui.model.names.matches import MIN_SIMILARITY, Match, Naming
from motiftui.model.sets.records import Origin
from motiftui.stats.significance import LOG10_SIGNIFICANT

_TIED_SHARE = 0.75  # of the best match's log p-value
_TIED_SIMILARITY = 0.06

# A group's support is in similarity. One motif that it alone explains gives it up to 1 - MIN_SIMILARITY.
_DEFAULT_GROUP, _DEFAULT_SUPPORT = "vertebrates", 0.15
_GENOME_SUPPORT = 1.0
_SHORT_WEIGHT = 0.5  # of a match that is not strong, so that one alone never outweighs the default

# Where no one match convinces, so many factors of one family may, each so similar and with an E-value under 1.
_AGREEING_FACTORS, _AGREEING_SIMILARITY = 3, 0.9

# In the name of a genome's file: assemblies, then genera.
_GENOME_NAMES = {
    "vertebrates": r"hg\d\d|grc[hmzgr]\d+|hs1|chm13|mm\d+|rn\d|danrer\d+|galgal\d|homo|mus|rattus|danio|gallus|xenopus",
    "insects": r"dm\d|bdgp\d|dmel|drosophila|anopheles|aedes|apis|bombyx|tribolium",
    "nematodes": r"ce\d+|wbcel\d+|caenorhabditis|elegans",
    "fungi": r"saccer\d|s288c|saccharomyces|schizosaccharomyces|pombe|candida|aspergillus|neurospora|yeast",
    "plants": r"tair\d+|irgsp|arabidopsis|athaliana|oryza|zea|solanum|triticum|glycine",
    "urochordates": r"ci\d|ciona",
}
# Chromosomes that only one of the usual genomes has. The first that is found counts.
_CHROMOSOMES = {
    "insects": r"(chr)?[23][lr]",
    "fungi": r"(chr)?(vii|viii|ix|xi|xii|xiii|xiv|xv|xvi)",
}


class _Scored(Protocol):
    @property
    def log10_pvalue(self) -> float: ...
    @property
    def similarity(self) -> float: ...


def is_near_tie(match: _Scored, best: _Scored) -> bool:
    return match.log10_pvalue < _TIED_SHARE * best.log10_pvalue or match.similarity > best.similarity - _TIED_SIMILARITY


def guess_group(genome: str | PathLike[str] | None, origins: Iterable[Origin] | None) -> str | None:
    """JASPAR's taxonomic group for a genome, by the name of its file or else by its chromosomes."""
    name, chromosomes = Path(genome or "").name.lower(), {origin.chromosome for origin in origins or ()}
    for group, pattern in _GENOME_NAMES.items():
        if re.search(rf"(?<![a-z0-9])({pattern})(?![a-z0-9])", name):
            return group
    for group, pattern in _CHROMOSOMES.items():
        if any(re.fullmatch(pattern, chromosome.lower()) for chromosome in chromosomes):
            return group
    return None


def may_be_chance(motif: Motif) -> bool:
    return motif.log10_evalue is not None and motif.log10_evalue > LOG10_SIGNIFICANT


def find_common_group(motifs: Iterable[Motif]) -> str | None:
    """The taxonomic group that all of these belong to, if there is one."""
    first, *others = {motif.taxon for motif in motifs} or {""}
    return first if first and not others else None


def name_matches(matches: Sequence[Sequence[Match]], genome_group: str | None = None) -> list[Naming | None]:
    """For motifs of one source, from each one's matches, best first.

    Short words recur between kingdoms. So once the genome or a name has borne the group out, a factor of another
    group gives a name only by a strong match.
    """
    ties = list(map(_find_ties, matches))
    group = _choose_group(ties, genome_group)
    own = [
        _keep_group(tied, group) or _find_agreement(_keep_group(each, group))
        for tied, each in zip(ties, matches, strict=True)
    ]
    is_borne_out = bool(genome_group) or any(own)
    namings = []
    for tied, chosen in zip(ties, own, strict=True):
        if not is_borne_out or any(match.strong for match in tied):
            chosen = _keep_group(tied, group) or tied
        namings.append(_name_ties(chosen) if chosen else None)
    return namings


def name_run_motifs(
    motifs: Sequence[Motif], matches: Sequence[Sequence[Match]], genome_group: str | None = None
) -> list[Motif]:
    """A motif that may be chance gets no name, and no say in the others'. Only the first few may have matches."""
    counted = [
        matches[index] if index < len(matches) and not may_be_chance(motif) else []
        for index, motif in enumerate(motifs)
    ]
    namings = name_matches(counted, genome_group)
    return [replace(motif, naming=naming) for motif, naming in zip(motifs, namings, strict=True)]


def _find_ties(matches: Sequence[Match]) -> list[Match]:
    """The best convincing match, if there is one, and those that are nearly as good."""
    best = next((match for match in matches if match.convincing), None)
    if best is None:
        return []
    return [match for match in matches if match.similarity >= MIN_SIMILARITY and is_near_tie(match, best)]


def _keep_group(matches: Sequence[Match], group: str) -> list[Match]:
    """With those whose library names no group."""
    return [match for match in matches if match.taxon in (group, "")]


def _find_agreement(matches: Sequence[Match]) -> list[Match]:
    """The close matches of the first family that has several. A short motif matches one matrix by chance too often."""
    families: dict[str, list[Match]] = {}
    for match in matches:
        family = name_known_motif(match.name, match.family).family
        if family and match.similarity >= _AGREEING_SIMILARITY and match.log10_evalue < 0:
            families.setdefault(family, []).append(match)
    for members in families.values():
        if len({factor_name(match.name).upper() for match in members}) >= _AGREEING_FACTORS:
            return members
    return []


def _choose_group(ties: Sequence[Sequence[Match]], genome_group: str | None) -> str:
    """The taxonomic group whose matrices are, over all the motifs, the most similar."""
    support = {genome_group: _GENOME_SUPPORT} if genome_group else {_DEFAULT_GROUP: _DEFAULT_SUPPORT}
    for matches in ties:
        weight = 1.0 if any(match.strong for match in matches) else _SHORT_WEIGHT
        for group in dict.fromkeys(match.taxon for match in matches):
            similarity = max(match.similarity for match in matches if match.taxon == group)
            support[group] = support.get(group, 0) + weight * (similarity - MIN_SIMILARITY)
    return max(support, key=support.__getitem__)


def _name_ties(ties: Sequence[Match]) -> Naming:
    ranked = sorted(ties, key=lambda match: match.log10_pvalue * match.similarity**2)
    namings = [name_known_motif(match.name, match.family) for match in ranked]
    return merge_namings([each for each in namings if each.family == namings[0].family])
