"""From EM's soft sites to the alignment with the best E-value: how many sites, and which columns."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.em.mixture import Expectation, Mixture, best_per_sequence, place_sequences
from motiftui.algorithms.common.em.ratios import Floats
from motiftui.model.matrices import CountMatrix
from motiftui.model.sequences import complement
from motiftui.scanning.windows import Windows, drop_overlaps
from motiftui.stats.evalue import EValueCalculator, log_product_pvalue

Integers = NDArray[np.int64]

_MIN_COLUMN_INFORMATION = 0.05  # nats per site; a column with less counts as chance
_POISSON_MARGIN = 7.0  # nats kept back from the Poisson correction, or chance words would outrank faint real motifs
_MAX_EXPECTED_SHARE = 0.8  # of the sites; nearer to chance than this, the correction is not to be trusted
_WIDTH_CREDIT = 1.0  # nats per column: the most that a wider motif gains from having fewer places
_FLANK = 8  # columns that one step may add on each side


@dataclass(frozen=True, eq=False)
class Alignment:
    places: Integers  # of EM's windows, the best first
    counts: CountMatrix
    log_evalue: float  # natural log, as searched for and reported: see `Aligner._adjust_evalues`
    columns: tuple[int, int]  # the first and the end, counted from the start of EM's windows


class Aligner:
    def __init__(self, mixture: Mixture, widths: range, sites: range) -> None:
        self._mixture, self._widths, self._sites = mixture, widths, sites
        windows = mixture.windows
        stranded = windows.both_strands and not mixture.constrain
        self._significance = EValueCalculator(windows.background, windows.sequences.lengths, mixture.model, stranded)

    def alignments(self, expectation: Expectation, levels: int, fewest: int = 0) -> Iterator[Alignment]:
        """The best on any columns, then the best on EM's own; nothing with too few sites.

        Tries `levels` site counts, from `fewest` up.
        """
        width = len(expectation.counts)
        places = self._rank_places(expectation)[: self._sites.stop - 1]
        if len(places) < self._sites.start:
            return
        fewest = min(max(fewest, self._sites.start), len(places))
        if self._mixture.model == "oops":
            fewest = len(places)
        sites = np.unique(np.rint(fewest * (len(places) / fewest) ** np.linspace(0, 1, levels)).astype(np.int64))
        flank = max(_FLANK, (self._widths.start - width + 1) // 2)
        counts, markov_log_ratios = self._count_columns(places, sites, width, flank)
        if self._mixture.constrain:
            counts = np.array([self._mixture.constrain(each) for each in counts])
        pvalues = self._significance.log_column_pvalues(counts)
        # With thousands of sites a trace of bias is significant. It counts as chance, or motifs grow blank flanks.
        pvalues = np.where(pvalues > -_MIN_COLUMN_INFORMATION * sites[:, None], np.maximum(pvalues, -1), pvalues)

        # Sums over every run of columns, indexed by site count, width and first column.
        span = counts.shape[1]
        widths = np.array(sorted({width, *(each for each in self._widths if each <= span)}))
        firsts = np.arange(span - widths[0] + 1)
        ends = firsts + widths[:, None]
        allowed = (ends <= span) if not self._mixture.constrain else (firsts + ends == span)
        # A flank is of no use where too many sites meet an unknown letter or the end of their sequence.
        absent = counts.sum(axis=2) < np.maximum(0.7 * sites, self._sites.start)[:, None] - 1e-6
        markov_log_ratios += np.where(absent, 100 * sites[:, None], 0)

        def sum_runs(values: Floats) -> Floats:
            sums = _prefix_sums(values)
            return sums[:, ends.clip(max=span)] - sums[:, None, firsts]

        products, markov_log_ratios = sum_runs(pvalues), sum_runs(markov_log_ratios)
        alignments = np.stack([self._significance.log_alignments(sites, each) for each in widths.tolist()], axis=1)
        # In short sequences a wider motif has fewer places, which over hundreds of sites would pay for blank flanks.
        narrowest = self._significance.log_alignments(sites, self._widths.start)[:, None]
        alignments = np.maximum(alignments, narrowest - _WIDTH_CREDIT * (widths - self._widths.start))

        def choose_best(allowed: NDArray[np.bool_], rows: slice) -> Alignment:
            allowed, product, markov_log_ratio = allowed[rows], products[:, rows], markov_log_ratios[:, rows]
            first = np.where(allowed, product + markov_log_ratio, np.inf).argmin(axis=2)
            cells = np.arange(len(sites))[:, None], np.arange(first.shape[1]), first
            evalues = log_product_pvalue(product[cells], widths[rows]) + alignments[:, rows]
            evalues = self._adjust_evalues(evalues, markov_log_ratio[cells], sites[:, None], widths[rows])
            level, row = divmod(int(np.where(allowed.any(axis=1), evalues, np.inf).argmin()), first.shape[1])
            start = int(first[level, row])
            end = start + int(widths[rows][row])
            columns = start - flank, end - flank
            return Alignment(
                places[: sites[level]], CountMatrix(counts[level, start:end]), float(evalues[level, row]), columns
            )

        yield choose_best(allowed & (widths >= self._widths.start)[:, None], slice(None))
        own = int(np.searchsorted(widths, width))
        yield choose_best(allowed & (firsts == flank), slice(own, own + 1))

    def _adjust_evalues(
        self, log_evalues: Floats, markov_log_ratios: Floats, sites: Integers, widths: Integers
    ) -> Floats:
        """The log E-value with two corrections, which matter in large sets.

        A Markov background discounts sites by as much as it predicts them better. And an E-value counts alignments,
        m^n / n! where m sites are expected, so it overstates the Poisson chance of n sites by e^m: enough to hide a
        short motif with hundreds of sites. m follows from the E-value, less the choice of a word.
        The arguments broadcast to (site counts, widths).
        """
        sequences = self._mixture.windows.sequences
        discounted = log_evalues + np.maximum(markov_log_ratios, 0)
        log_words = widths * np.log(sequences.alphabet.size)
        expected = sites * np.exp(np.minimum((discounted - log_words) / sites - 1, np.log(_MAX_EXPECTED_SHARE)))
        poisson = 1 - 4 / np.maximum(sequences.shape.mean_length - widths, 4)  # not so in a handful of windows
        return discounted - np.maximum(poisson * expected - _POISSON_MARGIN, 0)

    def _rank_places(self, expectation: Expectation) -> Integers:
        if self._mixture.model != "anr":
            return expectation.places[best_per_sequence(self._mixture.windows.sequences, expectation)]
        likely = expectation.posteriors > 0.01
        starts, strands = np.divmod(expectation.places[likely], 2)
        separate = drop_overlaps(
            Windows(starts, starts + len(expectation.counts), strands, np.log(expectation.ratios[likely]))
        )
        return (2 * separate.start + separate.strand)[np.argsort(-separate.score, kind="stable")]

    def _count_columns(self, places: Integers, sites: Integers, width: int, flank: int) -> tuple[Floats, Floats]:
        """For the first `sites[i]` places with their flanks: each column's letter counts, and Markov log ratio.

        The shapes are (len(sites), columns, letters) and (len(sites), columns).
        """
        windows = self._mixture.windows
        sequences, span, size = windows.sequences, width + 2 * flank, windows.sequences.alphabet.size
        reverse, sequence_indices = (places & 1).astype(bool), place_sequences(sequences, places)
        positions = (places >> 1)[:, None] + np.arange(-flank, width + flank)
        positions[reverse] = positions[reverse, ::-1]
        usable = (positions >= sequences.offsets[sequence_indices, None]) & (
            positions < sequences.offsets[sequence_indices + 1, None]
        )
        if windows.erasing_factors is not None:
            usable &= windows.erasing_factors.take(positions, mode="clip") > 0
        letters = np.where(usable, sequences.codes.take(positions, mode="clip"), np.uint8(size))
        letters[reverse] = complement(letters[reverse], size)
        cells = np.searchsorted(sites, np.arange(len(places)), "right")[:, None] * span + np.arange(span)
        counts = np.bincount((cells * (size + 1) + letters).ravel(), minlength=len(sites) * span * (size + 1))
        markov_log_ratios = np.zeros(len(sites) * span)
        if windows.markov_log_ratios is not None:
            markov_log_ratios += np.bincount(
                cells.ravel(), (windows.markov_log_ratios.take(positions, mode="clip") * usable).ravel()
            )
        counts = counts.reshape(len(sites), span, size + 1)[..., :size]
        return counts.cumsum(axis=0, dtype=float), markov_log_ratios.reshape(len(sites), span).cumsum(axis=0)


def _prefix_sums(values: Floats) -> Floats:
    """Each row's sums of its first 0, 1, 2, ... values."""
    sums = np.zeros((len(values), values.shape[1] + 1))
    np.cumsum(values, axis=1, out=sums[:, 1:])
    return sums
