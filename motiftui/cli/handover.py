"""Handing a whole command to the warm engine, while this process stands in for it to the shell."""

import os
import signal
from contextlib import suppress

from motiftui.cli.sections import COMPLETION_VARIABLE, HEAVY, MODULES, find_first_word
from motiftui.workers.engine.client import Forked, fork_from_engine
from motiftui.workers.engine.identity import idle_seconds
from motiftui.workers.engine.sockets import MOST_DESCRIPTORS


def hand_to_engine(arguments: list[str]) -> int | None:
    """The command's exit status, or None if it is still to be run."""
    place = find_first_word(arguments)
    command = "" if place is None else arguments[place]
    asks_help = not {"--help", "-h"}.isdisjoint(arguments)
    opens_app = MODULES.get(command, "app") == "app" and not asks_help  # which needs the terminal to be its own
    completes = COMPLETION_VARIABLE in os.environ
    if (opens_app and not completes) or not idle_seconds():
        return None
    descriptors = _inherited_descriptors()
    if not descriptors.keys() >= {0, 1, 2} or len(descriptors) > MOST_DESCRIPTORS:
        return None
    may_start = command in HEAVY and not asks_help
    try:
        child = fork_from_engine("motiftui.cli.root", arguments, descriptors, tied=True, may_start=may_start)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return None if child is None else _stand_in_for(child)


def _inherited_descriptors() -> dict[int, int]:
    """With those of a shell's `<(...)`."""
    found = {}
    with suppress(OSError):
        for number in map(int, os.listdir("/proc/self/fd")):
            with suppress(OSError):  # the listing's own
                if os.get_inheritable(number):
                    found[number] = number
    return found


def _stand_in_for(child: Forked) -> int:
    """Pass on Ctrl-C and Ctrl-Z. Any signal that ends this process ends the child too, since it is tied."""

    def pause(number: int, frame: object) -> None:
        child.send_signal(signal.SIGSTOP)
        signal.signal(number, signal.SIG_DFL)
        os.kill(os.getpid(), number)
        signal.signal(number, pause)
        child.send_signal(signal.SIGCONT)

    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda number, frame: child.send_signal(number))
    if signal.getsignal(signal.SIGTSTP) != signal.SIG_IGN:
        signal.signal(signal.SIGTSTP, pause)
    status = child.wait()
    if status < 0:  # end as it did
        with suppress(OSError):
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    return status
