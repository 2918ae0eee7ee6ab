"""The private parts of Textual that the app relies on are where it expects them."""

import inspect

import pytest
from textual.app import App
from textual.drivers import linux_driver

from motiftui.ui.textual_internals import EscapeKeyParser, install_escape_key_parser, is_batching_updates


@pytest.mark.parametrize(
    ("data", "keys"),
    [
        ("\x1b\r", ["escape", "enter"]),
        ("\x1b2", ["escape", "2"]),
        ("\x1b\x1b[A", ["escape", "up"]),
        ("\x1bb", ["ctrl+left"]),
    ],
)
def test_escape_stays_apart_from_the_key_after_it(data, keys):
    assert [event.key for event in EscapeKeyParser().feed(data)] == keys


def test_the_driver_reads_keys_through_the_installed_parser(monkeypatch):
    monkeypatch.setattr(linux_driver, "XTermParser", None)  # fails if the name has moved
    install_escape_key_parser()
    assert linux_driver.XTermParser is EscapeKeyParser
    assert "= XTermParser(" in inspect.getsource(linux_driver.LinuxDriver)


async def test_a_batch_of_updates_is_noticed():
    app = App()
    async with app.run_test() as pilot:
        await pilot.pause()
        with app.batch_update():
            assert is_batching_updates(app)
        assert not is_batching_updates(app)
