"""The parameters of the default search."""

from dataclasses import dataclass
from typing import Annotated

from motiftui.algorithms.common import options
from motiftui.algorithms.discover.settings import SHARED
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.model.shape import Shape
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Parameters(Spec):
    summary = "Start here: finds what is enriched, in a set of any size"
    complements_modified_bases = True
    method = (
        "Motifs were found with motiftui's discover, which fits matrices that tell the sequences from controls and "
        "tests them on held-out sequences or, in a small set, ranks candidates from words, MEME and JASPAR by "
        "a Bayes factor against a Markov background."
    )
    score_label = "evidence (nats)"
    searches = "own choice"

    control: options.Control = None
    motifs: options.Motifs = 10
    width: options.OptionalWidth = None
    min_width: options.MinWidth = 6
    max_width: options.MaxWidth = 30
    strands: options.Strands = None
    known: Annotated[
        bool,
        Option("In a small DNA set, also try JASPAR's motifs, which need less evidence than a new one.", advanced=True),
    ] = True

    def widths(self, shape: Shape) -> range:
        return options.width_range(self.width, self.min_width, self.max_width, shape)

    def check(self, shape: Shape) -> None:
        self.widths(shape)

    def estimate(self, shape: Shape) -> Estimate:
        if is_small(shape):
            return Estimate(0.5 + min(self.motifs, 2) * (0.4 + 4e-6 * shape.total_length), 3e8)
        seconds_per_motif = (
            0.1 + 5e-7 * min(shape.total_length, SHARED.max_training_letters) + 1e-8 * shape.total_length
        )
        return Estimate((min(self.motifs, 20) + 1) * seconds_per_motif, 4e8 + 4 * shape.total_length)

    def cautions(self, shape: Shape) -> list[str]:
        if is_small(shape):
            return [f"With under {SHARED.min_sequences_to_hold_out} sequences none is held out: judge by the E-values."]
        return []


def is_small(shape: Shape) -> bool:
    """Too few sequences to hold some out, and too few letters to cut into enough pieces."""
    return shape.count < SHARED.min_sequences_to_hold_out and shape.total_length <= SHARED.max_small_letters
