"""The fonts that every logo's letters come from. They ship with matplotlib, which is not imported."""

from importlib.util import find_spec
from pathlib import Path


def find_font(letter: str) -> Path:
    """I and J come from a font with serifs, or they would be stretched into solid blocks."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    name = "DejaVuSansMono-Bold.ttf" if letter in "IJ" else "DejaVuSans-Bold.ttf"
    return Path(matplotlib.origin).with_name("mpl-data") / "fonts" / "ttf" / name
