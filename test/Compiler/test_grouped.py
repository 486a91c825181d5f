"""Quantized rows times weights with a scale for each group of terms, against NumPy."""

import numpy as np
import pytest

from support.narrow import STEP_CPUS, Module, bytes_at_limits, read_as
from support.tools import report

VNNI = "--cpu=cascadelake"


def add_product(module, rng, m, k, n, group, sign="signed", nibbles=False, zeros=True, **odd):
    """`odd` has what keeps it from the kernel. The scales are powers of two, so sums are exact."""
    a, y = bytes_at_limits(rng, (m, k)), bytes_at_limits(rng, m)
    along = "k" if odd.get("scales_along_sum") else "m"
    s = np.exp2(rng.integers(-2, 2, k if along == "k" else m)).astype(np.float32)
    given = [(a, "i8"), (s, "f32"), (y, "i8")][: 2 + zeros]
    maps = ["(m, k) -> (m, k)", f"(m, k) -> ({along})", "(m, k) -> (m)"][: 2 + zeros]
    x = module.dequantize(sign, *(module.argument(*each) for each in given), maps=maps)
    left = (read_as(sign, a) - read_as(sign, y)[:, None] * zeros) * (
        s if along == "k" else s[:, None]
    )

    b, z = bytes_at_limits(rng, (k, n)), bytes_at_limits(rng, (k // group, n))
    t = np.exp2(rng.integers(-1, 1, z.shape)).astype(np.float32)
    levels, of_weights = (
        module.argument(b, "i8", not odd.get("varies")),
        odd.get("of_weights", "signed"),
    )
    if nibbles:
        four, b = module.constant("dense<4>", levels[1]), b << 4 >> 4
        for op in ("shli", "shrsi"):
            levels = module.add(f"arith.{op} {levels[0]}, {four[0]} : {levels[1]}", levels[1])
    given = [module.argument(*each, True) for each in [(t, "f32"), (z, "i8")][: 1 + zeros]]
    maps = ["(k, n) -> (k, n)", *[f"(k, n) -> (k floordiv {group}, n)"] * (1 + zeros)]
    w = module.dequantize(of_weights, levels, *given, maps=maps)
    right = (read_as(of_weights, b) - read_as(of_weights, z).repeat(group, 0) * zeros) * t.repeat(
        group, 0
    )
    module.expect(module.linalg("matmul", [x, w], module.zeros((m, n), "f32")), left @ right)


@pytest.mark.parametrize("cpu", STEP_CPUS)
def test_groups_at_each_remainder(cpu):
    module, rng = Module(), np.random.default_rng(1)
    cases = [
        (1, 64, 70, 32, "signed", True, False),
        (5, 96, 17, 32, "unsigned", True, True),
        (6, 40, 64, 8, "signed", False, True),
        (13, 256, 5, 128, "unsigned", False, False),
        (30, 72, 130, 24, "signed", True, True),
    ]
    for case in cases:
        add_product(module, rng, *case)
    module.check(cpu)
    assert report(module.mlir, VNNI)["lowered"]["GroupedTile"] == len(cases)


@pytest.mark.parametrize(
    ("group", "odd", "flag"),
    [
        (4, {}, "--fp=rounding"),
        (32, {"scales_along_sum": True}, "--fp=rounding"),
        (32, {"of_weights": "unsigned"}, "--fp=rounding"),
        (32, {"varies": True}, "--fp=rounding"),
        (32, {}, "--fp=exact"),
    ],
)
def test_what_is_no_sum_of_groups(group, odd, flag):
    module = Module()
    add_product(module, np.random.default_rng(1), 7, 64, 9, group, **odd)
    module.check("", flag)
    assert "GroupedTile" not in report(module.mlir, VNNI, flag)["lowered"]
