"""How each screen looks. After a deliberate change: pytest tests/ui --snapshot-update, and read the difference."""

import re

import pytest

from motiftui.ui.bindings import list_active_keys
from tests.ui.driving import LARGE, SMALL, using

# Each step's keys follow on from the last.
TOUR = {
    "runs": "down down",
    "motifs of a run": "enter",
    "logo": "enter",
    "matrix": "tab",
    "sites": "tab",
    "reversed sites": "f",
    "table of sites": "enter",
    "a site's sequence": "enter",
    "map": "escape escape tab",
    "sequences": "v",
    "map of hits and misses": "3 enter left",
    "compare": "2 home down space space c",
    "family": "down",
    "jobs": "5",
    "help": "question_mark",
    "form": "escape n right",
}


@pytest.mark.parametrize(
    ("size", "ascii"), [(SMALL, False), (LARGE, False), (SMALL, True)], ids=["small", "large", "ascii"]
)
async def test_tour(sample, size, ascii, snapshot):
    async with using(sample, size, ascii) as user:
        for name, keys in TOUR.items():
            await user.press(keys)
            assert user.text.isascii() == ascii, user.text
            text = re.sub(r"today \d\d:\d\d", "today 12:00", user.text)
            assert re.sub(r"(About|Under) .* on one core.*", "About ...", text) == snapshot(name=name)


async def test_each_empty_screen_says_what_to_press(empty):
    async with using(empty) as user:
        for key, hint in zip(
            "12345", ("i   imports", "n   starts", "n   starts", "c   chooses", "n   starts"), strict=True
        ):
            await user.press(f"{key} enter down slash s space d e a escape")
            await user.sees(hint)
        await user.press("n")
        await user.sees("nothing to search yet")
    assert not empty.path.exists()


async def test_help_lists_every_key_unclipped(sample):
    async with using(sample, (80, 80)) as user:
        for keys in ("1", "2", "3", "enter", "v", "2 space space 4", "5"):
            await user.press(keys)
            expected = list_active_keys(user.app.screen)
            assert len(expected) > 12
            await user.press("question_mark")
            for names, _, binding in expected:
                assert re.search(f"{re.escape(names)} +{re.escape(binding.tooltip or binding.description)}", user.text)
            await user.press("escape")


async def test_survives_a_tiny_terminal_and_a_resize(sample):
    async with using(sample, (20, 6)) as user:
        for keys in TOUR.values():
            await user.press(keys)
        await user.press("escape 3")
        await user.pilot.resize_terminal(*LARGE)
        await user.sees("Motifs of all runs", "relative entropy")


async def test_help_explains_the_screen_s_columns(sample):
    async with using(sample, (80, 60)) as user:
        await user.press("1 question_mark")
        assert re.search("Groups +Independent sequences", user.text) and "AUROC" not in user.text


async def test_a_long_message_shows_whole_and_only_an_error_outlasts_the_next_key(sample):
    async with using(sample) as user:
        for count in (9, 10, 11, 19, 30, 45):
            words = [f"w{number}{'x' * (number % 9)}." for number in range(count)]
            user.app.show_message(" ".join(words), error=count < 45)
            await user.sees(*words)
            await user.press("s")
            assert (words[-1] in user.text) == (count < 45)
