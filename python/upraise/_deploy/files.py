"""The library, the header and the weights. Loader.h reads what this writes."""

import os
import re
import struct
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from upraise._build import build
from upraise._deploy.runtime import runtime_for
from upraise._errors import CompileError
from upraise._native import RUNTIME, runtime_header
from upraise._options import Options
from upraise._report import Report
from upraise._runtime import dense
from upraise._signature import Constant, Interface, TensorSpec
from upraise._source import Source

_VERSION = 1
_START, _COUNTS, _ENTRY = struct.Struct("<8sII"), struct.Struct("<II"), struct.Struct("<qQQ")
_ALIGNMENT = 64


def _bytes_of(tensor: Tensor) -> Any:
    if not tensor.numel():
        return b""
    return dense(tensor.detach()).as_strided([tensor.numel()], [1]).view(torch.uint8).numpy()


def _weights_file(library: bytes, tensors: Sequence[tuple[int, Tensor]]) -> list[Any]:
    """In parts, to spare a copy. Each tensor comes with the input that it starts, or with -1."""
    end = _START.size + _COUNTS.size + _ENTRY.size * len(tensors)
    table, elements = [_COUNTS.pack(zlib.crc32(library), len(tensors))], []
    for slot, tensor in tensors:
        data, gap = _bytes_of(tensor), -end % _ALIGNMENT
        table.append(_ENTRY.pack(slot, end + gap, len(data)))
        elements += [bytes(gap), data]
        end += gap + len(data)
    checksum = 0
    for part in (*table, *elements):
        checksum = zlib.crc32(part, checksum)
    return [_START.pack(b"UPRAISEW", _VERSION, checksum), *table, *elements]


def _type(shape: Sequence[Any], dtype: torch.dtype) -> str:
    sizes = ", ".join(str(size) if isinstance(size, int) else "?" for size in shape)
    return f"{str(dtype).removeprefix('torch.')} [{sizes}]"


def _tensors(source: Source, interface: Interface) -> Iterator[str]:
    for slot, i in enumerate(interface.inputs):
        spec = TensorSpec.of(source.names[i], source.program.arguments[i])
        kind = "the state " if i < len(source.state) else ""
        yield f"input {slot}: {_type(spec.shape, spec.dtype)}, {kind}'{spec.name}'"
    outputs: list[Any] = [spec for spec in interface.outputs if not isinstance(spec, Constant)]
    for slot, output in enumerate(outputs):
        yield f"output {slot}: {_type(getattr(output, 'shape', []), output.dtype)}"
    for slot, i in enumerate(interface.updates, len(outputs)):
        yield f"output {slot}: the new value of input {interface.inputs.index(i)}"


def _header(source: Source, interface: Interface) -> bytes:
    # A tensor's name may hold anything, and must not end the comment or open another.
    plain = (re.sub(r"[^ -~]|[*\\]", "_", line) for line in _tensors(source, interface))
    lines = [f" *   {line}\n" for line in plain]
    opening = f"/* The tensors of upraiseRun for this model:\n *\n{''.join(lines)} */\n"
    loader = (Path(__file__).parent / "Loader.h").read_text()
    loader = loader.replace('#include "upraise/Runtime/Runtime.h"\n\n', "")
    return "\n".join([opening, runtime_header().read_text(), loader]).encode()


def deploy(source: Source, options: Options, directory: Path) -> Report:
    built = build(source.program, options)
    interface = built.interface
    source.check_state(interface)
    if built.callbacks:
        ops = ", ".join(f"'{op}'" for op in dict.fromkeys(built.report.callbacks))
        raise CompileError(
            f"the model needs a callback into PyTorch for {ops}, so it cannot be deployed"
            "\n    Write it with other ops, or run the model by upraise.compile."
        )
    for i in interface.inputs:
        needs_strides = interface.reads_strides or i in interface.laid_out
        if needs_strides and not source.program.arguments[i].is_contiguous():
            raise CompileError(
                f"the model depends on the strides of '{source.names[i]}'; "
                "export it with contiguous inputs"
            )
    tensors = [(-1, source.state[i]) for i in interface.weights]
    tensors += [
        (s, source.state[i]) for s, i in enumerate(interface.inputs) if i < len(source.state)
    ]
    files = {
        Path(RUNTIME).name: [runtime_for(built.library)],
        "model.h": [_header(source, interface)],
        "model.so": [built.library],
        "model.weights": _weights_file(built.library, tensors),
    }
    directory.mkdir(parents=True, exist_ok=True)
    # A running program may have the old runtime mapped, so files are replaced, not rewritten.
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=directory) as staging:
        for name, parts in files.items():
            with open(Path(staging) / name, "wb") as file:
                file.writelines(parts)
        for name in files:
            os.replace(Path(staging) / name, directory / name)
    return built.report
