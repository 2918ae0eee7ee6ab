"""The warm engine, on a copy of the code whose commands only tell what process they run in."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from motiftui.workers.engine.sockets import socket_folder
from tests.data import ROOT
from tests.engines import private_engines
from tests.workers.rig import CRP, until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the engine")

PROBE = """
import json, os, resource, sys, time

VERSION = 1

def main():
    ask = sys.argv[2:]
    if ask[:1] == ["read"]:
        print(open(ask[1]).read(), end="")
        sys.exit(3)
    if ask == ["sleep"]:
        try:
            print(os.getpid(), flush=True)
            time.sleep(60)
        except KeyboardInterrupt:
            sys.exit("interrupted")
    print(json.dumps({
        "version": VERSION,
        "engine": os.getppid() if "motiftui.workers.engine.child" in sys.modules else None,
        "folder": os.getcwd(),
        "variable": os.environ.get("PROBED"),
        "cores": sorted(os.sched_getaffinity(0)),
        "umask": os.umask(0),
        "files": resource.getrlimit(resource.RLIMIT_NOFILE)[0],
        "descriptors": len(os.listdir("/proc/self/fd")),
    }))
"""


class Copy:
    """Its engine has no numba to load, so each starts at once."""

    def __init__(self, folder, engines):
        self.folder, self.engines = folder, engines
        kept = ["__init__.py", "__main__.py", "analyses/__init__.py", "analyses/registry.py", "model/errors.py"]
        kept += ["cli/__init__.py", "cli/handover.py", "cli/sections.py", "runtime/warmth.py", "workers/processes.py"]
        for name in kept:
            (folder / "motiftui" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / "motiftui" / name, folder / "motiftui" / name)
        shutil.copytree(ROOT / "motiftui/workers/engine", folder / "motiftui/workers/engine")
        (folder / "store").mkdir()
        (folder / "motiftui/cli/root.py").write_text(PROBE)

    def start(self, *words, variables=(), **settings):
        environment = os.environ | {"PYTHONPATH": str(self.folder), "MOTIFTUI_WARM_SECONDS": "60"} | dict(variables)
        settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | settings
        return subprocess.Popen([sys.executable, "-B", "-P", "-m", "motiftui", *words], env=environment, **settings)

    def probe(self, command="run", **settings):
        answer, complaint = self.start(command, **settings).communicate()
        assert complaint == ""
        return json.loads(answer)


@pytest.fixture
def copy(tmp_path):
    with private_engines() as engines:
        yield Copy(tmp_path, engines)


def state(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except OSError:
        return "Z"


def test_a_command_has_its_own_folder_environment_cores_and_umask(copy):
    first = copy.probe(variables={"PROBED": "first"}, umask=0o022)
    core = max(os.sched_getaffinity(0))
    second = copy.probe(cwd=copy.folder, umask=0o077, preexec_fn=lambda: os.sched_setaffinity(0, [core]))
    assert first["engine"] and first["variable"] == "first"
    assert second == first | {"folder": str(copy.folder), "variable": None, "cores": [core], "umask": 0o077}
    assert copy.probe(variables={"PROBED": "first"}, umask=0o022) == first


def test_other_limits_or_start_up_variables_get_another_engine(copy):

    usual = copy.probe()
    limited = copy.probe(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (99, 99)))
    niced = copy.probe(preexec_fn=lambda: os.nice(1))
    other = copy.probe(variables={"NUMBA_BOUNDSCHECK": "1"})
    assert limited["files"] == 99
    assert len({each["engine"] for each in (usual, limited, niced, other)}) == 4


def test_edited_code_is_never_served_stale_and_the_old_engine_goes(copy):
    old = copy.probe()
    (copy.folder / "motiftui/cli/root.py").write_text(
        PROBE.replace("VERSION = 1", "VERSION = 20")
    )  # or the .pyc would pass
    new = copy.probe()
    assert new["version"] == 20
    until(lambda: copy.engines() == [new["engine"]] != [old["engine"]])


def test_input_pipes_and_the_exit_status_pass_through(copy):
    command = copy.start("run", "read", "/dev/stdin", stdin=subprocess.PIPE)
    assert (command.communicate("typed"), command.returncode) == (("typed", ""), 3)
    reading, writing = os.pipe()
    os.write(writing, b"substituted"), os.close(writing)
    command = copy.start("run", "read", f"/dev/fd/{reading}", pass_fds=[reading])
    os.close(reading)
    assert command.communicate() == ("substituted", "")


def test_signals_reach_the_command_and_its_death_reaches_the_shell(copy):
    def sleeper():
        command = copy.start("run", "sleep", process_group=0)
        child = int(command.stdout.readline())
        until(lambda: state(command.pid) == "S")
        return command, child

    command, child = sleeper()
    command.send_signal(signal.SIGTSTP)
    until(lambda: state(child) == state(command.pid) == "T")
    command.send_signal(signal.SIGCONT)
    until(lambda: state(child) != "T")
    command.send_signal(signal.SIGINT)
    assert (command.communicate()[1], command.returncode) == ("interrupted\n", 1)

    command, child = sleeper()
    command.kill(), command.communicate()
    until(lambda: state(child) == "Z")

    command, child = sleeper()
    os.kill(child, signal.SIGTERM), command.communicate()
    assert command.returncode == -signal.SIGTERM


def test_its_death_costs_only_a_restart(copy):
    engine = copy.probe()["engine"]
    command = copy.start("run", "read", "/dev/stdin", stdin=subprocess.PIPE)
    until(lambda: any(Path(f"/proc/{pid}/fd/0").readlink().name.startswith("pipe") for pid in copy.engines()))
    os.kill(engine, signal.SIGKILL)
    assert (command.communicate("still served"), command.returncode) == (("still served", ""), 3)
    assert copy.probe()["engine"] not in (None, engine)


def test_it_ends_when_idle_and_leaves_no_socket(copy):
    assert copy.probe(variables={"MOTIFTUI_WARM_SECONDS": "1"})["engine"]
    until(lambda: not copy.engines())
    assert os.listdir(socket_folder()) == []


def test_listings_start_none_and_neither_does_anything_once_it_is_turned_off(copy):
    assert copy.probe("runs")["engine"] is None
    assert copy.probe(variables={"MOTIFTUI_WARM_SECONDS": "0"})["engine"] is None
    assert not copy.engines()
    assert copy.probe()["engine"] == copy.probe("runs")["engine"]
    assert copy.probe("open")["engine"] is None


def test_a_folder_that_others_could_use_is_not_used(copy):
    folder = Path(socket_folder())
    folder.mkdir(), folder.chmod(0o770)
    assert copy.probe()["engine"] is None
    folder.chmod(0o700)
    folder.symlink_to(folder.rename(folder.with_name("elsewhere")))
    assert copy.probe()["engine"] is None
    assert not copy.engines()


def test_a_real_command_imports_no_library_in_its_own_process(tmp_path):
    script = "import sys; from motiftui.cli import main; sys.argv[0] = 'x'\ntry: main()\nfinally: print(*sys.modules)"

    def scan(folder):
        folder.mkdir()
        words = [sys.executable, "-P", "-c", script, "scan", "--pattern", "TGTGA", str(CRP), "--json"]
        environment = os.environ | {"PYTHONPATH": str(ROOT), "MOTIFTUI_WARM_SECONDS": "60"}
        answer, modules = subprocess.check_output(words, cwd=folder, env=environment, text=True).splitlines()
        assert not os.listdir(folder)
        assert {"numpy", "click", "rich", "sqlite_utils"}.isdisjoint(modules.split())
        return json.loads(answer)["sites"]

    assert scan(tmp_path / "first") == scan(tmp_path / "second") != []
