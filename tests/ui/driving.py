"""Driving the app with Textual's pilot."""

import asyncio
import time
from contextlib import asynccontextmanager, suppress

from textual import events
from textual.keys import _character_to_key, key_to_character

from motiftui.ui.app import MotifApp

SMALL, LARGE = (80, 24), (160, 48)
_PATIENCE = 240  # seconds; the first search compiles its kernels


def _named(key):
    return events.Key(key, key_to_character(key))


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, keys):
        await self.send(keys.split())

    async def type(self, text):
        await self.send(text)

    async def send(self, keys):
        """All at once, as a slow line delivers them."""
        for key in keys:
            self.app.post_message(events.Key(_character_to_key(key), key) if len(key) == 1 else _named(key))
        await self.app.keyboard.wait_until_idle()
        await self.drawn()

    async def drawn(self):
        for _ in range(2):
            await self.pilot.pause(0)
            done = asyncio.Event()
            if self.app.screen.call_after_refresh(done.set):
                with suppress(TimeoutError):  # the screen closed
                    await asyncio.wait_for(done.wait(), 2)
        await self.pilot.pause(0)

    async def fill(self, **values):
        """Type into the fields of the form on screen, by their names."""
        for name, text in values.items():
            (field,) = (field for field in self.app.screen.query("Field") if field.parameter.name == name)
            field.control.focus()
            field.control.value = str(text)
        await self.drawn()

    async def answer(self, **values):
        """Fill in the form on screen by keys alone, and submit it."""
        for name, text in values.items():
            while self.app.focused.parent.parameter.name != name:
                await self.press("down")
            await self.press("end ctrl+u")
            await self.type(str(text))
        await self.press("enter")

    async def choose(self, analysis):
        await self.press("a")
        await self.type(analysis)
        await self.press("enter")

    @property
    def text(self):
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips())

    async def sees(self, *phrases):
        deadline = (last_busy := time.monotonic()) + _PATIENCE
        while not all(phrase in self.text for phrase in phrases):
            if self.app.active_jobs or self.app.workers:
                last_busy = time.monotonic()
            assert time.monotonic() < min(last_busy + 10, deadline), f"{phrases} not in\n{self.text}"
            await asyncio.sleep(0.03)
        await self.pilot.pause()


@asynccontextmanager
async def using(project, size=SMALL, ascii=False):
    async with MotifApp(project, ascii, warm=False).run_test(size=size, notifications=True) as pilot:
        await (user := User(pilot)).drawn()
        yield user
