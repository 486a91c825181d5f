"""The matcher benchmark gives all engines the same work. Nothing here depends on a time."""

import json
import os
import subprocess
import sys

import pytest

from matcher import compiling, headline, idioms, sweeps, tools
from matcher.workload import Workload
from support.tools import TESTS


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("engines")


def test_all_engines_find_the_same_rules(directory):
    runner = sweeps.Runner(sweeps.Settings(directory, False, False, sweeps.ENGINES))
    row = runner.measure(Workload(num_rules=12, commutative=1, num_ops=3000), [])
    assert list(row["engines"]) == [*sweeps.ENGINES, "walk"]
    assert 10 < row["matches"] < row["ops"] / 4


def test_engines_that_disagree_are_refused(directory, capfd):
    workload = Workload(num_rules=10, num_ops=3000)
    (payload := directory / "other.mlir").write_text(workload.payload())
    ours, _ = tools.build("interpreter", workload.rules, directory / "a", 60)
    reversed_, _ = tools.build("pdl", workload.rules[::-1], directory / "b", 60)
    with pytest.raises(tools.BenchError):
        tools.time_cases(payload, [f"--engine=ours={ours}", f"--engine=pdl={reversed_}"], 1, 0.001)
    assert "error: pdl finds rule" in capfd.readouterr().err


def test_the_idioms_by_hand_find_what_the_rules_find(directory):
    settings = sweeps.Settings(directory, True, False, ["interpreter", "handwritten"])
    row = sweeps.real_shape(settings)
    assert list(row["engines"]) == ["interpreter", "handwritten", "walk"]

    # Some idioms hold others, as a silu holds a sigmoid, so there may be more than were planted.
    _, planted = idioms.payload()
    payload = directory / "idioms/payload.mlir"
    alone = sweeps.each_rule(tools.INPUTS / "Idioms.td", [], payload, settings)
    found = {name.split()[0]: figures["matches"] for name, figures in alone.items()}
    assert len(planted) == 20
    assert found.keys() == planted.keys()
    assert all(found[name] >= count for name, count in planted.items())
    assert planted.total() <= row["matches"] < 2 * planted.total()


def test_the_headline_divides_the_right_figures():
    def engines(**times):
        return {name.replace("_", "-"): {"ns_per_op": time} for name, time in times.items()}

    rules = [
        {"x": 10, "engines": engines(dag_element=50, dag=25, drr=55)},
        {"x": 1000, "engines": engines(dag_element=100, dag=80, pdl=500, interpreter=250)},
    ]
    results = {
        "sweeps": {"rules": rules},
        "idioms": {"engines": engines(dag_element=200, handwritten=300)},
        "shipped": True,
        "passes": {"ResNet-50": {"raise_ms": 14, "canonicalize_ms": 4}},
        "compile": {compiling.STOCK: 4, "element view, `applyRules`": 7},
    }
    assert [(row[1], *row[3:]) for row in headline.rows(results)] == [
        (5, "at least 4", "yes"),
        (1.1, "at least 1.2", "no"),
        (1.5, "at least 1", "yes"),
        (3.5, "at most 3", "no"),
        (2, "at least 1", "yes"),
        (1.75, "at most 2", "yes"),
        (2, "about 1", None),
        (1.25, "about 1", None),
    ]


def bench(*arguments):
    environment = os.environ | {"PYTHONPATH": str(TESTS.parent / "bench")}
    command = [sys.executable, "-m", "matcher", "--quick", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)


def test_a_users_own_files(tmp_path):
    example = TESTS.parent / "examples" / "plugin"
    done = bench(
        "--rules", example / "Swish.td", "--input", example / "input.mlir", "--output", tmp_path
    )
    assert done.returncode == 0, done.stderr
    (rules,) = json.loads((tmp_path / "results.json").read_text())["rules"].values()
    ((name, figures),) = rules.items()
    assert "Swish.td:" in name
    assert figures["matches"] == 1
    assert name in done.stdout


def test_a_users_own_drr(tmp_path):
    example = TESTS.parent / "examples" / "drr"
    flags = ["--rules", example / "Peephole.td", "--input", example / "input.mlir"]
    flags += ["--output", tmp_path]
    done = bench(*flags)
    assert done.returncode == 1
    assert "undeclared identifier 'sum'" in done.stderr
    assert "Peephole.td does not compile; --prelude names" in done.stderr

    done = bench(*flags, "--prelude", example / "Peephole.h")
    assert done.returncode == 0, done.stderr
    results = json.loads((tmp_path / "results.json").read_text())
    (engines,), (patterns,) = results["drr"].values(), results["rules"].values()
    assert {name: own["matches"] for name, own in engines.items()} == {"drr": 2, "drr-dag": 2}
    assert {name: own["matches"] for name, own in patterns.items()} == {"Min": 1, "AddAdd": 1}
    assert "| drr-dag | 2 |" in done.stdout


def test_a_bad_file_is_named(tmp_path):
    (broken := tmp_path / "broken.mlir").write_text("func.func @f() {\n  nonsense\n}")
    done = bench("--input", broken, "--output", tmp_path)
    assert done.returncode == 1
    assert "broken.mlir:2:3: error" in done.stderr
    assert not (tmp_path / "results.json").exists()
