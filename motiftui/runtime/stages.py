"""Progress through one stage of a search."""

from dataclasses import replace

from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.motif import Motif
from motiftui.runtime.context import Context, Reporter


class _Stage(Reporter):
    def __init__(self, report: Reporter, name: str, start: float, end: float, plotted: bool) -> None:
        self._report, self._name, self._start, self._end, self._plotted = report, name, start, end, plotted

    def progress(
        self, fraction: float, stage: str = "", *, score: float | None = None, best: ProbabilityMatrix | None = None
    ) -> None:
        whole = self._start + fraction * (self._end - self._start)
        name = ": ".join(filter(None, [self._name, stage])) if self._plotted else self._name
        self._report.progress(whole, name, score=score if self._plotted else None, best=best)

    def found(self, motifs: list[Motif]) -> None:
        if self._plotted:
            self._report.found(motifs)

    def log(self, message: str) -> None:
        if self._plotted:
            self._report.log(message)


def staged(context: Context, name: str, start: float, end: float, plotted: bool = True) -> Context:
    """A context whose progress, from 0 to 1, fills this part of the whole.

    Another method's stage is not `plotted`: its scores and motifs are not the search's own.
    """
    return replace(context, report=_Stage(context.report, name, start, end, plotted))
