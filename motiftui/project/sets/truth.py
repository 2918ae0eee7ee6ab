"""Sets whose answer is known."""

from dataclasses import replace
from typing import Any

from motiftui.datasets.plant import plant
from motiftui.model.alphabet import parse_alphabet
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.sets.history import Step
from motiftui.model.sets.quorum import quorum_count
from motiftui.model.sets.shape import Shape
from motiftui.project.forms import PlantOptions
from motiftui.project.project import Project
from motiftui.project.results.references import resolve_motifs
from motiftui.project.sets.answer import PlantedAnswer
from motiftui.project.sets.importing import load_sequences
from motiftui.project.sets.info import SetInfo
from motiftui.project.sets.sets import NewSet
from motiftui.stats.chance import log10_chance_motifs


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
    answer = PlantedAnswer(planted.consensus, len(planted.consensus), len(planted.sites))
    name = "planted"
    if not options.matrix:
        chance = log10_chance(replace(options, alphabet=planted.records.alphabet.definition))
        answer = replace(answer, mismatches=options.mismatches, log10_chance_motifs=chance)
        name = f"planted-{options.width}-{options.mismatches}"
    source = f"planted with seed {options.seed}"
    text = f"The sequences were simulated, with the motif {planted.consensus} planted in them (seed {options.seed})."
    records = planted.records.after(Step("plant", text, options.values()))
    return project.sets.add(NewSet(records, options.name, name, source, answer, planted.sites))
