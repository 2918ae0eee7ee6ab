"""The top-level `store` package, loaded from its place beside motiftui.

A plain `import store` would find a user's own store.py first, or else take that name from them.
"""

import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

# sqlite-utils imports pandas wherever that is installed, which doubles a command's time, only to learn a column type.
if "pandas" not in sys.modules:
    sys.modules["pandas"] = None  # type: ignore[assignment]  # makes its import fail at once
    try:
        import_module("sqlite_utils")
    finally:
        del sys.modules["pandas"]

if TYPE_CHECKING:
    from store import database, extract, jobs, motifs, results, runs, sets, settings
else:
    __path__ = [str(Path(__file__).parents[2] / "store")]  # its modules become submodules of this one
    from motiftui.project.store import database, extract, jobs, motifs, results, runs, sets, settings

LOCK_TIMEOUT = database.LOCK_TIMEOUT
ImpatientStore = database.ImpatientStore
Row = database.Row
Store = database.Store
extract_runs = extract.extract_runs
job_queries = jobs
motif_queries = motifs
result_queries = results
run_queries = runs
set_queries = sets
setting_queries = settings
