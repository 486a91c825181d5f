"""Finds the native parts, and runs the compiler.

The compiler is a child process: its MLIR must not meet torch-mlir's or Triton's in ours.
"""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from upraise._errors import CompileError
from upraise._options import Options
from upraise._progress import is_shown, stage

COMPILER = "bin/upraise-compile"
RUNTIME = "lib/libUpraiseRuntime.so"

_PACKAGE = Path(__file__).resolve().parent


def built_file(relative: str) -> Path:
    """From $UPRAISE_BUILD_DIR, or else from the wheel, or else from the checkout's build."""
    installed = _PACKAGE / "native"
    default = installed if installed.is_dir() else _PACKAGE.parents[1] / "build"
    path = Path(os.environ.get("UPRAISE_BUILD_DIR") or default) / relative
    if not path.exists():
        raise CompileError(f"{path} is missing; run ./dev build, or set UPRAISE_BUILD_DIR")
    return path


def source_tree() -> Path:
    """It has the runtime's files in include/ and lib/. In a wheel, it has little else."""
    installed = _PACKAGE / "native"
    return installed if installed.is_dir() else _PACKAGE.parents[1]


def runtime_header() -> Path:
    return source_tree() / "include/upraise/Runtime/Runtime.h"


def _flags(options: Options) -> list[str]:
    flags = [f"--fp={options.fp}", *(f"--rules={file}" for file in options.rules)]
    flags += [f"--link={file}" for file in options.link]
    flags += [f"--print-after-stage={stage}" for stage in options.print_after]
    flags += [f"--cpu={options.cpu}"] if options.cpu else []
    return flags if options.winograd else [*flags, "--winograd=false"]


def _failure(status: int, errors: str) -> str:
    if status < 0:
        said = "".join(f": {line}" for line in re.findall("LLVM ERROR: (.*)", errors)[:1])
        return f"upraise-compile ended with {signal.Signals(-status).name}{said}"
    lines = errors.strip().splitlines() or [f"exit status {status}"]
    first = next((i for i, line in enumerate(lines) if "error:" in line), 0)
    return "\n".join(line[:300] for line in lines[first : first + 12])


def _last_stage(output: int) -> str:
    names = re.findall(rb"^([a-z-]+)\n", os.pread(output, 4096, 0), re.MULTILINE)
    return str(names[-1].decode()) if names else "read"


def _run_compiler(flags: Sequence[str | Path], mlir: str = "", shows_errors: bool = False) -> bytes:
    command = [built_file(COMPILER), "-", *flags]
    command += ["--announce-stages"] if mlir and is_shown() else []
    # A pipe would stay open in a child that another thread forks meanwhile.
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile("a+b") as output:
        source.write(mlir.encode(errors="replace"))
        source.seek(0)
        with stage(lambda: _last_stage(output.fileno())):
            done = subprocess.run(
                command, stdin=source, stdout=output, stderr=subprocess.PIPE, check=False
            )
        output.seek(0)
        printed = output.read()
    errors = done.stderr.decode(errors="replace")
    if shows_errors:
        sys.stderr.write(errors)
    if done.returncode != 0:
        raise CompileError(_failure(done.returncode, errors))
    return printed


def compile_library(mlir: str, options: Options, library: Path) -> dict[str, Any]:
    """Returns the compiler's report."""
    flags: list[str | Path] = ["-o", library, "--report", *_flags(options)]
    report = _run_compiler(flags, mlir, shows_errors=bool(options.print_after))
    return dict(json.loads(report.splitlines()[-1].decode(errors="replace")))


def dependencies(options: Options) -> list[Path]:
    """The files of `options` and all that they include, or else the compiler's own."""
    paths = _run_compiler(["-o=-", "--print-dependencies", *_flags(options)])
    return [Path(os.fsdecode(path)) for path in paths.split(b"\0")[:-1]]
