"""The highest-scoring sequences as logos of their letters' contributions."""

import numpy as np
from matplotlib.figure import Figure

from motiftui.analyses.predict.result import Result, measure_contributions
from motiftui.logos.figure import Panel, add_axes, draw_figure, draw_letters
from motiftui.model.errors import InputError
from motiftui.model.matrices import ProbabilityMatrix

_MOST_PLOTS, _MOST_LETTERS = 3, 200
# In points
_LEFT, _PITCH, _MIN_WIDTH, _BELOW, _HEIGHT, _STEP = 54.0, 7.0, 240.0, 34.0, 80.0, 134.0


def draw(result: Result, format: str) -> bytes:
    """Of a long sequence, the stretch around its most important letter."""
    drawn = [(row, found) for row in result.ranking[:_MOST_PLOTS] if (found := result.explanations.take(row))]
    drawn = [(row, found) for row, found in drawn if found[1].any()]
    if not drawn:
        raise InputError("This result has no contributions to draw.")
    count = min(max(len(codes) for _, (codes, _) in drawn), _MOST_LETTERS)
    width, letters = max(count * _PITCH, _MIN_WIDTH), np.eye(result.alphabet.size)

    def draw_plots(figure: Figure) -> None:
        for number, (row, (codes, changes)) in enumerate(reversed(drawn)):
            values, base = measure_contributions(changes), _BELOW + number * _STEP
            first = max(min(int(np.abs(values).argmax()) - count // 2, len(values) - count), 0)
            low, high = min(values.min(), 0), max(values.max(), 0)
            scale, pitch = _HEIGHT / (high - low), width / count
            axes = add_axes(figure, _LEFT, base, width, _HEIGHT)
            axes.set(xlim=(first + 0.5, first + count + 0.5), ylim=(low, high), xlabel="Position")
            axes.set_ylabel(f"Contribution{f' ({result.unit})' if result.unit else ''}")
            axes.axhline(0, color="grey", linewidth=0.5)
            axes.set_title(f"{result.names[row][:40]}: {result.scores[row]:.4g}", loc="left", parse_math=False)
            for slot, (code, value) in enumerate(zip(codes[first : first + count], values[first:], strict=False)):
                if value:
                    panel = Panel(ProbabilityMatrix(letters[[code]]), result.alphabet)
                    bottom = base + (min(value, 0) - low) * scale
                    draw_letters(figure, panel, _LEFT + slot * pitch, bottom, pitch, abs(value) * scale)

    return draw_figure(_LEFT + width + 12, _STEP * len(drawn), draw_plots, format)
