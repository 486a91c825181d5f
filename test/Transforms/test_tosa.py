"""--up-lower-tosa, by execution. UPRAISE_TOSA_CASES sets the number of random convolutions."""

import os
import re

import numpy as np
import pytest

from support.runtime import Model
from support.stock import Stock
from support.tools import attempt, kernels, opt, run
from support.tosa import FLOATS, TYPES, Case, program, reference, run_tosa, transpose_conv
from support.values import assert_close, assert_same_bits, numbers

SEEDS = range(int(os.environ.get("UPRAISE_TOSA_CASES", "18")))
LOWERINGS = [f"--up-lower-tosa=transpose-conv={how}" for how in ("direct", "decompose")]
INF, NAN = np.inf, np.nan


@pytest.mark.parametrize("seed", SEEDS)
def test_transpose_conv_equals_the_reference_model(seed, tmp_path):
    case = Case.random(seed)
    expected = reference(case.static, case.inputs, tmp_path)
    # Through the runtime, 8-bit floats pass as their bits.
    bits = [
        x.view("V2" if x.itemsize == 2 else "i1") for x in case.inputs if x.dtype in FLOATS.values()
    ]
    inputs = bits + case.inputs[len(bits) :]
    for source in (case.static, case.dynamic):
        for lowering in LOWERINGS:
            lowered = opt(source, lowering)
            assert not re.search(r"tosa\.\w+[ \"(]", lowered)
            assert source is not case.static or not re.search(
                "tensor.dim|cf.assert|[<x][?]", lowered
            )
            assert_close(program(lowered)(*inputs)[0], expected, 8)


@pytest.mark.parametrize("lowering", LOWERINGS)
def test_stock_mlir_can_run_a_lowered_transpose_conv(lowering, tmp_path):
    case = Case.random(9)
    expected = reference(case.static, case.inputs, tmp_path)
    for source in (case.static, case.dynamic):
        np.testing.assert_array_equal(Stock(opt(source, lowering))(*case.inputs)[0], expected)


@pytest.mark.parametrize("seed", [2, 7, 8])
def test_upraise_run_takes_tosa_and_its_types(seed, tmp_path):
    case = Case.random(seed)
    expected = reference(case.static, case.inputs, tmp_path)
    assert_close(run(case.dynamic, case.inputs)[0], expected, 8)


@pytest.mark.parametrize("types", TYPES[-2:], ids=lambda types: types[0])
def test_every_eight_bit_float(types):
    x = np.arange(256, dtype=np.uint8).view(FLOATS[types[0]]).reshape(1, 1, 256, 1)
    mlir = transpose_conv([x.shape, [1] * 4, [1], x.shape], types, (1, 1))
    (actual,) = run(mlir, [x, np.ones([1] * 4, x.dtype), np.zeros(1, np.float16)])
    np.testing.assert_array_equal(actual, x.astype(np.float16))


def test_an_infinite_tap_reaches_only_its_own_outputs():
    mlir = transpose_conv([[1, 1, 2, 1], [1, 1, 3, 1], [1], [1, 1, 5, 1]])
    x, w = np.float32([1, 2]).reshape(1, 1, 2, 1), np.float32([1, 1, INF]).reshape(1, 1, 3, 1)
    assert run_tosa(mlir, [x, w, np.float32([10])])[0].ravel().tolist() == [11, 11, INF, 12, INF]


def with_constant_weight(mlir, values):
    """The weight's argument stays, without a use."""
    t = re.search(r"%w: (tensor<.*?>)", mlir)[1]
    constant = f'%c = "tosa.const"() <{{values = dense<{values}> : {t}}}> : () -> {t}\n'
    return mlir.replace("(%x, %w,", "(%x, %c,").replace("%xz = ", f"{constant}%xz = ")


@pytest.mark.parametrize("is_constant", [False, True])
def test_an_infinite_tap_meets_no_padding(is_constant):
    mlir = transpose_conv([[1, 1, 2, 1], [1, 1, 3, 1], [1], [1, 1, 4, 1]], stride=(1, 1))
    if is_constant:
        mlir = with_constant_weight(mlir, "[[[[1.0], [1.0], [0x7F800000]]]]")
    x, w = np.float32([1, 2]).reshape(1, 1, 2, 1), np.float32([1, 1, INF]).reshape(1, 1, 3, 1)
    assert run_tosa(mlir, [x, w, np.float32([10])])[0].ravel().tolist() == [11, 13, INF, INF]


@pytest.mark.parametrize(
    ("stride", "side", "is_constant", "expected"),
    [(2, 18, False, ["tile", "loops"]), (1, 11, False, ["tile", "loops"]), (1, 11, True, ["tile"])],
)
def test_the_compiler_uses_the_register_tile(stride, side, is_constant, expected):
    mlir = transpose_conv(
        [[1, 8, 8, 32], [16, 4, 4, 32], [16], [1, side, side, 16]], stride=[stride] * 2
    )
    marked = mlir.replace("<{sym_name", "<{arg_attrs = [{}, {up.weight}, {up.weight}], sym_name")
    assert kernels(with_constant_weight(marked, 0.5) if is_constant else marked) == expected


GOOD = [1, 4, 4, 3], [5, 3, 3, 3], [5], [1, 9, 9, 5]
FAULTS = [
    ({1: [5, 3, 3, 2]}, {}, "needs a weight with the input's channels: expected 3, but got 2"),
    ({2: [4]}, {}, "needs one bias, or one for each output channel: expected 5, but got 4"),
    (
        {3: [1, 8, 9, 5]},
        {},
        "height that does not follow from stride and out_pad: expected 9, but got 8",
    ),
    ({3: [2, 9, 9, 5]}, {}, "batch that is not the input's: expected 1, but got 2"),
    (
        {3: [1, 9, 6, 5]},
        {"pad": (0, 0, -3, 0)},
        "width above the 3 that out_pad crops: expected 4, but got 3",
    ),
    (
        {0: [1, 1, 4, 3], 3: [1, "?", 9, 5]},
        {"pad": (-2, -2, 0, 0)},
        "above zero: expected 1, but got -1",
    ),
]


@pytest.mark.parametrize(("changes", "options", "message"), FAULTS)
def test_inconsistent_operands(changes, options, message, tmp_path):
    shapes = [changes.get(i, shape) for i, shape in enumerate(GOOD)]
    inputs = [np.zeros(shape, np.float32) for shape in shapes[:3]]
    done = attempt("upraise-opt", "--up-lower-tosa", text=transpose_conv(shapes, **options))
    assert done.returncode == 1
    assert "<stdin>:5:12: error: 'tosa.transpose_conv2d' op" in done.stderr

    dynamic = transpose_conv([*(["?"] * x.ndim for x in inputs), shapes[3]], **options)
    with pytest.raises(RuntimeError, match=f"<stdin>:5:12: 'tosa.transpose_conv2d' op .*{message}"):
        Model(dynamic)(*inputs)
    with pytest.raises(AssertionError, match=f"<stdin>:5:12: error: .*{message}"):
        run(dynamic, inputs)


def test_a_stride_below_one():
    done = attempt("upraise-opt", "--up-lower-tosa", text=transpose_conv(GOOD, stride=(0, 2)))
    assert done.returncode == 1
    assert re.search(r"<stdin>:5:12: error: .*stride values to be >= 1, got \[0, 2\]", done.stderr)


def one_op(op, x, result, element="f32"):
    t, r = (
        f"tensor<{'x'.join(map(str, shape))}x{e}>"
        for shape, e in [(x.shape, "f32"), (result, element)]
    )
    return run_tosa(
        f"""func.func @main(%x: {t}) -> {r} {{
          %zero = "tosa.const"() <{{values = dense<0.0> : {t}}}> : () -> {t}
          %shift = "tosa.const"() <{{values = dense<0> : tensor<1xi8>}}> : () -> tensor<1xi8>
          %r = tosa.{op.replace("!t", t)} -> {r}
          return %r : {r} }}""",
        [x],
    )[0]


@pytest.mark.parametrize(
    ("op", "expected"),
    [
        ("add %x, %zero : (!t, !t)", [0.0, NAN, INF, -2]),
        ("mul %x, %zero, %shift : (!t, !t, tensor<1xi8>)", [-0.0, NAN, NAN, -0.0]),
        (
            "clamp %x {min_val = 0xFF800000 : f32, max_val = 0x7F800000 : f32, nan_mode = IGNORE} : (!t)",
            [-0.0, -INF, INF, -2],
        ),
        ("identity %x : (!t)", [-0.0, NAN, INF, -2]),
    ],
)
def test_what_upstream_folds_away(op, expected):
    assert_same_bits(one_op(op, np.float32([-0.0, NAN, INF, -2]), [4]), np.float32(expected))


def test_two_negations_saturate():
    t, z = "tensor<3xi8>", "tensor<1xi8>"
    mlir = f"""func.func @main(%x: {t}) -> {t} {{
      %z = "tosa.const"() <{{values = dense<0> : {z}}}> : () -> {z}
      %a = tosa.negate %x, %z, %z : ({t}, {z}, {z}) -> {t}
      %b = tosa.negate %a, %z, %z : ({t}, {z}, {z}) -> {t}
      return %b : {t} }}"""
    assert run_tosa(mlir, [np.int8([-128, 127, 5])])[0].tolist() == [-127, 127, 5]


@pytest.mark.parametrize(("bits", "point", "shape"), [(8, 0, "?"), (8, 3, "3"), (16, 0, "3")])
def test_a_negation_saturates(bits, point, shape):
    t, z, most = f"tensor<{shape}xi{bits}>", f"tensor<1xi{bits}>", 2 ** (bits - 1) - 1
    mlir = f"""func.func @main(%x: {t}) -> {t} {{
      %z = "tosa.const"() <{{values = dense<{point}> : {z}}}> : () -> {z}
      %r = tosa.negate %x, %z, %z : ({t}, {z}, {z}) -> {t}
      return %r : {t} }}"""
    (negated,) = run_tosa(mlir, [np.array([-most - 1, most, 5], f"int{bits}")])
    assert negated.tolist() == [most, 2 * point - most, 2 * point - 5]


def test_extrema_of_infinities():
    x = np.float32([[-INF, -INF], [-INF, np.finfo(np.float32).min]])
    assert one_op("reduce_max %x {axis = 1 : i32} : (!t)", x, [2, 1])[0] == -INF
    assert one_op("reduce_min %x {axis = 1 : i32} : (!t)", -x, [2, 1])[0] == INF
    assert one_op("argmax %x {axis = 1 : i32} : (!t)", x, [2], "i32").tolist() == [0, 1]
    pool = "kernel = array<i64: 1, 2>, stride = array<i64: 1, 2>, pad = array<i64: 0, 0, 1, 1>"
    pooled = one_op(f"max_pool2d %x {{{pool}}} : (!t)", x.reshape(1, 2, 2, 1), [1, 2, 2, 1])
    np.testing.assert_array_equal(numbers(pooled).reshape(2, 2), x)


def test_idioms_in_tosa_are_raised():
    t = "tensor<8xf32>"
    mlir = f"""func.func @main(%x: {t}) -> {t} {{
      %s = tosa.sigmoid %x : ({t}) -> {t}
      %shift = "tosa.const"() <{{values = dense<0> : tensor<1xi8>}}> : () -> tensor<1xi8>
      %y = tosa.mul %x, %s, %shift : ({t}, {t}, tensor<1xi8>) -> {t}
      %r = tosa.clamp %y {{min_val = 0.0 : f32, max_val = 0x7F800000 : f32}} : ({t}) -> {t}
      return %r : {t} }}"""
    model, x = Model(mlir), np.linspace(-4, 4, 8, dtype=np.float32)
    assert model.report["named_ops"] == {"up.silu": 1, "up.relu": 1}
    assert_close(model(x)[0], np.maximum(x / (1 + np.exp(-x)), 0))


@pytest.mark.parametrize(
    ("stride", "bias", "message"),
    [
        (0, "f32", "needs a number of groups, and a stride, a dilation and two pads"),
        (2, "f64", "needs an image, a weight, a bias and a result of one element type"),
        (3, "f32", "has a result width that does not follow from stride and out_pad"),
    ],
)
def test_faults_in_the_extended_op(stride, bias, message):
    types = f"tensor<1x4x2xf32>, tensor<2x3x1xf32>, tensor<2x{bias}>"
    source = f"""func.func @main() {{
      %x, %w, %b = builtin.unrealized_conversion_cast to {types}
      %y = tosa.custom %x, %w, %b {{domain_name = "upraise", operator_name = "transpose_conv",
        implementation_attrs = "", stride = array<i64: {stride}>, dilation = array<i64: 1>,
        out_pad = array<i64: 0, 0>, groups = array<i64: 2>}} : ({types}) -> tensor<1x9x2xf32>
      return
    }}"""
    done = attempt("upraise-opt", "--up-lower-tosa", text=source)
    assert done.returncode == 1
    assert f"<stdin>:3:12: error: 'tosa.custom' op {message}" in done.stderr
