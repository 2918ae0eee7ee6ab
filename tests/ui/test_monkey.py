"""Seeded random keys, on a project that behaves and on one that is often locked. The app must never end."""

import os
import random
from contextlib import contextmanager

import pytest

from motiftui.model.errors import InputError
from motiftui.project.results.runs import Request
from motiftui.project.results.sweeps import plan
from motiftui.project.store import Store
from motiftui.ui.dialogs import busy
from motiftui.ui.dialogs.confirm import Confirm
from tests.ui.driving import LARGE, SMALL, using

KEYS = [
    *"12345622nnacdefhijlmoprstuvxyRJGgSE/[]<>?,8",
    *["enter", "escape"] * 7,
    *["down", "tab", "space"] * 3,
    *["up", "left", "right", "end", "pagedown", "backspace", "ctrl+p", "ctrl+d"],
]
SEEDS = range(int(os.environ.get("MOTIFTUI_MONKEYS", "1")))


class Refused:
    """In place of a process, which would take a second to start."""

    fraction = None

    def __init__(self, *arguments):
        pass

    def result(self):
        raise InputError("Not now.")

    def cancel(self):
        pass


@pytest.mark.parametrize("locked", [0, 0.15])
@pytest.mark.parametrize("seed", SEEDS)
async def test_no_keys_crash_the_app(paused, monkeypatch, tmp_path, seed, locked):
    monkeypatch.chdir(tmp_path)  # the keys may save a table
    rng, crp = random.Random(seed + locked), paused.sets.get("crp")
    monkeypatch.setattr(busy, "Command", Refused)
    paused.sweeps.submit(plan(["meme"], [crp], {}, ["width=8,9"]))
    paused.runs.queue([Request.of("gibbs", crp, {})], None, None)
    reading, locks = Store.reading, random.Random(seed)

    @contextmanager
    def sometimes(store):
        if locks.random() < locked:
            raise InputError("The project is locked.")
        with reading(store) as db:
            yield db

    monkeypatch.setattr(Store, "reading", sometimes)
    async with using(paused, (SMALL, LARGE)[(seed + bool(locked)) % 2]) as user:
        for _ in range(8):
            await user.send(rng.choices(KEYS, k=15))
            assert user.app.is_running
            assert user.app.focused or isinstance(user.app.screen, Confirm | busy.Busy), user.text
