"""Running an analysis in this process, on sequences and motifs in memory."""

from motiftui.analyses.inputs import Inputs, InputSet, Output, SetContents
from motiftui.analyses.registry import options_of, part_of
from motiftui.model.names.labelled import LabelledMotif
from motiftui.runtime.context import Context


def label(motifs, searched=None):
    return [LabelledMotif(f"m{index}", motif, searched=searched) for index, motif in enumerate(motifs)]


def input_set(sequences, origins=None):
    return InputSet("set", lambda: SetContents(sequences, origins, "its checksum"))


def analyse(kind, motifs, sets=None, paths=None, format=None, threads=1, **values):
    """The result; with a format, the text that it streams as well."""
    pieces, sets, paths = [], sets or {}, paths or {}
    inputs = Inputs(
        motifs={"motifs": motifs} if motifs else {},
        sets={name: [each] for name, each in sets.items()},
        paths=paths,
        output=Output(format, None, pieces.extend) if format else None,
    )
    options = options_of(kind).parse(dict.fromkeys([*inputs.motifs, *sets, *paths], "given") | values)
    result = part_of(kind, "run").run(options, inputs, Context(threads))
    return (result, b"".join(pieces).decode()) if format else result


def measure_centrality(motifs, sequences, **values):
    return analyse("central", label(motifs), {"set": input_set(sequences)}, **values).rows


def measure_spacing(first, second, sequences, **values):
    return analyse("spacing", label([first, second]), {"set": input_set(sequences)}, **values).spacing
