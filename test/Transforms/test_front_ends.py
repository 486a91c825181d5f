"""torch-mlir's own spellings are raised whole, and keep their values."""

import re

import numpy as np
import pytest

from support.stock import Stock
from support.tools import TESTS, opt, run
from support.values import assert_close, assert_same_bits, random_array, signature, special

FILES = sorted((TESTS / "Inputs" / "torch").glob("*.mlir"))

# By the start of a file's name, the longest first: all that computes after raising.
EXACT = {
    "abs_i32": "math.absi",
    "abs": "math.absf",
    "clamp_max": "arith.minnumf",
    "clamp_min": "arith.maxnumf",
    "clamp": "up.clamp",
    "hardtanh": "up.clamp",
    "maximum_i32": "arith.maxsi",
    "maximum": "up.max",
    "minimum_i32": "arith.minsi",
    "minimum": "up.min",
    "quantize": "arith.truncf arith.divf math.roundeven arith.addf up.cast_sat",
    "relu6": "up.clamp",
    "relu": "up.relu",
    "sat_add": "up.add_sat",
    "sat_narrow": "up.cast_sat",
    "sat_sub": "up.sub_sat",
}
ROUNDING = {"gelu": "up.gelu", "layer_norm": "up.layer_norm", "softmax": "up.softmax"}


def expected_ops(path, table):
    return next((ops.split() for start, ops in table.items() if path.stem.startswith(start)), None)


def files_in(table):
    return [pytest.param(path, id=path.stem) for path in FILES if expected_ops(path, table)]


def computing_ops(mlir):
    # What is left of these checks sizes.
    ops = re.findall(r"= ((?:arith|math|up)\.\w+)", mlir)
    return [op for op in ops if op not in ("arith.constant", "arith.cmpi")]


def shapes_of(mlir):
    return [
        ([size or (5, 11)[i - len(shape)] for i, size in enumerate(shape)], element)
        for shape, element in signature(mlir)[0]
    ]


def random_inputs(rng, mlir):
    return [random_array(rng, shape, element) for shape, element in shapes_of(mlir)]


def special_inputs(rng, mlir):
    return [rng.choice(special(element), shape) for shape, element in shapes_of(mlir)]


@pytest.mark.parametrize("path", files_in(EXACT))
def test_exact_idiom(path):
    source, rng = path.read_text(), np.random.default_rng(1)
    raised = opt(source, "--up-raise=fp=exact")
    assert computing_ops(raised) == expected_ops(path, EXACT)
    before, after = Stock(source), Stock(opt(raised, "--up-expand"))
    for make in [special_inputs] * 200 + [random_inputs] * 20:
        inputs = make(rng, source)
        assert_same_bits(after(*inputs)[0], before(*inputs)[0])
    inputs = special_inputs(rng, source)
    assert_same_bits(run(source, inputs)[0], before(*inputs)[0])


def reference_for(source):
    """torch-mlir's tanh gelu has a wrong sqrt(2/pi), which raising corrects."""
    return Stock(source.replace("7.977240e-01", "0.7978845608"))


@pytest.mark.parametrize("path", files_in(ROUNDING))
def test_rounding_idiom(path):
    source, rng = path.read_text(), np.random.default_rng(1)
    raised = opt(source, "--up-raise")
    assert computing_ops(raised) == expected_ops(path, ROUNDING)
    assert "linalg." not in raised
    assert "up." not in opt(source, "--up-raise=fp=exact")
    before, after = reference_for(source), Stock(opt(raised, "--up-expand"))
    for unusual in [None, np.nan, np.inf, -np.inf] * 10:
        inputs = random_inputs(rng, source)
        if unusual is not None and inputs[0].dtype.kind == "f":
            inputs[0][0, 0] = inputs[0][1] = unusual
        assert_close(after(*inputs)[0], before(*inputs)[0], 8)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_file_compiles_to_the_same_values(path):
    source = path.read_text()
    inputs = random_inputs(np.random.default_rng(2), source)
    assert_close(run(source, inputs)[0], reference_for(source)(*inputs)[0])
