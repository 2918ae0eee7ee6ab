"""The sets that an analysis's kept inputs refer to."""

from motiftui.analyses.inputs import SetContents
from motiftui.analyses.references import SetReference
from motiftui.model.errors import InputError
from motiftui.project.sets.info import SetInfo
from motiftui.project.sets.sets import Sets


def find_referred_set(sets: Sets, reference: SetReference) -> SetInfo:
    """A result outlasts its sets."""
    if (info := sets.find(reference.id or 0)) is None:
        raise InputError(f"The set {reference.name} has been deleted.")
    return info


def load_referred_set(sets: Sets, reference: SetReference) -> SetContents:
    info = find_referred_set(sets, reference)
    return SetContents(sets.sequences(info), sets.origins(info), info.checksum, info.history)
