"""Compiles the installed headers and generated code as a project with strict flags would."""

import shlex

from support.tools import TESTS

SSA = TESTS.parent / "examples/ssa"
STRICT = TESTS / "Package/strict"
FLAGS = ["-std=c++17", "-fno-rtti", "-fno-exceptions", "-Wall", "-Wextra", "-Werror"]
# As Match/detail/Linkage.h tells them apart.
MODES = {
    "libraries": ["-DUPRAISE_MATCH_LIBRARY", STRICT / "Drivers.cpp"],
    "headers": [STRICT / "Drivers.cpp"],
    "ssa-headers": ["-DUPRAISE_SSA_ONLY", SSA / "Simplify.cpp"],
}
ODS = {
    "Dialect/UpDialect": "Dialect/UpOps.td -gen-dialect-decls",
    "Dialect/UpEnums": "Dialect/UpBase.td -gen-enum-decls",
    "Dialect/UpOps": "Dialect/UpOps.td -gen-op-decls",
    "Transforms/Passes": "Transforms/Passes.td -gen-pass-decls -name Upraise",
}


def _write_ods(workshop, ours, mlir):
    """Only the mlir-tblgen of an MLIR writes code that suits its headers."""
    tool = shlex.join(map(str, [mlir / "bin/mlir-tblgen", "-I", ours, "-I", mlir / "include"]))
    for name, arguments in ODS.items():
        (workshop.directory / "upraise" / name).parent.mkdir(parents=True, exist_ok=True)
        workshop.shell(f'{tool} "$PREFIX"/include/upraise/{arguments} -o upraise/{name}.h.inc')


def command_for(workshop, mode, compiler, mlir):
    """Generates what the source of `mode` includes. `mlir` is the prefix of an installed MLIR."""
    for rules in (SSA / "Simplify.td", TESTS / "Match/Test.td"):
        workshop.shell(f"upraise-tblgen {rules} -o {rules.stem}Rules.h.inc")
    workshop.shell(f"upraise-tblgen -gen-rewriters {STRICT}/Drr.td -o Drr.inc")
    ours = workshop.prefix / "include"
    command = [compiler, *FLAGS, "-I.", "-I", ours, "-I", TESTS, "-isystem", mlir / "include"]
    if mode != "ssa-headers":
        _write_ods(workshop, ours, mlir)
        for header in sorted(ours.glob("upraise/[DMT]*/*.h")):
            command += ["-include", header]
    return shlex.join(map(str, [*command, *MODES[mode]]))
