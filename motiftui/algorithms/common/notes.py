"""The kinds of note that a search writes, and the notes that several methods share."""

from motiftui.units import format_count


class Verdict(str):
    """A note that says whether the motifs are significant. Whatever drops or replaces that test drops the note too."""


def note_groups(sequences: int, groups: int) -> list[str]:
    """Says so where some sequences are related."""
    if groups == sequences:
        return []
    return [
        f"The {sequences:,} sequences form {format_count(groups, 'group')} of related ones, such as copies, overlaps "
        "or homologues. A group counts once in E-values and scores."
    ]


def note_all_masked(motifs: int) -> str:
    return (
        f"The search stopped after {format_count(motifs, 'motif')}: too little unmasked sequence is left for another."
    )
