"""The worker process. It runs the directory given as its argument, or each one named on its input.

It never opens the project file, so it can run on any host that sees the directory.
"""

import json
import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from motiftui import __version__
from motiftui.algorithms.registry import module_of, spec_of
from motiftui.algorithms.search import run_method
from motiftui.analyses.registry import part_of
from motiftui.formats.motifs.libraries import load_library
from motiftui.formats.storage.motifs import to_json_values, unpack_motifs
from motiftui.formats.storage.values import pack_values
from motiftui.kernels.compilation import CompilationWatch
from motiftui.model.errors import InputError
from motiftui.runtime.context import Context
from motiftui.runtime.cores import allowed_threads
from motiftui.units import format_count
from motiftui.workers.analysis import analyse
from motiftui.workers.annotate import annotate_motifs
from motiftui.workers.directory import JobDirectory, Outcome, Task, read_shared_set
from motiftui.workers.monitor import Monitor
from motiftui.workers.processes import name_process

_TICK_SECONDS = 0.1
_CLUSTER_TICK_SECONDS = 0.5  # a thousand jobs may share one file server


def _try_job(path: Path, compilation: CompilationWatch, tick: float) -> str:
    """What went wrong that its directory cannot tell; else an empty string."""
    try:
        _do_job(path, compilation, tick)
    except FileExistsError:
        pass  # another worker has had it
    except OSError as error:
        return f"Its result could not be saved: {error.strerror}."
    return ""


def _do_job(path: Path, compilation: CompilationWatch, tick: float) -> None:
    os.chdir(path)  # relative paths keep working if the project's folder is moved meanwhile
    directory = JobDirectory(Path())
    with directory.claim():
        monitor = Monitor(directory, compilation, tick)
        try:
            task = directory.task()
            outcome = _analyse(task, monitor) if task.analysis else _search(task, monitor)
        except InputError as error:
            outcome = monitor.outcome("failed", error=str(error), bad_input=True)
        except MemoryError:
            outcome = monitor.outcome("failed", error="It ran out of memory.")
        except Exception as error:
            monitor.log(traceback.format_exc())
            outcome = monitor.outcome("failed", error=f"{type(error).__name__}: {error}")
        finally:
            monitor.stop()
        directory.write_outcome(outcome)


def _search(task: Task, monitor: Monitor) -> Outcome:
    sets = {parameter: read_shared_set(name) for parameter, name in task.sets.items()}
    sequences = sets.pop("")
    spec = spec_of(task.algorithm)
    context = Context(allowed_threads(task.threads), monitor, sets)
    for parameter in spec.parameters():
        if parameter.name in task.files:
            data = Path(task.files[parameter.name]).read_bytes()
            if parameter.option.source == "run":
                context.motifs[parameter.name] = [motif.unpack() for motif in unpack_motifs(data)[0]]
            else:
                context.texts[parameter.name] = data.decode()
    parameters = spec.parse(task.parameters).prepared(sequences.shape)
    library_copy = Path("..", task.library) if task.library else None
    library = load_library(parameters.library, library_copy) if parameters.library else None
    module_of(task.algorithm, "run")  # imported before the clock starts
    work = f"{task.algorithm} on {format_count(len(sequences), 'sequence')}, {format_count(context.threads, 'thread')}"
    monitor.log(f"motiftui {__version__}: {work}.")
    monitor.start_clock()
    result = run_method(task.algorithm, sequences, parameters, context)
    monitor.stop_clock()
    monitor.found(result.motifs)
    monitor.log(f"Found {format_count(len(result.motifs), 'motif')}.")
    motifs, matches = annotate_motifs(result.motifs, sequences, context, parameters, library, task.genome_group)
    monitor.found(motifs)
    details, model = to_json_values(result.details), pack_values(result.model) if result.model else b""
    return monitor.outcome("done", matches=matches, notes=result.notes, details=details, packed=model)


def _analyse(task: Task, monitor: Monitor) -> Outcome:
    threads = allowed_threads(task.threads)
    monitor.log(f"motiftui {__version__}: {task.algorithm}, {format_count(threads, 'thread')}.")
    part_of(task.algorithm, "run")  # imported before the clock starts
    monitor.start_clock()
    packed, headline = analyse(task, threads, monitor)
    return monitor.outcome("done", headline=headline, packed=packed)


def main() -> None:
    name_process("motiftui-worker")
    compilation = CompilationWatch()
    if len(sys.argv) > 1:
        sys.exit(_try_job(Path(sys.argv[1]), compilation, _CLUSTER_TICK_SECONDS) or None)
    os.nice(10)  # the app, and other people's shells, come first
    replies, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        failure = _try_job(Path(json.loads(line)), compilation, _TICK_SECONDS)
        with suppress(BrokenPipeError):  # the supervisor has died; the next one will find the result
            os.write(replies.fileno(), f"{failure}\n".encode())


if __name__ == "__main__":
    main()
