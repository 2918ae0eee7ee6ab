"""The sequences in order of score, each with its motifs drawn to scale."""

import string

from rich.text import Text

from motiftui.algorithms.metameme.details import SearchDetails
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.views.methods.letters import COLUMNS, MOST_ROWS, NAME_WIDTH, fit_name

_TRACK_WIDTH = COLUMNS - NAME_WIDTH - 10
_MARKS = "123456789" + string.ascii_lowercase


def render(result: Result, motif: Motif, sequences: SequenceSet) -> list[Text]:
    details = SearchDetails.from_json(result.details)
    ranking, best_shuffle = details.ranking[:MOST_ROWS], details.best_shuffle_bits
    records = {name: record for record, name in enumerate(sequences.names)}
    scale = max(int(sequences.lengths[records[row.name]]) for row in ranking) / _TRACK_WIDTH or 1
    lines = [Text(f"Model: {details.model}", "bold")]
    lines += [Text(f"{mark}  {each.consensus}") for mark, each in zip(_MARKS, result.motifs, strict=False)]
    lines += [Text(), Text(f"{'Sequence':{NAME_WIDTH}} {'Bits':>7}  {scale:.3g} letters a column", "dim")]
    above = True
    for row in ranking:
        if above and row.bits <= best_shuffle:
            lines.append(Text(f"{'best shuffle':{NAME_WIDTH}} {best_shuffle:7.1f}  " + "=" * _TRACK_WIDTH, "dim"))
            above = False
        record = records[row.name]
        track = [("-", "dim")] * min(max(round(sequences.lengths[record] / scale), 1), _TRACK_WIDTH)
        for mark, each in zip(_MARKS, result.motifs, strict=False):
            for _, start, end, _, _ in each.sites[each.sites["sequence"] == record].tolist():
                first = min(round(start / scale), len(track) - 1)
                for column in range(first, min(max(round(end / scale), first + 1), len(track))):
                    track[column] = mark, "reverse" if each.consensus == motif.consensus else "bold"
        lines.append(Text.assemble(f"{fit_name(row.name)} {row.bits:7.1f}  ", *track))
    if len(sequences) > len(ranking):
        lines.append(Text(f"and {len(sequences) - len(ranking):,} more", "dim"))
    return lines
