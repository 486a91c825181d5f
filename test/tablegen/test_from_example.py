"""The rule that is printed for an example matches it, and what computes the same."""

import re

import numpy as np
import pytest

from support import spelling
from support.stock import Stock
from support.tools import TESTS, attempt, opt, run_tool
from support.values import assert_same_bits, random_array, signature


@pytest.fixture
def rule_for(tmp_path):
    def rule_for(example):
        path = tmp_path / "Example.td"
        run_tool("upraise-tblgen", "--from-example", "-", "-o", path, text=example)
        return path

    return rule_for


def fires(rules, mlir):
    grouped = opt(mlir, f"--up-raise=rules={rules} fp=exact")
    rng = np.random.default_rng(1)
    inputs = [random_array(rng, *each) for each in signature(mlir)[0]]
    if 'up.group "main"' not in grouped:
        return False
    assert_same_bits(Stock(opt(grouped, "--up-expand"))(*inputs)[0], Stock(mlir)(*inputs)[0])
    return True


# An element type, an example, its pattern, a commuted copy, and a near miss.
CASES = [
    ("f32", "(mulf a (tanh (addf (mulf b 0.1) 2)))", '(mulf $x, (tanh (addf (mulf $y, Real<"0.1">), 2)))',
     "(mulf (tanh (addf 2 (mulf 0.1 b))) a)", "(mulf a (tanh (addf (mulf b 0.2) 2)))"),
    ("f32", "(select (cmpf.ogt (exp a) b) (exp a) -0)", '(choose (ogt (exp:$t1 $x), $y), $t1, Real<"-0">)',
     "(select (cmpf.uge b (exp a)) -0 (exp a))", "(select (cmpf.ogt (exp a) b) (exp c) -0)"),
    ("i8", "(xori (muli a -3) (andi a b))", "(xori (muli $x, -3), (andi $x, $y))",
     "(xori (andi b a) (muli -3 a))", "(xori (muli a -3) (andi c b))"),
]  # fmt: skip


@pytest.mark.parametrize(("element", "example", "pattern", "commuted", "miss"), CASES)
@pytest.mark.parametrize("form", ["tensor", "body", "chain"])
def test_elementwise(rule_for, element, example, pattern, commuted, miss, form):
    rules = rule_for(spelling.module([example], element, 8, [form]))
    assert pattern in rules.read_text()
    for other in ("scalar", "body", "chain"):
        for text in (example, commuted, miss):
            assert fires(rules, spelling.module([text], element, 8, [other])) == (text != miss)


@pytest.mark.parametrize(
    "name",
    [
        "torch/softmax",
        "torch/layer_norm",
        "torch/rotary_halves",
        "torch/rotary_pairs",
        "stablehlo/rotary_halves",
        "stablehlo/quantize",
        "torch/attention_soft_cap",
        "torch/dequantize_nibbles",
    ],
)
def test_what_a_front_end_wrote(rule_for, name):
    example = (TESTS / "Inputs" / f"{name}.mlir").read_text()
    rules = rule_for(example)
    assert fires(rules, example)
    assert fires(
        rules, opt(example, "--linalg-generalize-named-ops", "--linalg-fuse-elementwise-ops")
    )


MASKED = """#map = affine_map<(i, j) -> (i, j)>
func.func @main(%a: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %r = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<4x8xf32>) outs(%a : tensor<4x8xf32>) {
  ^bb0(%x: f32, %out: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %early = arith.cmpi sle, %j, %i : index
    %zero = arith.constant 0.0 : f32
    %kept = arith.select %early, %x, %zero : f32
    linalg.yield %kept : f32
  } -> tensor<4x8xf32>
  return %r : tensor<4x8xf32> }"""
PADDED = """func.func @main(%a: tensor<4xf32>) -> tensor<6xf32> {
  %one = arith.constant 1.0 : f32
  %e = math.exp %a : tensor<4xf32>
  %p = tensor.pad %e low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %one : f32
  } : tensor<4xf32> to tensor<6xf32>
  %r = math.log %p : tensor<6xf32>
  return %r : tensor<6xf32> }"""
WIDE = """func.func @main(%a: tensor<4xi64>) -> tensor<4xi64> {
  %c = arith.constant dense<0x30000000000000001> : tensor<4xi128>
  %w = arith.extui %a : tensor<4xi64> to tensor<4xi128>
  %m = arith.muli %w, %c : tensor<4xi128>
  %r = arith.trunci %m : tensor<4xi128> to tensor<4xi64>
  return %r : tensor<4xi64> }"""


@pytest.mark.parametrize("example", [MASKED, PADDED, WIDE], ids=["index", "pad", "i128"])
def test_unusual_parts(rule_for, example):
    assert fires(rule_for(example), example)


@pytest.mark.parametrize(
    ("name", "op"), [("argmax", "Up_ArgMaxOp"), ("argmin_with_value", "Up_ArgMinOp")]
)
def test_several_results_give_a_matcher_to_complete(rule_for, name, op):
    example = (TESTS / f"Inputs/torch/{name}.mlir").read_text()
    rules = rule_for(example)
    run_tool("upraise-tblgen", rules)
    start = re.search(r'Real<"-?inf">', rules.read_text())[0]
    result = f', ({op} "propagate_nan", "first", $y, {start}, $axes)>;'
    rules.write_text(rules.read_text().replace("Matcher<", "Rule<").replace(">;", result))
    flag = f"--up-raise=rules={rules} shipped=false"
    assert "up.arg" in opt(example, flag)
    x = random_array(np.random.default_rng(1), *signature(example)[0][0])
    raised = Stock(opt(example, flag, "--up-expand"))
    for actual, expected in zip(raised(x), Stock(example)(x), strict=True):
        assert_same_bits(actual, expected)


@pytest.mark.parametrize(
    ("body", "place", "message"),
    [
        ("return %x : f32", "2:1", "computes nothing"),
        (
            "%r = func.call @main(%x) : (f32) -> f32\nreturn %r : f32",
            "2:6",
            "the example has 'func.call'",
        ),
        ("%r = arith.oops", "2:6", "is unknown"),
    ],
)
def test_errors(tmp_path, body, place, message):
    example = f"func.func @main(%x: f32) -> f32 {{\n{body} }}"
    done = attempt("upraise-tblgen", "--from-example", "-", "-o", tmp_path / "out.td", text=example)
    assert done.returncode == 1
    assert re.search(f"<stdin>:{place}: error: .*{message}", done.stderr)
    assert not (tmp_path / "out.td").exists()
