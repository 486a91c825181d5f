"""What users have written against a release, or stored with it: see docs/stability.md."""

import dataclasses
import inspect
import platform
import re
import shutil

import numpy as np
import pytest

from support.tools import BUILD, HAS_COMPILER, TESTS, attempt, opt, run, run_tool

RELEASED = TESTS / "Package/released"
INCLUDE = TESTS.parent / "include/upraise"
TOOLS = ["tblgen", "opt", "compile", "run"]


def _python_names():
    import upraise  # Here, because torch takes seconds to load.

    for name in upraise.__all__:
        yield name
        if inspect.isfunction(member := getattr(upraise, name)):
            for i, each in enumerate(inspect.signature(member).parameters.values()):
                yield f"{name}({'*' if each.kind == each.KEYWORD_ONLY else i}:{each.name})"
        else:
            fields = dataclasses.fields(member) if dataclasses.is_dataclass(member) else []
            members = {*vars(member), *(field.name for field in fields)}
            yield from (f"{name}.{each}" for each in members if not each.startswith("_"))


def _found(pattern, *files):
    return re.findall(pattern, "\n".join(file.read_text() for file in files), re.MULTILINE)


def public_names():
    headers = [*INCLUDE.glob("[DMRT]*/*.h")]
    language = [
        INCLUDE / f"{name}.td" for name in ("Language", "Guards", "Forms", "Algebra", "Traits")
    ]
    return {
        "headers": [str(header.relative_to(INCLUDE)) for header in headers],
        "language": _found(r"^(?:def|class|defvar) (\w+)", *language),
        "ops": _found(r"^def (Up_\w+Op)\b", *INCLUDE.glob("Dialect/*.td")),
        "passes": _found(r'(?:Pass<|Option<"\w+", )"([\w-]+)"', INCLUDE / "Transforms/Passes.td"),
        "flags": [
            f"{tool}:{flag}"
            for tool in TOOLS
            for flag in re.findall(r"^  --?([\w-]+)", run_tool(f"upraise-{tool}", "--help"), re.M)
            if tool != "opt" and not flag.startswith(("help", "version", "color"))
        ],
        "runtime": _found(r"\b(upraise[A-Z]\w+)\(", INCLUDE / "Runtime/Runtime.h"),
        "cmake": _found(
            r"^function\((upraise_\w+)",
            *(TESTS.parent / f"cmake/{x}.cmake" for x in ("Rules", "Drr")),
        )
        + _found(
            r"^add_\w+\((Upraise::\w+)", *BUILD.glob("CMakeFiles/Export/*/UpraiseTargets.cmake")
        ),
        "python": list(_python_names()),
    }


def test_the_public_names_are_those_listed():
    """A name that has gone breaks users, and one that has come is a new promise."""
    lines = (RELEASED / "names.txt").read_text().splitlines()
    names = {f"{kind} {name}" for kind, names in public_names().items() for name in names}
    assert sorted(names) == sorted(lines)


def check_values(mlir):
    if not HAS_COMPILER:
        return
    whole, real = run(mlir, [np.int32(-3), np.int32(29), np.float32(-1.5)], results=2)
    assert (whole, real) == (29 % 8, pytest.approx(2.25 / (1 + np.exp(-2.25)) / 2))


def test_stored_rules():
    flag = f"--up-raise=rules={RELEASED / 'RulesV1.td'} shipped=false summary"
    done = attempt("upraise-opt", RELEASED / "input.mlir", flag)
    assert "Mask x1, PositiveSquare x1, Rectify x1, SumLessMin x1, Swish x1" in done.stderr
    check_values(done.stdout)


@pytest.mark.parametrize("name", ["ops-v1", "ops-v2"])
def test_stored_ops(name):
    text = run_tool("upraise-opt", RELEASED / f"{name}.mlir")
    assert text == run_tool("upraise-opt", RELEASED / f"{name}.mlirbc")
    assert text.split() == (RELEASED / f"{name}.mlir").read_text().split()
    assert "up." not in opt(text, "--up-expand")


def test_todays_ops_come_back_from_bytecode(tmp_path):
    source, stored = TESTS / "Dialect/ops.mlir", tmp_path / "ops.mlirbc"
    run_tool("upraise-opt", source, "--emit-bytecode", "-o", stored)
    assert run_tool("upraise-opt", stored) == run_tool("upraise-opt", source)


def test_ops_of_a_later_version_are_refused(tmp_path):
    stored, version = (RELEASED / "ops-v1.mlirbc").read_bytes(), b"\x0b\x07\x03\x03"
    assert stored.count(version) == 1
    later = tmp_path / "later.mlirbc"
    later.write_bytes(stored.replace(version, version[:-1] + b"\x09"))
    done = attempt("upraise-opt", later)
    assert done.returncode == 1
    assert "later.mlirbc:0:0: error: the 'up' ops are of version 4" in done.stderr


def test_a_consumer_and_a_stored_model(workshop):
    shutil.copytree(RELEASED, workshop.directory, dirs_exist_ok=True)
    shutil.copy(TESTS / "python/deployed.c", workshop.directory)
    if not HAS_COMPILER:
        lists = workshop.directory / "CMakeLists.txt"
        lists.write_text(lists.read_text().partition("add_executable(deployed")[0])
    workshop.build()
    signs = {
        "driver": "// SumLessMin at RulesV1.td:6",
        "patterns": 'up.group "swish"',
        "passes": "arith.andi",
        "functions": "// a silu",
        "matchers": "// a half",
    }
    for way, sign in signs.items():
        mlir = workshop.shell(f"build/consumer {way} input.mlir")
        assert sign in mlir
        check_values(mlir)

    if HAS_COMPILER and platform.machine() == "x86_64":
        x, w = np.arange(30).reshape(5, 6) / 16, np.arange(18).reshape(3, 6) / 8 - 1
        printed = np.array(workshop.shell("build/deployed model-v1 5 1").split(), float)
        assert printed.tolist() == np.maximum(x @ w.T + [1, 0, -1], 0).ravel().tolist()
