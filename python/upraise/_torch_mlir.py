"""Runs torch-mlir in a child process, where a crash or a hang cannot take the caller along."""

import importlib.util
import subprocess
from pathlib import Path

from upraise._errors import CompileError

# The wheel's two pipelines to linalg, less the passes that have nothing to do here.
_TO_LINALG = """builtin.module(
  func.func(canonicalize, torch-decompose-complex-ops, canonicalize, convert-torch-to-linalg,
            canonicalize, convert-torch-to-arith, convert-torch-to-tensor, canonicalize,
            resolve-shaped-type-result-dims, cse),
  torch-func-backend-type-conversion,
  func.func(canonicalize, torch-finalizing-backend-type-conversion, canonicalize, cse))"""
# The parser knows the math dialect only once it has met linalg, which loads it.
_PREAMBLE = "#parallel = #linalg.iterator_type<parallel>\n"
_SECONDS = 600


def run_torch_mlir(flags: list[str], text: str) -> str:
    spec = importlib.util.find_spec("torch_mlir")
    folders = spec.submodule_search_locations if spec else None
    if not folders:
        raise CompileError("torch-mlir is missing; run: pip install torch-mlir==20261001")
    tool = Path(next(iter(folders))) / "_mlir_libs" / "torch-mlir-opt"
    # Text, because MLIR 22 cannot read the wheel's newer bytecode.
    common = ["--mlir-print-debuginfo", "--mlir-disable-threading"]
    try:
        done = subprocess.run(
            [str(tool), *common, "--mlir-print-op-on-diagnostic=false", *flags],
            input=text,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise CompileError(f"torch-mlir did not finish in {_SECONDS} s") from None
    if done.returncode != 0:
        causes = [line.strip()[:400] for line in done.stderr.splitlines() if "error:" in line]
        why = "\n".join(causes[:3]) or f"it ended with status {done.returncode}"
        raise CompileError(f"torch-mlir cannot lower the model: {why}")
    return done.stdout


def to_linalg(text: str) -> str:
    return run_torch_mlir([f"--pass-pipeline={''.join(_TO_LINALG.split())}"], _PREAMBLE + text)
