"""Running any analysis by name, and its result as bytes."""

from dataclasses import replace
from typing import Any

from motiftui.analyses.exports import FOLDER, export_result, list_files
from motiftui.analyses.inputs import Inputs
from motiftui.analyses.references import References
from motiftui.analyses.registry import part_of
from motiftui.analyses.spec import AnalysisSpec
from motiftui.formats.storage.values import pack_values, prepare_type, unpack_values
from motiftui.model.errors import InputError
from motiftui.runtime.context import Context
from motiftui.runtime.warmth import kept_warm

_LARGEST_RESULT = 900_000_000  # bytes; SQLite holds 1e9 in one value


def run_analysis(kind: str, options: AnalysisSpec, inputs: Inputs, context: Context) -> Any:
    """Its result, which is also written to `inputs.output` where there is one."""
    run, output = part_of(kind, "run").run, inputs.output
    if output is None or output.format in options.streamed:
        return run(options, inputs, context)
    result = run(options, replace(inputs, output=None), context)
    if output.format == FOLDER and output.write_folder:
        output.write_folder(list_files(kind, result))
    else:
        output.write(export_result(kind, result, output.format))
    return result


def pack_result(kind: str, result: Any) -> bytes:
    if len(packed := pack_values(result, prepare_result_type(kind))) > _LARGEST_RESULT:
        raise InputError("The result is too large to keep. Ask for less, or write it to standard output.")
    return packed


def unpack_result(kind: str, packed: bytes) -> Any:
    return unpack_values(packed, prepare_result_type(kind))


@kept_warm
def prepare_result_type(kind: str) -> type:
    prepare_type(References)
    prepare_type(result := part_of(kind, "result").Result)
    return result
