"""The layers of CONTRIBUTING.md, as far as includes and imports show them."""

import ast
import re
import sys

import pytest

from support.tools import TESTS

ROOT = TESTS.parent
MLIR = "llvm/|mlir/"
STAGES = ["Rule", "Normalize", "Check", "Dag", "Emit", "Prove"]
BACK_END = ["Target", "Sizes", "IR", "Kernels", "Graph", "Import", "Object"]
BACK_END_BASE = (
    rf"{MLIR}|upraise/(?!Runtime/Runtime\.h)|Transforms/|Upstream/|Runtime/(Cpu|Manifest)\.h"
)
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
    "Upstream": f"{MLIR}|upraise/Match/|Upstream/",
    "Dialect": rf"{MLIR}|upraise/Dialect/|upraise/Match/Traits\.h",
    "Transforms": rf"{MLIR}|upraise/(Match|Dialect|Transforms)/|(Rule|Dag|Drr|Tosa|Upstream)/|\w+\.h$",
    **{
        f"Compiler/{folder}": "|".join([BACK_END_BASE, *(f"{each}/" for each in BACK_END[: i + 1])])
        for i, folder in enumerate(BACK_END)
    },
    "Compiler": "|".join([BACK_END_BASE, r"\w+\.h$", *(f"{each}/" for each in BACK_END)]),
    "Runtime": "(upraise/)?Runtime/",
}
MAY_INCLUDE["tablegen/Rule"] += r"|(llvm|mlir)/TableGen/|upraise/Match/detail/Versions\.h"
for stage in ("Emit", "Prove"):
    MAY_INCLUDE[f"tablegen/{stage}"] += r"|Compile\.h|Drr/(Pattern|Cpp)\.h"
# DRR has its own way from records to C++, beside the stages of rules.
MAY_INCLUDE["tablegen/Drr"] = MAY_INCLUDE["tablegen/Emit"] + "|Drr/|(llvm|mlir)/TableGen/"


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


def imports_at_the_top(module):
    """Those within a function or an `if` are for callers that have brought PyTorch."""
    for node in ast.parse((ROOT / f"python/{module.replace('.', '/')}.py").read_text()).body:
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module == "upraise":
            yield from (f"upraise.{each.name}" for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def test_to_load_and_call_a_model_takes_only_numpy():
    calling = [f"upraise._call.{file.stem}" for file in ROOT.glob("python/upraise/_call/*.py")]
    reached, foreign = ["upraise._deploy.loading", *calling], set()
    for module in reached:
        for name in imports_at_the_top(module):
            if name.startswith("upraise.") and name not in reached:
                reached.append(name)
            elif name.partition(".")[0] not in {*sys.stdlib_module_names, "upraise", "numpy"}:
                foreign.add(f"{module}: {name}")
    assert calling
    assert foreign == set()


def test_each_folder_of_the_back_end_has_its_place():
    folders = [path.name for path in (ROOT / "lib/Compiler").iterdir() if path.is_dir()]
    assert sorted(folders) == sorted(BACK_END)


def test_the_rules_of_the_back_end_call_only_on_the_layers_that_run_them():
    text = "".join(file.read_text() for file in (ROOT / "patterns").rglob("*.td"))
    named = set(re.findall(r'"(\w+)/[\w/]*\w\.h"', text)) & set(BACK_END)
    assert "Graph" in named
    assert named <= set(BACK_END[: BACK_END.index("Graph") + 1])


def test_each_workaround_names_its_versions_and_has_a_test():
    files = list((ROOT / "lib/Upstream").glob("*.cpp"))
    versions = re.compile(r"^// Needed with (LLVM|MLIR) \d+\.\d+", re.MULTILINE)
    tested = {
        path.stem.removeprefix("test_").replace("_", "").lower()
        for path in (TESTS / "Upstream").iterdir()
    }
    assert files
    assert [file.name for file in files if not versions.search(file.read_text())] == []
    assert [file.name for file in files if file.stem.lower() not in tested] == []


def test_only_the_readers_see_records():
    users = {
        file.parts[1] if file.parts[1] != "Drr" else f"Drr/{file.stem}"
        for file, name in includes(ROOT / "tablegen")
        if name.endswith("/Record.h")
    }
    assert users == {"Rule", "Drr/Find", "Drr/Read", "Compile.cpp"}


def test_shipped_raising_rules_have_no_cpp():
    files = list((ROOT / "patterns/raise").rglob("*.td"))
    assert files
    assert [file.name for file in files if re.search(r"\b(Hook|Guard)<", file.read_text())] == []


def test_the_matcher_names_no_op_of_ours():
    files = (ROOT / "include/upraise/Match").rglob("*.h")
    assert [file.name for file in files if re.search(r'"up[."]|\bup::', file.read_text())] == []


def test_our_own_code_uses_the_matcher_as_an_outsider_would():
    private = re.compile(r"Match/detail/(?!Versions)|(?<![:\w])(upraise::)?detail::")
    files = [*(ROOT / "lib").rglob("*.h"), *(ROOT / "lib").rglob("*.cpp")]
    outside = [file for file in files if file.parent != ROOT / "lib/Match"]
    assert [file.name for file in outside if private.search(file.read_text())] == []


def test_each_priority_has_its_reason():
    for file in (ROOT / "patterns").rglob("*.td"):
        lines = file.read_text().splitlines()
        for number, line in enumerate(lines):
            if "let priority" in line:
                assert any("//" in each for each in lines[max(number - 3, 0) : number]), (
                    f"{file.name}:{number + 1}"
                )
