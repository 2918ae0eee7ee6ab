"""The supervisor process of the project named by its argument."""

import os
import sys

from motiftui.model.errors import InputError
from motiftui.project.project import Project
from motiftui.workers.supervisor import Supervisor

_PATIENCE_SECONDS = 3600  # no one is waiting at a prompt, and a large import holds the lock for long


def main() -> None:
    ledger = Project(sys.argv[1], _PATIENCE_SECONDS).ledger
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # lets go of the lock that it was started with
    try:
        Supervisor(ledger).serve()
    except (InputError, OSError) as error:
        if ledger.exists():  # the results stay in their directories, for a later supervisor
            sys.exit(str(error))


if __name__ == "__main__":
    main()
