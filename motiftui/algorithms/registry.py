"""The list of algorithms. Each is a package here with spec.py (`Parameters`) and run.py (`run`)."""

from importlib import import_module
from types import ModuleType

from motiftui.algorithms.spec import Spec
from motiftui.model.errors import InputError

NAMES = (
    "discover",
    "meme",
    "em",
    "gibbs",
    "greedy",
    "anneal",
    "projection",
    "exact",
    "median",
    "sample-driven",
    "winnower",
    "speller",
    "weeder",
    "teiresias",
    "pratt",
    "footprinter",
    "cosmo",
    "metameme",
    "affinity",
)


def spec_of(name: str) -> type[Spec]:
    return module_of(name, "spec").Parameters


def module_of(name: str, part: str) -> ModuleType:
    if name not in NAMES:
        raise InputError(f"There is no algorithm {name!r}. Choose from: {', '.join(NAMES)}.")
    return import_module(f"motiftui.algorithms.{name.replace('-', '_')}.{part}")
