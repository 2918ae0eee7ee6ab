"""The command line: it parses, calls the service layer and prints."""

import gc
import os
import sys


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting a thread for each core slows every command
    gc.set_threshold(50_000, 20, 20)  # the default spends a fifth of start-up, and of each key, on collections
    from motiftui.cli.handover import hand_to_engine

    if (status := hand_to_engine(sys.argv[1:])) is not None:
        sys.exit(status)
    from motiftui.cli import root

    root.main()
