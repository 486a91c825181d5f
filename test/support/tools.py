"""Our tools, run as a user runs them."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

TESTS = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("UPRAISE_BUILD_DIR", TESTS.parent / "build"))
SPLIT = "\n// -----\n"
HANG_SECONDS = 600


def attempt(tool, *arguments, text=None):
    command = [BUILD / "bin" / tool, *arguments]
    return subprocess.run(
        command,
        input=text,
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
