"""The library, the header and the weights. docs/runtime.md has their formats."""

import os
import re
import struct
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from upraise._build import Built, build
from upraise._deploy.runtime import runtime_for
from upraise._errors import CompileError
from upraise._native import RUNTIME, runtime_header
from upraise._options import Options
from upraise._progress import stage
from upraise._report import Report
from upraise._runtime import Library, dense
from upraise._signature import Constant, Interface, TensorSpec
from upraise._source import Source
from upraise._trace.function import Program

_VERSION = 2
# What an entry holds, unless it is the first value of an input.
_WEIGHT, _IMAGE = -1, -2
_START, _COUNTS, _ENTRY = struct.Struct("<8sII"), struct.Struct("<II"), struct.Struct("<qQQ")
_ALIGNMENT = 64


def _bytes_of(tensor: Tensor) -> Any:
    if not tensor.numel():
        return b""
    return dense(tensor.detach()).as_strided([tensor.numel()], [1]).view(torch.uint8).numpy()


def _weights_file(library: bytes, entries: Sequence[tuple[int, Any]]) -> list[Any]:
    """In parts, to spare a copy."""
    end = _START.size + _COUNTS.size + _ENTRY.size * len(entries)
    table, elements = [_COUNTS.pack(zlib.crc32(library), len(entries))], []
    for slot, data in entries:
        gap = -end % _ALIGNMENT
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


def describe_tensors(
    program: Program, names: Sequence[str], num_states: int, interface: Interface
) -> Iterator[str]:
    for slot, i in enumerate(interface.inputs):
        spec = TensorSpec.of(names[i], program.arguments[i])
        kind = "the state " if i < num_states else ""
        yield f"input {slot}: {_type(spec.shape, spec.dtype)}, {kind}'{spec.name}'"
    outputs: list[Any] = [spec for spec in interface.outputs if not isinstance(spec, Constant)]
    for slot, output in enumerate(outputs):
        yield f"output {slot}: {_type(getattr(output, 'shape', []), output.dtype)}"
    for slot, i in enumerate(interface.updates, len(outputs)):
        yield f"output {slot}: the new value of input {interface.inputs.index(i)}"


def _header(tensors: Iterable[str]) -> bytes:
    # A tensor's name may hold anything, and must not end the comment or open another.
    lines = [" *   " + re.sub(r"[^ -~]|[*\\]", "_", line) + "\n" for line in tensors]
    opening = f"/* The tensors of upraiseRun for this model:\n *\n{''.join(lines)} */\n"
    includes = "".join(f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "string"))
    return "\n".join([opening, includes, runtime_header().read_text()]).encode()


def refuse_callbacks(built: Built) -> None:
    if built.callbacks:
        ops = ", ".join(f"'{op}'" for op in dict.fromkeys(built.report.callbacks))
        raise CompileError(
            f"the model needs a callback into PyTorch for {ops}, so it cannot be deployed"
            "\n    Write it with other ops, or run the model by upraise.compile."
        )


def prepared_if_possible(
    built: Built, weights: list[Tensor], options: Options
) -> Library | list[Tensor]:
    """Only a CPU that can run the library can prepare its weights."""
    try:
        library = Library(built.library, ())
    except RuntimeError:
        if options.cpu:
            return weights
        raise
    library.prepare(weights)
    return library


def write_folder(
    directory: Path,
    code: bytes,
    tensors: Iterable[str],
    weights: Library | Sequence[Tensor],
    states: Sequence[tuple[int, Tensor]] = (),
) -> None:
    """Each of `states` is an input, with its first value."""
    entries: list[tuple[int, Any]] = (
        [(_IMAGE, weights.image())]
        if isinstance(weights, Library)
        else [(_WEIGHT, _bytes_of(weight)) for weight in weights]
    )
    entries += [(slot, _bytes_of(state)) for slot, state in states]
    files = {
        Path(RUNTIME).name: [runtime_for(code)],
        "model.h": [_header(tensors)],
        "model.so": [code],
        "model.weights": _weights_file(code, entries),
    }
    directory.mkdir(parents=True, exist_ok=True)
    # A running program has the old ones mapped, so files are replaced, not rewritten.
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=directory) as staging:
        for name, parts in files.items():
            with open(Path(staging) / name, "wb") as file:
                file.writelines(parts)
        for name in files:
            os.replace(Path(staging) / name, directory / name)


@stage("weights")
def deploy(source: Source, options: Options, directory: Path) -> Report:
    built = build(source.program, options)
    interface = built.interface
    source.check_state(interface)
    refuse_callbacks(built)
    for i in interface.inputs:
        needs_strides = interface.reads_strides or i in interface.laid_out
        if needs_strides and not source.program.arguments[i].is_contiguous():
            raise CompileError(
                f"the model depends on the strides of '{source.names[i]}'; "
                "export it with contiguous inputs"
            )
    state = source.state
    write_folder(
        directory,
        built.library,
        describe_tensors(source.program, source.names, len(state), interface),
        prepared_if_possible(built, [state[i] for i in interface.weights], options),
        [(slot, state[i]) for slot, i in enumerate(interface.inputs) if i < len(state)],
    )
    return built.report
