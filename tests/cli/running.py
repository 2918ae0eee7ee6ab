"""Calling the command line in this process. Searches still run in real workers."""

import json
import signal

from click.testing import CliRunner

from motiftui.cli.root import root


class Cli:
    def __init__(self, project):
        self.project = project

    def __call__(self, *words, status=0):
        arguments = ["--project", str(self.project.path), *map(str, words)]
        on_interrupt = signal.getsignal(signal.SIGINT)  # `import` ignores it to the end of its process
        result = CliRunner(env={"LC_ALL": "C.UTF-8"}).invoke(root, arguments, catch_exceptions=False)
        signal.signal(signal.SIGINT, on_interrupt)
        assert result.exit_code == status, result.output
        return result

    def json(self, *words, status=0):
        def refuse(constant):
            raise AssertionError(f"{constant} is not JSON")

        return json.loads(self("--json", *words, status=status).stdout, parse_constant=refuse)

    def error(self, *words):
        result = self(*words, "--json", status=2)
        assert result.stdout == ""
        return result.stderr
