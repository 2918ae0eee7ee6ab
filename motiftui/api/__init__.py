"""motiftui from Python: search and analyse sequences with no project, or read the runs and results of one."""

from motiftui.algorithms.registry import NAMES as ALGORITHMS
from motiftui.analyses.registry import NAMES as ANALYSES
from motiftui.api.analyses import Answer, analyse, make_function
from motiftui.api.projects import list_results, list_runs, read_result, read_run
from motiftui.api.search import Found, find_motifs
from motiftui.formats.motifs.biopython import from_biopython, to_biopython
from motiftui.formats.motifs.readers import read_motifs
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif

__all__ = [
    "ALGORITHMS",
    "ANALYSES",
    "Answer",
    "Found",
    "InputError",
    "Motif",
    "analyse",
    "find_motifs",
    "from_biopython",
    "list_results",
    "list_runs",
    "read_motifs",
    "read_result",
    "read_run",
    "to_biopython",
]

# scan, enrich and the others
globals().update({kind: make_function(kind) for kind in ANALYSES})
__all__ += ANALYSES
