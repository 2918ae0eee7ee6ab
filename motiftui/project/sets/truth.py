"""Sets whose answer is known: planting one, and judging a run against it."""

from dataclasses import replace
from typing import Any

from motiftui.datasets.plant import plant
from motiftui.formats.intervals.known_sites import read_known_sites
from motiftui.model.alphabet import parse_alphabet
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.quorum import quorum_count
from motiftui.model.shape import Shape
from motiftui.model.sites import make_sites
from motiftui.project.forms import EvaluateOptions, PlantOptions
from motiftui.project.project import Project
from motiftui.project.results.references import resolve_motifs
from motiftui.project.sets.importing import load_sequences
from motiftui.project.sets.sets import SetInfo
from motiftui.stats.chance import log10_chance_motifs
from motiftui.stats.evaluation import evaluate

_MOST_EVALUATED = 100


def log10_chance(options: PlantOptions) -> float:
    """The number of motifs like the planted one that uniformly random sequences are expected to hold."""
    alphabet, total = parse_alphabet(options.alphabet), options.sequences * options.length
    counts = (total // alphabet.size,) * (alphabet.size - 1)
    shape = Shape(alphabet, options.sequences, total, options.length, options.length, (*counts, total - sum(counts)))
    quorum = quorum_count(options.quorum, options.sequences)
    return log10_chance_motifs(shape, options.width, options.mismatches, quorum, options.strands == "both")


def plant_set(project: Project, options: PlantOptions) -> SetInfo:
    values: dict[str, Any] = {name: value for name, value in options.values().items() if name != "name"}
    values["alphabet"] = parse_alphabet(options.alphabet)
    if options.matrix:
        try:
            motif = resolve_motifs(project, options.matrix)[0].motif
        except InputError as error:
            raise ParameterError("matrix", str(error)) from error
        values |= {"matrix": motif.matrix, "alphabet": motif.alphabet}
    if options.background:
        values["background"] = load_sequences(project.sets, options.background)
    planted = plant(**values)
    answer: dict[str, Any] = {"consensus": planted.consensus, "width": len(planted.consensus)}
    answer |= {"sites": len(planted.sites), "mismatches": None, "log10_chance_motifs": None}
    name = "planted"
    if not options.matrix:
        chance = log10_chance(replace(options, alphabet=planted.records.alphabet.letters))
        answer |= {"mismatches": options.mismatches, "log10_chance_motifs": chance}
        name = f"planted-{options.width}-{options.mismatches}"
    source = f"planted with seed {options.seed}"
    return project.sets.add(
        planted.records, options.name, default_name=name, source=source, answer=answer, truth=planted.sites
    )


def evaluate_run(project: Project, options: EvaluateOptions) -> dict[str, Any]:
    """The first motif's measures, and under "motifs" those of each."""
    run, truth_file = project.runs.get(options.run), options.truth
    run.check_ended()
    info = project.sets.get(run.set_id)
    lengths = project.sets.lengths(info)
    if truth_file:
        truth = read_known_sites(truth_file, project.sets.names(info), lengths, project.sets.origins(info))
    elif (planted := project.sets.truth(info)) is not None:
        truth = planted
    else:
        raise ParameterError("truth", f"{info.name} has no planted answer; give a BED file of known sites (--truth)")
    each = [
        {
            "rank": stored.rank,
            "consensus": stored.motif.consensus,
            **evaluate(stored.motif.sites, truth, lengths).values(),
        }
        for stored in project.motifs.of_run(run.id, most=_MOST_EVALUATED)
    ]
    nothing = evaluate(make_sites(), truth, lengths).values()
    first = {name: each[0][name] for name in nothing} if each else nothing
    return {"id": run.id, "true_sites": len(truth), **first, "motifs": each}
