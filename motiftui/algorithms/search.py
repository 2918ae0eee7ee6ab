"""Run any algorithm by name."""

from typing import Any

from motiftui.algorithms.registry import module_of, spec_of
from motiftui.model.motif import Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context


def search(algorithm: str, sequences: SequenceSet, context: Context | None = None, **values: Any) -> Result:
    parameters = spec_of(algorithm).parse(values).prepared(sequences.shape)
    return module_of(algorithm, "run").run(sequences, parameters, context or Context(parameters.threads or 1))
