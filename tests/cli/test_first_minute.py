import json
import os
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from motiftui.cli.root import root
from tests.data import SAMPLES
from tests.ui.terminal import Terminal


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("resluts", "Did you mean results? To open a new project of that name, give ./resluts"),
        ("--json RUNS", "Did you mean runs?"),
        ("meme peaks.fa", "Did you mean run meme?"),
        ("streme", "motiftui run discover"),
        ("FIMO motifs.meme peaks.fa", "motiftui scan"),
        ("findMotifsGenome.pl peaks.bed hg38 out", "motiftui study"),
        ("help", "Did you mean --help?"),
        ("findMotifsGenome peaks.bed", "There is no command"),
    ],
)
def test_a_mistyped_command_makes_no_project(words, advice):
    result = CliRunner().invoke(root, words.split())
    assert result.exit_code == 2 and advice in result.stderr
    assert os.listdir() == []


@pytest.mark.parametrize("name", ["liver", "./resluts", "results.db"])
def test_other_words_name_a_project(name):
    assert json.loads(CliRunner().invoke(root, [name, "--json"]).stdout) == {"project": os.path.abspath(name)}


def complete(line):
    words = f"motiftui {line}".split(" ")
    variables = {
        "_MOTIFTUI_COMPLETE": "bash_complete",
        "COMP_WORDS": " ".join(words),
        "COMP_CWORD": f"{len(words) - 1}",
    }
    result = CliRunner().invoke(root, prog_name="motiftui", env=variables, catch_exceptions=False)
    return [item.removeprefix("plain,") for item in result.stdout.splitlines() if item]


def test_words_are_completed_by_their_place(sample, tmp_path):
    sample.runs.rename(sample.runs.get(2), "two; echo $HOME")
    (tmp_path / "crab.fa").touch()
    expected = {
        "res": ["resume", "results"],
        "run gi": ["gibbs"],
        "run meme cr": ["crp", "crab.fa"],
        "run meme crp --min-w": ["--min-width"],
        "run meme crp --model z": ["zoops"],
        "run crp --control pl": ["planted-8-1"],
        "show ": ["3", "2", "'two; echo $HOME'", "1"],
        "scan j": ["jaspar"],
        "scan 1 pl": ["planted-8-1"],
        "delete set c": ["crp"],
        "import cr": ["file,cr"],
        "show --project absent.db ": [],
    }
    assert {line: complete(line) for line in expected} == expected
    assert not (tmp_path / "absent.db").exists()


_ASKING = {
    "bash": 'eval "$(motiftui completion bash)"; COMP_WORDS=(motiftui fasta pl); COMP_CWORD=2; '
    '$(complete -p motiftui | grep -o "_motiftui\\w*") motiftui; echo $COMPREPLY',
    "fish": "motiftui completion fish | source; complete -C 'motiftui fasta pl'",
    "zsh": 'compdef() { completer=$1 }; _describe() { print ${(P)3} }; eval "$(motiftui completion zsh)"; '
    "words=(motiftui fasta pl); CURRENT=3; $completer",
}


@pytest.mark.parametrize("shell", _ASKING)
def test_each_shell_completes_a_set(sample, shell):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    done = subprocess.run(
        [shell, "-c", _ASKING[shell]], env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.stdout.startswith("planted-8-1"), done.stderr


def test_the_demo_opens_on_a_finished_study_and_makes_it_once(cli):
    terminal = Terminal("demo", "--project", cli.project.path)
    terminal.sees("Enter opens it")
    terminal.sees("FOS")
    terminal.sees("▀")
    terminal.child.close(force=True)
    assert cli.json("demo") == {"project": str(cli.project.path)}
    assert [(each["kind"], each["status"]) for each in cli.json("results")] == [("study", "done")]
    cli("cancel", 2)
    assert cli.json("wait", 1)["motifs"]


def test_the_samples_are_copied_but_never_over_a_folder(cli, tmp_path):
    cli("demo", "--copy")
    for name in ("crp.fa", "toy/tissues/liver.bed"):
        assert (tmp_path / "sample_data" / name).read_bytes() == (SAMPLES / name).read_bytes()
    assert "exists already" in cli.error("demo", "--copy")
    assert not cli.project.path.exists()
