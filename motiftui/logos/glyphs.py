"""A stroke font that stays crisp when a letter is stretched over a handful of pixels.

Pixels are twice as tall as wide, as a terminal's cells and their quarters are.
"""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

# Commas separate a letter's strokes. A point is x then y, from 0 to 8 and from the top left; "~" rounds its corner.
_STROKES = {
    "A": "08 40 88, 26 66",
    "B": "04 84~ 88~ 08 00 80~ 84~ 04",
    "C": "82 80~ 00~ 08~ 88~ 86",
    "D": "00 80~ 88~ 08 00",
    "E": "80 00 08 88, 04 64",
    "F": "80 00 08, 04 64",
    "G": "82 80~ 00~ 08~ 88~ 84 54",
    "H": "00 08, 80 88, 04 84",
    "I": "10 70, 40 48, 18 78",
    "J": "80 88~ 08~ 06",
    "K": "00 08, 80 14 88",
    "L": "00 08 88",
    "M": "08 00 45 80 88",
    "N": "08 00 88 80",
    "O": "04 00~ 80~ 88~ 08~ 04",
    "P": "08 00 80~ 84~ 04",
    "Q": "04 00~ 80~ 87~ 07~ 04, 45 88",
    "R": "08 00 80~ 84~ 04, 34 88",
    "S": "81 80~ 00~ 04~ 84~ 88~ 08~ 07",
    "T": "00 80, 40 48",
    "U": "00 08~ 88~ 80",
    "V": "00 48 80",
    "W": "00 18 43 78 80",
    "X": "00 88, 80 08",
    "Y": "00 44 80, 44 48",
    "Z": "00 80 08 88",
    # For modified bases. Any other lower-case letter is drawn as its capital.
    "c": "83 03~ 08~ 88",
    "f": "80 30~ 38, 03 73",
    "h": "00 08, 03 83~ 88",
    "m": "08 02 82~ 88, 42 48",
    "0": "04 00~ 80~ 88~ 08~ 04, 80 08",
    "1": "12 40 48, 18 78",
    "2": "02 00~ 80~ 84~ 08 88",
    "3": "00 80~ 84~ 24 84~ 88~ 08",
    "4": "68 60 06 86",
    "5": "80 00 04 84~ 88~ 08",
    "6": "80 00~ 08~ 88~ 84~ 04",
    "7": "00 80 38",
    "8": "44 04~ 00~ 80~ 84~ 44 04~ 08~ 88~ 84~ 44",
    "9": "84 04~ 00~ 80~ 88~ 08",
}
# Below this many pixels across, slanted strokes run together, and upright ones take their place.
_NARROW = 7
_UPRIGHT = {
    "A": "08 00~ 80~ 88, 05 85",
    "G": "82 80~ 00~ 08~ 88~ 84 64",
    "V": "00 05 48 85 80",
    "W": "00 08 44 88 80",
    "Y": "00 02 44 82 80, 44 48",
}
# In a cramped letter, hooks would close the opening.
_UNHOOKED = {"C": "80 00~ 08~ 88", "G": "70 00~ 08~ 88~ 84 64", "S": "80 00~ 04~ 84~ 88~ 08"}
_STEPS = np.linspace(0, 1, 33)[:, None]


@lru_cache(maxsize=4096)
def draw_glyph(letter: str, width: int, height: int, pen: tuple[int, int]) -> NDArray[np.bool_]:
    """The letter's pixels, top row first, drawn with a pen of this width and height."""
    if letter not in _STROKES:
        letter = letter.upper()
    if letter == "G" and pen[0] > 1 and width < 3 * pen[0]:  # with two broad uprights it would be a 6
        return _draw_narrow_g(width, height, pen)
    cramped = height < 4 * pen[1] + 4 or width <= 3
    upright = width < _NARROW or (letter == "A" and 3 < height < 7 and width < 5 * pen[0])  # or its eye would close
    strokes = (_STROKES | (_UPRIGHT if upright else {}) | (_UNHOOKED if cramped else {}))[letter]
    if letter == "C" and width < _NARROW:
        strokes = _UNHOOKED[letter]  # wide open, or it would pass for G
    if letter in _UNHOOKED and width < 3 * pen[0] + 1:
        strokes = strokes.replace("~", "")  # a curve would leave nothing of the arms
    size = np.array(pen)
    extent = np.array([width, height]) - size
    path = np.concatenate([_sample_stroke(stroke.split(), extent) for stroke in strokes.split(",")]) + (size - 1) / 2
    across = ((np.arange(width)[:, None] - path[:, 0]) / pen[0]) ** 2
    down = ((np.arange(height)[:, None] - path[:, 1]) / pen[1]) ** 2
    return (down[:, None] + across[None]).min(axis=2) <= 0.52**2


def _draw_narrow_g(width: int, height: int, pen: tuple[int, int]) -> NDArray[np.bool_]:
    """A C with a fine upright and a spur."""
    pixels = draw_glyph("C", width, height, pen).copy()
    pixels[height // 2 :, -1] = True
    pixels[height // 2, pen[0] + 1 :] = True
    return pixels


def _sample_stroke(points: list[str], extent: NDArray[np.int64]) -> NDArray[np.float64]:
    """Closely spaced points along a stroke. Its corners are moved to whole pixels, which keeps straight lines sharp."""
    grid = np.array([[int(point[0]), int(point[1])] for point in points])
    corners = np.floor(grid * extent / 8 + 0.5)
    corners[grid[:, 0] == 4, 0] = extent[0] / 2  # but for a stem, which stays in the middle
    radius = np.maximum([extent[0] / 2, min(extent[0] / 3, extent[1] / 2)], 2)
    pieces, ends = [], [corners[0]]
    for index in range(1, len(points) - 1):
        before, corner, after = corners[index - 1 : index + 2]
        start = end = corner
        if "~" in points[index]:
            # Two curves share the side between them.
            start = corner + ((before - corner) / (2 if "~" in points[index - 1] else 1)).clip(-radius, radius)
            end = corner + ((after - corner) / (2 if "~" in points[index + 1] else 1)).clip(-radius, radius)
            pieces.append((1 - _STEPS) ** 2 * start + 2 * _STEPS * (1 - _STEPS) * corner + _STEPS**2 * end)
        ends += [start, end]
    lines = list(pairwise([*ends, corners[-1]]))[::2]
    return np.concatenate(pieces + [start + _STEPS * (end - start) for start, end in lines])
