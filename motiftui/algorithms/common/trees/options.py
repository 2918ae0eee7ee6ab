"""What the methods that compare species ask of their input."""

from motiftui.model.errors import InputError, ParameterError
from motiftui.model.sets.shape import Shape

MOST_SPECIES = 250


def check_species(tree: str | None, shape: Shape) -> None:
    if not shape.alphabet.nucleic:
        raise InputError(f"This method compares DNA or RNA between species, but the set is {shape.alphabet.name}.")
    if not 2 <= shape.count <= MOST_SPECIES:
        raise InputError(
            f"This method needs one record for each of 2 to {MOST_SPECIES} species, but the set has {shape.count:,}."
        )
    if not tree:
        raise ParameterError("tree", "is needed: a Newick file with a leaf for each record")
