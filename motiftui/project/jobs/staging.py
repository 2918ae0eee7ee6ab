"""Writing all that a job's worker needs. Its host may see neither the project nor the user's libraries."""

import hashlib
from pathlib import Path

from motiftui.analyses.references import References
from motiftui.analyses.registry import options_of
from motiftui.formats.motifs.libraries import library_path
from motiftui.formats.storage.sequences import pack_sequences
from motiftui.formats.storage.values import pack_values, unpack_values
from motiftui.project.results.motifs import Motifs
from motiftui.project.sets.info import SetInfo
from motiftui.project.sets.referred import find_referred_set
from motiftui.project.sets.sets import Sets
from motiftui.project.store import Store, result_queries, run_queries
from motiftui.stats.comparison.naming import guess_group
from motiftui.workers.analysis import PROVISIONS, REFERENCES, Destination, Provisions
from motiftui.workers.directory import Task
from motiftui.workers.files import write_atomically
from motiftui.workers.permits import permit_name
from motiftui.workers.supervision.job_queue import QueueEntry

_PEAKS_SAMPLED = 100


def stage_run(store: Store, sets: Sets, entry: QueueEntry, home: Path, threads: int | None) -> None:
    (run,) = run_queries.get(store, [entry.id])
    target = sets.get(run["set_id"])
    shared, names, files = {"": _stage_set(sets, target, home)}, {}, {}
    for number, row in enumerate(run_queries.inputs(store, entry.id)):
        if row["set_id"] is not None:
            shared[row["parameter"]] = _stage_set(sets, sets.get(row["set_id"]), home)
        else:
            names[row["parameter"]] = f"input-{number}"
            files[f"input-{number}"] = row["content"]
    library = stage_library(run["parameters"].get("library"), home)
    task = Task(run["algorithm"], run["parameters"], threads, shared, names, library, _guess_group(sets, target))
    entry.directory(home).stage(task, files)


def stage_analysis(store: Store, sets: Sets, entry: QueueEntry, home: Path, threads: int | None) -> None:
    (row,) = result_queries.get(store, [entry.id])
    packed = result_queries.part(store, entry.id, "inputs")
    references = unpack_values(packed, References)
    infos = [find_referred_set(sets, each) for each in references.all_sets() if not each.path]
    provisions = Provisions(
        {info.id: origins for info in infos if (origins := sets.origins(info))},
        Motifs(store).history() if options_of(row["kind"]).reads_history else [],
        {name: copy for name in references.libraries() if (copy := stage_library(name, home))},
        Destination(**row["destination"]) if row["destination"] else None,
        permit_name(entry.token),
        {info.id: info.history for info in infos},
    )
    shared = {str(info.id): _stage_set(sets, info, home) for info in infos}
    task = Task(row["kind"], row["parameters"], threads, shared, analysis=True)
    entry.directory(home).stage(task, {REFERENCES: packed, PROVISIONS: pack_values(provisions)})


def _stage_set(sets: Sets, info: SetInfo, home: Path) -> str:
    """The name of its file, which the jobs in `home` share. Sets with one checksum may differ in kind."""
    path = home / f"set-{_hash(info.checksum, info.kind)}"
    if not path.exists():
        write_atomically(path, pack_sequences(sets.sequences(info)))
    return path.name


def stage_library(reference: str | None, home: Path) -> str | None:
    """The name of a copy of the library's file, which the jobs in `home` share. None where it has no file."""
    path = library_path(reference or "")
    if path is None or not path.is_file():
        return None
    status = path.stat()
    copy = home / f"library-{_hash(path, status.st_size, status.st_mtime_ns)}"
    if not copy.exists():
        write_atomically(copy, path.read_bytes())
    return copy.name


def _hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def _guess_group(sets: Sets, info: SetInfo) -> str | None:
    """The taxonomic group of its genome."""
    count = info.summary.sequences
    return guess_group(info.genome, sets.origins(info, list(range(0, count, count // _PEAKS_SAMPLED + 1))))
