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
from collections.abc import Callable, Sequence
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
INPUTS = Path(__file__).with_name("inputs")
DRR_GENERATORS = {"drr": LLVM / "bin/mlir-tblgen", "drr-dag": BUILD / "bin/upraise-tblgen"}

Figures = dict[str, float]
# What the timing program loads for an engine, and what making it has cost.
Built = tuple[Path, Figures]


class BenchError(Exception):
    """A step has failed, and has said why."""


class OverBudgetError(Exception):
    """A build has taken longer than it may."""


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float


def run(command: list[object], budget: float = math.inf) -> Usage:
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


def _flags_from_cmake(step: str) -> list[str]:
    """What the target Upraise::Match gives its users. Flags.cmake writes them down."""
    path = BUILD / f"bench/{step}-flags.txt"
    if not path.exists():
        raise BenchError(f"{path} is missing; run ./dev build")
    return path.read_text().splitlines()


def compile_command() -> list[object]:
    return [CLANG, *FLAGS, *_flags_from_cmake("compile")]


@cache
def _header(directory: Path) -> Path:
    """All engines compile against one precompiled header, whose time is not counted."""
    header, source = directory / "Engine.pch", Path(__file__).with_name("Engine.h")
    flags = ["-fpch-instantiate-templates", "-x", "c++-header"]
    run([*compile_command(), *flags, source, "-o", header])
    return header


def _write(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def _code_bytes(path: Path) -> int:
    report = subprocess.check_output([LLVM / "bin/llvm-size", path], text=True)
    return sum(map(int, report.splitlines()[1].split()[:2]))


def generate_rules(rule_file: Path, directory: Path, budget: float = math.inf) -> Usage:
    output = directory / f"{rule_file.stem}Rules.h.inc"
    return run([BUILD / "bin/upraise-tblgen", rule_file, "-o", output], budget)


def generate_drr(
    generator: Path,
    rule_file: Path,
    output: Path,
    budget: float = math.inf,
    includes: Sequence[Path] = (),
) -> Usage:
    flags = [
        "-gen-rewriters",
        *(f"-I{each}" for each in [*includes, LLVM / "include"]),
        "-o",
        output,
    ]
    return run([generator, rule_file, *flags], budget)


def library(
    source: Path,
    name: Path,
    generator: Usage,
    budget: float = math.inf,
    includes: Sequence[Path] = (),
) -> Built:
    """Compiles `source` to the library `name`."""
    code, made = name.with_suffix(".o"), name.with_suffix(".so")
    flags = ["-include-pch", _header(name.parents[1]), "-c", source, "-o", code]
    flags += [f"-I{directory}" for directory in includes]
    compiler = run([*compile_command(), *flags], budget - generator.seconds)
    linker = [CLANG, "-shared", "-fuse-ld=lld", "-Wl,-Bsymbolic-functions"]
    run([*linker, code, *_flags_from_cmake("link"), "-o", made])
    return made, _cost(generator, compiler, _code_bytes(code))


def _dag(engine: str, rule_file: Path, directory: Path, budget: float) -> Built:
    generator = generate_rules(rule_file, directory, budget)
    text = engines.upraise_source(rule_file.stem, "SsaView" if engine == "dag" else "ElementView")
    source = _write(directory / f"{engine}.cpp", text)
    return library(source, source, generator, budget)


def build(engine: str, rules: list[Term], directory: Path, budget: float) -> Built:
    directory.mkdir(parents=True, exist_ok=True)
    generator = Usage(0, 0)
    if engine in ("dag", "dag-element", "interpreter"):
        rule_file = _write(directory / "Bench.td", engines.upraise_rules(rules))
        if engine == "interpreter":
            return rule_file, {}
        return _dag(engine, rule_file, directory, budget)
    if engine == "pdl":
        text, bytecode = directory / "pdl.mlir", directory / "pdl.mlirbc"
        _write(text, engines.pdl_rules(rules))
        generator = run([LLVM / "bin/mlir-opt", "--emit-bytecode", text, "-o", bytecode], budget)
        return bytecode, _cost(generator, Usage(0, 0), bytecode.stat().st_size)
    if engine in DRR_GENERATORS:
        rule_file = _write(directory / "Drr.td", engines.drr_rules(rules))
        generator = generate_drr(DRR_GENERATORS[engine], rule_file, directory / "Drr.inc", budget)
        source = engines.DRR_SOURCE
    elif engine == "combinators":
        source = engines.combinators_source(rules)
    else:
        source = engines.handwritten_source(rules)
    cpp = _write(directory / f"{engine}.cpp", source)
    return library(cpp, cpp, generator, budget)


def build_idioms(engine: str, directory: Path) -> Built:
    directory.mkdir(parents=True, exist_ok=True)
    if engine == "interpreter":
        return INPUTS / "Idioms.td", {}
    if engine == "dag-element":
        return _dag(engine, INPUTS / "Idioms.td", directory, math.inf)
    source, name = INPUTS / "Idioms.cpp", directory / engine
    inputs = [source.read_text(), (INPUTS / "Generics.h").read_text()]
    return _once(name, inputs, lambda: library(source, name, Usage(0, 0)))


def build_once(engine: str, rules: list[Term], directory: Path, budget: float) -> Built:
    inputs = [rules, Path(__file__).with_name("engines.py").read_text()]
    return _once(directory / engine, inputs, lambda: build(engine, rules, directory, budget))


def _once(name: Path, inputs: object, make: Callable[[], Built]) -> Built:
    """What `make` gave in an earlier run, if nothing that it depends on has changed."""
    shared = [FLAGS, CLANG.stat().st_mtime, Path(__file__).with_name("Engine.h").read_text()]
    key = hashlib.sha256(repr([inputs, shared]).encode()).hexdigest()
    record = name.with_suffix(".json")
    if record.exists():
        old_key, file, figures = json.loads(record.read_text())
        if old_key == key and name.with_name(file).exists():
            return name.with_name(file), figures
        record.unlink()
    path, figures = make()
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


def timing_command(file: Path, flags: list[str]) -> list[str]:
    return [str(BUILD / "bin/upraise-bench-matcher"), str(file), *flags]


def _bench(prefix: list[str], file: Path, flags: list[str]) -> str:
    command = [*prefix, *timing_command(file, flags)]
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
    for each in json.loads(_bench([], file, flags) or "{}").get("benchmarks", []):
        if each["run_type"] == "iteration":
            runs[each["run_name"]].append(each)
    return {
        name: {"ns": statistics.median(each["cpu_time"] for each in own)}
        | {key: own[0][key] for key in ("ops", "matches") if key in own[0]}
        for name, own in runs.items()
    }


def count_instructions(
    file: Path, flags: list[str], start: str, profiles: Path | None = None
) -> dict[str, int]:
    """For each case whose name starts with `start`. callgrind's files go into `profiles`."""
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
    if profiles:
        profiles.mkdir(parents=True, exist_ok=True)
        for name, dump in zip(names, dumps, strict=True):
            (profiles / f"{re.findall(r'/([a-z-]+)', name)[0]}.callgrind").write_text(dump)
    totals = [re.findall(r"^totals: (\d+)", dump, re.MULTILINE)[0] for dump in dumps]
    return dict(zip(names, map(int, totals), strict=True))
