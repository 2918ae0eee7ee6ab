"""A project of the sample data."""

import shutil
from pathlib import Path

from motiftui.model.errors import InputError
from motiftui.project.forms import ImportOptions, PlantOptions
from motiftui.project.project import Project
from motiftui.project.results.analyses import request_analysis
from motiftui.project.results.kept import KeptResult
from motiftui.project.results.runs import Request
from motiftui.project.sets.importing import import_file
from motiftui.project.sets.truth import plant_set

SAMPLES = Path(__file__).parents[2] / "sample_data"


def copy_samples() -> Path:
    """Into the current folder. The copies are the user's to change, even where the install is read-only."""
    folder = Path(SAMPLES.name).absolute()
    if folder.exists():
        raise InputError(f"{folder} exists already. Move it, or work in another folder.")
    for source in filter(Path.is_file, SAMPLES.rglob("*")):
        copy = folder / source.relative_to(SAMPLES)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
    return folder


def add_sample_sets(project: Project) -> None:
    """Those that it lacks."""
    for path in sorted(SAMPLES.glob("*.fa"), key=lambda path: (path.stem != "crp", path.stem)):
        if not project.sets.find(path.stem):
            import_file(project.sets, str(path), ImportOptions())
    if not project.sets.find("planted-15-4"):
        plant_set(project, PlantOptions())


def start_sample_study(project: Project) -> KeptResult:
    """Or find the one that is done or under way."""
    for kept in project.results.many(project.results.ids("study")):
        is_ours = kept.kind == "study" and list(kept.parameters["set"]) == ["peaks"]
        if is_ours and (kept.active or kept.status == "done"):
            return kept
    return project.results.submit(request_analysis(project, "study", {"set": ["peaks"]}))


def start_sample_runs(project: Project) -> None:
    """Two to look at, if it has none."""
    if not project.runs.ids():
        crp = project.sets.get("crp")
        project.runs.queue([Request.of(name, crp, {"threads": 1}) for name in ("meme", "gibbs")], None, None)
