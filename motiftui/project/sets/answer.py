"""What was planted in a set whose true sites are known."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PlantedAnswer:
    consensus: str
    width: int
    site_count: int
    # Both are None where the sites were drawn from a matrix.
    mismatches: int | None = None
    log10_chance_motifs: float | None = None  # motifs as good that random sequences are expected to hold
