import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from motiftui.algorithms.common.alignment.spec import SiteSpec, starting_widths
from motiftui.algorithms.common.options import Force, MarkovOrder, Motifs, background_order
from motiftui.algorithms.spec import Estimate
from motiftui.model.errors import ParameterError
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option

SAMPLE_POSITIONS = 100_000  # restarts run on a sample of this size
SAMPLE_MIN_SEQUENCES = 30


@dataclass(frozen=True, kw_only=True)
class Parameters(SiteSpec):
    summary = "Gibbs sampling: quick on small DNA sets and protein families"
    complements_modified_bases = True
    method = "Motifs were found by Gibbs site sampling (Lawrence et al. 1993, Science 262:208-214)."

    motifs: Motifs = 3
    sampler: Annotated[
        Literal["lawrence", "entropy"],
        Option(
            "Draw a site by its odds under the other sites' profile (lawrence), "
            "or in proportion to the relative entropy that it gives (entropy; much weaker)."
        ),
    ] = "lawrence"
    restarts: Annotated[
        int | None, Option("Restarts from random sites, at each width tried.", 1, 1_000_000, "more for smaller sets")
    ] = None
    iterations: Annotated[
        int, Option("The maximum number of passes over the sequences per restart.", 1, 10_000_000, advanced=True)
    ] = 500
    plateau: Annotated[
        int, Option("End a restart after this many passes without improvement.", 1, 10_000_000, advanced=True)
    ] = 50
    shift_every: Annotated[
        int, Option("Passes between phase shifts of all sites; 0 turns them off.", 0, 1000, advanced=True)
    ] = 5
    pseudocounts: Annotated[
        float | None,
        Option("Pseudocounts added to each column.", 0.001, 10_000, "square root of the sites", advanced=True),
    ] = None
    markov_order: MarkovOrder = None
    force: Force = False

    @classmethod
    def describe_search(cls, details: Mapping[str, Any], values: Mapping[str, Any]) -> str:
        text = super().describe_search(details, values)
        if values.get("sampler") == "entropy":
            text += " Sites were drawn in proportion to the alignment's relative entropy."
        return text

    def check(self, shape: Shape) -> None:
        super().check(shape)
        if self.sampler == "entropy" and self.model == "zoops":
            raise ParameterError("model", "the entropy sampler takes one site from every sequence")
        if self.order(shape) and not self._allows_markov_background:
            raise ParameterError("markov_order", "must be 0 with the entropy sampler or a uniform background")

    @property
    def _allows_markov_background(self) -> bool:
        return self.sampler == "lawrence" and self.background == "input"

    def order(self, shape: Shape) -> int:
        """Of the background."""
        return background_order(self.markov_order, shape) if self._allows_markov_background else self.markov_order or 0

    def restart_count(self, positions: float) -> int:
        """For a sample of this size: more in a small one, and fewer where the sequences are very long."""
        return self.restarts or math.ceil(min(max(1.2e6 / positions, 12), 60, 1.2e7 / positions))

    def estimate(self, shape: Shape) -> Estimate:
        sample = self.sample_positions(shape, SAMPLE_POSITIONS, SAMPLE_MIN_SEQUENCES)
        sweeps = min(self.iterations, 3 * self.plateau)
        widths = starting_widths(self.widths(shape))
        seconds = sum(self.sweep_seconds(shape, width, sample) for width in widths) * self.restart_count(sample)
        seconds += self.sweep_seconds(shape, widths[-1], self.positions(shape))
        return Estimate(self.motifs * (seconds * sweeps + 0.02), cure="Ask for fewer restarts or iterations")

    def cautions(self, shape: Shape) -> list[str]:
        if self.sampler == "entropy":
            return [
                "The entropy sampler barely favours good sites: its result comes mostly from the final hill climbing."
            ]
        return []
