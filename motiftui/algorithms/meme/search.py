"""The search for one motif: screen the starts, refine them all briefly, and take the best few to convergence."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from motiftui.algorithms.common.em.mixture import Expectation, Mixture
from motiftui.algorithms.common.em.ratios import Floats
from motiftui.algorithms.common.em.sample import sampled
from motiftui.algorithms.common.em.starts import MOST_COLUMNS, Screen, Start, Substrings
from motiftui.algorithms.meme.alignment import Aligner, Alignment
from motiftui.algorithms.meme.spec import Parameters
from motiftui.model.motif import Matrix
from motiftui.runtime.context import Context

# The share of this motif's search that is done, the stage, and the best matrix with its cost.
Progress = Callable[[float, str, Matrix | None, float | None], None]

_FIRST_ITERATIONS = 8
_RESIZINGS = 5


class MotifSearch:
    def __init__(
        self, mixture: Mixture, parameters: Parameters, rng: np.random.Generator, context: Context, progress: Progress
    ) -> None:
        self._mixture, self._parameters, self._rng = mixture, parameters, rng
        self._context, self._progress = context, progress
        whole = mixture.windows.sequences
        self._widths = parameters.widths(whole.shape)
        sample = sampled(mixture.windows, mixture.model, self._widths[0], rng)
        self._sample = replace(mixture, windows=sample)
        self._share = sample.choices(self._widths[0]).sum() / max(mixture.windows.choices(self._widths[0]).sum(), 1)
        self._breadth = parameters.breadth(whole.shape)
        self._sites = range(parameters.min_sites, (parameters.max_sites or len(whole.codes)) + 1)
        self._best: tuple[Alignment, Expectation] | None = None

    def best(self) -> tuple[Alignment, Expectation] | None:
        """The motif's sites and EM's last view of them; None where too few sites are to be had."""
        finalists = self._finalists(self._starts()) if self._share else []
        aligner = Aligner(self._mixture, self._widths, self._sites)
        for index, finalist in enumerate(finalists):
            self._polish(finalist, aligner, 0.7 + 0.3 * index / len(finalists), 0.3 / len(finalists))
        return self._best

    def _starts(self) -> list[list[Start]]:
        """The best few for each width and number of sites."""
        sample, parameters = self._sample, self._parameters
        count = parameters.substring_count(self._mixture.windows.sequences.shape)
        substrings = Substrings(self._mixture.windows, sample.windows, count, self._rng)
        batch = max(64, 30_000_000 // (len(sample.windows.sequences.codes) + 10_000))
        ladder = _ladder(self._widths, parameters.palindrome)
        starts: list[list[Start]] = []
        for index, width in enumerate(ladder):
            screen = Screen(sample.windows, sample.prior, np.arange(width), sample.model, parameters.palindrome)
            rows = substrings.of_width(width)
            batches = np.array_split(rows, max(len(rows) // batch, 2 * self._breadth))
            found: list[list[Start]] = []
            for best in self._context.map(screen.best_starts, batches):
                found.append(best)
                shown = sample.prior.matrix(best[-1].counts) if not starts else None
                self._progress(0.3 * (index + len(found) / len(batches)) / len(ladder), "screening starts", shown, None)
            for level in zip(*found, strict=True):
                if usable := [start for start in level if start.log_ratio > -np.inf]:
                    starts.append(sorted(usable, key=lambda start: -start.log_ratio)[: self._breadth])
        return starts

    def _finalists(self, starts: list[list[Start]]) -> list[Alignment]:
        sample = self._sample
        fewest, most = (max(2, math.ceil(self._share * self._sites[end])) for end in (0, -1))
        aligner = Aligner(sample, self._widths, range(fewest, most + 1))

        def refine(rivals: list[Start]) -> Alignment | None:
            expected = min(max(rivals[0].counts[0].sum(), fewest), most)
            iterations = min(_FIRST_ITERATIONS, self._parameters.iterations)
            fits = (sample.fit(self._matrix(start.counts), expected, iterations).expectation for start in rivals)
            likeliest = max(fits, key=lambda each: each.log_likelihood)
            # In a sample a common motif may look no better than its two best sites, so it is held near its start.
            return next(aligner.alignments(likeliest, 16, int(expected) // 3 if self._share < 1 else 0), None)

        # On a small set the interpreter does most of the work, and threads would only contend for it.
        spread = self._context.map if len(sample.windows.sequences.codes) > 20_000 else map
        found: list[Alignment] = []
        for done, alignment in enumerate(spread(refine, starts), 1):
            if alignment:
                found = sorted([*found, alignment], key=lambda each: each.cost)
                best = self._matrix(found[0].counts), found[0].cost
                self._progress(0.3 + 0.4 * done / len(starts), "refining starts", *best)
        return self._promising(found)

    def _promising(self, found: list[Alignment]) -> list[Alignment]:
        """Of alignments in the sample, the best first, the few unlike ones that may win in the whole set."""
        if not found:
            return []
        # One that trails far behind a strong motif will not catch up.
        found = [each for each in found if each.cost <= max(found[0].cost / 2, found[0].cost + 100)]
        if self._share < 1 and found[0].cost > 0:
            # A common motif's significance grows with the set, while that of a few chance sites does not.
            by_scale = {len(each.places).bit_length() // 2: each for each in reversed(found)}
            found = [each for each in found if each in (*found[:2], *by_scale.values())]
        finalists: list[Alignment] = []
        for alignment in found:
            if len(finalists) < 2 + 2 * self._breadth and not any(_alike(alignment, other) for other in finalists):
                finalists.append(alignment)
        return finalists

    def _polish(self, alignment: Alignment, aligner: Aligner, begin: float, length: float) -> None:
        """Alternate EM with a new choice of columns, while the E-value improves."""
        sites, iterations, reached = len(alignment.places) / self._share, self._parameters.iterations, np.inf
        for resizing in range(_RESIZINGS):
            for fit in self._mixture.steps(self._matrix(alignment.counts), sites, iterations, self._context):
                fraction = begin + length * resizing / _RESIZINGS
                self._progress(fraction, "converging", None if self._best else fit.matrix, None)
            both = list(aligner.alignments(fit.expectation, 120))
            if not both or both[1].cost >= reached:
                return
            alignment, own = both
            if len(own.counts) in self._widths:
                reached = own.cost
                if self._best is None or reached < self._best[0].cost:
                    self._best = own, fit.expectation
                    self._progress(fraction, "converging", self._matrix(own.counts), reached)
            if alignment.columns == own.columns and abs(len(own.places) - sites) <= 0.1 * sites:
                return
            sites = len(alignment.places)

    def _matrix(self, counts: Floats) -> Matrix:
        mixture = self._mixture
        return mixture.prior.matrix(mixture.constrain(counts) if mixture.constrain else counts)


def _ladder(widths: range, palindrome: bool) -> list[int]:
    """Starting widths, about the square root of two apart. Resizing reaches those between, and wider ones."""
    least, most = min(widths[0], MOST_COLUMNS), min(widths[-1], MOST_COLUMNS)
    rungs = np.rint(np.geomspace(least, most, 1 + round(2 * math.log2(most / least)))).astype(int).tolist()
    if palindrome:  # which keeps the parity of its start
        rungs += [width + 1 if width < most else max(width - 1, least) for width in rungs]
    return sorted(set(rungs))


def _alike(first: Alignment, second: Alignment) -> bool:
    """Whether the two have much the same sites and width."""
    (few, many), widths = (
        sorted((first, second), key=lambda each: len(each.places)),
        (len(first.counts), len(second.counts)),
    )
    others, starts, reach = np.sort(many.places >> 1), few.places >> 1, max(widths)
    shared = np.count_nonzero(np.searchsorted(others, starts - reach) < np.searchsorted(others, starts + reach))
    return bool(shared > 0.6 * len(others) and min(widths) > 0.75 * reach)
