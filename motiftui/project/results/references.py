"""What a user can mean by MOTIFS: a run, one motif of a run, a file, or JASPAR."""

import os
import re

from motiftui.model.errors import InputError, ParameterError
from motiftui.model.labelled import LabelledMotif
from motiftui.project.project import Project


def resolve_motifs(project: Project, reference: str) -> list[LabelledMotif]:
    """3 is run 3, 3.2 its second motif, and 3.1,4.2 two motifs. `jaspar:plants` is one group of JASPAR CORE."""
    if not reference:
        raise ParameterError("motifs", "needs a value")
    if re.fullmatch(r"\d{1,15}(\.\d{1,9})?(,\d{1,15}(\.\d{1,9})?)*", reference):
        return [each for part in reference.split(",") for each in _of_run(project, *part.split("."))]
    source, _, group = reference.partition(":")
    if source.lower() == "jaspar":
        from motiftui.formats.motifs.jaspar import jaspar_core

        motifs = jaspar_core(group or None)
    elif not os.path.exists(os.path.expanduser(reference)) and project.runs.named(reference):
        return _of_run(project, reference)
    else:
        from motiftui.formats.motifs.readers import read_motifs

        motifs = read_motifs(reference)
    return [LabelledMotif(motif.id or motif.name, motif) for motif in motifs]


def _of_run(project: Project, key: str, rank: str | None = None) -> list[LabelledMotif]:
    run = project.runs.get(key)
    found = project.motifs.get([(run.id, int(rank))]) if rank else project.motifs.of_run(run.id, with_sites=False)
    if not found:
        run.check_ended()
        what = f"motif {rank}" if rank else "motifs"
        raise InputError(f"Run {run.id} has no {what}.")
    return [LabelledMotif(stored.label, stored.motif, run.id, run.checksum) for stored in found]
