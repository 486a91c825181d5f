"""Builds one plugin with the output of both generators, and runs each set with each driver."""

import re
import shutil
import subprocess
from pathlib import Path

from fuzz.drr import files
from support.stock import TOOLS
from support.tools import BUILD, IS_MLIR_21, run_tool

HERE = Path(__file__).parent
INCLUDE = TOOLS.parent / "include"
STRICT = ["-std=c++17", "-fno-rtti", "-fno-exceptions", "-Wall", "-Wextra", "-Werror"]


def check(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def compiler():
    return re.search(r"CMAKE_CXX_COMPILER:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text())[1]


def generate(directory, texts):
    """Set 2i is mlir-tblgen's for text i, and the next one is ours."""
    includes = [f"-I{HERE}", f"-I{INCLUDE}"]
    for part in ("dialect", "enum", "op"):
        for backend in (f"{part}-decls", f"{part}-defs"):
            output = directory / f"{backend}.inc"
            check(
                TOOLS / "mlir-tblgen", f"-gen-{backend}", *includes, HERE / "Ops.td", "-o", output
            )
    for i, text in enumerate(texts):
        (source := directory / f"Set{i}.td").write_text(text)
        flags = ["-gen-rewriters", *includes, source, "-o"]
        check(TOOLS / "mlir-tblgen", *flags, directory / f"set{2 * i}.inc")
        run_tool("upraise-tblgen", *flags, directory / f"set{2 * i + 1}.inc")


def build(directory, texts):
    generate(directory, texts)
    names = [f"set{i}" for i in range(2 * len(texts))]
    lines = []
    for i, name in enumerate(names):
        # Only our output has to be free of warnings.
        lines += [f"namespace {name} {{", "#pragma GCC diagnostic push"]
        unused = ["parameter", "function", "but-set-variable"] if i % 2 == 0 else []
        lines += [f'#pragma GCC diagnostic ignored "-Wunused-{what}"' for what in unused]
        lines += [f'#include "{name}.inc"', "#pragma GCC diagnostic pop", "}"]
    listed = ", ".join(f"{name}::populateWithGenerated" for name in names)
    lines.append(f"void (*const sets[])(RewritePatternSet &) = {{{listed}}};\n")
    (directory / "Sets.inc").write_text("\n".join(lines))
    flags = [*STRICT, "-isystem", INCLUDE, f"-I{directory}", "-shared", "-fPIC"]
    check(compiler(), *flags, HERE / "Plugin.cpp", "-o", directory / "drr.so")


def apply(directory, module, options):
    printed = run_tool(
        "upraise-opt",
        f"--load-dialect-plugin={directory}/drr.so",
        f"--load-pass-plugin={directory}/drr.so",
        f"--pass-pipeline=builtin.module(drr{{{options}}})",
        "--verify-each=false",
        "--mlir-print-op-generic",
        "--mlir-print-debuginfo",
        "--mlir-print-local-scope",
        "--mlir-disable-threading",
        text=module,
    )
    # MLIR 21 asks a pattern's constraints before it compares its repeated names.
    asked = r"^// (same type|one use): \d\n"
    return re.sub(asked, "", printed, flags=re.MULTILINE) if IS_MLIR_21 else printed


def outputs(directory, seeds, count):
    """For each seed and way to run: its options, what mlir-tblgen's code prints, and ours."""
    written = [files.write(seed, count) for seed in seeds]
    build(directory, [text for text, _, _ in written])
    for i, (_, names, module) in enumerate(written):
        (directory / f"Set{i}.mlir").write_text(module)
        some = ",".join(names[::2])
        for way in ["walk", "greedy", "convert", f"greedy disable={some}", f"walk enable={some}"]:
            stock, ours = (
                apply(directory, module, f"set={2 * i + j} driver={way}") for j in (0, 1)
            )
            yield f"set={2 * i + 1} driver={way}", stock, ours


def hunt(seeds, output):
    """The faults among `seeds`. It keeps the files of a batch that has one."""
    directory = output / f"drr-{seeds.start}"
    directory.mkdir(parents=True, exist_ok=True)
    faults = [
        f"{directory}: error: the generators differ with {options}"
        for options, stock, ours in outputs(directory, seeds, count=40)
        if stock != ours
    ]
    if not faults:
        shutil.rmtree(directory)
    return faults
