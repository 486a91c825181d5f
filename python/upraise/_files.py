"""Reads a model that has been exported already."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch.export import ExportedProgram

from upraise._errors import CompileError, first_line
from upraise._export import read_program
from upraise._options import File
from upraise._source import Source


def _load_archive(path: Path) -> ExportedProgram:
    # It logs a traceback of its own before it raises.
    logger = logging.getLogger("torch.export")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        with path.open("rb") as file:
            return torch.export.load(file)
    except Exception as error:  # Each way to be damaged has its own type.
        why = first_line(error.__context__ or error)
        raise CompileError(f"{path}: torch.export.load cannot read it: {why}") from error
    finally:
        logger.disabled = was_disabled


def read(model: ExportedProgram | File, examples: Sequence[Any] | None) -> Source:
    if isinstance(model, ExportedProgram):
        return read_program(model)
    path = Path(model)
    if not path.is_file():
        raise CompileError(f"{path}: there is no such file")
    return read_program(_load_archive(path))
