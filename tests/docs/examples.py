"""`python -m tests.docs.examples [PAGE...]` runs the manual's commands, and rewrites the outputs and pictures it shows.

A `text` block straight after an `sh` block is that block's output; `text lines=2:9` shows only that slice of its lines.
A picture in docs/pictures is the PNG of that name that the page's commands wrote, or a screen listed in SCREENS.
"""

import asyncio
import contextlib
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path
from unittest import mock

from PIL import Image

from motiftui.project.project import Project
from tests.cli.running import Cli
from tests.data import ROOT, SAMPLES
from tests.ui.driving import using

PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").rglob("*.md")])
PICTURES = ROOT / "docs" / "pictures"
WIDTH = 112
# The keys that lead to each screen once its page's commands have run, and words that it shows when it is ready.
SCREENS = {
    "run-screen.svg": ("2 end enter", "KLF"),
    "study-screen.svg": ("6 enter", "Likely bound directly"),
    "results-screen.svg": ("6 / l i v e r enter", "tissues"),
}

_EXAMPLE = re.compile(
    r"^```(?:sh)?\n(?P<commands>(?:(?!```).*\n)+)```\n"
    r"(?:\n```text(?: lines=(?P<first>-?\d*):(?P<last>-?\d*))?\n(?P<output>(?:(?!```).*\n)*)```\n)?"
    r"|^```\w+.*\n(?:(?!```).*\n)*```\n"  # any other block, so that its closing fence opens none
    r"|^    (?P<indented>motiftui .*)",
    re.M,
)


def list_commands(example):
    """Those that need a cluster or a terminal have tests of their own."""
    lines = re.findall(r"^motiftui ([a-z].*)$", example["commands"] or example["indented"] or "", re.M)
    return [shlex.split(line, comments=True) for line in lines if "slurm" not in line and not line.startswith("demo")]


def has_commands(page):
    return any(map(list_commands, _EXAMPLE.finditer(page.read_text())))


def run_page(page):
    """Run the page's commands in the current folder, and give its text with their outputs in place of the old ones."""
    shutil.copytree(SAMPLES, "sample_data")
    cli = Cli(Project("motifs.db"))

    def run(example):
        printed = "".join(cli(*words).stdout for words in list_commands(example))
        if example["output"] is None:
            return example[0]
        first, last = (int(example[end]) if example[end] else None for end in ("first", "last"))
        shown = "\n".join(printed.replace(str(Path.cwd()), "/home/you").splitlines()[first:last]).strip("\n")
        return example[0][: example.start("output") - example.start()] + shown + "\n```\n"

    with mock.patch("motiftui.cli.output._PIPED_WIDTH", WIDTH):
        text = _EXAMPLE.sub(run, page.read_text())
    cli.project.jobs.wait(cli.project.runs.ids())
    return text


def list_outputs(text):
    return [example["output"] for example in _EXAMPLE.finditer(text) if example["output"] is not None]


def list_pictures(page):
    return re.findall(r"\]\([./\w]*pictures/([\w.-]+)\)", page.read_text())


async def take_screenshot(keys, words):
    async with using(Project("motifs.db"), (WIDTH, 32)) as user:
        await user.press(keys)
        await user.sees(words)
        picture = user.app.export_screenshot(title="motiftui")
    return re.sub(r"@font-face \{.*?\}", "", picture, flags=re.S)  # the reader's own monospace font will do


def rewrite(page):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        page.write_text(run_page(page))
        for name in list_pictures(page):
            if name in SCREENS:
                (PICTURES / name).write_text(asyncio.run(take_screenshot(*SCREENS[name])))
            elif Path(name).exists():  # otherwise it is another page's picture
                Image.open(name).convert("RGB").reduce(2).quantize(128).save(PICTURES / name)  # a tenth of the bytes


if __name__ == "__main__":
    for page in PAGES:
        if page.stem in (sys.argv[1:] or [page.stem]) and list_outputs(page.read_text()):
            rewrite(page)
