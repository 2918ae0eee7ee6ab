from dataclasses import dataclass
from typing import Annotated, Literal

from motiftui.algorithms.common.alignment.spec import SiteSpec, starting_widths
from motiftui.algorithms.common.options import Force
from motiftui.algorithms.spec import Estimate
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option

SAMPLE_POSITIONS = 60_000  # the population starts on a sample of this size
SAMPLE_MIN_SEQUENCES = 30
WORD_POSITIONS = 60_000  # and words are searched for in one of this size
WORD_MIN_SEQUENCES = 10


@dataclass(frozen=True, kw_only=True)
class Parameters(SiteSpec):
    summary = "A stronger local search than Gibbs; finds subtle planted motifs"
    method = (
        "Motifs were found by simulated annealing (Kirkpatrick et al. 1983, Science 220:671-680) of a population of "
        "alignments for relative entropy."
    )

    effort: Annotated[float, Option("How hard to search; 2 takes about twice as long as 1.", 0.01, 100_000)] = 1.0
    objective: Annotated[
        Literal["significance", "entropy"],
        Option(
            "What to report. entropy: the alignment of greatest relative entropy. significance: the same, unless "
            "a consensus word with mismatches is far more significant."
        ),
    ] = "significance"
    force: Force = False

    def population(self, positions: float) -> int:
        """For a sample of this size: more in a small one, and fewer where the sequences are very long."""
        return max(round(self.effort * min(max(3e6 / positions, 48), 200, 2.4e7 / positions)), 2)

    def estimate(self, shape: Shape) -> Estimate:
        first, usual = (self.sample_positions(shape, size * SAMPLE_POSITIONS, SAMPLE_MIN_SEQUENCES) for size in (1, 4))
        widths = starting_widths(self.widths(shape))
        run = sum(70 * self.sweep_seconds(shape, width, usual) + 5e-4 for width in widths)
        seconds = run * self.population(first) + self.sweep_seconds(shape, widths[-1], self.positions(shape)) * 500
        return Estimate(self.motifs * (seconds + 0.02), cure="Lower the effort")
