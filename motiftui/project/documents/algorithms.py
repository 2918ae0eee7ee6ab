"""Algorithms and their parameters."""

from motiftui.algorithms.registry import spec_of
from motiftui.formats.writing.documents import Document
from motiftui.parameters import Parameter


def algorithm_document(name: str) -> Document:
    spec = spec_of(name)
    parameters = [_parameter_document(parameter) for parameter in spec.parameters()]
    return {"name": name, "summary": spec.summary, "method": spec.method, "parameters": parameters}


def _parameter_document(parameter: Parameter) -> Document:
    return {
        "name": parameter.name,
        "type": parameter.kind.__name__,
        "choices": list(parameter.choices) or None,
        "default": parameter.default,
        "minimum": parameter.option.minimum,
        "maximum": parameter.option.maximum,
        "help": parameter.option.help,
    }
