"""The training and held-out parts of a set, and the controls of each."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from motiftui.algorithms.discover.discriminative.settings import SETTINGS
from motiftui.algorithms.discover.pieces import locate_sites
from motiftui.algorithms.discover.settings import SHARED
from motiftui.datasets.controls import build_controls
from motiftui.model.errors import ParameterError
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Motif, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.masks import mask_sites
from motiftui.scanning.windows import find_windows
from motiftui.stats.shuffle import has_reading_frames


@dataclass(frozen=True)
class Partition:
    """The targets, and any controls that the user gave, for training or for testing."""

    targets: SequenceSet
    given_controls: SequenceSet | None
    coding: bool

    def make_controls(self, seed: int, testing: bool = False) -> list[SequenceSet]:
        """Shuffles, then any given controls. Without the shuffles, a difference in composition would make motifs.

        Longer sequences can keep their triplets and still be well shuffled.
        """
        targets = self.targets
        copies = int(np.clip(SETTINGS.control_letters // len(targets.codes), 1, SETTINGS.max_shuffles))
        shuffle = partial(build_controls, targets, None, seed, min_sequences=copies * len(targets))
        length = targets.shape.mean_length
        if not targets.alphabet.nucleic or length < SETTINGS.min_length_for_test_triplets:
            controls = [shuffle()]
        elif length >= SETTINGS.min_length_for_training_triplets:
            controls = [shuffle(k=3, period=3) if self.coding else shuffle(k=3)]
        elif self.coding:
            controls = [shuffle(k=2, period=3)]
            if testing:
                controls.append(shuffle(k=3))
        else:
            controls = [shuffle(k=3 if testing else None)]
        if self.given_controls:
            controls.append(self.given_controls)
        return controls

    def mask_motif(self, motif: Motif, rule: Rule, margin: int, context: Context) -> "Partition":
        """A copy in which every window that reaches the threshold is masked, overlapping ones too."""
        weights = log_odds(motif.matrix, motif.background)

        def mask(sequences: SequenceSet) -> SequenceSet:
            starts = find_windows(weights, rule.threshold, sequences, rule.both_strands, context).start
            return mask_sites(sequences, locate_sites(sequences, starts, motif.width), margin)

        return Partition(mask(self.targets), mask(self.given_controls) if self.given_controls else None, self.coding)


def hold_out(
    targets: SequenceSet, controls: SequenceSet | None, rng: np.random.Generator
) -> tuple[Partition, Partition]:
    """The training part and the held-out part."""
    coding = has_reading_frames(targets)
    training, held_out = _split(targets, rng)
    if controls is None:
        return Partition(training, None, coding), Partition(held_out, None, coding)
    controls = build_controls(
        targets, controls, seed=0, composition=False
    )  # nothing is sampled, so the seed is not used
    if len(controls) < SETTINGS.min_given_controls:
        raise ParameterError("control", f"needs the letters of at least {SETTINGS.min_given_controls} of the sequences")
    training_controls, held_out_controls = _split(controls, rng)
    return Partition(training, training_controls, coding), Partition(held_out, held_out_controls, coding)


def _split(sequences: SequenceSet, rng: np.random.Generator) -> tuple[SequenceSet, SequenceSet]:
    """At random, without empty sequences. No more are held out than are trained on."""
    order = rng.permutation(np.flatnonzero(sequences.lengths))
    count = len(order)
    min_held_out = min(count // SETTINGS.max_held_out_one_in, SETTINGS.enough_held_out)
    held_out = max(count // SETTINGS.held_out_one_in, min_held_out)
    within_letter_budget = SHARED.max_training_letters * count // len(sequences.codes)
    training = min(count - held_out, within_letter_budget, SETTINGS.max_training_sequences)
    return sequences.subset(np.sort(order[:training])), sequences.subset(np.sort(order[training : 2 * training]))
