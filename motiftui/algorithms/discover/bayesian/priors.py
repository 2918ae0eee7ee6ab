"""The priors over a motif's width and columns, and over the number and positions of its sites."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.bayesian.null_model import Floats, NullModel
from motiftui.algorithms.discover.bayesian.settings import SETTINGS
from motiftui.model.alphabet import PROTEIN, Alphabet
from motiftui.model.sequences import SequenceSet
from motiftui.scanning.masks import valid_windows
from motiftui.stats.priors import Prior

# The positional priors. Promoters are written to end at the gene, and peaks are centred.
POSITION_NAMES = ("anywhere", "within about 200 of the end", "within about 600 of the end", "central")


class _Windows(NamedTuple):
    """The windows of one width."""

    log_inverse_null: NDArray[np.float32]  # -log P(window | no motif) at each start; -inf where no site fits
    in_sequence: NDArray[np.bool_]  # whether each sequence has a valid window


class Priors:
    """The priors for one set, with its null model and the tables that every candidate shares."""

    def __init__(self, sequences: SequenceSet, both_strands: bool, widths: range) -> None:
        self.sequences, self.both_strands, self.widths = sequences, both_strands, widths
        self.strands = 2 if both_strands else 1
        alphabet = sequences.alphabet
        self.null = NullModel(sequences, both_strands)
        self.background = self.null.frequencies
        padded = np.append(sequences.codes, [alphabet.unknown] * 2).astype(np.uint16)
        self.pair_codes = padded[:-1] * np.uint16(alphabet.size + 1) + padded[1:]
        self.sequence_indices = np.repeat(np.arange(len(sequences)), sequences.lengths)  # of each letter
        self.position_log_densities, self.position_log_weights = _position_priors(sequences, self.sequence_indices)
        self.width_log_priors = _width_log_priors(alphabet, widths)
        self.count_priors = _count_priors(len(sequences))
        self.alphas, weights = _dirichlet_mixture(alphabet, self.background)
        lgamma = np.vectorize(math.lgamma)
        self.log_constants = np.log(weights) + lgamma(self.alphas.sum(axis=1)) - lgamma(self.alphas).sum(axis=1)
        self._log_priors: dict[tuple[int, int], NDArray[np.float32]] = {}
        self._windows: dict[int, _Windows] = {}

    def window_log_priors(self, width: int, position_prior: int) -> NDArray[np.float32]:
        """For each start, log P(a site lies there, on one strand) - log P(the window | no motif)."""
        if (width, position_prior) not in self._log_priors:
            log_inverse_null = self._get_windows(width).log_inverse_null
            count = len(log_inverse_null)
            log_densities = self.position_log_densities[position_prior, width // 2 :][:count]
            indices = self.sequence_indices[:count]
            densities = np.where(log_inverse_null > -np.inf, np.exp(log_densities), 0)
            totals = np.bincount(indices, densities) * self.strands
            log_priors = log_densities - np.log(totals + 1e-300)[indices] + log_inverse_null
            self._log_priors[width, position_prior] = log_priors.astype(np.float32)
        return self._log_priors[width, position_prior]

    def has_valid_window(self, width: int) -> NDArray[np.bool_]:
        """Which sequences have room for a site; the others say nothing about a motif."""
        return self._get_windows(width).in_sequence

    def _get_windows(self, width: int) -> _Windows:
        if width not in self._windows:
            valid = valid_windows(self.sequences, width)
            log_null = self.null.window_log_probabilities(width)
            self._windows[width] = _Windows(
                np.where(valid[: len(log_null)], -log_null, np.float32(-np.inf)),
                np.bincount(self.sequence_indices[valid], minlength=len(self.sequences)) > 0,
            )
        return self._windows[width]


def _width_log_priors(alphabet: Alphabet, widths: range) -> Floats:
    """A log-normal density, normalised over the widths."""
    median = SETTINGS.nucleic_median_width if alphabet.nucleic else SETTINGS.other_median_width
    z_scores = np.log(np.array(widths) / median) / SETTINGS.log_width_deviation
    log_densities = -(z_scores**2) / 2 - np.log(widths)
    return log_densities - np.logaddexp.reduce(log_densities)


def _count_priors(sequence_count: int) -> Floats:
    """P(k sites in a sequence) times the k! orders of those sites; shape (priors, max_sites + 1)."""
    k = np.arange(SETTINGS.max_sites + 1)
    factorials = np.cumprod(np.maximum(k, 1)).astype(float)
    rare = [each for each in SETTINGS.rare_counts if (1 - each.no_site) * sequence_count >= SETTINGS.min_rare_sequences]
    geometric = [
        np.where(k == 0, no_site, (1 - no_site) * (1 - ratio) * ratio ** (k - 1.0))
        for no_site, ratio in (*SETTINGS.common_counts, *rare)
    ]
    poisson = np.exp(-SETTINGS.poisson_sites) * SETTINGS.poisson_sites**k / factorials
    return np.array([*geometric, poisson]) * factorials


def _position_priors(sequences: SequenceSet, indices: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """The log density of sites at each letter, relative to uniform, (priors, letters); and the priors' log weights."""
    if not sequences.alphabet.nucleic:
        return np.zeros((1, len(indices))), np.zeros(1)
    lengths = sequences.lengths[indices]
    to_end = sequences.offsets[indices + 1] - np.arange(len(indices))
    shapes = [
        np.ones(len(indices)),
        *(to_end * np.exp(-to_end / mode) for mode in SETTINGS.end_distances),
        np.exp(-(((to_end / lengths - 0.5) / SETTINGS.central_deviation) ** 2) / 2),
    ]
    densities = np.array([shape * lengths / np.bincount(indices, shape)[indices] for shape in shapes])
    uniform = SETTINGS.uniform_position_share
    return np.log(uniform + (1 - uniform) * densities), np.log(SETTINGS.position_weights)


def _dirichlet_mixture(alphabet: Alphabet, background: Floats) -> tuple[Floats, Floats]:
    """The components, (components, letters), and their weights, for conserved, mixed and spacer columns."""
    size = alphabet.size
    if alphabet == PROTEIN:
        substitutes = Prior(PROTEIN, background).seed_columns
        own_alpha, substitute_alpha = SETTINGS.protein_conserved_alphas
        alphas = [
            substitute_alpha * substitutes + own_alpha * np.eye(size),
            SETTINGS.protein_mixed_concentration * substitutes,
            SETTINGS.protein_spacer_concentration * background,
        ]
        conserved, mixed, spacer = SETTINGS.protein_column_weights
        return np.vstack(alphas), np.concatenate([conserved * background, mixed * background, [spacer]])
    own_alpha, other_alpha = SETTINGS.conserved_alphas
    alphas = [
        np.where(np.eye(size), own_alpha, other_alpha / (size - 1)),
        SETTINGS.mixed_concentration * background,
        SETTINGS.spacer_concentration * background,
    ]
    conserved, mixed, spacer = SETTINGS.column_weights
    return np.vstack(alphas), np.append(np.full(size, conserved / size), [mixed, spacer])
