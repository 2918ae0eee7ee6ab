"""The step of derive that keeps the sequences with a motif, or those without."""

import numpy as np

from motiftui.analyses.inputs import Inputs, InputSet, SetContents
from motiftui.analyses.scan.spec import SiteOptions
from motiftui.model.errors import InputError
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.sets.history import Step
from motiftui.model.sets.records import Records
from motiftui.runtime.context import Context
from motiftui.runtime.cores import allowed_cores
from motiftui.units import format_count


def select_by_motif(
    records: Records, checksum: str, reference: str, motifs: list[LabelledMotif], pvalue: float | None, *, present: bool
) -> Records:
    """By whether a scan finds a site of any of the motifs. `checksum` tells a run's own set, and so its own sites."""
    from motiftui.analyses.scan.search import plan_search  # imports numba

    target = InputSet("", lambda: SetContents(records.encoded(), None, checksum))
    inputs = Inputs(motifs={"motifs": motifs}, sets={"set": [target]})
    search = plan_search(SiteOptions(motifs=reference, set="parent", pvalue=pvalue), inputs, Context(allowed_cores()))
    has_site = np.zeros(len(records), bool)
    for hits in search.stream(qvalues=False):
        has_site[hits.sites["sequence"]] = True
    kept = np.flatnonzero(has_site == present).tolist()
    what = motifs[0].title if len(motifs) == 1 else f"any of the {len(motifs):,} motifs of {reference}"
    if not kept:
        which = "No" if present else "Every"
        raise InputError(" ".join([f"{which} sequence has a site of {what}, so none is left.", *search.notes]))
    which = (
        f"the {len(kept):,} of {format_count(len(records), 'sequence')} with{'' if present else 'out'} a site of {what}"
    )
    action = "with-motif" if present else "without-motif"
    step = Step(action, f"Only {which} were kept. {search.notes[0]}", {action: reference})
    return records.subset(kept).after(step, f"Kept {which}.", *search.notes)
