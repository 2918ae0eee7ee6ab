"""How a job ended, as rows."""

import numpy as np

from motiftui.analyses.evaluate.export import accuracy_document
from motiftui.formats.storage.motifs import match_to_json
from motiftui.model.sites import SITE
from motiftui.project.sets.sets import Sets
from motiftui.project.store import Row, Store, job_queries, motif_queries, result_queries, run_queries
from motiftui.project.upgrade import name_old_run
from motiftui.stats.comparison.accuracy import Accuracy, evaluate
from motiftui.workers.directory import Outcome


def store_result(store: Store, id: int, outcome: Outcome, log: str) -> None:
    if outcome.packed:
        result_queries.add_part(store, id, "result", outcome.packed)
    result_queries.add_part(store, id, "log", log.encode())
    job_queries.change(store, "result", id, _ending(outcome) | {"headline": str(outcome.headline)})


def store_run(store: Store, sets: Sets, id: int, outcome: Outcome, log: str) -> None:
    try:
        rows = [_motif_row(id, index, outcome) for index in range(len(outcome.motifs))]
        accuracy = _accuracy(store, sets, id, outcome)
    except (ValueError, LookupError, TypeError) as error:  # one bad result must not hold up all the others
        if error.__cause__:  # the project file is at fault, and the result will keep
            raise
        rows, accuracy, outcome = [], None, Outcome("failed", error=f"Its result cannot be read: {error}")
    motif_queries.add(store, zip(rows, (motif.sites for motif in outcome.motifs), strict=True))
    if outcome.packed:
        run_queries.add_model(store, id, outcome.packed)
    report = {
        "notes": outcome.notes,
        "details": outcome.details,
        "accuracy": accuracy_document(accuracy) if accuracy else None,
        "log": log,
    }
    run_queries.add_report(store, id, report)
    changes = _ending(outcome)
    if rows:
        changes |= {name: rows[0][name] for name in ("consensus", "factor", "log10_evalue", "auroc")}
    changes["motif_count"] = len(rows)
    changes["correlation"] = (accuracy.correlation or 0.0) if accuracy else None
    job_queries.change(store, "run", id, changes)
    if rows and "naming" not in rows[0]["fields"]:  # its worker started before an upgrade
        name_old_run(store, id)


def _accuracy(store: Store, sets: Sets, run_id: int, outcome: Outcome) -> Accuracy | None:
    """Of the first motif, where the set's true sites are known."""
    if not (outcome.motifs or outcome.status == "done"):
        return None
    info = sets.get(run_queries.get(store, [run_id])[0]["set_id"])
    if (truth := sets.truth(info)) is None:
        return None
    sites = np.frombuffer(outcome.motifs[0].sites if outcome.motifs else b"", SITE)
    return evaluate(sites, truth, sets.lengths(info))


def _ending(outcome: Outcome) -> Row:
    columns = {
        "status": outcome.status,
        "error": outcome.error,
        "bad_input": outcome.bad_input,
        "started": outcome.started,
        "finished": outcome.finished,
        "seconds": outcome.seconds,
        "compile_seconds": outcome.compile_seconds,
    }
    return {name: value for name, value in columns.items() if value is not None}


def _motif_row(run_id: int, index: int, outcome: Outcome) -> Row:
    motif = outcome.motifs[index]
    matches = outcome.matches[index] if index < len(outcome.matches) else []
    return {
        "run_id": run_id,
        "rank": index + 1,
        "consensus": motif.consensus,
        "letters": motif.letters,
        "factor": motif.naming.label if motif.naming else None,
        "site_count": len(motif.sites) // SITE.itemsize,
        "log10_evalue": motif.log10_evalue,
        "auroc": motif.auroc,
        "matrix": motif.matrix,
        "fields": motif.fields,
        "matches": [match_to_json(match) for match in matches],
    }
