"""The largest changes, each with its alleles under the motif's logo."""

from motiftui.analyses.variants.result import Result
from motiftui.logos.figure import Panel, draw_logos
from motiftui.model.errors import InputError

_MOST_DRAWN = 10


def draw(result: Result, format: str) -> bytes:
    changes, panels = result.changes, []
    if not len(changes):
        raise InputError("No variant changes a site, so there is nothing to draw.")
    for row, effect in enumerate(changes.effects[:_MOST_DRAWN].astype(str)):
        labelled, (ref, alt) = result.motifs[changes.motifs[row]], changes.scores[row]
        motif, title = (
            labelled.motif,
            f"{changes.ids[row][:40]}: {labelled.name}, {effect}, {ref:.1f} to {alt:.1f} {result.unit}",
        )
        panels.append(Panel(motif.matrix, motif.alphabet, title, gap=motif.gap, words=result.allele_words(row)))
    return draw_logos(panels, format)
