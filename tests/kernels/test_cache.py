"""These also fail if the private parts of numba that kernels/numba_internals.py uses have moved."""

import os
import subprocess
import sys

import pytest

from tests.data import ROOT

CALLEE = "from motiftui.kernels.jit import kernel\n@kernel\ndef callee(x):\n    return x + {}\n"
CALLER = """
from motiftui.kernels.jit import kernel
from tiny.callee import callee
from tiny.constants import FACTOR
@kernel
def caller(x):
    return FACTOR * callee(x)
"""
CALL = "from tiny.caller import caller; print(caller(1), 'loaded' if caller.stats.cache_hits else 'compiled')"


@pytest.fixture
def package(tmp_path):
    (folder := tmp_path / "tiny").mkdir()
    (folder / "callee.py").write_text(CALLEE.format(1))
    (folder / "constants.py").write_text("FACTOR = 10")
    (folder / "caller.py").write_text(CALLER)
    assert call(folder) == "20 compiled"
    return folder


def call(package, **variables):
    paths = {"MOTIFTUI_CACHE": str(package.parent / "cache"), "PYTHONPATH": f"{ROOT}:{package.parent}"}
    command = [sys.executable, "-B", "-c", CALL]
    return subprocess.check_output(command, env=os.environ | paths | variables, text=True).strip()


def test_an_edit_to_a_callee_or_a_constant_in_another_file_refreshes_the_cache(package):
    assert call(package) == "20 loaded"
    (package / "callee.py").write_text(CALLEE.format(2))
    assert call(package) == "30 compiled"
    (package / "constants.py").write_text("FACTOR = 100")
    assert call(package) == "300 compiled"


def test_a_damaged_entry_is_compiled_again_and_replaced(package):
    for damage in (lambda data: b"", lambda data: data[:-100], lambda data: data[:512] + bytes(512) + data[1024:]):
        for entry in package.parent.rglob("*.kernel"):
            entry.write_bytes(damage(entry.read_bytes()))
        assert call(package) == "20 compiled"
    assert call(package) == "20 loaded"


def test_a_cache_folder_that_cannot_be_made_costs_only_the_compilation(package):
    assert call(package, MOTIFTUI_CACHE=str(package / "caller.py")) == "20 compiled"
