"""The TOSA ops that have lowerings of ours, against the reference model."""

import numpy as np
import pytest

from support.tosa import program
from support.tosa_ops import NUMPY, Constant, Op, Shape, arrays, typed
from support.values import assert_close

INF, NAN = np.inf, np.nan
EIGHT_BITS = ["f8E4M3FN", "f8E5M2"]


def resize(x, scale, offset, border, mode, element):
    sizes = [
        ((x.shape[1 + i] - 1) * scale[2 * i] - offset[i] + border[i]) // scale[2 * i + 1] + 1
        for i in range(2)
    ]
    operands = [x, Shape(scale), Shape(offset), Shape(border)]
    shape = [x.shape[0], *sizes, x.shape[3]]
    return Op("resize", operands, shape, element, f"mode = #tosa.resize_mode<{mode}>")


# The image, the scale, the offset and the border.
GEOMETRIES = [
    ((2, 3), [4, 2, 4, 2], [-1, -1], [1, 1]),
    ((5, 1), [3, 2, 5, 1], [-3, -2], [1, 2]),
    ((9, 4), [2, 5, 2048, 1024], [3, -2048], [-3, 1024]),
]


@pytest.mark.parametrize(
    ("element", "mode", "result"),
    [
        ("i8", "BILINEAR", "i32"),
        ("i16", "BILINEAR", "i48"),
        ("i8", "NEAREST_NEIGHBOR", "i8"),
        ("f32", "BILINEAR", "f32"),
        ("f16", "NEAREST_NEIGHBOR", "f16"),
    ],
)
@pytest.mark.parametrize(("image", "scale", "offset", "border"), GEOMETRIES)
def test_resize(element, mode, result, image, scale, offset, border, tmp_path):
    top = 2**15 if element == "i16" else 2**7
    x = typed(np.random.default_rng(0).integers(-top, top, (2, *image, 3)), element)
    x[0, 0, 0] = [-top, top - 1, INF if "f" in element else 0]
    op = resize(x, scale, offset, border, mode, result)
    dynamic = (0, 1, 2, 3) if image == (2, 3) else ()
    assert_close(program(op.mlir(dynamic))(x)[0], op.expected(tmp_path))


ROWS = [
    *([NAN, NAN, NAN], [NAN, 1, 2], [1, NAN, 0], [3, 3, NAN], [NAN, -INF, -INF], [2, NAN, NAN]),
    *([-INF, NAN, -INF], [-INF, -INF, -INF], [NAN, INF, NAN], [NAN, NAN, -INF], [-1, -2, 0.5]),
]


@pytest.mark.parametrize("element", ["f32", "f16", "f8E5M2"])
@pytest.mark.parametrize("mode", ["IGNORE", "PROPAGATE"])
def test_extrema_among_nans(element, mode, tmp_path):
    x, n, mode = typed(ROWS, element), len(ROWS), f"nan_mode = #tosa.nan_mode<{mode}>"
    window = arrays(kernel=[1, 3], stride=[2, 1], pad=[0, 0, 1, 2])
    ops = [
        Op("argmax", [x], [n], "i32", f"axis = 1 : i32, {mode}"),
        Op("argmax", [x.T.copy()], [n], "i32", f"axis = 0 : i32, {mode}"),
        Op("max_pool2d", [x.reshape(1, n, 3, 1)], [1, 6, 4, 1], element, f"{window}, {mode}"),
    ]
    if element == "f32":
        ops += [
            Op(f"reduce_{m}", [x], [n, 1], element, f"axis = 1 : i32, {mode}")
            for m in ("max", "min")
        ]
    for op in ops:
        expected = op.expected(tmp_path)
        np.testing.assert_array_equal(op.actual(), expected, op.name)
        if element == "f32" and "IGNORE" in mode and "reduce" not in op.name:
            dynamic = program(op.mlir((0, 1, 2, 3)))(*op.inputs)[0]
            np.testing.assert_array_equal(dynamic, expected, op.name)


@pytest.mark.parametrize("narrow", EIGHT_BITS)
@pytest.mark.parametrize("wide", ["f32", "f16", "bf16"])
def test_casts_of_eight_bit_floats(narrow, wide, tmp_path):
    each = np.arange(256, dtype=np.uint8).view(NUMPY[narrow])
    # All upper halves have each tie, and what is beside it. A bit below them breaks the ties.
    x = np.arange(2**16, dtype=np.uint32)
    x = np.concatenate([x << 16, x << 16 | 1]) if wide == "f32" else x.astype(np.uint16)
    x = x.view(NUMPY[wide]).reshape(-1, 256)
    for op in (Op("cast", [each], [256], wide), Op("cast", [x], x.shape, narrow)):
        actual, expected = op.actual(), op.expected(tmp_path)
        np.testing.assert_array_equal(actual, expected)
        assert (np.signbit(actual) == np.signbit(expected))[~np.isnan(expected)].all()


@pytest.mark.parametrize("element", EIGHT_BITS)
def test_sums_of_eight_bit_floats(element, tmp_path):
    rng, zeros = np.random.default_rng(1), [Constant(0, element)] * 2

    def random(*shape, element=element):
        """Small whole numbers, so that an accumulator of f16 rounds nothing."""
        return typed(rng.integers(-4, 5, shape), element)

    def convolution(name, x, weight, shape):
        rank = x.ndim - 2
        geometry = arrays(pad=[1, 0] * rank, stride=[1] * rank, dilation=[1] * rank)
        operands = [x, weight, random(shape[-1], element="f16"), *zeros]
        return Op(name, operands, shape, "f16", f"acc_type = f16, {geometry}")

    window = arrays(kernel=[2, 2], stride=[1, 1], pad=[1, 0, 0, 1])
    for op in [
        Op("matmul", [random(2, 3, 17), random(2, 17, 5), *zeros], [2, 3, 5], "f16"),
        convolution("conv2d", random(1, 4, 5, 3), random(7, 2, 3, 3), [1, 4, 4, 7]),
        convolution("conv3d", random(1, 2, 3, 3, 2), random(3, 2, 2, 2, 2), [1, 2, 3, 3, 3]),
        convolution("depthwise_conv2d", random(1, 4, 5, 3), random(2, 3, 3, 2), [1, 4, 4, 6]),
        Op("avg_pool2d", [random(2, 4, 5, 3), *zeros], [2, 4, 5, 3], element, f"acc_type = f16, {window}"),
        Op("max_pool2d", [random(2, 4, 5, 3)], [2, 4, 5, 3], element, window),
    ]:  # fmt: skip
        np.testing.assert_array_equal(op.actual(), op.expected(tmp_path), op.name)
