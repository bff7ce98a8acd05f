"""The formats of exported models, by name and by a file's ending."""

from gridproof.errors import InputError, lookup_failure, require
from gridproof.formats.models.clauses import CnfFile, WcnfFile
from gridproof.formats.models.flatzinc import FlatZincFile
from gridproof.formats.models.format import ModelFormat, TextFormat
from gridproof.formats.models.linear import LpFile, MpsFile, OpbFile
from gridproof.formats.models.protobuf import CpSatFile
from gridproof.formats.models.smt import SmtFile
from gridproof.support.files import PathLike, ending

TEXT_FORMATS: dict[str, TextFormat] = {
    "cnf": CnfFile(),
    "wcnf": WcnfFile(header=True),
    "wcnf2022": WcnfFile(header=False),
    "opb": OpbFile(),
    "lp": LpFile(),
    "mps": MpsFile(),
    "fzn": FlatZincFile(),
    "smt2": SmtFile(),
}
FORMATS: dict[str, ModelFormat] = {**TEXT_FORMATS, "pb": CpSatFile(".pb"), "pbtxt": CpSatFile(".pbtxt")}


def by_ending(path: PathLike) -> ModelFormat | None:
    return next((each for each in FORMATS.values() if each.suffix == ending(path)), None)


def format_for(path: PathLike, name: str | None = None) -> ModelFormat:
    if name is not None and name not in FORMATS:
        raise lookup_failure("format", name, FORMATS)
    if (implied := by_ending(path)) is None:
        endings = ", ".join(dict.fromkeys(each.suffix for each in FORMATS.values()))
        raise InputError(f"cannot tell the format of {path}; end its name in {endings}")
    chosen = FORMATS[name] if name else implied
    require(chosen.suffix == implied.suffix, f"a file in the format {name} ends in {chosen.suffix}, unlike {path}")
    return chosen
