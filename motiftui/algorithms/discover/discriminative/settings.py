"""The fixed values of the discriminative search. The marks of origin are explained in discover/settings.py."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """Chosen values are checked on planted motifs and on the ChIP-seq peaks of tests/benchmarks/discover.py."""

    # Pieces, and the held-out part
    max_uncut_length: int = 5000  # Chosen: only a sequence's best site counts, so a longer one wastes the rest
    piece_lengths: tuple[int, int] = (500, 1000)  # Chosen: the limits of the length at which sequences are cut
    held_out_one_in: int = 5  # Chosen
    enough_held_out: int = 200  # Chosen: more are held out to reach this many...
    max_held_out_one_in: int = 3  # Chosen: ...up to this share
    max_training_sequences: int = 50_000  # Budget

    # Controls
    min_given_controls: int = 20  # Chosen
    control_letters: int = 400_000  # Budget: a smaller set is shuffled several times over
    max_shuffles: int = 16  # Budget
    min_length_for_test_triplets: int = 50  # Chosen: shorter sequences barely change in a shuffle that keeps triplets
    min_length_for_training_triplets: int = 300  # Chosen

    # Refinement
    seeds: int = 24  # Budget
    beam_widths: tuple[int, ...] = (24, 24, 16, 8, 8, 8, 4, 4, 4, 1)  # Budget: candidates kept after each step
    palindrome_steps: int = 3  # Budget
    column_penalty: float = 1.5  # Derived for DNA, kept for all: 3 free parameters each gain 1/2 nat from noise
    min_site_probability: float = 0.02  # Budget: less probable sites are left out of the counts
    flank: int = 14  # Chosen: columns on each side into which a motif may grow in one step
    flank_pseudocounts: float = 100  # Chosen: pulls the flanks' letter frequencies towards the set's
    pseudocounts_per_root_site: float = 0.25  # Chosen: a column of n sites gets 1 + this * sqrt(n)
    min_column_bits: float = 0.035  # Chosen: with thousands of sites, weaker flanks are significant but of no interest

    # The grid of site models, each as (first, limit, count or step)
    score_bins: tuple[float, float, float] = (-12, 40, 0.5)  # Chosen: bits
    no_site_logits: tuple[float, float, int] = (-4, 5, 19)  # Chosen: 2% to 99% of the targets have no site
    midpoints: tuple[float, float, float] = (0, 32, 0.5)  # Chosen: bits
    slopes: tuple[float, ...] = (0.5, 0.7, 1.0, 1.5)  # Chosen: around 1, the slope of a true likelihood ratio

    # Chimeras
    max_splits: int = 2  # Budget
    steps_after_split: int = 4  # Budget
    mixture_sites: int = 2000  # Budget
    mixture_steps: int = 10  # Budget: of power iteration, and then of EM
    min_component_sites: int = 20  # Chosen
    conserved_probability: float = 0.7  # Chosen: of a column's commonest letter
    min_conflicts: int = 3  # Chosen: with two conflicting columns, they are variants of one site, as for C/EBP

    # Newton's method
    newton_steps: int = 8  # Budget
    prior_precision: float = 30.0  # Chosen: the weight of a letter of probability p has this * sqrt(floor + p)
    prior_precision_floor: float = 0.01  # Chosen
    min_no_site_share: float = 0.01  # Chosen

    # The score threshold
    false_positive_share: float = 0.02  # Chosen: of the hits
    min_margin_bits: float = 2.0  # Chosen: a wider gap between targets and controls is halved
    rounding_bits: float = 0.02  # Chosen: keeps sites that tie at the threshold above it, whichever scanner sums them

    # Long repeats
    repeat_distance: int = 20  # Chosen: columns from the site's middle, beyond most binding sites
    repeat_columns: int = 15  # Chosen: how many are judged on each side
    repeat_pseudocounts: float = 10  # Chosen
    repeat_bits: float = 0.25  # Chosen: their mean relative entropy in a repeat
    repeat_mask_margin: int = 150  # Chosen: masked on each side of a site, so 300 letters in all, an Alu's length

    # Stopping
    max_failed_tests: int = 2  # Chosen


SETTINGS = Settings()
