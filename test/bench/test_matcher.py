"""The matcher benchmark gives all engines the same work. Nothing here depends on a time."""

import json
import os
import subprocess
import sys

import pytest

from matcher import sweeps, tools
from matcher.workload import Workload
from support.tools import TESTS


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("engines")


def test_all_engines_find_the_same_rules(directory):
    runner = sweeps.Runner(sweeps.Settings(directory, False, False, sweeps.ENGINES))
    row = runner.measure(Workload(num_rules=12, commutative=1, num_ops=3000), [])
    assert list(row["engines"]) == ["walk", *sweeps.ENGINES]
    assert 10 < row["matches"] < row["ops"] / 4


def test_engines_that_disagree_are_refused(directory, capfd):
    workload = Workload(num_rules=10, num_ops=3000)
    (payload := directory / "other.mlir").write_text(workload.payload())
    ours, _ = tools.build("interpreter", workload.rules, directory / "a", 60)
    reversed_, _ = tools.build("pdl", workload.rules[::-1], directory / "b", 60)
    with pytest.raises(tools.BenchError):
        tools.time_cases(payload, [f"--engine=ours={ours}", f"--engine=pdl={reversed_}"], 1, 0.001)
    assert "error: pdl finds rule" in capfd.readouterr().err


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


def test_a_bad_file_is_named(tmp_path):
    (broken := tmp_path / "broken.mlir").write_text("func.func @f() {\n  nonsense\n}")
    done = bench("--input", broken, "--output", tmp_path)
    assert done.returncode == 1
    assert "broken.mlir:2:3: error" in done.stderr
    assert not (tmp_path / "results.json").exists()
