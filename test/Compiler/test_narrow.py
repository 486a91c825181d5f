"""Products of bytes and of 16-bit floats against NumPy, with each dot step and at each remainder."""

import itertools

import numpy as np
import pytest

from support.narrow import STEP_CPUS, Module, bytes_at_limits, convolved, floats, read_as, tensor
from support.tools import report
from support.values import convert, numbers

SIGNS = ["signed", "unsigned"]
EXTENSIONS = {"signed": "extsi", "unsigned": "extui"}
# Each remainder of a word and of the unrolled steps, and a sum that is cut into parts.
DEPTHS = [1, 2, 3, 4, 5, 6, 7, 8, 19, 26, 67, 4999]
# With a step for bytes, with one for their halves, and with one for bf16.
VNNI, AVX2, BF16 = "--cpu=cascadelake", "--cpu=x86-64-v3", "--cpu=cooperlake"


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def shapes():
    return zip(itertools.cycle([1, 7, 13, 2]), DEPTHS, itertools.cycle([17, 70, 8, 1, 33]))


def fired(module, cpu):
    return report(module.mlir, cpu)["lowered"]


@pytest.mark.parametrize("cpu", STEP_CPUS)
def test_sums_of_bytes_are_exact(cpu, rng):
    module = Module()
    signs = itertools.cycle([*itertools.product(SIGNS, SIGNS), ("unsigned", "signed")])
    for (m, k, n), (left, right) in zip(shapes(), signs, strict=False):
        a, b = bytes_at_limits(rng, (m, k)), bytes_at_limits(rng, (k, n))
        c = rng.integers(-(2**31), 2**31, (m, n), np.int32)
        factors = [
            module.cast(EXTENSIONS[left], module.argument(a, "i8"), "i32"),
            module.cast(EXTENSIONS[right], module.argument(b, "i8", k % 2), "i32"),
        ]
        sums = module.linalg("matmul", factors, module.argument(c, "i32"))
        module.expect(sums, read_as(left, a) @ read_as(right, b) + c)
    assert "IntegerTile" in module.check(cpu).report["lowered"]


@pytest.mark.parametrize("cpu", STEP_CPUS)
def test_the_largest_products(cpu):
    module = Module()
    for element, left, right in [("i8", -1, -128), ("i8", -1, 127), ("i16", -32768, -32768)]:
        dtype = np.int8 if element == "i8" else np.int16
        a, b = np.full((7, 70000), left, dtype), np.full((70000, 3), right, dtype)
        x, w = module.argument(a, element), module.argument(b, element, True)
        if element == "i8":
            x, w, a = (
                module.cast("extui", x, "i32"),
                module.cast("extsi", w, "i32"),
                a.view(np.uint8),
            )
        sums = module.linalg("matmul", [x, w], module.zeros((7, 3), "i32"))
        module.expect(sums, a.astype(np.int64) @ b.astype(np.int64))
    module.check(cpu)


@pytest.mark.parametrize("cpu", STEP_CPUS)
@pytest.mark.parametrize("element", ["bf16", "f16"])
def test_narrow_floats(element, cpu, rng):
    module = Module()
    for m, k, n in shapes():
        (a, x), (b, w) = floats(rng, (m, k), element), floats(rng, (k, n), element)
        if m > 2:
            x[1, 0], x[2, -1], w[-1, 0] = np.nan, np.inf, -np.inf
            a, b = convert(x, element), convert(w, element)
        factors = [module.argument(a, element), module.argument(b, element, k % 2)]
        with np.errstate(invalid="ignore"):
            module.expect(module.linalg("matmul", factors, module.zeros((m, n), "f32")), x @ w)
    module.check(cpu, roundings=64)


def test_exact_code_keeps_subnormal_factors():
    module = Module()
    a, b = convert(np.full((9, 4), 2.0**-130), "bf16"), convert(np.full((4, 5), 2.0**120), "bf16")
    factors = [module.argument(a, "bf16"), module.argument(b, "bf16", True)]
    module.expect(
        module.linalg("matmul", factors, module.zeros((9, 5), "f32")), np.full((9, 5), 2.0**-8)
    )
    module.check("", "--fp=exact")
    assert "BFloat16Tile" in fired(module, BF16)


@pytest.mark.parametrize("cpu", STEP_CPUS)
@pytest.mark.parametrize("element", ["i8", "bf16"])
def test_dynamic_sizes(element, cpu, rng):
    model = None
    for m, k, n in shapes():
        module, wide = Module(), "i32" if element == "i8" else "f32"
        if element == "i8":
            a, b = bytes_at_limits(rng, (m, k)), bytes_at_limits(rng, (k, n))
        else:
            a, b = (convert(rng.integers(-9, 9, shape), element) for shape in [(m, k), (k, n)])
        c = convert(np.zeros((m, n)), wide)
        x, w, init = (
            module.argument(*each, dynamic=(0, 1))
            for each in [(a, element), (b, element), (c, wide)]
        )
        expected = numbers(a).astype(np.int64) @ numbers(b).astype(np.int64)
        module.expect(module.linalg("matmul", [x, w], init), expected)
        model = model or module.check(cpu)
        np.testing.assert_array_equal(model(a, b, c)[0], expected)


@pytest.mark.parametrize("cpu", ["x86-64-v3", ""])
def test_other_spellings_reach_the_same_kernel(cpu, rng):
    module = Module()
    a, b = bytes_at_limits(rng, (9, 22)), bytes_at_limits(rng, (22, 19))
    factors = [module.argument(a, "i8"), module.argument(b, "i8", True)]
    for y, z in [(0, 0), (-128, 0), (3, 127)]:
        zeros = [module.constant(y, "i32"), module.constant(z, "i32")]
        sums = module.linalg("quantized_matmul", factors + zeros, module.zeros((9, 19), "i32"))
        module.expect(sums, (read_as("signed", a) - y) @ (read_as("signed", b) - z))

    a, b = bytes_at_limits(rng, (2, 5, 8, 2)), bytes_at_limits(rng, (3, 5, 16, 2))
    factors = [module.argument(a, "i8"), module.argument(b, "i8")]
    sums = module.linalg("mmt4d", factors, module.zeros((2, 3, 8, 16), "i32"))
    module.expect(sums, np.einsum("akmc,bknc->abmn", a.astype(np.int64), b.astype(np.int64)))

    a, b = bytes_at_limits(rng, (9, 6, 4)), bytes_at_limits(rng, (6, 21, 4))
    maps = ", ".join(
        f"affine_map<(m, n, k, v) -> ({each})>" for each in ["m, k, v", "k, n, v", "m, n"]
    )
    factors = [module.argument(a, "i8"), module.argument(b, "i8", True)]
    sums = module.linalg(
        f"contract indexing_maps = [{maps}]", factors, module.zeros((9, 21), "i32")
    )
    module.expect(sums, np.einsum("mkv,knv->mn", a.astype(np.int64), b.astype(np.int64)))

    x, w = bytes_at_limits(rng, (1, 6, 7, 5)), bytes_at_limits(rng, (18, 3, 3, 5))
    zeros = [
        module.add(f'"tosa.const"() <{{values = dense<{n}> : {t}}}> : () -> {t}', t)
        for n, t in [(7, "tensor<18xi32>"), (-9, "tensor<1xi8>"), (4, "tensor<1xi8>")]
    ]
    names, types = zip(
        module.argument(x, "i8"), module.argument(w, "i8", True), *zeros, strict=True
    )
    geometry = "acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>"
    out = tensor((1, 6, 7, 18), "i32")
    sums = module.add(
        f"tosa.conv2d {', '.join(names)} {{{geometry}}} : ({', '.join(types)}) -> {out}", out
    )
    x = np.pad(read_as("signed", x).transpose(0, 3, 1, 2) + 9, [(0, 0), (0, 0), (1, 1), (1, 1)])
    module.expect(
        sums, convolved(x, read_as("signed", w).transpose(0, 3, 1, 2) - 4).transpose(0, 2, 3, 1) + 7
    )
    module.check(cpu)
    assert fired(module, VNNI)["IntegerTile"] == fired(module, AVX2)["IntegerTile"] == 6


def add_convolution(module, rng, image, filters, stride, dilation, sign, has_zeros):
    """Of dequantized bytes, with a scale, and perhaps a zero point, for each filter."""
    x, w = bytes_at_limits(rng, image), bytes_at_limits(rng, filters)
    scales, zeros = rng.random(len(w)).astype(np.float32), bytes_at_limits(rng, len(w)) * has_zeros
    half, seven = module.constant(0.5, "f32"), module.constant(7.0, "f32")
    padded = module.pad(
        module.dequantize(sign, module.argument(x, "i8"), half, seven), image, [0, 0, 1, 1], 0.0
    )
    is_depthwise = filters[1] == 1 and image[1] > 1
    loops = "f, h, w" if is_depthwise else "f, c, h, w"
    maps = [f"({loops}) -> ({loops})", *[f"({loops}) -> (f)"] * (1 + has_zeros)]
    weights = [(w[:, 0] if is_depthwise else w, "i8"), (scales, "f32"), (zeros, "i8")][
        : 2 + has_zeros
    ]
    real = module.dequantize(
        "signed", *(module.argument(*each, True) for each in weights), maps=maps
    )
    x = np.pad((read_as(sign, x) - 7) * 0.5, [(0, 0), (0, 0), (1, 1), (1, 1)])
    w = (read_as("signed", w) - zeros[:, None, None, None]) * scales[:, None, None, None]
    expected = convolved(x, w, stride, dilation)
    op = "depthwise_conv_2d_nchw_chw" if is_depthwise else "conv_2d_nchw_fchw"
    op += f" {{strides = dense<{stride}> : vector<2xi64>, dilations = dense<{dilation}> : vector<2xi64>}}"
    module.expect(module.linalg(op, [padded, real], module.zeros(expected.shape, "f32")), expected)


@pytest.mark.parametrize("cpu", STEP_CPUS)
def test_dequantized_convolutions_sum_integers(cpu, rng):
    module = Module()
    cases = [
        ((1, 3, 19, 37), (20, 3, 7, 7), 2, 1, "unsigned", False),
        ((2, 6, 9, 8), (7, 6, 3, 2), 1, 2, "signed", True),
        ((1, 1, 5, 5), (33, 1, 3, 3), 1, 1, "signed", False),
        ((1, 68, 6, 5), (65, 68, 1, 1), 1, 1, "unsigned", True),
        ((1, 19, 9, 11), (19, 1, 3, 3), 2, 1, "unsigned", True),
    ]
    for case in cases:
        add_convolution(module, rng, *case)
    lowered = module.check(cpu).report["lowered"]
    assert lowered["SumLevels"] == lowered["WidenAfterPad"] == len(cases)


@pytest.mark.parametrize(
    "miss",
    [
        "scale along the sum",
        "broken zero point",
        "zero point out of range",
        "too many terms",
        "exact",
    ],
)
def test_what_is_no_sum_of_levels(miss, rng):
    module, k = Module(), 33026 if miss == "too many terms" else 12
    a, b = np.full((9, k), -1, np.int8), np.full((k, 5), 127, np.int8)
    zero = {"broken zero point": 0.5, "zero point out of range": 256.0}.get(miss, 0.0)
    along = "k" if miss == "scale along the sum" else "n"
    scales = rng.random(k if along == "k" else 5).astype(np.float32)
    x = module.dequantize(
        "unsigned",
        module.argument(a, "i8"),
        module.constant(1.0, "f32"),
        module.constant(zero, "f32"),
    )
    weights = (
        module.argument(b, "i8", True),
        module.argument(scales, "f32", True),
        module.constant(-128, "i8"),
    )
    w = module.dequantize(
        "signed", *weights, maps=["(k, n) -> (k, n)", f"(k, n) -> ({along})", "(k, n) -> ()"]
    )
    expected = np.full((9, k), 255 - zero) @ (
        np.full((k, 5), 255.0) * (scales[:, None] if along == "k" else scales)
    )
    module.expect(module.linalg("matmul", [x, w], module.zeros((9, 5), "f32")), expected)
    model = module.check("", "--fp=exact" if miss == "exact" else "--fp=rounding", roundings=256)
    assert "SumLevels" not in model.report["lowered"]


@pytest.mark.parametrize(("fill", "scale"), [(1.0, 0.5), (0.0, "0x7F800000"), (0.0, -0.5)])
def test_a_pad_that_the_zero_point_does_not_give(fill, scale):
    module, q = Module(), np.array([[1, 9]], np.int8)
    real = module.dequantize(
        "signed",
        module.argument(q, "i8"),
        module.constant(scale, "f32"),
        module.constant(3.0, "f32"),
    )
    expected = np.pad(
        (q - 3.0) * (np.inf if isinstance(scale, str) else scale), 1, constant_values=fill
    )
    module.expect(module.pad(real, q.shape, [1, 1], fill), expected)
    assert "WidenAfterPad" not in module.check().report["lowered"]


def add_decoded(module, rng, m, k, n, encoding):
    """A product with weights that have a scale for each 32 of a column. Gives their bytes."""
    x = rng.standard_normal((m, k)).astype(np.float32)
    scales = rng.random((n, k // 32)).astype(np.float32)
    q = bytes_at_limits(rng, (n, k if encoding == "bytes" else k // 2))
    sign, _, packing = encoding.rpartition(" ")
    levels, place = read_as("signed", q), "k"
    if sign:
        halves = [read_as(sign, q << 4) >> 4, read_as(sign, q) >> 4][
            :: 1 if "low" in packing else -1
        ]
        levels = np.stack(halves, -1 if "pairs" in packing else 1).reshape(n, k)
        place = "k floordiv 2" if "pairs" in packing else f"k mod {k // 2}"
    (name, type_), (scale, scale_type) = (
        module.argument(q, "i8", True),
        module.argument(scales, "f32", True),
    )
    maps = f"maps [affine_map<(n, k) -> (n, {place})>, affine_map<(n, k) -> (n, k floordiv 32)>]"
    text = f"{sign} {name} packed {packing} along [1]" if sign else f"signed {name}"
    real = tensor((n, k), "f32")
    w = module.add(
        f"up.dequantize {text} times {scale} {maps} : ({type_}, {scale_type}) -> {real}", real
    )
    maps = ", ".join(f"affine_map<(m, n, k) -> ({each})>" for each in ["m, k", "n, k", "m, n"])
    y = module.linalg(
        f"matmul indexing_maps = [{maps}]",
        [module.argument(x, "f32"), w],
        module.zeros((m, n), "f32"),
    )
    module.expect(
        y, x.astype(np.float64) @ (levels * np.repeat(scales, 32, 1).astype(np.float64)).T
    )
    return q.nbytes + scales.nbytes


@pytest.mark.parametrize("cpu", ["x86-64-v3", ""])
def test_weights_are_decoded_in_the_kernel(cpu, rng):
    module = Module()
    encodings = [
        "bytes",
        "signed low_pairs",
        "unsigned high_halves",
        "unsigned high_pairs",
        "signed low_halves",
    ]
    sizes = itertools.cycle([(1, 64, 131), (20, 1312, 17), (3, 1312, 40), (9, 32, 70)])
    for encoding, shape in zip(encodings * 2, sizes, strict=False):
        add_decoded(module, rng, *shape, encoding)
    assert module.check(cpu, roundings=64).report["lowered"]["DecodeIn_contraction"] == 10


@pytest.mark.parametrize("rows", [1, 64])
@pytest.mark.parametrize("encoding", ["bytes", "signed low_pairs"])
def test_weights_stay_narrow(encoding, rows, rng):
    module = Module()
    narrow = add_decoded(module, rng, rows, 256, 384, encoding)
    assert report(module.mlir)["prepared_bytes"] <= 1.15 * narrow


def test_winograd_takes_only_large_images_from_the_dot_step():
    def kernel(side, cpu):
        module, image = Module(), (1, 32, side + 2, side + 2)
        x, w = (
            module.argument(np.zeros(image), "bf16"),
            module.argument(np.zeros((32, 32, 3, 3)), "bf16", True),
        )
        module.expect(
            module.linalg("conv_2d_nchw_fchw", [x, w], module.zeros((1, 32, side, side), "f32")),
            None,
        )
        return report(module.mlir, cpu)["steps"][0]["kernel"]

    assert [kernel(7, BF16), kernel(56, BF16), kernel(7, AVX2)] == ["tile", "winograd", "winograd"]


@pytest.mark.parametrize(
    ("cpu", "stride", "sums_floats"), [(AVX2, 1, 1), (AVX2, 2, 0), (VNNI, 1, 0)]
)
def test_winograd_takes_bytes_only_without_their_step(cpu, stride, sums_floats, rng):
    module = Module()
    add_convolution(module, rng, (1, 16, 9, 8), (17, 16, 3, 3), stride, 1, "unsigned", False)
    lowered = module.check(cpu.removeprefix("--cpu="), roundings=64).report["lowered"]
    assert ("Winograd" in lowered, "SumLevels" in lowered) == (sums_floats, not sums_floats)


@pytest.mark.parametrize("element", ["bf16", "f32"])
def test_negative_zeros_add_up_to_the_start_of_their_sum(element):
    module = Module()
    x = module.argument(convert(np.zeros((7, 4)), element), element)
    w = module.argument(convert(-np.ones((4, 17)), element), element, True)
    sums = module.linalg("matmul", [x, w], module.zeros((7, 17), "f32"))
    one = module.constant("dense<1.0>", sums[1])
    inverse = module.add(f"arith.divf {one[0]}, {sums[0]} : {sums[1]}", sums[1])
    module.expect(inverse, np.full((7, 17), np.inf))
    module.check()
