"""The search for one motif: screen the starts, refine them all briefly, and take the best few to convergence."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from motiftui.algorithms.common.em.alignment import Aligner, Alignment
from motiftui.algorithms.common.em.mixture import Expectation, Mixture
from motiftui.algorithms.common.em.sample import map_starts, sample_windows
from motiftui.algorithms.common.em.starts import MAX_SCREENED_WIDTH, Start, StartScreen, SubstringSampler
from motiftui.algorithms.meme.spec import Parameters
from motiftui.model.matrices import CountMatrix, ProbabilityMatrix
from motiftui.runtime.context import Context

# The share of this motif's search that is done, the stage, and the best matrix with its log E-value.
Progress = Callable[[float, str, ProbabilityMatrix | None, float | None], None]

_FIRST_ITERATIONS = 8
_MAX_RESIZINGS = 5


class MotifSearch:
    def __init__(
        self, mixture: Mixture, parameters: Parameters, rng: np.random.Generator, context: Context, progress: Progress
    ) -> None:
        self._mixture, self._parameters, self._rng = mixture, parameters, rng
        self._context, self._progress = context, progress
        whole = mixture.windows.sequences
        self._widths = parameters.widths(whole.shape)
        sample = sample_windows(mixture.windows, mixture.model, self._widths[0], rng)
        self._sample = replace(mixture, windows=sample)
        self._sample_share = sample.place_totals(self._widths[0]).sum() / max(
            mixture.windows.place_totals(self._widths[0]).sum(), 1
        )
        self._starts_to_refine = parameters.starts_to_refine(whole.shape)
        self._sites = range(parameters.min_sites, (parameters.max_sites or len(whole.codes)) + 1)
        self._best: tuple[Alignment, Expectation] | None = None

    def best(self) -> tuple[Alignment, Expectation] | None:
        """The motif's sites and EM's last view of them; None where too few sites are to be had."""
        finalists = self._refine_starts(self._screen_starts()) if self._sample_share else []
        aligner = Aligner(self._mixture, self._widths, self._sites)
        for index, finalist in enumerate(finalists):
            self._converge(finalist, aligner, 0.7 + 0.3 * index / len(finalists), 0.3 / len(finalists))
        return self._best

    def _screen_starts(self) -> list[list[Start]]:
        """The best few for each width and number of sites."""
        sample, parameters = self._sample, self._parameters
        count = parameters.substring_count(self._mixture.windows.sequences.shape)
        substrings = SubstringSampler(self._mixture.windows, sample.windows, count, self._rng)
        batch = max(64, 30_000_000 // (len(sample.windows.sequences.codes) + 10_000))
        widths = _starting_widths(self._widths, parameters.palindrome)
        starts: list[list[Start]] = []
        for index, width in enumerate(widths):
            screen = StartScreen(sample.windows, sample.prior, np.arange(width), sample.model, parameters.palindrome)
            rows = substrings.of_width(width)
            batches = np.array_split(rows, max(len(rows) // batch, 2 * self._starts_to_refine))
            found: list[list[Start]] = []
            for best in self._context.map(screen.best_starts, batches):
                found.append(best)
                shown = sample.prior.matrix(best[-1].counts) if not starts else None
                self._progress(0.3 * (index + len(found) / len(batches)) / len(widths), "screening starts", shown, None)
            for level in zip(*found, strict=True):
                if usable := [start for start in level if start.log_ratio > -np.inf]:
                    starts.append(sorted(usable, key=lambda start: -start.log_ratio)[: self._starts_to_refine])
        return starts

    def _refine_starts(self, starts: list[list[Start]]) -> list[Alignment]:
        sample = self._sample
        fewest, most = (max(2, math.ceil(self._sample_share * self._sites[end])) for end in (0, -1))
        aligner = Aligner(sample, self._widths, range(fewest, most + 1))

        def refine(candidates: list[Start]) -> Alignment | None:
            expected = min(max(candidates[0].counts[0].sum(), fewest), most)
            iterations = min(_FIRST_ITERATIONS, self._parameters.iterations)
            fits = (
                sample.fit(self._estimate_matrix(start.counts), expected, iterations).expectation
                for start in candidates
            )
            likeliest = max(fits, key=lambda each: each.log_likelihood)
            # In a sample a common motif may look no better than its two best sites, so it is held near its start.
            return next(aligner.alignments(likeliest, 16, int(expected) // 3 if self._sample_share < 1 else 0), None)

        found: list[Alignment] = []
        for done, alignment in enumerate(map_starts(refine, starts, sample.windows, self._context), 1):
            if alignment:
                found = sorted([*found, alignment], key=lambda each: each.log_evalue)
                best = self._estimate_matrix(found[0].counts), found[0].log_evalue
                self._progress(0.3 + 0.4 * done / len(starts), "refining starts", *best)
        return self._select_finalists(found)

    def _select_finalists(self, found: list[Alignment]) -> list[Alignment]:
        """Of alignments in the sample, the best first, the few distinct ones that may win in the whole set."""
        if not found:
            return []
        # One that trails far behind a strong motif will not catch up.
        found = [each for each in found if each.log_evalue <= max(found[0].log_evalue / 2, found[0].log_evalue + 100)]
        if self._sample_share < 1 and found[0].log_evalue > 0:
            # A common motif's significance grows with the set, while that of a few chance sites does not.
            by_scale = {len(each.places).bit_length() // 2: each for each in reversed(found)}
            found = [each for each in found if each in (*found[:2], *by_scale.values())]
        finalists: list[Alignment] = []
        for alignment in found:
            if len(finalists) < 2 + 2 * self._starts_to_refine and not any(
                _are_similar(alignment, other) for other in finalists
            ):
                finalists.append(alignment)
        return finalists

    def _converge(self, alignment: Alignment, aligner: Aligner, begin: float, length: float) -> None:
        """Alternate EM with a new choice of columns, while the E-value improves."""
        sites, iterations, best_log_evalue = (
            len(alignment.places) / self._sample_share,
            self._parameters.iterations,
            np.inf,
        )
        for resizing in range(_MAX_RESIZINGS):
            for fit in self._mixture.steps(self._estimate_matrix(alignment.counts), sites, iterations, self._context):
                fraction = begin + length * resizing / _MAX_RESIZINGS
                self._progress(fraction, "converging", None if self._best else fit.matrix, None)
            both = list(aligner.alignments(fit.expectation, 120))
            if not both or both[1].log_evalue >= best_log_evalue:
                return
            alignment, own = both
            if len(own.counts) in self._widths:
                best_log_evalue = own.log_evalue
                if self._best is None or best_log_evalue < self._best[0].log_evalue:
                    self._best = own, fit.expectation
                    self._progress(fraction, "converging", self._estimate_matrix(own.counts), best_log_evalue)
            if alignment.columns == own.columns and abs(len(own.places) - sites) <= 0.1 * sites:
                return
            sites = len(alignment.places)

    def _estimate_matrix(self, counts: CountMatrix) -> ProbabilityMatrix:
        mixture = self._mixture
        return mixture.prior.matrix(mixture.constrain(counts) if mixture.constrain else counts)


def _starting_widths(widths: range, palindrome: bool) -> list[int]:
    """Starting widths, about the square root of two apart. Resizing reaches those between, and wider ones."""
    least, most = min(widths[0], MAX_SCREENED_WIDTH), min(widths[-1], MAX_SCREENED_WIDTH)
    starts = np.rint(np.geomspace(least, most, 1 + round(2 * math.log2(most / least)))).astype(int).tolist()
    if palindrome:  # which keeps the parity of its start
        starts += [width + 1 if width < most else max(width - 1, least) for width in starts]
    return sorted(set(starts))


def _are_similar(first: Alignment, second: Alignment) -> bool:
    """Whether the two have much the same sites and width."""
    few, many = sorted((first, second), key=lambda each: len(each.places))
    widths = len(first.counts), len(second.counts)
    others, starts, reach = np.sort(many.places >> 1), few.places >> 1, max(widths)
    shared = np.count_nonzero(np.searchsorted(others, starts - reach) < np.searchsorted(others, starts + reach))
    return bool(shared > 0.6 * len(others) and min(widths) > 0.75 * reach)
