"""What real front ends emit is raised whole, and keeps its values."""

import functools
import re
from collections import Counter

import numpy as np
import pytest

from support.stock import stock_of_each
from support.tools import IS_MLIR_21, TESTS, opt_each, run
from support.values import (
    assert_close,
    assert_same_bits,
    convert,
    numbers,
    random_array,
    signature,
    special,
)

FOLDERS = ["torch", "tosa", "stablehlo", "spellings", "traps"]
SOURCES = {
    f"{folder}/{path.stem}": path.read_text()
    for folder in FOLDERS
    for path in sorted((TESTS / "Inputs" / folder).glob("*.mlir"))
    if not (IS_MLIR_21 and path.stem == "map_reads_init")
}

# By the start of a file's name, the longest first: the op that it becomes.
EXACT = {
    "abs_diff": "up.abs_diff",
    "abs": "linalg.abs|math.abs",
    "argmax": "up.argmax",
    "argmin": "up.argmin",
    "average": "up.average",
    "bmm": "linalg.batch_matmul",
    "clamp_m": "up.clamp|arith.m|linalg.m",
    "clamp": "up.clamp",
    "dequantize": "up.dequantize",
    "hardtanh": "up.clamp",
    "max_pool": "linalg.pooling",
    "maximum": "up.max|linalg.max",
    "minimum": "up.min|linalg.min",
    "quantize": "up.quantize",
    "relu6": "up.clamp",
    "relu": "up.relu|up.clamp",
    "sat_add": "up.add_sat",
    "sat_narrow": "up.cast_sat",
    "sat_sub": "up.sub_sat",
}
# These also have arithmetic that is no part of the idiom.
EXACT_AMONG_OTHERS = {
    "avg_pool": "linalg.pooling",
    "conv": "linalg.conv",
    "depthwise": "linalg.depthwise",
    "linear": "linalg.(batch_)?matmul",
}
ROUNDING = [
    *(
        "attention",
        "elu",
        "gelu",
        "group_norm",
        "hardsigmoid",
        "hardswish",
        "layer_norm",
        "leaky_relu",
    ),
    *("log_softmax", "mish", "rms_norm", "rotary", "sigmoid", "silu", "softmax", "softplus"),
]
NOT_WHOLE = {
    "stablehlo/group_norm": "its statistics are gathered through tables of indices",
    "torch/group_norm": "its statistics are gathered through tables of indices",
    "spellings/attention.bias_bf16.torch": "the query is scaled in bf16, before the idiom",
    "spellings/attention.bias_bf16.tosa": "the query is scaled in bf16, before the idiom",
    "spellings/attention.eager_dynamic.torch": "tensor.reshape, with computed sizes",
    "spellings/layer_norm.two_axes.tosa": "one reduction for each axis",
    "spellings/softplus.beta.tosa": "a product with the reciprocal of beta",
}
# Ops that move data or check sizes.
NO_WORK = re.compile(
    r"arith\.(constant|cmpi|maxui .* index)|linalg\.(broadcast|copy|fill|generic|transpose|yield)"
)


def idiom_of(name, table):
    folder, stem = name.split("/")
    return next((start for start in table if folder != "traps" and stem.startswith(start)), None)


def working_ops(mlir):
    ops = re.findall(r"= ((?:arith|linalg|math|up)\.\w+.*)", mlir)
    return [op.split()[0] for op in ops if not NO_WORK.match(op)]


@functools.cache
def after(*passes):
    return dict(zip(SOURCES, opt_each(SOURCES.values(), *passes), strict=True))


@functools.cache
def compiled(*passes):
    return dict(zip(SOURCES, stock_of_each(list(after(*passes).values())), strict=True))


def inputs_of(name, make):
    sizes = (2, 3, 5, 11)
    return [
        make([size or sizes[i - len(shape)] for i, size in enumerate(shape)], element)
        for shape, element in signature(SOURCES[name])[0]
    ]


def random_inputs(rng, name):
    return inputs_of(name, functools.partial(random_array, rng))


def special_inputs(rng, name):
    return inputs_of(
        name,
        lambda shape, element: (
            rng.choice(special(element), shape) if element != "i1" else rng.random(shape) < 0.5
        ),
    )


def names_in(*tables):
    return [name for name in SOURCES if any(idiom_of(name, table) for table in tables)]


@pytest.mark.parametrize("name", names_in(EXACT, EXACT_AMONG_OTHERS))
def test_exact_idiom_is_raised(name):
    table = EXACT | EXACT_AMONG_OTHERS
    idiom, ops = idiom_of(name, table), working_ops(after("--up-raise=fp=exact")[name])
    assert len([op for op in ops if re.match(table[idiom], op)]) == 1
    assert len(ops) == 1 or idiom in EXACT_AMONG_OTHERS


@pytest.mark.parametrize("name", names_in(ROUNDING))
def test_rounding_idiom_is_raised(name):
    op = f"up.{idiom_of(name, ROUNDING)}"
    assert (working_ops(after("--up-raise")[name]) == [op]) == (name not in NOT_WHOLE)
    assert op not in working_ops(after("--up-raise=fp=exact")[name])


@pytest.mark.parametrize("fp", ["exact", "rounding"])
def test_raising_twice_changes_nothing(fp):
    once = list(after(f"--up-raise=fp={fp}").values())
    assert opt_each(once, f"--up-raise=fp={fp}") == once


@pytest.mark.parametrize(
    "first",
    [
        ["--canonicalize"],
        ["--linalg-generalize-named-ops"],
        ["--linalg-fuse-elementwise-ops"],
        ["--linalg-generalize-named-ops", "--linalg-fuse-elementwise-ops", "--canonicalize"],
    ],
    ids=" ".join,
)
def test_the_same_ops_come_after_other_passes(first):
    def found(raised):
        # With TOSA's transposes fused into it, a pool has a layout that linalg has no op for.
        left_out = [*NOT_WHOLE, *["tosa/max_pool2d"] * (len(first) > 1)]
        whole = [name for name in names_in(EXACT, ROUNDING) if name not in left_out]
        return {name: Counter(working_ops(raised[name])) for name in whole}

    assert found(after(*first, "--up-raise")) == found(after("--up-raise"))


@pytest.mark.parametrize("name", SOURCES)
def test_exact_raising_keeps_every_bit(name):
    rng, before = np.random.default_rng(1), compiled()[name]
    raisings = ["--up-raise=fp=exact", *["--up-raise"] * (name in names_in(EXACT))]
    # An assertion in this one ends the process on a NaN.
    makers = [random_inputs] * 5 + [special_inputs] * 40 * ("zero element" not in SOURCES[name])
    for make in makers:
        inputs = make(rng, name)
        if "fptosi" in SOURCES[name] and "torch/" not in name:
            inputs = [np.nan_to_num(each) for each in inputs]
        for raising in raisings:
            results = compiled(raising, "--up-expand")[name](*inputs)
            for actual, expected in zip(results, before(*inputs), strict=True):
                assert_same_bits(actual, expected)


def roundings_allowed(name):
    """Raising corrects a rough constant, which moves a result by more than a rounding."""
    source = SOURCES[name]
    if "7.977240e-01" in source or "1.414210" in source or "0.707108" in source:
        return 500
    return 2**29 if "tosa/gelu" in name and "f64" in name else 16


@pytest.mark.parametrize("name", SOURCES)
def test_rounding_raising_stays_close(name):
    rng = np.random.default_rng(2)
    before, raised = compiled()[name], compiled("--up-raise", "--up-expand")[name]
    for _ in range(5):
        inputs = random_inputs(rng, name)
        for actual, expected in zip(raised(*inputs), before(*inputs), strict=True):
            assert_close(actual, expected, roundings_allowed(name))


@pytest.mark.parametrize(
    "name", [n for n in names_in(ROUNDING) if "zero element" not in SOURCES[n]]
)
@pytest.mark.parametrize("unusual", [np.nan, np.inf, -np.inf])
def test_a_nan_of_the_source_stays(name, unusual):
    inputs = random_inputs(np.random.default_rng(3), name)
    first = inputs[0].reshape(-1, inputs[0].shape[-1])
    first[0, 0] = first[1] = convert(unusual, signature(SOURCES[name])[0][0][1])
    expected = numbers(compiled()[name](*inputs)[0])
    actual = numbers(compiled("--up-raise", "--up-expand")[name](*inputs)[0])
    assert np.isnan(actual[np.isnan(expected)]).all()
    if np.isnan(unusual):
        assert np.isnan(expected[np.isnan(actual)]).all()
    both = np.isfinite(actual) & np.isfinite(expected)
    np.testing.assert_allclose(actual[both], expected[both], rtol=0.1, atol=0.1)


@pytest.mark.parametrize(
    "name", [name for name in SOURCES if name.startswith(("torch/", "traps/"))]
)
def test_compiled_code_has_the_same_values(name):
    inputs = random_inputs(np.random.default_rng(4), name)
    expected = compiled()[name](*inputs)
    for actual, wanted in zip(
        run(SOURCES[name], inputs, results=len(expected)), expected, strict=True
    ):
        assert_close(actual, wanted, roundings_allowed(name))
