"""The fixed values of the discriminative search. The marks of origin are explained in discover/settings.py."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """Chosen values are checked on planted motifs and on the ChIP-seq peaks of tests/benchmarks/discover.py."""

    # Refinement
    beam_widths: tuple[int, ...] = (16, 16, 8, 8, 8, 4, 4, 3, 3)  # Budget: candidates kept after each step
    same_similarity: float = 0.95  # Chosen: candidates as alike as this have converged on one motif
    objective_tolerance: float = 8  # Chosen: nats by which a later step, nearer to the sites' letters, may be worse
    steps_after_split: int = 3  # Budget: for each part of a blend
    palindrome_steps: int = 3  # Budget
    max_palindrome_loss: float = 1.5  # Chosen: bits for each site; a plain matrix gains 1 by choosing its strand
    column_penalty: float = 1.5  # Derived for DNA, kept for all: 3 free parameters each gain 1/2 nat from noise
    min_site_probability: float = 0.02  # Budget: less probable sites are left out of the counts
    flank: int = 14  # Chosen: columns on each side into which a motif may grow in one step
    max_length_share: float = 0.75  # Chosen: of the sequences' mean length, that a matrix may grow to
    flank_pseudocounts: float = 100  # Chosen: pulls the flanks' letter frequencies towards the set's
    pseudocounts_per_root_site: float = 0.25  # Chosen: a column of n sites gets 1 + this * sqrt(n)
    min_column_bits: float = 0.035  # Chosen: with thousands of sites, weaker flanks are significant but of no interest
    conserved_column_bits: float = 1.0  # Chosen: such a column is kept, whatever it adds to the objective

    # The grid of site models, each as (first, limit, count or step)
    score_bins: tuple[float, float, float] = (-12, 40, 0.5)  # Chosen: bits
    no_site_logits: tuple[float, float, int] = (-4, 5, 19)  # Chosen: 2% to 99% of the targets have no site
    midpoints: tuple[float, float, float] = (0, 32, 0.5)  # Chosen: bits
    slopes: tuple[float, ...] = (0.5, 0.7, 1.0, 1.5)  # Chosen: around 1, the slope of a true likelihood ratio

    # Newton's method
    newton_steps: int = 8  # Budget
    converged_step: float = 0.05  # Budget: nats; the fit ends when no weight moves further
    min_no_site_share: float = 0.01  # Chosen

    # The AUROC
    auroc_steps: int = 8  # Budget
    auroc_softness: float = 0.7  # Chosen: nats
    auroc_no_site_share: float = 0.75  # Chosen: the AUROC of a rarer motif rests on sequences without it

    # The score threshold
    false_positive_share: float = 0.02  # Chosen: of the hits
    min_margin_bits: float = 2.0  # Chosen: a wider gap between targets and controls is halved
    rounding_bits: float = 0.02  # Chosen: keeps sites that tie at the threshold above it, whichever scanner sums them

    # One strand
    strand_log10_pvalue: float = -5  # Chosen
    max_other_strand: float = 0.1  # Chosen: its excess of sites, as a share of the favoured strand's
    strand_margin_bits: float = 2  # Chosen

    # Spacers
    max_spacer: int = 22  # Chosen: about two turns of the helix
    spacer_sites: int = 2000  # Budget
    spacer_word: int = 5  # Chosen: the start of a second block is a word of this length
    min_block_width: int = 4  # Chosen
    min_block_bits: float = 5  # Chosen: four well-conserved columns have about this
    min_block_column_bits: float = 0.1  # Chosen: a column at the edge of a block with less is spacer
    min_spacer_deviance: float = 11  # Derived: nats; chance reaches this among 1,024 words at 23 lengths
    min_spacer_share: float = 0.01  # Chosen: of the sites, for a length to be kept
    min_paired_share: float = 0.3  # Chosen: of one block's sites, that have the other block
    max_one_length: float = 0.9  # Chosen: of the sites; with more at one length, the spacer is fixed
    min_core_bits: float = 0.5  # Chosen: of a column in the matrix's core
    max_repeat_spread: int = 8  # Chosen: nuclear receptors' direct repeats are 0 to 8 apart
    spacer_steps: int = 3  # Budget: of EM, in each of two stages
    min_spacer_objective: float = 0.85  # Chosen: of the plain matrix's, which also counts sites of one block alone


SETTINGS = Settings()
