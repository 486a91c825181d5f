"""Rules at and past the limits of docs/rules.md, under caps on memory and time."""

import functools
import os
import resource
import subprocess

import numpy as np
import pytest

from support.tools import BUILD, run

HEAD = 'include "upraise/Rules.td"\n'


def _cap():
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
    # The sanitizer reserves terabytes.
    if "ASAN_OPTIONS" not in os.environ:
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))


@pytest.fixture
def tool(tmp_path):
    def tool(name, *arguments, rules, mlir=""):
        (tmp_path / "R.td").write_text(HEAD + rules)
        command = [BUILD / "bin" / name, *arguments]
        return subprocess.run(
            command,
            input=mlir,
            cwd=tmp_path,
            preexec_fn=_cap,
            capture_output=True,
            text=True,
            check=False,
        )

    return tool


def nested(depth):
    return f"def R : Rule<{'(Arith_NegFOp ' * depth}$x{')' * depth}, (same $x)>;"


def doubling(kind, levels):
    if kind == "defvar":
        lines = [f"defvar v{i + 1} = (Arith_SubIOp v{i}, v{i});" for i in range(levels)]
        return "defvar v0 = 1; " + "".join(lines) + f"def R : Rule<v{levels}, (same 0)>;"
    lines = [
        f"def V{i + 1} : Fragment<(ins), (Arith_SubIOp (V{i}), (V{i}))>;" for i in range(levels)
    ]
    return (
        "def V0 : Fragment<(ins), (Math_AbsIOp $x)>;"
        + "".join(lines)
        + f"def R : Rule<(V{levels}), (same 0)>;"
    )


def stacked(levels, calls=1):
    lines = [f"def V{i + 1} : Fragment<(ins $x), (Math_AbsIOp (V{i} $x))>;" for i in range(levels)]
    rules = "def V0 : Fragment<(ins $x), (Math_AbsIOp $x)>;" + "".join(lines)
    return rules + f"def R : Rule<{f'(V{levels} ' * calls}$x{')' * calls}, (same $x)>;"


PAST_A_LIMIT = {
    "brackets are nested more than 512 deep": nested(20000),
    "in 'R': it is nested more than 256 deep": nested(257),
    "includes are nested more than 64 deep": 'include "R.td"\n',
    "in 'R': it has more than 100000 nodes": doubling("defvar", 17),
    "in 'R': its fragments expand to more than 100000 nodes": doubling("fragment", 60),
    "in 'R': its fragments are nested more than 256 deep": stacked(100, calls=3),
    "it is nested more than 256 deep": stacked(5000),
    "in 'R': a match takes more than 2048 steps": doubling("fragment", 12),
}


@pytest.mark.parametrize("message", PAST_A_LIMIT)
def test_a_rule_past_a_limit(tool, message):
    done = tool("upraise-tblgen", "R.td", rules=PAST_A_LIMIT[message])
    assert done.returncode == 1
    assert any("R.td:" in line and message in line for line in done.stderr.splitlines()), (
        done.stderr[:999]
    )


@pytest.mark.parametrize("rules", [nested(256), doubling("fragment", 8), stacked(120)], ids=len)
def test_a_rule_just_within_the_limits(tool, rules):
    assert "struct RRules" in tool("upraise-tblgen", "R.td", rules=rules).stdout
    assert tool("upraise-opt", "--up-raise=rules=R.td", rules=rules).returncode == 0


def function(lines):
    body = "\n".join(f"%v{i + 1} = {line} : i32" for i, line in enumerate(lines))
    return f"func.func @main(%v0: i32, %y: i32) -> i32 {{\n{body}\nreturn %v{len(lines)} : i32 }}"


def test_a_hundred_commutative_ops(tool):
    pattern = functools.reduce(lambda inner, _: f"(Arith_AddIOp {inner}, $y)", range(100), "$x")
    rules = f"def R : Rule<{pattern}, (Arith_AddIOp $x, (Arith_MulIOp $y, 100))>;"
    lines = [f"arith.addi %v{i}, %y" if i % 3 else f"arith.addi %y, %v{i}" for i in range(100)]
    raised = tool("upraise-opt", "--up-raise=rules=R.td", rules=rules, mlir=function(lines)).stdout
    assert raised.count("arith.addi") == 1
    assert run(raised, [np.int32(7), np.int32(3)]) == [307]


def tree(levels):
    """It fails only after all of its sums have been laid over some op."""
    sums = functools.reduce(
        lambda x, _: f"(Arith_AddIOp {x}, {x})", range(levels), "(Arith_AddIOp $_, $_)"
    )
    return f"def R : Rule<(where (Arith_SubIOp (Arith_SubIOp {sums}, $_), $a), (isConstant $a)), (same 0)>;"


def test_a_sum_of_twins_is_tried_in_one_order(tool):
    lines = [f"arith.addi %v{i}, %v{i}" for i in range(8)]
    lines += ["arith.subi %v8, %y", "math.absi %y", "arith.subi %v9, %v10"]
    done = tool("upraise-opt", "--up-raise=rules=R.td", rules=tree(6), mlir=function(lines))
    assert (done.returncode, done.stdout.count("arith.addi")) == (0, 8)


def test_a_search_that_does_not_end(tool):
    lines = ["arith.addi %v0, %v0", *(f"arith.addi %v{i + 1}, %v{i}" for i in range(19))]
    lines += ["arith.subi %v20, %y", "math.absi %y", "arith.subi %v21, %v22"]
    done = tool("upraise-opt", "--up-raise=rules=R.td", rules=tree(6), mlir=function(lines))
    assert done.returncode == 1
    assert (
        "<stdin>:24:8: error: a rule can be laid over these ops in more than 4194304" in done.stderr
    )
