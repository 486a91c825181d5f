"""Our tools, run as a user runs them."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest

from support.versions import for_mlir_21

TESTS = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("UPRAISE_BUILD_DIR", TESTS.parent / "build"))
SPLIT = "\n// -----\n"
HANG_SECONDS = 600

_CACHE = BUILD / "CMakeCache.txt"
SETTINGS = dict(re.findall(r"^(\w+):\w+=(.*)", _CACHE.read_text() if _CACHE.exists() else "", re.M))


def is_on(setting):
    return SETTINGS.get(setting, "").upper() in ("1", "ON", "TRUE", "YES", "Y")


HAS_COMPILER = not is_on("UPRAISE_LIBRARY_ONLY")
HAS_PROVER = HAS_COMPILER or is_on("UPRAISE_HAS_PROVER")
IS_MLIR_21 = SETTINGS.get("UPRAISE_MLIR_VERSION") == "21"


def spelled(mlir):
    """In the syntax of this build's MLIR."""
    return for_mlir_21(mlir) if IS_MLIR_21 and mlir else mlir


def attempt(tool, *arguments, text=None):
    if not HAS_COMPILER and tool in ("upraise-compile", "upraise-run"):
        pytest.skip(f"the library alone has no {tool}")
    if not HAS_PROVER and {"--prove", "--measure"} & set(arguments):
        pytest.skip("this build has no Z3 and MPFR")
    command = [BUILD / "bin" / tool, *arguments]
    return subprocess.run(
        command,
        input=spelled(text) if tool == "upraise-opt" else text,
        capture_output=True,
        errors="replace",
        check=False,
        timeout=HANG_SECONDS,
    )


def run_tool(tool, *arguments, text=None):
    done = attempt(tool, *arguments, text=text)
    assert done.returncode == 0, done.stderr
    return done.stdout


def opt(mlir, *passes):
    return run_tool("upraise-opt", *passes, text=mlir)


def opt_each(sources, *passes):
    return opt(SPLIT.join(sources), "--split-input-file", *passes).split(SPLIT)


def report(mlir, *flags):
    with tempfile.TemporaryDirectory() as directory:
        library = Path(directory) / "model.so"
        done = run_tool("upraise-compile", "-", "-o", library, "--report", *flags, text=mlir)
        return json.loads(done)


def kernels(mlir, *flags):
    """The kernel of each step of a run."""
    return [step["kernel"] for step in report(mlir, *flags)["steps"]]


def run(mlir, inputs, *flags, results=1):
    """The results of upraise-run."""
    with tempfile.TemporaryDirectory() as directory:
        outputs = [Path(directory) / f"out{i}.npy" for i in range(results)]
        arguments = [f"--output={path}" for path in outputs]
        for i, array in enumerate(inputs):
            np.save(path := Path(directory) / f"in{i}.npy", array)
            arguments.append(f"--input={path}")
        run_tool("upraise-run", "-", *arguments, *flags, text=mlir)
        return [np.load(path) for path in outputs]
