"""Reads a model that has been exported already."""

import importlib.util
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch.export import ExportedProgram

from upraise._errors import CompileError, first_line, quietly
from upraise._exported import read_program
from upraise._options import File
from upraise._progress import stage
from upraise._source import Source
from upraise._torch import load_archive, register_quantized_ops


def _first_fault(path: Path) -> BaseException | None:
    """torch.export.load only logs it, and then fails on an older format."""
    try:
        with quietly(), path.open("rb") as file:
            load_archive(file)
    except Exception as error:
        return error.__cause__ or error.__context__ or error
    return None


def _load_archive(path: Path) -> ExportedProgram:
    register_quantized_ops()
    try:
        with quietly(), path.open("rb") as file:
            return torch.export.load(file)
    except Exception as error:  # Each way to be damaged has its own type.
        why = first_line(_first_fault(path) or error)
        if unknown := re.search(r"resolve torch\.ops\.(\w+\.\w+)", why):
            raise CompileError(
                f"{path}: the model needs a callback into PyTorch for '{unknown[1]}', "
                "which this process has not registered"
            ) from error
        raise CompileError(f"{path}: torch.export.load cannot read it: {why}") from error


@stage("read the model")
def read(model: ExportedProgram | File, examples: Sequence[Any] | None) -> Source:
    if isinstance(model, ExportedProgram):
        return read_program(model)
    path = Path(model)
    if not path.is_file():
        raise CompileError(f"{path}: there is no such file")
    if path.suffix != ".mlir":
        return read_program(_load_archive(path))
    if not importlib.util.find_spec("torch_mlir"):
        raise CompileError(
            f"{path}: reading the torch dialect takes torch-mlir, which is missing\n"
            "    To install it: pip install torch-mlir==20261001"
        )
    from upraise._dialect.reader import read_file  # It loads torch-mlir into this process.

    return read_file(path, examples)
