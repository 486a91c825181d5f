"""From a program to a shared library, by way of the cache."""

import functools
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from upraise import _cache
from upraise._call.signature import Interface
from upraise._native import compile_library
from upraise._options import Options
from upraise._progress import stage
from upraise._report import Report
from upraise._trace.callbacks import Callback
from upraise._trace.function import Program, trace

# The tracer's stage goes by what it reads, and by what it writes.
_TRACER = ("torch", "linalg")


@dataclass(frozen=True)
class Built:
    library: bytes
    interface: Interface
    report: Report
    callbacks: list[Callback]


def _compile(mlir: str, options: Options) -> tuple[bytes, Report]:
    for name in options.print_after:
        if name in (*_TRACER, "all"):
            print(f"// After the stage '{name.replace('all', 'linalg')}'\n{mlir}", file=sys.stderr)
    stages = tuple(name for name in options.print_after if name not in _TRACER)
    with tempfile.TemporaryDirectory(prefix="upraise-") as directory:
        path = Path(directory) / "model.so"
        facts = compile_library(mlir, replace(options, print_after=stages), path)
        return path.read_bytes(), Report._of(facts)


@stage("linalg")
def build(program: Program, options: Options) -> Built:
    traced = functools.cache(lambda: trace(program, options.fallback))
    # Without a fingerprint, only its IR tells one program from another.
    graph = program.fingerprint or f"{traced().mlir}{traced().interface}"
    key = _cache.key_of(graph, options)
    if not options.print_after and (entry := _cache.find(key)):
        library, (interface, report) = entry
        # A callback is a closure, which no file can hold.
        callbacks = traced().callbacks if report.callbacks else []
        return Built(library, interface, replace(report, cached=True), callbacks)
    library, report = _compile(traced().mlir, options)
    report = replace(report, callbacks=[each.op for each in traced().callbacks])
    # A rule file or a C source may have been edited meanwhile.
    if not options.print_after and key == _cache.key_of(graph, options):
        _cache.store(key, library, (traced().interface, report))
    return Built(library, traced().interface, report, traced().callbacks)
