"""Things that are slow to load and never change, which the warm engine loads once for all later commands."""

import functools
from collections.abc import Callable
from importlib import import_module
from typing import TypeVar

Loader = TypeVar("Loader", bound=Callable[..., object])
Call = tuple[str, ...]  # a module, a function in it, and its arguments

calls: set[Call] = set()  # that this process has made


def kept_warm(load: Loader) -> Loader:
    """`functools.cache`, for a function of strings. The engine repeats the call, so that its children start with it.

    What it returns may depend only on its arguments and on the installed code, and must be small: no user's data.
    """

    @functools.cache
    @functools.wraps(load)
    def cached(*arguments: str) -> object:
        loaded = load(*arguments)
        note_call(load, *arguments)
        return loaded

    return cached  # type: ignore[return-value]


def note_call(load: Callable[..., object], *arguments: str) -> None:
    calls.add((load.__module__, load.__name__, *arguments))


def repeat_call(call: Call) -> None:
    module, function, *arguments = call
    getattr(import_module(module), function)(*arguments)
