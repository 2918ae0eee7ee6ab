"""What a whole command costs, with the supervisor and workers that it leaves behind. Linux only."""

import ctypes
import json
import os
import resource
import subprocess
import sys
import time
from contextlib import suppress

_SET_CHILD_SUBREAPER = 36


def measure_command(*words, cwd=None):
    """Wall seconds, the CPU seconds of all its processes, and the peak megabytes of the largest.

    There is no warm engine, so these include start-up. The command is started by a small process of its own, since a
    child's peak memory is counted from its parent's.
    """
    command = [sys.executable, "-P", __file__, sys.executable, "-m", "motiftui", *map(str, words)]
    alone = os.environ | {"MOTIFTUI_WARM_SECONDS": "0"}
    done = subprocess.run(command, cwd=cwd, env=alone, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def _run_and_adopt_orphans(command):
    ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    start = time.perf_counter()
    status = subprocess.run(command, stdout=subprocess.DEVNULL).returncode
    seconds = time.perf_counter() - start
    with suppress(ChildProcessError):
        while True:
            os.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(json.dumps([seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024]))
    return status


if __name__ == "__main__":
    sys.exit(_run_and_adopt_orphans(sys.argv[1:]))
