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

    # Pieces and long repeats
    max_uncut_length: int = 3000  # Chosen: the number of sites in one sequence is limited
    repeat_overhang: int = 15  # Chosen: a shared stretch this much longer than the widest motif is a repeat
    repeat_word: int = 9  # Chosen: the exact match that is extended
    repeat_reach: int = 60  # Budget: letters compared on each side of it
    repeat_neighbours: int = 4  # Budget: earlier occurrences of it that are compared
    repeat_mismatch_penalty: float = 1.5  # Chosen: in matches, so that stretches more than 60% alike grow
    min_repeat_score: int = 22  # Chosen

    # The background
    max_markov_order: int = 3  # Chosen: BIC picks the order, up to this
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
    rare_counts: tuple[CountPrior, ...] = (CountPrior(0.6, 0.2), CountPrior(0.8, 0.1), CountPrior(0.93, 0.1))  # Chosen
    min_rare_sequences: int = 5  # Chosen: a rare prior is used only if it expects sites in this many
    poisson_sites: float = 3.0  # Chosen: the mean of one more prior
    position_weights: tuple[float, ...] = (0.3, 0.3, 0.3, 0.1)  # Chosen: for priors.POSITION_NAMES
    end_distances: tuple[int, int] = (50, 150)  # Chosen: the modes of two gamma densities, for promoters
    central_deviation: float = 0.15  # Chosen: of a normal density, as a share of the length, for peaks
    uniform_position_share: float = 0.2  # Chosen: sites that lie anywhere, wherever the rest gather

    # The prior over matrices. Widths are log-normal; columns are a mixture of conserved, mixed and spacer Dirichlets.
    nucleic_median_width: int = 10  # Chosen: from JASPAR's widths
    other_median_width: int = 15  # Chosen
    log_width_deviation: float = 0.4  # Chosen: broader than JASPAR's, whose matrices are trimmed to the core
    palindrome_probability: float = 0.2  # Chosen
    column_weights: tuple[float, float, float] = (0.6, 0.3, 0.1)  # Chosen: near a fit to JASPAR CORE, plus spacers
    conserved_alphas: tuple[float, float] = (8, 0.9)  # Chosen, likewise: the letter, and all the others together
    mixed_concentration: float = 2  # Chosen, likewise
    spacer_concentration: float = 20  # Chosen
    protein_column_weights: tuple[float, float, float] = (0.15, 0.6, 0.25)  # Chosen
    protein_conserved_alphas: tuple[float, float] = (6, 2)  # Chosen: the residue, and its likely substitutes
    protein_mixed_concentration: float = 12  # Chosen
    protein_spacer_concentration: float = 15  # Chosen

    # Starting points
    full_effort_letters: int = 30_000  # Budget: a larger set gets proportionally fewer candidates...
    min_effort: float = 0.25  # Budget: ...down to this share
    sample_letters: int = 30_000  # Budget: for the costly sources; word counts find what is too rare to show in it
    proximal_length: int = 250  # Chosen: the end of a promoter, which is also searched by itself...
    min_proximal_reduction: float = 1.5  # Chosen: ...if the whole set is this many times as long
    word_seeds: int = 30  # Budget
    control_letters: int = 100_000  # Budget: of the shuffles that words are counted in
    shuffle_limits: tuple[int, int] = (2, 20)  # Budget
    sequences_for_words_alone: int = 60  # Chosen: among this many nucleotide sequences, exact words suffice
    mismatch_shapes: tuple[tuple[int, int], ...] = ((8, 1), (11, 2), (14, 4))  # Chosen: widths and mismatches
    mismatch_seeds: int = 20  # Budget: of each shape
    mismatch_comparisons: int = 250_000_000  # Budget: words times letters
    mismatch_letter_share: float = 0.7  # Chosen: the rest of a seed's column is background
    meme_exhaustive_letters: int = 6000  # Budget: MEME's time grows as the square of this
    meme_substrings: int = 400  # Budget: tried in a larger set
    meme_min_zoops_sequences: int = 4  # Chosen: in fewer, it looks for any number of sites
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
    proposal_count_share: float = 0.8  # Chosen: the posterior of this share of the counts is wider than the true one

    # Subtle words
    subtle_below_evidence: float = 14  # Chosen: nats; a first motif with less may be a poor view of a subtle word
    subtle_min_sequences: int = 10  # Chosen: in fewer, such a word is hardly ever significant
    subtle_min_width: int = 9  # Chosen: a narrower word's sites agree well enough for a matrix
    subtle_min_share: float = 0.8  # Chosen: of the sequences, with a site
    subtle_log10_penalty: float = 1.0  # Chosen: for the choice of width, and for having tried matrices first

    # What is listed
    min_site_probability: float = 0.5  # Derived: a site is more likely than not
    min_sites: int = 2  # Chosen
    max_log10_evalue: float = 1  # Chosen


SETTINGS = Settings()
