import math
from dataclasses import dataclass
from typing import Annotated, Literal

from motiftui.algorithms.common.alignment.spec import SiteSpec, starting_widths
from motiftui.algorithms.common.options import Force
from motiftui.algorithms.spec import Estimate
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option

# Up to this size, sequences join in any order unless the user says otherwise.
ANY_ORDER_POSITIONS, ANY_ORDER_SEQUENCES = 30_000, 60
# In fixed order the whole beam grows through a sample of this size, and only its best alignment through the rest.
SAMPLE_POSITIONS, SAMPLE_MIN_SEQUENCES = 100_000, 30


@dataclass(frozen=True, kw_only=True)
class Parameters(SiteSpec):
    summary = "CONSENSUS: builds alignments greedily, one sequence at a time"
    complements_modified_bases = True
    method = (
        "Motifs were found by greedy beam search for the alignment of greatest relative entropy "
        "(CONSENSUS; Hertz and Stormo 1999, Bioinformatics 15:563-577)."
    )

    beam: Annotated[
        int,
        Option(
            "The beam width: alignments kept at each step. 0 keeps all, which is exact but suits only tiny sets.",
            0,
            10**12,
        ),
    ] = 1000
    order: Annotated[
        Literal["any", "fixed"] | None,
        Option(
            "Try every remaining sequence at each step (any), or take them in one random order, "
            "in which each alignment keeps only its best extension (fixed; far quicker).",
            empty="any for small sets, else fixed",
        ),
    ] = None
    force: Force = False

    def in_any_order(self, shape: Shape) -> bool:
        if self.order is None and self.beam:
            return self.positions(shape) <= ANY_ORDER_POSITIONS and shape.count <= ANY_ORDER_SEQUENCES
        return self.order != "fixed"

    def estimate(self, shape: Shape) -> Estimate:
        positions, seconds, memory = self.positions(shape), 0.02, 0.0
        for width in starting_widths(self.widths(shape)):
            sweep = self.sweep_seconds(shape, width, positions)
            if self.in_any_order(shape):
                windows = max(shape.mean_length - width + 1, 1) * positions / shape.total_length
                options = windows + 1 if self.beam else windows  # in a beam, a sequence may have no site yet
                possible = math.exp(min(shape.count * math.log(options), 200))
                kept = min(self.beam or possible, possible)
                extended = min(kept * shape.count, 2 * possible)
                seconds += extended * 3e-6 + (sweep * (positions / 4 + extended / 2) if self.beam else 0)
                memory = max(memory, (kept + positions) * (16 * shape.count + 150))
            else:
                sample = self.sample_positions(shape, SAMPLE_POSITIONS, SAMPLE_MIN_SEQUENCES)
                seconds += min(self.beam or sample, sample) * (self.sweep_seconds(shape, width, sample) + 5e-5) + sweep
        return Estimate(self.motifs * seconds, memory, "Choose a smaller beam, such as 1000, or a fixed order")
