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
    "Dialect": rf"{MLIR}|upraise/Dialect/|upraise/Match/Traits\.h",
    "Transforms": rf"{MLIR}|upraise/(Match|Dialect|Transforms)/|(Rule|Dag|Tosa)/|\w+\.h$",
    "Compiler": rf"{MLIR}|lld/|upraise/(?!Runtime/Runtime\.h)|Transforms/|Runtime/(Cpu|Manifest)\.h|(Graph|IR|Kernels|Object|Sizes|Target)/|Stages\.h",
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


def test_the_matcher_names_no_op_of_ours():
    files = (ROOT / "include/upraise/Match").rglob("*.h")
    assert [file.name for file in files if re.search(r'"up[."]|\bup::', file.read_text())] == []


def test_our_own_code_uses_the_matcher_as_an_outsider_would():
    private = re.compile(r"Match/detail/|(?<![:\w])(upraise::)?detail::")
    files = [*(ROOT / "lib").rglob("*.h"), *(ROOT / "lib").rglob("*.cpp")]
    assert [file.name for file in files if private.search(file.read_text())] == []


def test_each_priority_has_its_reason():
    for file in (ROOT / "patterns").rglob("*.td"):
        lines = file.read_text().splitlines()
        for number, line in enumerate(lines):
            if "let priority" in line:
                assert any("//" in each for each in lines[max(number - 3, 0) : number]), (
                    f"{file.name}:{number + 1}"
                )
