"""What a binding model makes of a set's scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motiftui.algorithms.affinity.account import Account
from motiftui.algorithms.affinity.details import MotifDetails
from motiftui.analyses.study.discovery import Discovery, search_set
from motiftui.analyses.study.families import Trial, describe_discovered, find_owners
from motiftui.analyses.study.loading import StudySet
from motiftui.analyses.study.result import Family
from motiftui.formats.motifs.libraries import Library

_FEWEST_SCORES = 200  # as only a part of them is held out


def model_scores(target: StudySet, trial: Trial, library: Library | None) -> Discovery | None:
    """None for a set that has too few scores, or that is not DNA or RNA."""
    scores = target.sequences.scores
    if scores is None or not target.sequences.alphabet.nucleic:
        return None
    known = scores[np.isfinite(scores)]
    if len(known) < _FEWEST_SCORES or known.min() == known.max():
        return None
    return search_set("affinity", target, replace(trial, control=None), library, trial.context, learn="scores")


def read_account(model: Discovery | None) -> Account | None:
    return Account.from_details(model.details) if model else None


def add_effects(findings: Sequence[Family], model: Discovery, trial: Trial) -> list[Family]:
    """A motif of the model gives its effect to the finding that it is like, or else becomes a finding itself."""
    motifs = [motif for motif in model.motifs if trial.passes(motif.log10_evalue)]
    by_motif = {family.motif: family for family in findings}
    for motif, owner in zip(motifs, find_owners(motifs, list(by_motif)), strict=True):
        effect = MotifDetails.from_json(motif.details).effect
        said = f"In the binding model, a site {'raises' if effect > 0 else 'lowers'} the score by {abs(effect):.3g}."
        if owner is None:
            extreme = "highest" if effect > 0 else "lowest"
            reason = f"{said} Its targets are the fifth of the sequences with the {extreme} scores."
            by_motif[motif] = replace(describe_discovered(motif), verdict="predictive", reason=reason, effect=effect)
        elif (family := by_motif[owner]).effect is None:
            by_motif[owner] = replace(family, reason=f"{family.reason} {said}", effect=effect)
    return list(by_motif.values())
