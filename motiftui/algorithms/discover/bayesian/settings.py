"""The fixed values of the Bayesian search. The marks of origin are explained in discover/settings.py."""

from dataclasses import dataclass
from typing import NamedTuple


class CountPrior(NamedTuple):
    """A geometric distribution of the number of sites in a sequence, with its own probability of none."""

    no_site: float
    ratio: float  # by which each site past the first is rarer


@dataclass(frozen=True)
class Settings:
    """Chosen values are checked on planted motifs, the classic MEME sets and Tompa's promoter sets."""

    # The background
    max_markov_order: int = 3  # Chosen: BIC picks the order, up to this
    max_contexts: int = 1000  # Budget: lowers that for a large alphabet
    context_pseudocounts: float = 10  # Chosen
    zone_length: int = 16  # Chosen: composition may change along the sequences in steps of about this many letters...
    max_zones: int = 24  # Chosen: ...or more, in long ones
    shuffled_length: int = 50  # Chosen: the shuffles that check the background move letters no further
    max_chance_bias: float = 5  # Derived: shuffles that fit the background reach this many nats under 1% of the time
    composition_radius: int = 100  # Chosen: letters on each side, and pseudocounts, that set the local composition
    max_tandem_period: int = 6  # Chosen: the usual limit of a microsatellite
    tandem_weight: float = 0.15  # Chosen: prior odds that a window is a tandem repeat
    tandem_fidelity: float = 0.85  # Chosen: the probability that a letter in one is a copy
    skewed_weight: float = 0.2  # Chosen: prior odds that a window has letter frequencies of its own
    skewed_pseudocounts: float = 2.0  # Chosen: the concentration of their Dirichlet prior

    # The prior over sites
    max_sites: int = 10  # Budget: in one sequence
    # Chosen
    common_counts: tuple[CountPrior, ...] = (CountPrior(0.05, 0.1), CountPrior(0.2, 0.3), CountPrior(0.35, 0.65))
    commonest_rare_share: float = 0.4  # Chosen: of the sequences, with a site...
    rare_share_step: float = 2.5  # Chosen: ...and each further prior has this many times fewer
    min_rare_sequences: int = 5  # Chosen: a rare prior is used only if it expects sites in this many
    poisson_sites: float = 3.0  # Chosen: the mean of one more prior
    region_share: float = 0.7  # Chosen: of the sites, that are drawn to the region; the rest lie anywhere

    # The prior over matrices. Widths are log-normal; columns are a mixture of conserved, mixed and spacer Dirichlets.
    median_width: int = 10  # Chosen: from JASPAR's widths
    log_width_deviation: float = 0.4  # Chosen: broader than JASPAR's, whose matrices are trimmed to the core
    palindrome_probability: float = 0.2  # Chosen
    column_weights: tuple[float, float, float] = (0.6, 0.3, 0.1)  # Chosen: near a fit to JASPAR CORE, plus spacers
    conserved_alphas: tuple[float, float] = (8, 0.9)  # Chosen, likewise: the letter, and all the others together
    mixed_concentration: float = 2  # Chosen, likewise
    spacer_concentration: float = 20  # Chosen

    # Starting points
    full_effort_letters: int = 30_000  # Budget: a larger set gets proportionally fewer candidates...
    min_effort: float = 0.06  # Budget: ...down to this share
    sample_letters: int = 30_000  # Budget: for the costly sources; word counts find what is too rare to show in it
    max_sampled_letters: int = 200_000  # Budget: a larger set starts from exact words alone
    word_seeds: int = 30  # Budget
    control_letters: int = 100_000  # Budget: of the shuffles that words are counted in
    max_shuffles: int = 20  # Budget
    long_word_lengths: tuple[int, ...] = (9, 12, 16)  # Chosen: for motifs too rare to show in counts of short words
    long_word_seeds: int = 4  # Budget: of each length
    long_word_letter_share: float = 0.9  # Chosen: the rest of a seed's column is background
    mismatch_shapes: tuple[tuple[int, int], ...] = ((8, 1), (11, 2), (14, 4))  # Chosen: widths and mismatches
    mismatch_seeds: int = 20  # Budget: of each shape
    mismatch_comparisons: int = 250_000_000  # Budget: words times letters
    mismatch_letter_share: float = 0.7  # Chosen: the rest of a seed's column is background
    known_seeds: int = 100  # Budget
    known_background_share: float = 0.06  # Chosen: a JASPAR matrix came from other sites, or another species

    # Variational Bayes
    beam_widths: tuple[int, ...] = (50, 30, 24, 16, 12, 12)  # Budget: candidates kept after each step
    flank: int = 12  # Chosen: columns on each side into which a motif may grow in one step
    unknown_letter_penalty: float = 2.0  # Chosen: nats that a column loses for each site without a known letter there
    min_window_odds: float = 2e-3  # Budget: leaving weaker windows out can only lower the evidence
    max_window_log_odds: float = 55.0  # Derived: the product of `max_sites` such odds, e^550, fits a double
    min_counted_probability: float = 0.005  # Budget
    importance_samples: int = 16  # Budget
    sampled_evidences: tuple[float, float] = (-12, 25)  # Budget: nats; outside these, the bound settles the matter
    proposal_count_share: float = 0.8  # Chosen: the posterior of this share of the counts is wider than the true one

    # Subtle words
    subtle_min_sequences: int = 10  # Chosen: in fewer, such a word is hardly ever significant
    subtle_sequences: int = 30  # Budget: of a larger set, so many are searched
    subtle_min_width: int = 9  # Chosen: a narrower word's sites agree well enough for a matrix
    subtle_min_share: float = 0.8  # Chosen: of the sequences, with a site
    subtle_log10_penalty: float = 1.0  # Chosen: for the choice of width, and for having tried matrices first

    # Sites
    min_site_probability: float = 0.5  # Derived: a site is more likely than not
    min_sites: int = 2  # Chosen


SETTINGS = Settings()
