"""The result of evaluate, for scripts, tables and the history."""

from operator import attrgetter

from motiftui.analyses.evaluate.result import Result
from motiftui.formats.writing.documents import Document
from motiftui.model.results.table import Table, tabulate
from motiftui.stats.comparison.accuracy import MEASURES, Accuracy
from motiftui.units import format_count


def document(result: Result) -> Document:
    """The first motif's measures, and under "motifs" those of each."""
    motifs = [
        {"rank": each.rank, "consensus": each.consensus} | accuracy_document(each.accuracy) for each in result.motifs
    ]
    run = {"id": result.run_id, "true_sites": result.true_sites}
    return run | accuracy_document(result.accuracy) | {"motifs": motifs}


def table(result: Result) -> Table:
    return tabulate(
        result.motifs,
        [
            ("rank", "Motif", "count", attrgetter("rank")),
            ("consensus", "Consensus", "text", attrgetter("consensus")),
            *((name, label, "number", attrgetter(f"accuracy.{name}")) for name, label in MEASURES.items()),
        ],
        attrgetter("motif"),
    )


def headline(result: Result) -> str:
    return f"{result.accuracy.site_tp:,} of {format_count(result.true_sites, 'true site')} found"


def accuracy_document(accuracy: Accuracy) -> Document:
    return {
        "recall": accuracy.recall,
        "precision": accuracy.precision,
        "specificity": accuracy.specificity,
        "correlation": accuracy.correlation,
        "performance": accuracy.performance,
        "site_recall": accuracy.site_recall,
        "site_precision": accuracy.site_precision,
        "tp": accuracy.tp,
        "fp": accuracy.fp,
        "fn": accuracy.fn,
        "tn": accuracy.tn,
        "site_tp": accuracy.site_tp,
        "site_fp": accuracy.site_fp,
        "site_fn": accuracy.site_fn,
    }
