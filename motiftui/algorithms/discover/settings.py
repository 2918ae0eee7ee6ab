"""The fixed values that both searches use. Each search has a settings.py of its own for the rest.

In all three, each value is marked with its origin:

- Derived: from the argument given.
- Chosen: a judgement, from no paper or theory. Such values are checked only together, on the data that the class names.
- Budget: bounds time or memory. More would not be wrong, only slower.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class SharedSettings:
    """Chosen values are checked on planted motifs, ChIP-seq peaks and Tompa's promoter sets."""

    # Which search runs
    min_sequences_to_hold_out: int = 200  # Chosen
    max_small_letters: int = 200_000  # Budget: above it, a few sequences are cut into pieces and some are held out
    min_sequences_without_fallback: int = 500  # Chosen: with fewer, holding some out can lose a weak motif
    fallback_log10_evalue: float = -4  # Chosen: without a motif below this, the Bayesian search runs too
    max_training_letters: int = 4_000_000  # Budget

    # The list of motifs
    spare_rounds: int = 8  # Budget: for artefacts and duplicates, which are masked but do not count
    duplicate_similarity: float = 0.75  # Chosen
    min_palindrome_correlation: float = 0.5  # Chosen: of a matrix with its own reverse complement

    # Seed words
    max_word_table: int = 200_000  # Budget: gives words of up to 8 nucleotides or 4 amino acids
    max_gap: int = 20  # Chosen: about two turns of the helix between a dimer's half-sites
    words_per_shape: int = 24  # Budget
    duplicate_seed_similarity: float = 0.7  # Chosen
    seed_letter_share: float = 0.8  # Chosen: the rest of a seed's column is background


SHARED = SharedSettings()
