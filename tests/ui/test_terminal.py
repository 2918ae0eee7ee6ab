"""The app in a real pseudo-terminal."""

import re
import subprocess
import sys

import pexpect
import pytest

from motiftui.project.project import Project
from tests.ui.terminal import Terminal


def test_a_run_outlives_the_terminal(sample):
    terminal = Terminal(sample.path)
    terminal.sees("Run 3: meme")
    terminal.child.send("r")
    terminal.sees("on one core")
    terminal.child.send("\r")
    terminal.sees("run 4")
    terminal.child.close(force=True)  # hangs up, as a dropped connection does
    terminal = Terminal(sample.path)
    terminal.sees("Run 4: meme")
    terminal.sees("4.1 ")
    terminal.child.send("q")
    terminal.child.expect(pexpect.EOF)
    assert terminal.child.wait() == 0
    assert Project(sample.path).runs.get(4).status == "done"


def test_escape_is_not_lost_in_the_keys_that_arrive_with_it(sample):
    terminal = Terminal(sample.path)
    terminal.sees("Run 3: meme")
    terminal.child.send("Rwrong\x1b\r\x1b2Rright\r")
    terminal.sees("Run 3: right", patience=20)
    terminal.child.send("Rwrong\x1b\r")
    terminal.sees("Motif 3.1", patience=20)
    terminal.child.close(force=True)
    assert sample.runs.get(3).name == "right"


def test_escape_alone_closes_a_form_and_an_arrow_that_arrives_in_two_parts_does_not(sample):
    terminal = Terminal(sample.path, ESCDELAY="2000")
    terminal.sees("Run 3: meme")
    terminal.child.send("R")
    terminal.sees("Name run 3")
    for part in ("ac\x1b", "[D", "b\r"):
        terminal.child.send(part)
    terminal.sees("Run 3: abc", patience=20)
    terminal.child.send("R")
    terminal.sees("Name run 3")
    terminal.child.send("\x1b")
    terminal.sees("Run 3: abc", patience=20)
    terminal.child.close(force=True)


@pytest.mark.parametrize("environment", [{"LANG": "C"}, {"LC_ALL": "C", "NO_COLOR": "1"}])
def test_the_c_locale_gets_ascii_and_an_idle_app_is_silent(sample, environment):
    terminal = Terminal(sample.path, **environment)
    terminal.sees("bits|")
    terminal.child.send("n")
    terminal.sees("on one core")
    while terminal.read(1):
        pass
    assert terminal.read(1.2) == b""
    terminal.child.close(force=True)
    assert terminal.received.isascii()
    colours = re.search(rb"\x1b\[([0-9]+;)*([34][0-8]|9[0-7]|10[0-7])[;m]", terminal.received)
    assert bool(colours) != ("NO_COLOR" in environment)


def test_the_app_and_the_listings_import_nothing_heavy(sample):
    script = f"""
import pkgutil, sys, importlib, motiftui.algorithms as algorithms
import motiftui.ui.app, motiftui.project.demo
from motiftui.cli.root import root
for module in pkgutil.walk_packages(algorithms.__path__, "motiftui.algorithms."):
    if module.name.endswith((".spec", ".view")):
        importlib.import_module(module.name)
listings = ("--help", "sets", "runs", "algorithms", "show 1", "compare 1 2", "export 1 -f bed")
for command in (*listings, "evaluate 3", "enrich 1 crp", "scan 1 crp", "results", "show a2"):
    root([*command.split(), "--project", {str(sample.path)!r}], standalone_mode=False)
assert not {{"numba", "scipy", "matplotlib"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.DEVNULL)
