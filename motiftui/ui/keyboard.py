"""Keys that arrive together, as they do over a slow line, are taken one at a time.

Textual routes each key at once, while the last may still be opening a form or filling a field. Enter would then
overtake the digits before it, and a name typed for a form would act as commands on the list behind.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

from motiftui.ui.textual_internals import is_batching_updates

_SCROLL_KEYS = ("up", "down", "pageup", "pagedown", "j", "k")  # so that, held down, they need not wait for previews
_TIMEOUT = 1  # seconds; a widget that is closing may never answer
_MAX_ROUNDS = 20


class KeyQueue:
    def __init__(self, app: App) -> None:
        self._app = app
        self._waiting: asyncio.Queue[events.Event] = asyncio.Queue()
        self._released: events.Event | None = None
        self._laid_out: MessagePump | None = None

    def defer(self, event: events.Event) -> bool:
        """Queue a key or a paste, to be posted to the app again in its turn. Returns whether it was queued."""
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            return False
        if event is not self._released:
            self._waiting.put_nowait(event)
        return event is not self._released

    async def serve(self) -> None:
        while True:
            self._released = event = await self._waiting.get()
            self._app.post_message(event)
            await _drain_messages(self._app.call_later)
            if self._waiting.empty() or getattr(event, "key", "") not in _SCROLL_KEYS:
                await self._wait_until_handled()
            self._waiting.task_done()

    async def wait_until_idle(self) -> None:
        await _drain_messages(self._app.call_later)
        await self._waiting.join()

    async def _wait_until_handled(self) -> None:
        """Wait until the key, and all that it set off, has passed from the focus up to the app."""
        before: list[MessagePump] = []
        for _ in range(_MAX_ROUNDS):
            chain = self._focus_chain()
            for node in chain:
                await _drain_messages(node.call_later)
            if self._app.screen_stack and (screen := self._app.screen) is not self._laid_out:
                self._laid_out = screen  # a new screen has no height until it is laid out
                while is_batching_updates(self._app):
                    await asyncio.sleep(0.005)
                await _drain_messages(screen.call_after_refresh)
                continue
            if before == chain == self._focus_chain() and not self._app.message_queue_size:
                return
            before = chain

    def _focus_chain(self) -> list[MessagePump]:
        app = self._app
        return [*(app.focused or app.screen).ancestors_with_self] if app.screen_stack else []


async def _drain_messages(call: Callable[..., bool]) -> None:
    """Wait until a widget has dealt with the messages that it holds now."""
    drained = asyncio.Event()
    if call(drained.set):
        with suppress(TimeoutError):
            async with asyncio.timeout(_TIMEOUT):
                await drained.wait()
