"""All that a stage decides is in the IR that it prints."""

import re

import pytest

from support.tools import TESTS, attempt, run_tool

PROGRAMS = [
    *sorted((TESTS / "Inputs/stages").glob("*.mlir")),
    TESTS / "Inputs/torch/layer_norm_dynamic.mlir",
]


def stage_names():
    done = attempt("upraise-compile", PROGRAMS[0], "--stages=?")
    return re.search(r"choose from (.*)", done.stderr)[1].split(", ")


@pytest.mark.parametrize("source", PROGRAMS, ids=lambda path: path.stem)
def test_one_process_for_each_stage_gives_the_same_library(source, tmp_path):
    whole, stepwise = tmp_path / "whole.so", tmp_path / "stepwise.so"
    # Only the first stage hears of the CPU.
    flags = ["--cpu=x86-64-v3"]
    run_tool("upraise-compile", source, "-o", whole, *flags)
    for name in stage_names():
        flags += [f"--stages={name}", "--mlir-print-debuginfo", "-o", tmp_path / f"{name}.mlir"]
        run_tool("upraise-compile", source, *flags)
        source, flags = tmp_path / f"{name}.mlir", []
    run_tool("upraise-compile", source, f"--start-after-stage={name}", "-o", stepwise)
    assert stepwise.read_bytes() == whole.read_bytes()


def test_compiling_goes_on_from_a_stage_in_the_middle(tmp_path):
    whole, resumed = tmp_path / "whole.so", tmp_path / "resumed.so"
    source = TESTS / "Inputs/stages/weights.mlir"
    printed = attempt("upraise-compile", source, "-o", whole, "--print-after-stage=group").stderr
    run_tool("upraise-compile", "-", "--start-after-stage=group", "-o", resumed, text=printed)
    assert resumed.read_bytes() == whole.read_bytes()
