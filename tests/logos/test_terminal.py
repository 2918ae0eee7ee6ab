import io
import string

import numpy as np
import pytest
from PIL import Image
from rich.color import Color, ColorSystem

from motiftui.logos.figure import Panel, draw_logos
from motiftui.logos.geometry import letter_colours, stack_letters
from motiftui.logos.glyphs import draw_glyph
from motiftui.logos.terminal import colour_letters, render_logo
from motiftui.model.alphabet import DNA, PROTEIN, RNA, parse_alphabet
from tests.formats.reports import random_motif

# 2 bits of A, 1 bit shared by C and G, and nothing.
STEPS = np.array([[1, 0, 0, 0], [0, 0.5, 0.5, 0], [0.25] * 4])


def plain(matrix, alphabet=DNA, **options):
    return [line.plain for line in render_logo(matrix, alphabet, **options)]


def test_heights_are_information():
    assert stack_letters(STEPS, DNA) == [[("A", 2)], [("G", 0.5), ("C", 0.5)], []]


def test_ascii_reads_without_colour():
    assert plain(np.eye(4), width=27, height=6, ascii=True) == [
        "2+  AAA   CCCC  GGGG TTTTT ",
        " | A   A C     G       T   ",
        "1+ A   A C     G  GG   T   ",
        " | AAAAA C     G   G   T   ",
        "0+ A   A  CCCC  GGG    T   ",
        "     1     2     3     4   ",
    ]


@pytest.mark.parametrize("ascii", [False, True])
@pytest.mark.parametrize("width", [3, 6, 9, 15, 30])
def test_drawn_heights_follow_information(width, ascii):
    lines = plain(STEPS, width=width, height=12, ascii=ascii, axis=False)
    pitch = len(lines[0]) // 3
    assert [sum(bool(line[n * pitch : (n + 1) * pitch].strip()) for line in lines) for n in range(3)] == [12, 6, 0]


@pytest.mark.parametrize("alphabet", [DNA, RNA, PROTEIN, parse_alphabet("BZ"), parse_alphabet(string.ascii_uppercase)])
def test_every_logo_fits_its_box(alphabet):
    rng = np.random.default_rng(1)
    for seed in range(120):
        matrix = random_motif(seed, rng.choice([1, 4, 9, 22, 60, 300]), alphabet).matrix ** rng.choice([1, 4])
        width, height, ascii = int(rng.integers(1, 151)), int(rng.integers(1, 17)), seed % 2 == 0
        options = {"width": width, "height": height, "ascii": ascii, "offset": seed % 3, "axis": seed % 5 > 0}
        lines = render_logo(matrix / matrix.sum(axis=1, keepdims=True), alphabet, **options)
        [length] = {line.cell_len for line in lines}
        assert length <= width and len(lines) <= height
        assert not ascii or all(line.plain.isascii() for line in lines)


def test_logos_in_one_frame_line_up():
    matrix, box = random_motif(1, 10).matrix, {"width": 62, "height": 8, "span": 12, "axis": False}
    whole, part = plain(matrix, offset=1, **box), plain(matrix[3:], offset=4, **box)
    assert [line[20:] for line in whole] == [line[20:] for line in part]
    assert not "".join(line[:20] for line in part).strip()


def test_a_long_motif_wraps_and_keeps_its_letters():
    motif = random_motif(1, 100)
    lines = plain(np.eye(4)[motif.matrix.argmax(axis=1)], width=40, height=6, axis=False)
    assert "".join(lines[1::2]).strip() == motif.consensus


@pytest.mark.parametrize(("letters", "size"), [("ACGTU", (3, 4)), (string.ascii_uppercase, (5, 7))])
def test_small_letters_differ(letters, size):
    assert len({draw_glyph(letter, *size, (1, 1)).tobytes() for letter in letters}) == len(letters)


def test_colours_survive_a_16_colour_terminal():
    numbers = [Color.parse(letter_colours(DNA)[letter]).downgrade(ColorSystem.STANDARD).number % 8 for letter in "ACGT"]
    assert numbers == [2, 4, 3, 1]  # green, blue, yellow, red
    text = colour_letters("aAN[u]", RNA)
    assert [(text.plain[span.start : span.end], span.style) for span in text.spans] == [
        ("aA", letter_colours(RNA)["A"]),
        ("u", letter_colours(RNA)["U"]),
    ]


def test_a_figure_has_the_same_heights():
    pixels = np.array(Image.open(io.BytesIO(draw_logos([Panel(STEPS, DNA)], "png"))).convert("RGB"))
    heights = [(pixels == Color.parse(letter_colours(DNA)[x]).triplet).all(axis=2).any(axis=1).sum() for x in "ACGT"]
    assert np.array(heights) / heights[0] == pytest.approx([1, 0.25, 0.25, 0], abs=0.02)


@pytest.mark.parametrize("height", range(5, 13))
@pytest.mark.parametrize(("width", "pen"), [(5, 1), (6, 2), (10, 2), (13, 3)])
def test_g_stays_open(width, pen, height):
    assert not draw_glyph("G", width, height, (pen, 1))[1 : height // 2, width // 2 + 1 :].any(axis=1).all()


@pytest.mark.parametrize("width", [10, 20, 25])
def test_the_bottom_row_of_a_narrow_logo_spells_the_motif(width):
    matrix = np.eye(4)[[2, 1, 0, 1, 2, 3, 2, 1]] * 0.8 + np.eye(4)[[0, 2, 1, 2, 1, 0, 1, 2]] * 0.2
    assert "".join(filter(str.isalpha, plain(matrix, width=width, height=9)[-2])) == "GCACGTGC"


@pytest.mark.parametrize("height", range(5, 25))
@pytest.mark.parametrize("width", [5, 6])
def test_a_narrow_c_is_wide_open_and_a_narrow_g_is_not(width, height):
    c, g = (draw_glyph(letter, width, height, (2, 1)) for letter in "CG")
    assert not c[1:-1, -1].any()
    assert g[(height + 1) // 2 : -1, -1].all()
