"""A cast beside a fill, which MLIR's canonicalizer breaks once it is a linalg.copy."""

import numpy as np
import pytest

from support.stock import Stock, stock_opt
from support.tools import opt, run

BYTES = np.array([-128, -1, 0, 127], np.int8)


def program(sign, filled, is_named=False):
    x, out = ("%bytes" if filled == "input" else "%a"), ("%words" if filled == "init" else "%e32")
    operands = f"ins({x} : tensor<4xi8>) outs({out} : tensor<4xi32>)"
    named = f"linalg.copy {{cast = #linalg.type_fn<cast_{sign}>}} {operands}"
    generic = f"""linalg.generic {{iterator_types = ["parallel"],
          indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>]}} {operands} {{
        ^bb0(%x: i8, %old: i32):
          %y = arith.ext{sign[0]}i %x : i8 to i32
          linalg.yield %y : i32 }}"""
    return f"""func.func @main(%a: tensor<4xi8>) -> tensor<4xi32> {{
      %c0 = arith.constant 0 : index
      %first = tensor.extract %a[%c0] : tensor<4xi8>
      %seven = arith.constant 7 : i32
      %e8 = tensor.empty() : tensor<4xi8>
      %e32 = tensor.empty() : tensor<4xi32>
      %bytes = linalg.fill ins(%first : i8) outs(%e8 : tensor<4xi8>) -> tensor<4xi8>
      %words = linalg.fill ins(%seven : i32) outs(%e32 : tensor<4xi32>) -> tensor<4xi32>
      %r = {named if is_named else generic} -> tensor<4xi32>
      return %r : tensor<4xi32> }}"""


def expected(sign, filled):
    x = np.full(4, BYTES[0]) if filled == "input" else BYTES
    return x.view(np.uint8) if sign == "unsigned" else x


each_case = pytest.mark.parametrize(
    ("sign", "filled"), [(s, f) for s in ("signed", "unsigned") for f in ("input", "init", "none")]
)


@each_case
def test_raised_code_survives_the_canonicalizer(sign, filled):
    raised = opt(program(sign, filled), "--up-raise")
    assert ("linalg.copy" in raised) == (filled == "none" or (sign, filled) == ("signed", "init"))
    (actual,) = Stock(stock_opt(raised, "--canonicalize"))(BYTES)
    np.testing.assert_array_equal(actual, expected(sign, filled))


@each_case
@pytest.mark.parametrize("is_named", [False, True])
def test_compiled_code(sign, filled, is_named):
    (actual,) = run(program(sign, filled, is_named), [BYTES])
    np.testing.assert_array_equal(actual, expected(sign, filled))
