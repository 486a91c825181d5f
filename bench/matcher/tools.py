"""Builds each engine as a user's project would, and runs the timing program."""

import hashlib
import json
import math
import os
import re
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from matcher import engines
from matcher.workload import Term

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("UPRAISE_BUILD_DIR", SOURCE / "build"))
LLVM = Path(subprocess.check_output(["llvm-config-22", "--prefix"], text=True).strip())
CLANG = LLVM / "bin/clang++"
FLAGS = ["-std=c++17", "-O2", "-DNDEBUG", "-fPIC", "-w"]
COMPILER = [CLANG, *FLAGS, "-isystem", LLVM / "include", "-I", SOURCE / "include"]

Figures = dict[str, float]


class BenchError(Exception):
    """A step has failed, and has said why."""


class OverBudgetError(Exception):
    """A build has taken longer than it may."""


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float


def _run(command: list[object], budget: float = math.inf) -> Usage:
    """The processor time and the peak memory of `command`, which gets `budget` seconds of it."""
    words = [str(word) for word in command]
    if not Path(words[0]).exists():
        raise BenchError(f"{words[0]} is missing; run ./dev build")
    launcher = [sys.executable, "-IS", str(Path(__file__).with_name("launch.py")), str(budget)]
    report = subprocess.check_output([*launcher, *words], text=True).split()
    status, seconds, megabytes = map(float, report[-3:])
    if status == -signal.SIGKILL and budget < math.inf:
        raise OverBudgetError
    if status != 0:
        raise BenchError(f"failed: {shlex.join(words[:3])} ...")
    return Usage(seconds, megabytes)


@cache
def _header(directory: Path) -> Path:
    """All engines compile against one precompiled header, whose time is not counted."""
    header, source = directory / "Engine.pch", Path(__file__).with_name("Engine.h")
    _run([*COMPILER, "-fpch-instantiate-templates", "-x", "c++-header", source, "-o", header])
    return header


def _write(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def _code_bytes(path: Path) -> int:
    report = subprocess.check_output([LLVM / "bin/llvm-size", path], text=True)
    return sum(map(int, report.splitlines()[1].split()[:2]))


def build(engine: str, rules: list[Term], directory: Path, budget: float) -> tuple[Path, Figures]:
    """What the timing program loads for `engine`, and what making it has cost."""
    directory.mkdir(parents=True, exist_ok=True)
    generator = Usage(0, 0)
    if engine == "interpreter":
        return _write(directory / "Bench.td", engines.upraise_rules(rules)), {}
    if engine == "pdl":
        text, bytecode = directory / "pdl.mlir", directory / "pdl.mlirbc"
        _write(text, engines.pdl_rules(rules))
        generator = _run([LLVM / "bin/mlir-opt", "--emit-bytecode", text, "-o", bytecode], budget)
        return bytecode, _cost(generator, Usage(0, 0), bytecode.stat().st_size)
    if engine.startswith("dag"):
        rule_file = _write(directory / "Bench.td", engines.upraise_rules(rules))
        output = directory / "BenchRules.h.inc"
        generator = _run([BUILD / "bin/upraise-tblgen", rule_file, "-o", output], budget)
        source = engines.upraise_source("SsaView" if engine == "dag" else "ElementView")
    elif engine == "drr":
        rule_file = _write(directory / "Drr.td", engines.drr_rules(rules))
        flags = ["-gen-rewriters", "-I", LLVM / "include", "-o", directory / "Drr.inc"]
        generator = _run([LLVM / "bin/mlir-tblgen", rule_file, *flags], budget)
        source = engines.DRR_SOURCE
    elif engine == "combinators":
        source = engines.combinators_source(rules)
    else:
        source = engines.handwritten_source(rules)

    cpp = _write(directory / f"{engine}.cpp", source)
    code, library = cpp.with_suffix(".o"), cpp.with_suffix(".so")
    flags = ["-include-pch", _header(directory.parent), "-c", cpp, "-o", code]
    compiler = _run([*COMPILER, *flags], budget - generator.seconds)
    _run([CLANG, "-shared", "-fuse-ld=lld", "-Wl,-Bsymbolic-functions", code, "-o", library])
    return library, _cost(generator, compiler, _code_bytes(code))


def build_once(
    engine: str, rules: list[Term], directory: Path, budget: float
) -> tuple[Path, Figures]:
    """`build`, or what it gave in an earlier run if nothing that it depends on has changed."""
    sources = [Path(__file__).with_name(name) for name in ("Engine.h", "engines.py")]
    inputs = [rules, FLAGS, CLANG.stat().st_mtime, *map(Path.read_text, sources)]
    key, record = hashlib.sha256(repr(inputs).encode()).hexdigest(), directory / f"{engine}.json"
    if record.exists():
        old_key, name, figures = json.loads(record.read_text())
        if old_key == key and (directory / name).exists():
            return directory / name, figures
        record.unlink()
    path, figures = build(engine, rules, directory, budget)
    record.write_text(json.dumps([key, path.name, figures]))
    return path, figures


def _cost(generator: Usage, compiler: Usage, code_bytes: int) -> Figures:
    return {
        "generator_s": generator.seconds,
        "generator_mb": generator.megabytes,
        "compiler_s": compiler.seconds,
        "build_s": generator.seconds + compiler.seconds,
        "peak_mb": max(generator.megabytes, compiler.megabytes),
        "code_kb": code_bytes / 1000,
    }


def _bench(prefix: list[str], file: Path, flags: list[str]) -> str:
    command = [*prefix, str(BUILD / "bin/upraise-bench-matcher"), str(file), *flags]
    environment = os.environ | {"LD_BIND_NOW": "1"}
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=environment, check=False)
    if done.returncode != 0:
        raise BenchError(f"cannot time {file}")
    return done.stdout


def time_cases(file: Path, flags: list[str], rounds: int, seconds: float) -> dict[str, Figures]:
    """The median nanoseconds of each case, over rounds in random order, and its counters."""
    flags = [
        *flags,
        "--benchmark_format=json",
        "--benchmark_enable_random_interleaving=true",
        f"--benchmark_repetitions={rounds}",
        f"--benchmark_min_time={seconds}",
    ]
    runs = defaultdict(list)
    for run in json.loads(_bench([], file, flags) or "{}").get("benchmarks", []):
        if run["run_type"] == "iteration":
            runs[run["run_name"]].append(run)
    return {
        name: {"ns": statistics.median(run["cpu_time"] for run in own)}
        | {key: own[0][key] for key in ("ops", "matches") if key in own[0]}
        for name, own in runs.items()
    }


def count_instructions(file: Path, flags: list[str], start: str) -> dict[str, int]:
    """For each case whose name starts with `start`."""
    with tempfile.TemporaryDirectory() as directory:
        callgrind = [
            "valgrind",
            "--quiet",
            "--tool=callgrind",
            f"--callgrind-out-file={directory}/c",
        ]
        callgrind += ["--toggle-collect=countedRegion", "--dump-after=countedRegion"]
        names = _bench(callgrind, file, [*flags, f"--count={start}"]).splitlines()
        dumps = [Path(directory, f"c.{i + 1}").read_text() for i in range(len(names))]
    totals = [re.findall(r"^totals: (\d+)", dump, re.MULTILINE)[0] for dump in dumps]
    return dict(zip(names, map(int, totals), strict=True))
