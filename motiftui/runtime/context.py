"""What a search is given besides its sequences and parameters: threads, extra inputs and an audience."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar

from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class Reporter:
    """Hears how a search is going. This one ignores it all; calls are cheap and safe from any thread."""

    def progress(
        self, fraction: float, stage: str = "", *, score: float | None = None, best: ProbabilityMatrix | None = None
    ) -> None:
        """`fraction` is the share of the whole search's time spent; `score` is plotted, and `best` drawn."""

    def found(self, motifs: list[Motif]) -> None:
        """The motifs to keep, best first, should the run be cancelled now."""

    def log(self, message: str) -> None:
        """One line for the run's log."""


@dataclass(frozen=True)
class Context:
    threads: int = 1
    report: Reporter = field(default_factory=Reporter)
    # Extra inputs, each under the name of the parameter that asked for it.
    sets: dict[str, SequenceSet] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    motifs: dict[str, list[Motif]] = field(default_factory=dict)

    def map(self, function: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
        """Apply a function that releases the GIL on all threads. Results come in order, as they are ready.

        For the same result at any thread count, cut the work, and seed it, without regard to `threads`.
        """
        if self.threads == 1:
            yield from map(function, items)
            return
        pending: deque[Future[Outcome]] = deque()
        pool = ThreadPoolExecutor(self.threads)
        try:
            for item in items:
                pending.append(pool.submit(function, item))
                if len(pending) >= 4 * self.threads:  # bounds the results held in memory
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)
