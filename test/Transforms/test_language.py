"""Users' rules, loaded at run time and executed."""

import re

import numpy as np
import pytest

from support import spelling
from support.reductions import softmax
from support.stock import Stock
from support.tools import TESTS, opt, opt_each, run
from support.values import assert_close, assert_same_bits, every_combination, random_array


@pytest.fixture
def apply(tmp_path):
    def apply(rules, mlir):
        (tmp_path / "rules.td").write_text('include "upraise/Rules.td"\n' + rules)
        return opt(mlir, f"--up-raise=rules={tmp_path / 'rules.td'} shipped=false")

    return apply


def assert_same_results(before, after, inputs):
    for actual, expected in zip(Stock(after)(*inputs), Stock(before)(*inputs), strict=True):
        assert_same_bits(actual, expected)


# A rule, the op that it makes, the element type, what it matches, and near misses.
CASES = [
    (
        "Rule<(Arith_SubIOp (Arith_AddIOp $a, $b), (Arith_MinSIOp $a, $b)), (Arith_MaxSIOp $a, $b)>",
        "arith.maxsi", "i8", "(subi (addi b a) (minsi a b))", ["(subi (addi a b) (minsi a c))"],
    ),
    (
        "Rule<(where (Arith_RemUIOp $a, $c), (isPowerOfTwo $c)), (Arith_AndIOp $a, (Arith_SubIOp $c, 1))>",
        "arith.andi", "i16", "(remui a 64)", ["(remui a 65)", "(remui a -32768)"],
    ),
    (
        "Rule<(where (Arith_MinSIOp (Arith_MinSIOp $x, $a), $b), (lessOrEqual $a, $b)), (Arith_OrIOp (Arith_MinSIOp $x, $a), 0)>",
        "arith.ori", "i8", "(minsi 9 (minsi a -3))", ["(minsi (minsi a 9) -3)", "(minsi (minsi a b) 9)"],
    ),
    (
        'Rule<(SelectOp (Arith_CmpIOp "eq", $a, $b), $b, $a), (Arith_OrIOp $a, 0)>',
        "arith.ori", "i32", "(select (cmpi.ne b a) a b)", ["(select (cmpi.ne a b) c b)"],
    ),
    (
        "Rule<(where (Arith_TruncIOp:$r (Arith_AddIOp (MaybeCast<[Arith_ExtSIOp, Arith_ExtUIOp]> I8:$a), 1)),"
        " (equal (bitWidth $r), 8)), (Arith_SubIOp $a, -1)>",
        "arith.subi", "i8", "(trunci:i8 (addi (extui:i32 a) 1))", ["(trunci:i16 (addi (extui:i32 a) 1))"],
    ),
]  # fmt: skip


@pytest.mark.parametrize(("rule", "made", "element", "hit", "misses"), CASES)
def test_rule(apply, rule, made, element, hit, misses):
    inputs = every_combination([element] * 3)
    source = spelling.module([hit, *misses], element, len(inputs[0]), spelling.FORMS)
    rewritten = apply(f"def : {rule};", source)
    assert rewritten.count(made) == len(spelling.FORMS)
    assert_same_results(source, rewritten, inputs)


def test_several_results(apply):
    t = "tensor<64xi8>"
    source = f"""func.func @main(%a: {t}, %b: {t}) -> ({t}, {t}, {t}) {{
      %low, %high = arith.mului_extended %a, %b : {t}
      %one = arith.constant dense<1> : {t}
      %same, %zero = arith.mulsi_extended %a, %one : {t}
      %r = arith.divui %high, %one : {t}
      %s = arith.divui %low, %one : {t}
      %t = arith.xori %same, %zero : {t}
      return %r, %s, %t : {t}, {t}, {t} }}"""
    rewritten = apply(
        """def High : Rule<(Arith_DivUIOp (resultOf 1, (Arith_MulUIExtendedOp $a, $b)), 1),
                           (resultOf 1, (Arith_MulUIExtendedOp $b, $a))>;
           def One : Rule<(Arith_MulSIExtendedOp I8:$a, 1), (results $a, (Arith_ShRSIOp $a, 7))>;""",
        source,
    )
    assert rewritten.count("arith.divui") == 1
    assert "mulsi_extended" not in rewritten
    rng = np.random.default_rng(1)
    assert_same_results(source, rewritten, [random_array(rng, 64, "i8") for _ in range(2)])


def test_a_cast_that_the_types_rule_out_is_declined(apply):
    casts = ["(trunci:i8 (extui:i64 a))", "(trunci:i32 (extui:i64 a))"]
    inputs = every_combination(["i16"] * 3)
    source = spelling.module(casts, "i16", len(inputs[0]), ["chain"])
    rewritten = apply(
        "def : Rule<(Arith_TruncIOp (Arith_ExtUIOp $x)), (Arith_TruncIOp $x)>;", source
    )
    assert re.findall(r"trunci .* : (.*)", rewritten) == ["i16 to i8", "i64 to i32"]
    assert_same_results(source, rewritten, inputs)


def test_linalg_and_arith_ops_in_one_file(apply):
    t = "tensor<3x3xf32>"
    source = f"""func.func @main(%x: {t}) -> {t} {{
      %e = tensor.empty() : {t}
      %0 = linalg.transpose ins(%x : {t}) outs(%e : {t}) permutation = [1, 0]
      %1 = linalg.transpose ins(%0 : {t}) outs(%e : {t}) permutation = [1, 0]
      return %1 : {t} }}"""
    rewritten = apply(
        """include "mlir/Dialect/Linalg/IR/LinalgStructuredOps.td"
           def Flip : Fragment<(ins $x), (TransposeOp $x, $_, (numbers 1, 0))>;
           def Twice : Rule<(Flip (Flip $x)), (same $x)>;""",
        source,
    )
    assert "return %arg0" in rewritten


def test_attributes_and_shapes(apply):
    source = """func.func @main(%x: tensor<2x3xf32>, %y: tensor<2x4xf32>, %d: tensor<2x3xf64>)
        -> (tensor<2x3xf32>, tensor<2x4xf32>, tensor<2x3xf32>, tensor<2x3xf32>) {
      %0 = up.softmax %x along [1] : tensor<2x3xf32>
      %1 = up.softmax %y along [1] : tensor<2x4xf32>
      %2 = arith.truncf %d to_nearest_even : tensor<2x3xf64> to tensor<2x3xf32>
      %3 = arith.truncf %d upward : tensor<2x3xf64> to tensor<2x3xf32>
      return %0, %1, %2, %3 : tensor<2x3xf32>, tensor<2x4xf32>, tensor<2x3xf32>, tensor<2x3xf32> }"""
    rewritten = apply(
        """def Last : Rule<(where (Up_SoftmaxOp $x, (attr "axes", (numbers 1))), (equal (rank $x), 2),
                                  (less (dim $x, -1), 4), (hasStaticShape $x)),
                           (Up_SoftmaxOp $x, (numbers 0))>;
           def Nearest : Rule<(Arith_TruncFOp $x, (attr "roundingmode", "to_nearest_even")),
                              (Arith_TruncFOp $x)>;""",
        source,
    )
    assert re.findall(r"along \[\d\]|to_nearest_even|upward", rewritten) == [
        "along [0]",
        "along [1]",
        "upward",
    ]


def test_a_group_names_an_idiom_in_each_form(apply):
    inputs = every_combination(["f32"] * 3)
    hit, miss = "(addf c (mulf (tanh a) (subf b 2)))", "(addf c (mulf (tanh a) (subf b 3)))"
    source = spelling.module([hit, miss], "f32", len(inputs[0]), spelling.FORMS)
    grouped = apply(
        'def G : Rule<(Arith_MulFOp (Math_TanhOp $x), (Arith_SubFOp $y, 2)), (group "gate")>;',
        source,
    )
    assert len(re.findall(r'up.group "gate"\(%\w+, %\w+\)', grouped)) == len(spelling.FORMS)
    assert grouped.count("math.tanh") == 2 * len(spelling.FORMS)
    expanded = opt(grouped, "--up-expand")
    assert "up." not in expanded
    assert_same_results(source, expanded, inputs)


def test_a_group_with_reductions_holds_whole_ops(apply):
    source = softmax((5, 7), [1])
    grouped = apply(
        """include "raise/Reductions.td"
           def G : Rule<(Arith_DivFOp (Math_ExpOp:$e $x), (SumAlong $e, $axes)), (group "share")>;""",
        source,
    )
    inside = grouped[grouped.index('up.group "share"') :]
    assert (inside.count("linalg.reduce"), inside.count("math.exp")) == (1, 1)
    x = random_array(np.random.default_rng(1), (5, 7), "f32")
    assert_close(run(grouped, [x])[0], Stock(source)(x)[0])


def test_the_shipped_rules_give_the_same_through_the_interpreter():
    files = sorted((TESTS / "Inputs" / "torch").glob("*.mlir"))
    # In one piece, as each piece of a split file loads the rules anew.
    texts = opt_each([path.read_text() for path in files], "--mlir-print-local-scope")
    corpus, patterns = "\n".join(texts), TESTS.parent / "patterns"

    def interpret(rules, mlir):
        return opt(mlir, f"--up-raise=rules={patterns / rules} shipped=false")

    raised = opt(corpus, "--up-raise")
    assert "up.gelu" in raised
    assert interpret("raise/Raise.td", corpus) == raised
    assert interpret("lower/Expand.td", raised) == opt(raised, "--up-expand")
