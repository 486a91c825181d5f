"""Each elementwise rule, in each form, executed before and after."""

import itertools
import re

import numpy as np
import pytest

from support import spelling
from support.stock import Stock
from support.tools import opt, run
from support.values import assert_close, assert_same_bits, convert, every_combination, numbers

NAMED = r"up\.\w+|math\.abs[fi]|arith\.(?:max|min)\w+"


def clamped(x, low, high):
    return f"(minsi (maxsi {x} {low}) {high})"


def widened(op, extension, wide="i32"):
    return f"({op} ({extension}:{wide} a) ({extension}:{wide} b))"


def torch_clamp(x, low, high):
    raised = f"(select (cmpf.ult {x} {low}) {low} {x})"
    return f"(select (cmpf.ugt {raised} {high}) {high} {raised})"


# The element type, an expression, the named ops that it becomes, and a near miss.
EXACT = [
    ("f32", "(select (cmpf.ogt a b) a b)", "up.max", "(select (cmpf.ogt a b) a c)"),
    ("f16", "(select (cmpf.ugt a b) a b)", "up.max", "(select (cmpf.une a b) a b)"),
    ("f64", "(select (cmpf.ole a b) a b)", "up.min", "(select (cmpf.oeq a b) a b)"),
    ("bf16", "(select (cmpf.uge a b) b a)", "up.min", "(select (cmpf.uge a c) b a)"),
    ("f32", "(select (cmpf.ugt a 0) a 0)", "up.relu", "(select (cmpf.ugt a 0) a -0)"),
    ("f32", "(maximumf 0 a)", "up.relu", "(maximumf -0 a)"),
    ("i8", "(maxsi a 0)", "up.relu", "(maxsi a 1)"),
    ("f32", "(select (cmpf.ugt a 2.5) a 2.5)", "arith.maximumf", "(select (cmpf.ugt a -0) a -0)"),
    ("f32", "(select (cmpf.ult a 2.5) a 2.5)", "arith.minimumf", "(select (cmpf.ult a 0) a 0)"),
    ("f32", "(select (cmpf.ogt a 6) a 6)", "arith.maxnumf", "(select (cmpf.ugt a 6) a 6)"),
    ("f32", "(select (cmpf.ugt a 6) 6 a)", "arith.minnumf", "(select (cmpf.ogt a 6) 6 a)"),
    ("i8", "(select (cmpi.sge a b) a b)", "arith.maxsi", "(select (cmpi.uge a b) a b)"),
    ("i16", "(select (cmpi.sgt a b) b a)", "arith.minsi", "(select (cmpi.ne a b) b a)"),
    ("i32", "(select (cmpi.ult a b) b a)", "arith.maxui", "(select (cmpi.ult a b) b c)"),
    ("i64", "(select (cmpi.ule a b) a b)", "arith.minui", "(select (cmpi.sle a b) a b)"),
    ("f32", "(select (cmpf.olt a 0) (negf a) a)", "up.abs", "(select (cmpf.olt a 1) (negf a) a)"),
    ("f32", "(select (cmpf.ogt a 0) a (negf a))", "up.abs", "(select (cmpf.ogt a 0) (negf a) a)"),
    ("f32", "(select (cmpf.oge a 0) a (subf 0 a))", "up.abs", "(select (cmpf.oge a 0) a (subf 1 a))"),
    ("f32", "(select (cmpf.ole a 0) (subf 0 a) a)", "math.absf", "(select (cmpf.olt a 0) (subf 0 a) a)"),
    ("f32", "(maximumf (mulf a -1) a)", "math.absf", "(maxnumf (negf b) a)"),
    ("f32", "(select (cmpf.oge a (negf a)) a (negf a))", "up.abs", "(minimumf a (negf a))"),
    ("f32", "(select (cmpf.ugt a (negf a)) a (negf a))", "up.abs", "(maximumf a (subf 0 a))"),
    ("i8", "(select (cmpi.sge a 0) a (subi 0 a))", "math.absi", "(select (cmpi.uge a 0) a (subi 0 a))"),
    ("i32", "(maxsi (subi 0 a) a)", "math.absi", "(maxui (subi 0 a) a)"),
    ("f32", torch_clamp("a", "b", "c"), "up.clamp", "(maximumf (maximumf a b) c)"),
    ("f32", "(maximumf (minimumf a c) b)", "up.clamp", "(minimumf (minimumf a c) b)"),
    ("f32", "(minimumf (maximumf a 0) 6)", "up.clamp", "(minimumf (negf (maximumf a 0)) 6)"),
    ("i16", "(maxsi 0 (minsi a 100))", "up.clamp", "(maxsi 0 (maxsi a 100))"),
    ("i32", clamped("a", 100, 5), "up.clamp", "(minsi (addi (maxsi a 100) 1) 5)"),
    ("i32", f"(trunci:i8 {clamped('a', -128, 127)})", "up.cast_sat", f"(trunci:i8 {clamped('a', -128, 128)})"),
    ("i16", f"(trunci:i8 {clamped('a', 0, 255)})", "up.cast_sat", f"(trunci:i8 {clamped('a', -1, 255)})"),
    ("i32", "(trunci:i8 (minui a 255))", "up.cast_sat", "(trunci:i8 (minsi a 255))"),
    ("f32", f"(fptosi:i8 {torch_clamp('a', -128, 127)})", "up.cast_sat", f"(fptosi:i8 {torch_clamp('a', -127, 127)})"),
    ("f32", f"(fptoui:i8 {torch_clamp('a', 0, 255)})", "up.cast_sat", f"(fptoui:i16 {torch_clamp('a', 0, 255)})"),
    ("i8", f"(trunci:i8 {clamped(widened('addi', 'extsi'), -128, 127)})", "up.add_sat", f"(trunci:i8 {clamped(widened('addi', 'extui'), -128, 127)})"),
    ("i16", f"(trunci:i16 {clamped(widened('subi', 'extsi'), -32768, 32767)})", "up.sub_sat", f"(trunci:i8 {clamped(widened('subi', 'extsi'), -128, 127)})"),
    ("i8", f"(trunci:i8 {clamped(widened('addi', 'extui', 'i10'), 0, 255)})", "up.add_sat", f"(trunci:i8 {clamped(widened('addi', 'extui', 'i9'), 0, 255)})"),
    ("i8", f"(trunci:i8 (minui {widened('addi', 'extui', 'i9')} 255))", "up.add_sat", f"(trunci:i8 (minui {widened('addi', 'extsi')} 255))"),
    ("i8", f"(trunci:i8 {clamped(widened('subi', 'extui'), 0, 255)})", "up.sub_sat", f"(trunci:i8 (minui {widened('subi', 'extui')} 255))"),
]  # fmt: skip

ERF = "(mulf (mulf a 0.5) (addf 1 (erf (divf a (sqrt 2)))))"
TANH = "(mulf (divf a 2) (addf (tanh (mulf 0.7978845608 (addf a (mulf 0.044715 {})))) 1))"
SIGMOID = "(divf a (addf (exp (negf (mulf 1.702 a))) 1))"
GELUS = [
    (ERF, "erf", ERF.replace("(sqrt 2)", "1.39")),
    (ERF.replace(" a", " (mulf a 3)"), "erf", ERF.replace("(divf a", "(divf b")),
    (TANH.format("(mulf a (mulf a a))"), "tanh", TANH.format("(mulf a a)")),
    (TANH.format("(powf a 3)"), "tanh", TANH.format("(powf a 2)")),
    (TANH.format("(fpowi a 3:i32)"), "tanh", TANH.format("(fpowi b 3:i32)")),
    (SIGMOID, "sigmoid", SIGMOID.replace("1.702", "1")),
]


def raise_and_compare(expressions, element, forms, compare=assert_same_bits, inputs=None):
    inputs = inputs or every_combination([element] * 3)
    source = spelling.module(expressions, element, len(inputs[0]), forms)
    raised = opt(source, "--up-raise")
    expected = Stock(source)(*inputs)
    expanded = Stock(opt(raised, "--up-expand"))(*inputs)
    compiled = run(source, inputs, results=len(expected))
    for results in (expanded, compiled):
        for actual, reference in zip(results, expected, strict=True):
            compare(actual, reference)
    # A named linalg op does not print its body.
    return opt(raised, "--linalg-generalize-named-ops")


@pytest.mark.parametrize(("element", "expression", "named", "_"), EXACT)
def test_exact_rules_keep_every_bit(element, expression, named, _):
    raised = raise_and_compare([expression], element, spelling.FORMS)
    assert re.findall(NAMED, raised) == [named] * len(spelling.FORMS)
    assert not re.search(r"arith\.(select|cmp|ext|trunc|fpto|sub|add|neg)", raised)


@pytest.mark.parametrize(("element", "_", "named", "near_miss"), EXACT)
def test_near_misses_of_exact_rules(element, _, named, near_miss):
    assert named not in raise_and_compare([near_miss], element, ["body", "chain"])


ORDERINGS = [kind + relation for kind in "ou" for relation in ("gt", "ge", "lt", "le")]


def selects(x, y):
    """Each way to choose between two floats by comparing them."""
    for predicate, (yes, no) in itertools.product(ORDERINGS, [(x, y), (y, x)]):
        yield f"(select (cmpf.{predicate} {x} {y}) {yes} {no})"


@pytest.mark.parametrize("other", ["b", "0", "-0", "2.5", "0x7FC00000", "0xFF800000"])
def test_every_compare_and_select_is_raised(other):
    expressions = [*selects("a", other), *selects(other, "a")]
    assert "arith.select" not in raise_and_compare(expressions, "f32", ["body"])


@pytest.mark.parametrize(("first", "second"), [("b", "c"), ("0", "6"), ("2.5", "0"), ("-0", "b")])
def test_every_pair_of_selects_keeps_its_bits(first, second):
    pairs = [outer for inner in selects("a", first) for outer in selects(inner, second)]
    sample = np.random.default_rng(1).choice(pairs, 48, replace=False)
    assert "arith.select" not in raise_and_compare(sample, "f32", ["body"])


@pytest.mark.parametrize("element", ["f16", "bf16", "f32", "f64"])
@pytest.mark.parametrize(("expression", "form", "near_miss"), GELUS)
def test_gelu(element, expression, form, near_miss):
    inputs = [convert([*np.linspace(-6, 6, 301), 0.0, -0.0, np.nan, np.inf, -np.inf], element)] * 3
    assert np.isnan(numbers(inputs[0])).any()

    def compare(actual, expected):
        # The source's constants have ten digits.
        assert_close(actual, expected, 1e6 if element == "f64" and form == "tanh" else 4)

    raised = raise_and_compare([expression], element, spelling.FORMS, compare, inputs)
    assert raised.count(f"up.gelu {form}") == len(spelling.FORMS)
    assert "math." not in raised

    assert "up.gelu" not in opt(spelling.module([near_miss], element, 4, ["chain"]), "--up-raise")
    source = spelling.module([expression], element, 4, ["chain"])
    assert "up.gelu" not in opt(source, "--up-raise=fp=exact")
