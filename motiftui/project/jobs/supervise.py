"""The supervisor process of the project named by its argument."""

import os
import sys

from motiftui.model.errors import InputError
from motiftui.project.project import Project
from motiftui.runtime.cache import prune_cache
from motiftui.workers.processes import name_process
from motiftui.workers.supervision.supervisor import Supervisor

_TIMEOUT_SECONDS = 3600  # no one is waiting at a prompt, and a large import holds the lock for long


def main() -> None:
    name_process("motiftui-queue")
    queue = Project(sys.argv[1], _TIMEOUT_SECONDS).job_queue
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # lets go of the lock that it was started with
    try:
        Supervisor(queue).serve()
    except (InputError, OSError) as error:
        if queue.exists():  # the results stay in their directories, for a later supervisor
            sys.exit(str(error))
    prune_cache()  # here, where no one waits for it


if __name__ == "__main__":
    main()
