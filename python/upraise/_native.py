"""Finds the native parts, and runs the compiler.

The compiler is a child process: its MLIR must not meet torch-mlir's in ours.
"""

import json
import os
import subprocess
from pathlib import Path

from upraise._errors import CompileError
from upraise._report import Report


def built_file(relative: str) -> Path:
    checkout = Path(__file__).resolve().parents[2]
    path = Path(os.environ.get("UPRAISE_BUILD_DIR", checkout / "build")) / relative
    if not path.exists():
        raise CompileError(f"{path} is missing; run ./dev build, or set UPRAISE_BUILD_DIR")
    return path


def compile_library(mlir: str, library: Path) -> Report:
    compiler = built_file("bin/upraise-compile")
    done = subprocess.run(
        [compiler, "-", "-o", library, "--report"],
        input=mlir,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode != 0:
        why = done.stderr.strip() or f"exit status {done.returncode}"
        raise CompileError(f"upraise-compile failed: {why}")
    return Report(**json.loads(done.stdout))
