"""Logos as images, in a pseudo-terminal that answers as real ones do."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image
from rich.color import Color

from motiftui.logos.geometry import letter_colours
from motiftui.logos.pictures import GALLERY, PLACEHOLDERS
from motiftui.logos.terminal import render_logo
from motiftui.model.alphabet import DNA
from motiftui.ui.textual_internals import EscapeKeyParser
from tests.ui.terminal import Terminal

CELL, KITTY = "\x1b[6;20;10t", "\x1b_Gi=1;OK\x1b\\"
WITH_SIXEL, WITHOUT = "\x1b[?62;4;22c", "\x1b[?62;22c"


def test_an_image_takes_the_cells_of_the_text_and_has_true_heights(monkeypatch):
    matrix, box = np.array([[1, 0, 0, 0], [0, 0.5, 0.5, 0], [0.25] * 4]), {"width": 30, "height": 9}
    text = render_logo(matrix, DNA, **box)
    monkeypatch.setattr(GALLERY, "is_open", True)
    lines = render_logo(matrix, DNA, **box)
    assert [line.cell_len for line in lines] == [line.cell_len for line in text]
    assert all(line.plain.isascii() for line in render_logo(matrix, DNA, ascii=True, **box))
    pixels = np.vstack([GALLERY.draw_cells(PLACEHOLDERS.search(line.plain)[0], (10, 20)) for line in lines[:-1]])
    inked = [(pixels == (*Color.parse(letter_colours(DNA)[x]).triplet, 255)).all(axis=2) for x in "ACGT"]
    assert [each.any(axis=1).sum() for each in inked] == pytest.approx([160, 40, 40, 0], abs=4)


@pytest.mark.parametrize(("answer", "cut"), [(CELL, 4), (CELL, 9), (WITH_SIXEL, 3), (KITTY, 6), (KITTY, 10)])
def test_an_answer_that_comes_in_pieces_among_keys_is_not_typed(answer, cut):
    parser = EscapeKeyParser()
    messages = [*parser.feed("a" + answer[:cut]), *parser.feed(answer[cut:] + "b")]
    assert [getattr(message, "key", "answer") for message in messages] == ["a", "answer", "b"]


@pytest.mark.parametrize(
    ("name", "answer", "protocol"),
    [
        ("xterm", CELL + WITH_SIXEL, b"\x1bP"),
        ("xterm-kitty", KITTY + CELL + WITHOUT, b"\x1b_Ga=T"),
        ("xterm-kitty", CELL + WITHOUT, None),  # one too old for placeholders
    ],
    ids=["sixel", "kitty", "old kitty"],
)
def test_logos_are_text_until_the_terminal_says_that_it_shows_images(sample, name, answer, protocol):
    terminal = Terminal(sample.path, TERM=name, TMUX="")
    terminal.sees("▀")
    assert b"\x1b[16t\x1b[c" in terminal.received
    terminal.child.send(answer + "Rdone\r")
    terminal.sees("Run 3: done", patience=30)
    terminal.child.send("R")  # a dialog, which covers part of the logo
    while terminal.read(1):
        pass
    terminal.child.close(force=True)
    assert [each for each in (b"\x1bP", b"\x1b_Ga=T") if each in terminal.received] == [protocol] * bool(protocol)
    assert not re.search("[\U000e0100-\U000fffff]", terminal.received.decode())  # no part of a placeholder
    for cells, png in re.findall(rb"c=(\d+),r=1,q=2,m=0;([^\x1b]+)", terminal.received):
        assert Image.open(io.BytesIO(base64.b64decode(png))).size == (10 * int(cells), 20)


def test_kitty_images_follow_a_change_of_font_and_are_freed_on_leaving(sample):
    def read_heights():
        terminal.received = b""
        while terminal.read(1) or not terminal.received:
            pass
        images = re.findall(rb"r=1,q=2,m=0;([^\x1b]+)", terminal.received)
        return {Image.open(io.BytesIO(base64.b64decode(png))).height for png in images}

    terminal = Terminal(sample.path, TERM="xterm-kitty", TMUX="")
    terminal.sees("▀")
    terminal.child.send(KITTY + CELL + WITHOUT)
    assert read_heights() == {20}
    terminal.child.setwinsize(22, 70)
    read_heights()
    assert b"\x1b[16t" in terminal.received
    terminal.child.send("\x1b[6;26;13t" + WITHOUT)
    assert read_heights() == {26}
    terminal.child.send("q")
    terminal.child.expect(r"\x1b_Ga=d,d=R.*\x1b\[\?1049l")
