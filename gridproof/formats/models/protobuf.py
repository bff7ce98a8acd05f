"""Exported CP-SAT models, as binary or text protocol buffers, and CP-SAT's responses."""

from pathlib import Path
from typing import IO, Any

from gridproof.errors import InputError, require
from gridproof.formats.dimacs import MAX_CHARACTERS
from gridproof.formats.models.answers import Answer, Verdict
from gridproof.formats.models.format import ModelFormat
from gridproof.formats.models.legend import Legend
from gridproof.models.cp import EVERY_CONSTRAINT, Cp
from gridproof.models.cp_sat import to_cp_sat
from gridproof.processes.cleanup import temporary_folder
from gridproof.support.files import PathLike, ending, read_text, reading_bytes, source_name

_VERDICTS = {"OPTIMAL": Verdict.OPTIMUM, "FEASIBLE": Verdict.SATISFIABLE, "INFEASIBLE": Verdict.UNSATISFIABLE}


class CpSatFile(ModelFormat):
    holds = EVERY_CONSTRAINT

    def __init__(self, suffix: str) -> None:
        self.suffix = suffix

    def write(self, model: Cp, legend: Legend, file: IO[bytes]) -> None:
        exported = to_cp_sat(model)
        exported.name = str(legend)
        with temporary_folder() as folder:  # OR-Tools writes only to a file, and takes the format from its name
            draft = Path(folder, f"model{self.suffix}")
            require(exported.export_to_file(str(draft)), "OR-Tools could not export the model")
            file.write(draft.read_bytes())

    def read(self, model: PathLike, answer: PathLike) -> tuple[Legend, Answer]:
        exported, name = _message(model, "CpModelProto"), source_name(answer)
        legend, response = Legend.parse(exported.name, str(model)), _message(answer, "CpSolverResponse")
        status = response.DESCRIPTOR.fields_by_name["status"].enum_type.values_by_number.get(response.status)
        verdict = _VERDICTS.get(status and status.name, Verdict.UNKNOWN)
        if verdict in (Verdict.UNKNOWN, Verdict.UNSATISFIABLE):
            return legend, Answer(verdict)
        given, wanted = len(response.solution), len(exported.variables)
        require(given == wanted, f"{name} holds {given} values, but {model} has {wanted} variables")
        # CP-SAT also says OPTIMAL when it is merely within the gap that it was allowed.
        if verdict == Verdict.OPTIMUM and response.best_objective_bound >= response.objective_value + 1:
            verdict = Verdict.SATISFIABLE
        objective = response.objective_value if verdict == Verdict.OPTIMUM else None
        return legend, Answer(verdict, dict(enumerate(response.solution)), objective)


def _message(path: PathLike, kind: str) -> Any:
    """A protocol buffer: binary if its name ends in .pb, else text."""
    from google.protobuf import message, text_format
    from ortools.sat import cp_model_pb2

    parsed = getattr(cp_model_pb2, kind)()
    try:
        if ending(path) != ".pb":
            return text_format.Parse(read_text(path, MAX_CHARACTERS), parsed)
        with reading_bytes(path) as file:
            content = file.read(MAX_CHARACTERS + 1)
        require(len(content) <= MAX_CHARACTERS, f"{path} is past the limit of {MAX_CHARACTERS:,} bytes")
        return parsed.FromString(content)
    except (message.Error, text_format.Error, RecursionError) as error:
        raise InputError(f"{source_name(path)} is no {kind}: {str(error)[:100]}") from None
