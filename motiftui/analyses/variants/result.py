"""What variants do to sites."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motiftui.model.names.labelled import LabelledMotif

# By whether the reference has a site, the alternate has one, and the score rises. A model may call neither a site.
_EFFECTS = np.array([[["weaker", "stronger"], ["gain", "gain"]], [["loss", "loss"], ["weaker", "stronger"]]], "S")


@dataclass(frozen=True, eq=False)
class Changes:
    """A row for each variant and motif. Arrays of two columns have the reference allele, then the alternate."""

    ids: list[str]
    chromosomes: list[str]
    positions: NDArray[np.int64]  # 1-based, as in the VCF
    refs: list[str]
    alts: list[str]
    motifs: NDArray[np.int32]
    scores: NDArray[np.float32]  # in the result's unit
    log10_pvalues: NDArray[np.float32]
    is_site: NDArray[np.bool_]
    # The better allele's site as the motif reads it, beside the other allele's letters in the same place:
    strands: NDArray[np.int8]
    letters: NDArray[np.bytes_]

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def differences(self) -> NDArray[np.float64]:
        return self.scores[:, 1].astype(float) - self.scores[:, 0]

    @property
    def effects(self) -> NDArray[np.bytes_]:
        ref, alt = self.is_site.astype(int).T
        return _EFFECTS[ref, alt, (self.differences > 0).astype(int)]


@dataclass(frozen=True, eq=False)
class Result:
    motifs: Sequence[LabelledMotif]
    changes: Changes  # the largest first; only the first of very many
    change_count: int
    gains: int
    losses: int
    variant_count: int  # of alternate alleles that were scored
    mismatched: int  # of those left out because their REF is not the genome's
    notes: list[str]
    unit: str = "bits"  # empty for the scale of the scores that an affinity model learned from

    def allele_words(self, row: int) -> list[tuple[str, str]]:
        """To write under the logo: REF and ALT, each with a letter for each column of the motif's matrix."""
        motif = self.motifs[self.changes.motifs[row]].motif
        words = self.changes.letters[row].astype(str).tolist()
        if gap := motif.gap:
            words = [word[: gap.start] + " " * gap.commonest + word[gap.end - motif.width :] for word in words]
        ref, alt = (word.replace("T", motif.alphabet.letters[3]) for word in words)
        return [("REF", ref), ("ALT", alt)]
