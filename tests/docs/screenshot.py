"""`python -m tests.docs.screenshot` takes the README's picture from the real app, after real runs."""

import asyncio
import re
import tempfile
from pathlib import Path

from motiftui.project.demo import fill_with_samples
from motiftui.project.project import Project
from motiftui.project.results.runs import Request
from tests.data import ROOT
from tests.ui.driving import using


async def screenshot(project):
    fill_with_samples(project)
    for algorithm, name in (
        ("anneal", "planted-15-4"),
        ("gibbs", "lipocalin"),
        ("meme", "peaks"),
        ("discover", "peaks"),
    ):
        project.runs.submit(
            Request.of(algorithm, project.sets.get(name), {"width": 15} if algorithm == "anneal" else {})
        )
    project.jobs.wait(project.runs.ids())
    async with using(project, (120, 34)) as user:
        await user.sees("6.1 ")
        picture = user.app.export_screenshot(title="motiftui")
    return re.sub(r"@font-face \{.*?\}", "", picture, flags=re.S)  # the reader's own monospace font will do


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        (ROOT / "docs" / "screenshot.svg").write_text(asyncio.run(screenshot(Project(Path(folder, "motifs.db")))))
