"""The app goes on through a lock at an awkward moment, and through a stall of its process."""

import asyncio
from itertools import count
from types import SimpleNamespace

import pytest
from textual import timer

from motiftui.model.errors import InputError
from motiftui.ui.screens import analyses
from motiftui.ui.screens.motif import MotifScreen
from motiftui.ui.screens.motifs import MotifsScreen
from tests.ui.driving import using
from tests.ui.test_long_results import keep_long_result


def refuse(*arguments):
    raise InputError("The project is locked.")


async def test_a_stall_at_a_switch_of_screens_does_not_freeze_the_app(sample, monkeypatch):
    async with using(sample) as user:
        with monkeypatch.context() as stalled:
            seconds = count(timer._time.get_time(), 0.1)
            stalled.setattr(timer, "_time", SimpleNamespace(get_time=seconds.__next__))
            user.app.switch_mode("Sets")
            await asyncio.sleep(0)
        async with asyncio.timeout(20):
            await user.press("3")
        await user.sees("Motifs of all runs")


async def test_keys_are_not_waited_for_once_the_app_has_crashed(sample, monkeypatch):
    monkeypatch.setattr(MotifsScreen, "load", lambda screen: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        async with using(sample) as user:
            keys = asyncio.ensure_future(user.press("3 down"))
            await asyncio.wait([keys], timeout=20)
    assert keys.done()


async def test_a_lock_as_a_motifs_screen_opens_does_not_end_the_app(sample, monkeypatch):
    async with using(sample) as user:
        screen = MotifScreen([(1, 1)], (1, 1))
        monkeypatch.setattr(sample.runs, "report", refuse)
        await user.app.push_screen(screen)
        await user.sees("Motif 1.1, from")


async def test_a_result_that_could_not_be_shown_during_a_lock_is_shown_after_it(sample, monkeypatch):
    keep_long_result(sample)
    async with using(sample) as user:
        with monkeypatch.context() as locked:
            locked.setattr(analyses, "list_tabs", refuse)
            await user.press("6 enter")
            await user.sees("The project is locked.")
        user.app.screen.reload()
        await user.sees("row0", "1 of 2,000")
