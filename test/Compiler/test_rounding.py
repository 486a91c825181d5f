"""Where a float result is rounded: the ends of exp's range, and casts with a rounding mode."""

import numpy as np
import pytest

from support.layers import CPUS
from support.tools import run
from support.values import assert_same_bits, convert, numbers, special


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize(("op", "limit"), [("exp", 110), ("exp2", 160)])
def test_exp_from_below_the_subnormals_to_above_the_largest(op, limit, cpu):
    x = np.concatenate([np.linspace(-limit, limit, 20001, dtype=np.float32), special("f32")])
    t = f"tensor<{x.size}xf32>"
    mlir = f"func.func @main(%x: {t}) -> {t} {{ %y = math.{op} %x : {t} return %y : {t} }}"
    with np.errstate(over="ignore"):
        expected = getattr(np, op)(x.astype(np.float64)).astype(np.float32)
    np.testing.assert_allclose(run(mlir, [x], f"--cpu={cpu}")[0], expected, 2.5e-7, 1.5e-45)


@pytest.mark.parametrize("narrow", ["f16", "bf16"])
@pytest.mark.parametrize("wide", ["f32", "f64"])
def test_each_rounding_mode(wide, narrow):
    every = numbers(np.arange(2**15, dtype=np.uint16).view(convert([], narrow).dtype))
    sizes = every[~np.isnan(every)].astype(np.float64)
    ties = (sizes[:-2] + sizes[1:-1])[::37] / 2
    x = convert(np.concatenate([ties, ties * 1.0001, ties * 0.9999, -ties, special(wide)]), wide)
    is_number = ~np.isnan(x)
    size = np.where(is_number, abs(x), 0).astype(np.float64)
    inner = sizes[np.searchsorted(sizes, size, "right") - 1]
    outer = sizes[np.searchsorted(sizes, size, "left")]
    # Rounding to the nearest takes an infinity for the next power of two.
    middle = (inner + np.minimum(outer, 2 * sizes[-2] - sizes[-3])) / 2
    expected = {
        "toward_zero": inner,
        "downward": np.where(x < 0, outer, inner),
        "upward": np.where(x < 0, inner, outer),
        "to_nearest_away": np.where(size >= middle, outer, inner),
    }
    source, t = f"tensor<{x.size}x{wide}>", f"tensor<{x.size}x{narrow}>"
    lines = "\n".join(f"%{mode} = arith.truncf %x {mode} : {source} to {t}" for mode in expected)
    types = ", ".join([t] * len(expected))
    mlir = f"""func.func @main(%x: {source}) -> ({types}) {{ {lines}
      return {", ".join(f"%{mode}" for mode in expected)} : {types} }}"""
    for actual, sized in zip(run(mlir, [x], results=4), expected.values(), strict=True):
        assert_same_bits(actual, convert(np.where(is_number, np.copysign(sized, x), x), narrow))
