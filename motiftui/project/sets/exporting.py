"""A project's set as a file."""

from collections.abc import Iterator

from motiftui.formats.sequences.fasta import write_fasta
from motiftui.project.project import Project
from motiftui.project.sets.info import SetInfo


def export_set(project: Project, info: SetInfo) -> Iterator[bytes]:
    """As FASTA, the one format for sets."""
    return map(str.encode, write_fasta(project.sets.records(info)))
