"""Giving records their groups of related sequences."""

from dataclasses import replace

from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.records import Records


def group_records(records: Records) -> Records:
    """By coordinates as well as by letters, and its default control likewise. Groups that it has are kept."""
    from motiftui.datasets.groups.find import find_groups  # imports numba

    if records.default_control:
        records = replace(records, default_control=group_records(records.default_control))
    if records.groups is not None:
        return records
    sequences = SequenceSet.from_letters(records.letters, records.alphabet, records.names)
    return replace(records, groups=find_groups(sequences, records.origins))
