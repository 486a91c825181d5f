"""The library, the header and the weights. The manual's page on the runtime has their formats."""

import json
import mmap
import os
import re
import struct
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from upraise._call.runtime import Library, weights_fault
from upraise._call.signature import IntSpec
from upraise._deploy.replacing import replace_files
from upraise._deploy.runtime import runtime_for
from upraise._errors import CompileError
from upraise._native import RUNTIME, runtime_header
from upraise._options import File

LIBRARY, WEIGHTS, HEADER = "model.so", "model.weights", "model.h"
# What an entry holds, unless it is the first value of an input. Other entries name the parts.
WEIGHT, IMAGE, DESCRIPTION, PART, VARIANTS = -1, -2, -3, -4, -5

_VERSION, _DESCRIPTION_VERSION = 2, 1
_START, _COUNTS, _ENTRY = struct.Struct("<8sII"), struct.Struct("<II"), struct.Struct("<qQQ")
_ALIGNMENT = 64


@dataclass(frozen=True)
class Unprepared:
    """A library that this CPU cannot run, with its weights as dense NumPy arrays."""

    code: bytes
    weights: Sequence[Any]


def refuse_callbacks(ops: Sequence[str]) -> None:
    if ops:
        names = ", ".join(f"'{op}'" for op in dict.fromkeys(ops))
        raise CompileError(
            f"the model needs a callback into PyTorch for {names}, so it cannot be saved"
            "\n    Write it with other ops, or compile it in the process that runs it."
        )


def _type(spec: Any) -> str:
    sizes = ", ".join("?" if size is None else str(size) for size in getattr(spec, "shape", ()))
    return f"{spec.dtype} [{sizes}]"


def _tensor_lines(inputs: Sequence[Any], outputs: Sequence[Any], updates: Any) -> Iterator[str]:
    for slot, spec in enumerate(inputs):
        name = re.sub("^state", "the state", spec.name).removeprefix("input ")
        if isinstance(spec, IntSpec):
            name = f"the int {name}{' plus one' * spec.offset}, as its first size"
        yield f"input {slot}: {_type(spec)}, {name}"
    for slot, spec in enumerate(outputs):
        yield f"output {slot}: {_type(spec)}"
    for slot, updated in enumerate(updates, len(outputs)):
        yield f"output {slot}: the new value of input {updated}"


def _header(tensors: Iterator[str]) -> bytes:
    # A tensor's name may hold anything, and must not end the comment or open another.
    lines = [" *   " + re.sub(r"[^ -~]|[*\\]", "_", line) + "\n" for line in tensors]
    opening = f"/* The tensors of upraiseRun for this model:\n *\n{''.join(lines)} */\n"
    includes = "".join(f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "string"))
    return "\n".join([opening, includes, runtime_header().read_text()]).encode()


def _bytes_of(data: Any) -> Any:
    if isinstance(data, np.ndarray):
        return data.reshape(-1).view(np.uint8)
    return np.frombuffer(data, np.uint8)


class Contents:
    """Those of model.so and model.weights."""

    def __init__(self, code: bytes, folder: Path = Path()) -> None:
        self.code, self.folder = code, folder
        self.entries: list[tuple[int, Any]] = []
        """What each holds, and an array of its bytes."""

    @staticmethod
    def of(library: Library | Unprepared) -> "Contents":
        """The library must outlive them."""
        contents = Contents(library.code)
        if isinstance(library, Library):
            contents.add(IMAGE, library.image())
        else:
            for weight in library.weights:
                contents.add(WEIGHT, weight)
        return contents

    @staticmethod
    def parse(code: bytes, weights: Any, folder: Path) -> "Contents":
        data, contents = _bytes_of(weights), Contents(code, folder)
        if fault := weights_fault(data.ctypes.data, data.size):
            raise contents.fault(fault.strip())
        checksum, count = _COUNTS.unpack_from(data, _START.size)
        if checksum != zlib.crc32(code):
            raise ValueError(f"{folder / LIBRARY} is damaged, or belongs to other weights")
        table = data[_START.size + _COUNTS.size :][: count * _ENTRY.size]
        for holds, offset, size in _ENTRY.iter_unpack(table):
            contents.add(holds, data[offset : offset + size])
        return contents

    @staticmethod
    def read(folder: Path) -> "Contents":
        with open(folder / WEIGHTS, "rb") as file:
            code, size = (folder / LIBRARY).read_bytes(), os.fstat(file.fileno()).st_size
            weights = mmap.mmap(file.fileno(), size, prot=mmap.PROT_READ) if size else b""
        return Contents.parse(code, weights, folder)

    def fault(self, why: str) -> ValueError:
        return ValueError(f"{self.folder / WEIGHTS} {why}")

    def add(self, holds: int, data: Any) -> int:
        """Returns the number of the entry."""
        self.entries.append((holds, _bytes_of(data)))
        return len(self.entries) - 1

    def holding(self, wanted: int) -> list[Any]:
        return [data for holds, data in self.entries if holds == wanted]

    def describe(self, kind: str, description: dict[str, Any]) -> None:
        text = json.dumps({"version": _DESCRIPTION_VERSION, "kind": kind, **description})
        self.add(DESCRIPTION, zlib.compress(text.encode()))

    def description(self) -> dict[str, Any] | None:
        """None if the folder is from before there were any."""
        if not (texts := self.holding(DESCRIPTION)):
            return None
        description = dict(json.loads(zlib.decompress(texts[0])))
        if (version := description["version"]) != _DESCRIPTION_VERSION:
            raise self.fault(
                f"has a description of version {version}, but this release reads version "
                f"{_DESCRIPTION_VERSION}; upgrade Upraise"
            )
        return description

    def _weights_file(self) -> list[Any]:
        """In parts, to spare a copy."""
        end = _START.size + _COUNTS.size + _ENTRY.size * len(self.entries)
        table, elements = [_COUNTS.pack(zlib.crc32(self.code), len(self.entries))], []
        for holds, data in self.entries:
            gap = -end % _ALIGNMENT
            table.append(_ENTRY.pack(holds, end + gap, len(data)))
            elements += [bytes(gap), data]
            end += gap + len(data)
        checksum = 0
        for part in (*table, *elements):
            checksum = zlib.crc32(part, checksum)
        return [_START.pack(b"UPRAISEW", _VERSION, checksum), *table, *elements]

    def write(
        self, folder: File, inputs: Sequence[Any], outputs: Sequence[Any], updates: Sequence[int]
    ) -> None:
        """The header lists the specs of the inputs and the new outputs, and the updated inputs."""
        files = {
            Path(RUNTIME).name: [runtime_for(self.code)],
            HEADER: [_header(_tensor_lines(inputs, outputs, updates))],
            LIBRARY: [self.code],
            WEIGHTS: self._weights_file(),
        }
        replace_files(Path(os.path.expanduser(folder)), files)

    def reduced(self, class_names: Collection[str]) -> tuple[Any, ...]:
        """For pickle, which unlike `load` may import the modules of these classes."""
        from upraise._deploy.loading import unpickle

        modules = sorted({name.partition(":")[0] for name in class_names})
        return unpickle, (self.code, b"".join(self._weights_file()), modules)
