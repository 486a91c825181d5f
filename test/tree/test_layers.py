"""The layers of docs/architecture.md, as far as includes and imports show them."""

import re

import pytest

from support.tools import TESTS

ROOT = TESTS.parent
MLIR = "llvm/|mlir/"
STAGES = ["Rule", "Normalize", "Check", "Dag", "Emit", "Prove"]
# A generated rule set, or the C and C++ libraries.
ANYWHERE = r"\w+Rules\.h\.inc$|<[\w/.+]+>$"
MAY_INCLUDE = {
    **{
        f"tablegen/{stage}": "|".join(
            ["llvm/(ADT|Support)/", *(f"{each}/" for each in STAGES[: i + 1])]
        )
        for i, stage in enumerate(STAGES)
    },
    "Match": f"{MLIR}|upraise/Match/",
    "Dialect": f"{MLIR}|upraise/Dialect/",
    "Transforms": rf"{MLIR}|upraise/(Match|Dialect|Transforms)/|(Rule|Dag|Tosa)/|\w+\.h$",
    "Compiler": rf"{MLIR}|lld/|upraise/(?!Runtime/Runtime\.h)|Transforms/|Runtime/(Cpu|Manifest)\.h|(Graph|Kernels|Object|Sizes)/|Stages\.h",
    "Runtime": "(upraise/)?Runtime/",
}
MAY_INCLUDE["tablegen/Rule"] += "|(llvm|mlir)/TableGen/"
for stage in ("Emit", "Prove"):
    MAY_INCLUDE[f"tablegen/{stage}"] += r"|Compile\.h"


def includes(*directories):
    for directory in directories:
        for file in [*directory.rglob("*.h"), *directory.rglob("*.cpp")]:
            for name in re.findall(r'^#include "?([^"\s]+)', file.read_text(), re.MULTILINE):
                yield file.relative_to(ROOT), name


@pytest.mark.parametrize("layer", MAY_INCLUDE)
def test_a_layer_includes_only_those_below_it(layer):
    found = list(includes(ROOT / layer, ROOT / "lib" / layer, ROOT / "include/upraise" / layer))
    allowed = re.compile(f"{MAY_INCLUDE[layer]}|{ANYWHERE}")
    assert found
    assert [
        f"{file}: {name}"
        for file, name in found
        if not allowed.match(name) or name.startswith(("<llvm", "<mlir"))
    ] == []


def test_only_the_rule_stage_sees_records():
    users = {
        file.parts[1] for file, name in includes(ROOT / "tablegen") if name.endswith("/Record.h")
    }
    assert users == {"Rule", "Compile.cpp"}


def test_shipped_raising_rules_have_no_cpp():
    files = list((ROOT / "patterns/raise").rglob("*.td"))
    assert files
    assert [file.name for file in files if re.search(r"\b(Hook|Guard)<", file.read_text())] == []
