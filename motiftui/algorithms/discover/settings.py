"""The fixed values of the nucleotide search as a whole. Its quick and thorough parts each have a settings.py too.

In all three, each value is marked with its origin:

- Derived: from the argument given.
- Chosen: a judgement, from no paper or theory. Such values are checked only together, on the data that the class names.
- Budget: bounds time or memory. More would not be wrong, only slower.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class SharedSettings:
    """Chosen values are checked on planted motifs, ChIP-seq peaks and Tompa's promoter sets."""

    # What is searched
    max_searched_letters: int = 5_000_000  # Budget
    max_uncut_length: int = 3000  # Chosen: the number of sites in one sequence is limited
    piece_length: int = 1000  # Chosen
    repeat_searches: int = 3  # Budget: before the first round
    repeat_margin: int = 100  # Chosen: letters masked on each side of a site that lies in a repeat
    repeat_letters: int = 1_000_000  # Budget: in which the commonest long repeat is looked for
    max_control_ratio: int = 2  # Budget: real controls are sampled to this many times the targets' letters...
    real_control_letters: tuple[int, int] = (2_000_000, 6_000_000)  # Budget: ...within these limits
    control_letters: int = 400_000  # Budget: a smaller set is shuffled several times over
    final_control_letters: int = 1_000_000  # Budget: likewise, for the final weights
    min_fitted_letters: int = 1_000_000  # Budget: a common motif is fitted on a sample, of at least this many...
    fitted_z_score: float = 40  # Budget: ...in which its seed keeps this enrichment
    max_shuffles: int = 16  # Budget
    min_length_for_triplets: int = 300  # Chosen: shorter sequences' shuffles keep only pairs of letters

    # How hard a round looks, by the evidence in nats of what it has found so far
    clear_evidence: float = 50  # Chosen: with less, the thorough search runs too
    firm_evidence: float = 14  # Chosen: a motif with less may be a poor view of a subtle word or a known motif
    clear_separation: float = 45  # Chosen: likewise, of the quick search's objective
    chance_separation: float = 30  # Chosen: in random sets, the quick search's objective stays below this
    runner_up_margin: float = 0.05  # Chosen: the share more evidence by which a runner-up displaces the best fit
    quick_margin: float = 3  # Chosen: the more evidence that the quick fit needs, to be kept over the thorough one
    spacer_margin: float = 20  # Chosen: a gapped motif's evidence is that of its plain form, so may be this much less
    confirmed_share: float = 0.5  # Chosen: of the allowance for error, for motifs that real controls only confirm

    # The precision of the prior that holds the final weights, in nats, near those of the sites' own letters
    shuffle_precision: float = 4.0  # Chosen
    control_precision: float = 100.0  # Chosen: real controls also differ in ways that no site explains
    context_precision: float = 15.0  # Chosen: on one strand, where those ways are wanted

    # The list of motifs
    spare_rounds: int = 8  # Budget: for artefacts and duplicates, which are masked but do not count
    max_log10_evalue: float = 1  # Chosen: of a best guess
    duplicate_similarity: float = 0.75  # Chosen
    min_palindrome_correlation: float = 0.5  # Chosen: of a matrix with its own reverse complement

    # Seed words
    seeds: int = 24  # Budget


SHARED = SharedSettings()
