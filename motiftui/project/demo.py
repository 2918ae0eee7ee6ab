"""A project of the sample data."""

from pathlib import Path

from motiftui.project.forms import ImportOptions, PlantOptions
from motiftui.project.project import Project
from motiftui.project.results.runs import Request
from motiftui.project.sets.importing import import_file
from motiftui.project.sets.truth import plant_set

SAMPLES = Path(__file__).parents[2] / "sample_data"


def fill_with_samples(project: Project) -> None:
    """Add the sample sets that it lacks and, if it has no runs, start two to look at."""
    for path in sorted(SAMPLES.glob("*.fa"), key=lambda path: (path.stem != "crp", path.stem)):
        if not project.sets.find(path.stem):
            import_file(project.sets, str(path), ImportOptions())
    if not project.sets.find("planted-15-4"):
        plant_set(project, PlantOptions())
    if not project.runs.ids():
        crp = project.sets.get("crp")
        project.runs.queue([Request.of(name, crp, {"threads": 1}) for name in ("meme", "gibbs")], None, None)
