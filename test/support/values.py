"""Arrays for MLIR's types, with the values that break careless rewrites."""

import itertools
import re

import numpy as np

BF16 = np.dtype("V2")
DTYPES = {
    "i1": np.dtype(bool),
    "i8": np.dtype(np.int8),
    "i16": np.dtype(np.int16),
    "i32": np.dtype(np.int32),
    "i64": np.dtype(np.int64),
    "f16": np.dtype(np.float16),
    "bf16": BF16,
    "f32": np.dtype(np.float32),
    "f64": np.dtype(np.float64),
}


def type_of(shape):
    return f"tensor<{''.join(f'{size}x' for size in shape)}f32>"


def signature(mlir):
    """The (shape, element) of each argument and result of @main. A dynamic size is None."""
    header = re.search(r"@main\((.*?)\)\s*->(.*?)\{", mlir, re.DOTALL)
    return [
        [
            ([None if size == "?" else int(size) for size in sizes.split("x")[:-1]], element)
            for sizes, element in re.findall(r"tensor<((?:[\d?]+x)*)(\w+)>", part)
        ]
        for part in header.groups()
    ]


def convert(values, element):
    if element != "bf16":
        with np.errstate(over="ignore"):
            return np.asarray(values).astype(DTYPES[element])
    return (np.asarray(values, np.float32).view(np.uint32) >> 16).astype(np.uint16).view(BF16)


def numbers(array):
    if array.dtype != BF16:
        return array
    return (array.view(np.uint16).astype(np.uint32) << 16).view(np.float32)


def special(element):
    if "f" in element:
        finite = [0, 1e-7, 1e-40, 0.5, 1, 2.5, 6, 127.5, 128.5, 255.5, 300, 6e4, 3e38]
        return convert([np.nan, *(s * x for x in [*finite, np.inf] for s in (1.0, -1.0))], element)
    limits = np.iinfo(DTYPES[element])
    near = [n + step for n in (0, 5, 100, 128, 256, 32768) for step in (-1, 0, 1)]
    values = {limits.min, limits.min + 1, limits.max - 1, limits.max, *near, *(-n for n in near)}
    return convert(sorted(n for n in values if limits.min <= n <= limits.max), element)


def every_combination(elements):
    """One flat array for each of `elements`; together, all tuples of special values."""
    pools = [special(element) for element in elements]
    picks = np.array(list(itertools.product(*(range(len(pool)) for pool in pools))))
    return [pool[picks[:, i]] for i, pool in enumerate(pools)]


def random_array(rng, shape, element):
    if element == "i1":
        return rng.random(shape) < 0.5
    if "f" in element:
        return convert(rng.standard_normal(shape) * 2, element)
    limits = np.iinfo(DTYPES[element])
    return np.asarray(rng.integers(limits.min, limits.max, shape, DTYPES[element], endpoint=True))


def assert_same_bits(actual, expected):
    """All NaNs count as one value, but the two zeros differ."""
    assert actual.dtype == expected.dtype
    np.testing.assert_array_equal(numbers(actual), numbers(expected), strict=True)
    if actual.dtype.kind in "fV":
        known = ~np.isnan(numbers(expected))
        np.testing.assert_array_equal(
            np.signbit(numbers(actual))[known], np.signbit(numbers(expected))[known]
        )


def has_same_bits(actual, expected):
    try:
        assert_same_bits(actual, expected)
    except AssertionError:
        return False
    return True


def assert_close(actual, expected, roundings=16):
    """Within `roundings` epsilons of the largest finite result, with the same NaNs and infinities."""
    if actual.dtype.kind not in "fV":
        return np.testing.assert_array_equal(actual, expected)
    epsilon = 2.0**-7 if actual.dtype == BF16 else float(np.finfo(actual.dtype).eps)
    actual, expected = numbers(actual).astype(np.float64), numbers(expected).astype(np.float64)
    assert actual.shape == expected.shape
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    return np.testing.assert_allclose(actual, expected, rtol=0, atol=roundings * epsilon * scale)
