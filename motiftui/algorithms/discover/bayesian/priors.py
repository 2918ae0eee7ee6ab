"""The priors over a motif's width and columns, and over the number and positions of its sites."""

import math
from functools import lru_cache

import numpy as np

from motiftui.algorithms.discover.bayesian.kernels import Placement, Text
from motiftui.algorithms.discover.bayesian.null_model import Floats, LocalNullModel
from motiftui.algorithms.discover.bayesian.settings import SETTINGS, CountPrior
from motiftui.algorithms.discover.positions import list_regions
from motiftui.model.known_runs import WindowCounter
from motiftui.model.sequences import SequenceSet

_MAX_CACHED_SEQUENCES = 5000  # Budget: a placement takes 32 bytes a sequence, for each width and region


class Priors:
    """The priors for one set, with its null model and the tables that every candidate shares."""

    def __init__(self, sequences: SequenceSet, both_strands: bool, widths: range) -> None:
        self.sequences, self.both_strands, self.widths = sequences, both_strands, widths
        self.strands = 2 if both_strands else 1
        alphabet = sequences.alphabet
        self.null = LocalNullModel(sequences)
        self.background = sequences.frequencies(both_strands)
        padded = np.append(sequences.codes, np.full(2, alphabet.unknown, np.uint8)).astype(np.uint16)
        pairs = padded[:-1] * np.uint16(alphabet.size + 1) + padded[1:]
        self.text = Text(sequences.codes, pairs, sequences.offsets, self.null.log_sums)
        regions = list_regions(sequences)
        self.regions, self.region_log_priors = list(regions), np.log(list(regions.values()))
        self.width_log_priors = _width_log_priors(widths)
        self.count_priors = _count_priors(len(sequences))
        self.alphas, weights = _dirichlet_mixture(self.background)
        lgamma = np.vectorize(math.lgamma)
        self.log_constants = np.log(weights) + lgamma(self.alphas.sum(axis=1)) - lgamma(self.alphas).sum(axis=1)
        # A function of the width. A sequence that has no window says nothing about a motif.
        self.count_windows = lru_cache(maxsize=8)(WindowCounter(sequences).count)
        self._placements: dict[tuple[int, int], Placement] = {}

    def place_sites(self, width: int, region: int) -> Placement:
        """A window is in the region if its centre is."""
        if (width, region) in self._placements:
            return self._placements[width, region]
        starts, lengths = self.regions[region].bounds(self.sequences.lengths)
        starts = self.sequences.offsets[:-1] + starts - width // 2
        anywhere = 1 / np.maximum(self.count_windows(width), 1)
        share = SETTINGS.region_share if region else 0
        outside = (1 - share) * anywhere
        inside = outside + share * np.maximum(1 / np.maximum(lengths, 1), anywhere)
        log_priors = np.log(np.column_stack([outside, inside]) / self.strands)
        placement = Placement(np.column_stack([starts, starts + lengths]), log_priors)
        if len(self.sequences) <= _MAX_CACHED_SEQUENCES:
            self._placements[width, region] = placement
        return placement


def _width_log_priors(widths: range) -> Floats:
    """A log-normal density, normalised over the widths."""
    z_scores = np.log(np.array(widths) / SETTINGS.median_width) / SETTINGS.log_width_deviation
    log_densities = -(z_scores**2) / 2 - np.log(widths)
    return log_densities - np.logaddexp.reduce(log_densities)


def _count_priors(sequence_count: int) -> Floats:
    """P(k sites in a sequence) times the k! orders of those sites; shape (priors, max_sites + 1)."""
    k = np.arange(SETTINGS.max_sites + 1)
    factorials = np.cumprod(np.maximum(k, 1)).astype(float)
    rare, share = [], SETTINGS.commonest_rare_share
    while share * sequence_count >= SETTINGS.min_rare_sequences:
        rare.append(CountPrior(1 - share, share / 2))
        share /= SETTINGS.rare_share_step
    geometric = [
        np.where(k == 0, no_site, (1 - no_site) * (1 - ratio) * ratio ** (k - 1.0))
        for no_site, ratio in (*SETTINGS.common_counts, *rare)
    ]
    poisson = np.exp(-SETTINGS.poisson_sites) * SETTINGS.poisson_sites**k / factorials
    return np.array([*geometric, poisson]) * factorials


def _dirichlet_mixture(background: Floats) -> tuple[Floats, Floats]:
    """The components, (components, letters), and their weights, for conserved, mixed and spacer columns."""
    size = len(background)
    own_alpha, other_alpha = SETTINGS.conserved_alphas
    alphas = [
        np.where(np.eye(size), own_alpha, other_alpha / (size - 1)),
        SETTINGS.mixed_concentration * background,
        SETTINGS.spacer_concentration * background,
    ]
    conserved, mixed, spacer = SETTINGS.column_weights
    return np.vstack(alphas), np.append(np.full(size, conserved / size), [mixed, spacer])
