"""Reads a model that has been exported already."""

import contextlib
import importlib.util
import re
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch.export import ExportedProgram

from upraise._errors import CompileError, error_at, first_line, quietly
from upraise._exported import read_program
from upraise._options import File
from upraise._progress import stage
from upraise._source import Source
from upraise._torch import load_archive, register_quantized_ops

_EXPORT = (
    "Pass the PyTorch module itself to upraise.compile, or make a .pt2 file of it: "
    "torch.export.save(torch.export.export(module, example), 'model.pt2')"
)
_LOAD_WEIGHTS = f"Load them into their module, with load_state_dict. {_EXPORT}"


def _other_format(path: Path) -> tuple[str, str] | None:
    """What it is, and what to do. It goes by the contents first, and unpickles nothing."""
    if path.is_dir():
        if (path / "model.so").exists():
            return "is compiled already", "Open it with upraise.load."
        advice = "Load the model with from_pretrained, and pass it to upraise.compile. To generate"
        advice += " text, use upraise.compile_decoder, or the command's --max-length."
        return "is a folder, not a model", advice if (path / "config.json").exists() else _EXPORT
    with path.open("rb") as file:
        start = file.read(64)
    if start.startswith(b"version https://git-lfs"):
        return "is only a pointer of Git LFS", "Fetch the file itself: git lfs pull"
    members: set[str] = set()
    with contextlib.suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        members = {name.partition("/")[2] for name in archive.namelist()}
    if "constants.pkl" in members:
        return "is TorchScript, which Upraise does not read", _EXPORT
    if "data.pkl" in members or start.startswith(b"\x80\x02\x8a\x0a"):
        return "is from torch.save, and has weights or objects, but no graph", _LOAD_WEIGHTS
    if start[4:10] == b'\0\0\0\0{"' or start.startswith(b"GGUF"):
        kind = "GGUF" if start.startswith(b"GGUF") else "safetensors"
        return f"is a {kind} file, which has weights, but no graph", _LOAD_WEIGHTS
    # ONNX has no magic number. It starts with its version, and then with one of three fields.
    is_onnx = re.match(rb"\x08[\x01-\x1f][\x12\x3a\x42]", start)
    if is_onnx or (path.suffix.lower() in (".onnx", ".ort") and not members):
        return "is an ONNX model, which Upraise does not read", _EXPORT
    return None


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
        raise CompileError(
            f"{path}: torch.export.load cannot read it: {why}\n    {_EXPORT}"
        ) from error


def refuse_other_objects(model: Any) -> None:
    """Those that people take for a model."""
    kind = type(model).__name__
    if isinstance(model, torch.jit.ScriptModule | torch.jit.ScriptFunction):
        what = "the model is TorchScript, which Upraise does not read"
        raise error_at(None, what, "Pass the module or the function that it was made from.")
    if type(model).__module__.startswith(("onnx", "torch.onnx")):
        raise error_at(None, f"the model is an ONNX {kind}, which Upraise does not read", _EXPORT)
    if isinstance(model, type) and issubclass(model, torch.nn.Module):
        raise TypeError(f"module is the class {model.__name__}; pass an instance of it")
    if not callable(model):
        advice = "; load a state dict into its module, and pass that"
        raise TypeError(
            "module must be a torch.nn.Module, a function, an ExportedProgram or a path, "
            f"but is {kind}{advice if isinstance(model, Mapping) else ''}"
        )


@stage("read the model")
def read(model: ExportedProgram | File, examples: Sequence[Any] | None) -> Source:
    if isinstance(model, ExportedProgram):
        return read_program(model)
    path = Path(model)
    if not path.exists():
        raise CompileError(
            f"{path}: there is no such file\n"
            f"    Give the path of a .pt2 or a .mlir file. The working directory is {Path.cwd()}."
        )
    if other := _other_format(path):
        raise CompileError(f"{path}: it {other[0]}\n    {other[1]}")
    if path.suffix != ".mlir":
        return read_program(_load_archive(path))
    if not importlib.util.find_spec("torch_mlir"):
        raise CompileError(
            f"{path}: reading the torch dialect takes torch-mlir, which is missing\n"
            "    To install it: pip install torch-mlir==20261001"
        )
    from upraise._dialect.reader import read_file  # It loads torch-mlir into this process.

    return read_file(path, examples)
