"""The exact family: each spelling is raised whole, and no input changes its result."""

import itertools
import os
import random
import re

import numpy as np
import pytest

from support import bounds, spelling
from support.stock import Stock
from support.tools import IS_MLIR_21, TESTS, attempt, opt, run
from support.values import (
    DTYPES,
    assert_same_bits,
    convert,
    every_combination,
    has_same_bits,
    numbers,
    signature,
    special,
)

ELEMENTS = f"{bounds.INTEGERS} {bounds.FLOATS}".split()
RAISE = "--up-raise"


def inputs_for(element):
    """All triples of special values; also all pairs of i8, and each value of 16 bits."""
    dtype, rng = DTYPES[element], np.random.default_rng(1)
    if dtype.itemsize == 1:
        more = list(np.indices((256, 256), np.uint8).reshape(2, -1).view(dtype))
    elif dtype.itemsize == 2:
        more = [np.arange(1 << 16, dtype=np.uint16).view(dtype)]
    elif dtype.kind == "f":
        edges = convert([s * 2.0**n for n in (7, 8, 15, 16, 31, 32, 63) for s in (1, -1)], element)
        near = [
            np.nextafter(edges, edges * 2),
            np.nextafter(edges, edges * 0),
            edges + 1,
            edges - 1,
        ]
        more = [np.concatenate([edges, *near, np.arange(-260, 260, 0.25, dtype)])]
    else:
        wide = rng.integers(-(2**63), 2**63, 4096).astype(dtype)
        more = [wide >> rng.integers(0, 8 * dtype.itemsize, 4096).astype(dtype)]
    more += [rng.permutation(more[0]) for _ in range(3 - len(more))]
    return [
        np.concatenate(pair) for pair in zip(every_combination([element] * 3), more, strict=True)
    ]


def functions(texts, element, forms):
    return "\n".join(
        spelling.module([text], element, 8, [form]).replace("@main", f"@{form}{number}")
        for number, text in enumerate(texts)
        for form in forms
    )


def computing_ops(mlir):
    """For each function, its ops in order of their names."""
    mlir = opt(mlir, "--linalg-generalize-named-ops")
    pattern = r"= ((?:arith|math|up)\.(?!constant)\w+)"
    return [" ".join(sorted(re.findall(pattern, body))) for body in mlir.split("func.func")[1:]]


def changed(texts, element, forms, compiled=False, flag=RAISE):
    """The spellings whose value is another after raising."""
    inputs = inputs_for(element)
    source = spelling.module(texts, element, len(inputs[0]), forms)
    expected = Stock(source)(*inputs)
    if compiled:
        results = run(source, inputs, results=len(expected))
    else:
        results = Stock(opt(source, flag, "--up-expand"))(*inputs)
    found = []
    names = [text for text in texts for _ in forms]
    for text, actual, reference in zip(names, results, expected, strict=True):
        # This clamp leaves a NaN for the conversion, which makes poison of it.
        is_defined = slice(None)
        if "f" in element and re.search(r"fpto.i:\w+ \(minimumf \(maximumf a", text):
            is_defined = ~np.isnan(numbers(inputs[0]))
        if actual.tobytes() != reference.tobytes() and not has_same_bits(
            actual[is_defined], reference[is_defined]
        ):
            found.append(text)
    return found


def misses(element, forms, *passes):
    cases = bounds.cases(bounds.SPELLINGS, element)
    raised = opt(functions([text for text, _ in cases], element, forms), *passes, RAISE)
    wanted = [(text, form, ops) for text, ops in cases for form in forms]
    pairs = zip(wanted, computing_ops(raised), strict=True)
    return [(text, form, got) for (text, form, ops), got in pairs if got != ops]


@pytest.mark.parametrize("element", ELEMENTS)
def test_each_spelling_is_raised_whole(element):
    assert misses(element, spelling.FORMS) == []


@pytest.mark.parametrize("element", ["i8", "i32", "f32"])
@pytest.mark.parametrize("first", ["--canonicalize", "--linalg-fuse-elementwise-ops"])
def test_other_passes_may_run_first(element, first):
    assert misses(element, ["scalar", "chain"], first) == []


@pytest.mark.parametrize("element", ["i8", "i32", "f32"])
def test_raising_again_changes_nothing(element):
    texts = [text for text, _ in bounds.cases(bounds.SPELLINGS, element)]
    raised = opt(functions(texts, element, ["body", "chain"]), RAISE)
    assert opt(raised, RAISE) == raised
    assert computing_ops(opt(raised, "--up-expand", RAISE)) == computing_ops(raised)


@pytest.mark.parametrize("element", ELEMENTS)
def test_each_spelling_keeps_every_bit(element):
    texts = [text for text, _ in bounds.cases(bounds.SPELLINGS, element)]
    assert changed(texts, element, ["body"]) == []


@pytest.mark.parametrize("element", ["i8", "f32"])
@pytest.mark.parametrize("form", ["scalar", "vector", "tensor", "chain"])
def test_each_form_keeps_every_bit(element, form):
    texts = [text for text, _ in bounds.cases(bounds.SPELLINGS, element)]
    assert changed(texts[spelling.FORMS.index(form) :: 5], element, [form]) == []


@pytest.mark.parametrize("element", ["i16", "f32"])
def test_compiled_code_keeps_every_bit(element):
    texts = [text for text, _ in bounds.cases(bounds.SPELLINGS, element)]
    assert changed(texts, element, ["body"], compiled=True) == []


@pytest.mark.parametrize("element", ["i8", "i16", "i32", "f32", "f64"])
def test_near_misses_are_left(element):
    cases = bounds.cases(bounds.NEAR_MISSES, element)
    texts = [text for text, _ in cases]
    raised = computing_ops(opt(functions(texts, element, ["chain"]), RAISE))
    assert [text for (text, op), got in zip(cases, raised, strict=True) if op in got] == []
    assert changed(texts, element, ["body"]) == []


@pytest.mark.parametrize("element", ["i8", "f32"])
def test_one_changed_word_changes_no_value(element):
    """UPRAISE_MUTANTS=10000 tries them all."""
    texts = [text for text, _ in bounds.cases(bounds.SPELLINGS, element)]
    mutants = sorted({mutant for text in texts for mutant in bounds.mutants(text)})
    random.Random(1).shuffle(mutants)
    mutants = mutants[: int(os.environ.get("UPRAISE_MUTANTS", "150"))]
    # Some are no longer valid IR, such as one with 256 as a byte.
    source = functions(mutants, element, ["body"]).replace("func.func", "// -----\nfunc.func")
    parsed = attempt("upraise-opt", "--split-input-file", text=source).stdout
    valid = [mutants[int(number)] for number in re.findall(r"@body(\d+)", parsed)]
    assert len(valid) > len(mutants) / 2
    # A changed word can make a leaky relu, which need not keep the sign of a zero.
    exactly = f"{RAISE}=fp=exact"
    for start in range(0, len(valid), 300):
        assert changed(valid[start : start + 300], element, ["body"], flag=exactly) == []


# What is raised, to which op, and a spelling of that op. The first leaves some inputs open.
LOOSE = [
    *(
        (f"(mulf+nnan+nsz a {factor})", "up.relu", "(maximumf a 0)")
        for p in ("ogt", "oge", "ugt", "uge")
        for factor in (f"(uitofp:f32 (cmpf.{p} a 0))", f"(select (cmpf.{p} a 0) 1 0)")
    ),
    ("(divf (addf+ninf (absf a) a) 2)", "up.relu", "(maximumf a 0)"),
    ("(maxnumf+nsz a (negf a))", "math.absf", "(absf a)"),
    ("(maxnumf a (negf a))", "up.abs", "(maxnumf a (negf a))"),
]
if not IS_MLIR_21:
    LOOSE.append(("(clampf a b c)", "up.clamp", "(maximumf (minimumf a c) b)"))


def test_sources_that_are_no_reference():
    texts, ops, references = zip(*LOOSE, strict=True)
    assert computing_ops(opt(functions(texts, "f32", ["chain"]), RAISE)) == list(ops)
    inputs = inputs_for("f32")
    source, reference = (
        spelling.module(each, "f32", len(inputs[0]), ["chain"]) for each in (texts, references)
    )
    results = Stock(opt(source, RAISE, "--up-expand"))(*inputs)
    for actual, expected in zip(results, Stock(reference)(*inputs), strict=True):
        assert_same_bits(actual, expected)


@pytest.mark.parametrize("element", bounds.FLOATS.split())
def test_each_conversion_means_what_it_says(element):
    values = inputs_for(element)[0]
    cases = list(
        itertools.product([8, 16, 32, 64], ["signed", "unsigned"], ["lowest", "highest", "zero"])
    )
    source = f"tensor<{len(values)}x{element}>"
    types = [f"tensor<{len(values)}xi{bits}>" for bits, _, _ in cases]
    lines = [
        f"%{i} = up.cast_sat float to {to}, nan to {nan} %a : ({source}) -> {types[i]}"
        for i, (_, to, nan) in enumerate(cases)
    ]
    names = ", ".join(f"%{i}" for i in range(len(cases)))
    mlir = f"""func.func @main(%a: {source}) -> ({", ".join(types)}) {{
        {" ".join(lines)} return {names} : {", ".join(types)} }}"""
    with np.errstate(invalid="ignore"):
        exact = numbers(values).astype(np.longdouble)
    for (bits, to, nan), actual in zip(cases, Stock(opt(mlir, "--up-expand"))(values), strict=True):
        dtype = np.dtype(f"{'u' * (to == 'unsigned')}int{bits}")
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        filled = np.where(
            np.isnan(exact), np.longdouble({"lowest": low, "highest": high, "zero": 0}[nan]), exact
        )
        expected = np.clip(filled, np.longdouble(low), np.longdouble(high)).astype(dtype)
        np.testing.assert_array_equal(actual.view(dtype), expected, err_msg=f"{bits} {to} {nan}")


def test_unsigned_clamps_from_zero_merge():
    """It is no row of the table, as after MLIR's folds no clamp is left in it."""
    texts = ["(minui (maxui (minui (maxui a 0) 100) 0) 6)"]
    assert computing_ops(opt(functions(texts, "i8", ["chain"]), RAISE)) == ["up.clamp"]
    assert changed(texts, "i8", ["chain"]) == []


def test_both_results_of_one_extended_sum():
    source = """func.func @main(%a: vector<4xi16>, %b: vector<4xi16>) -> vector<4xi16> {
        %ones = arith.constant dense<-1> : vector<4xi16>
        %sum, %carry = arith.addui_extended %a, %b : vector<4xi16>, vector<4xi1>
        %r = arith.select %carry, %ones, %sum : vector<4xi1>, vector<4xi16>
        return %r : vector<4xi16> }"""
    assert computing_ops(opt(source, RAISE)) == ["up.add_sat"]


# By the start of a file's name: all that computes after raising.
FILES = {
    "abs_int_min": "math.absi up.relu",
    "abs_select": "up.abs",
    "cast_float": "math.roundeven up.cast_sat",
    "clamp_bounds": "up.clamp",
    "clamp_chain": "up.clamp up.clamp",
    "clamp_infinite": "up.clamp",
    "max_select": "up.max",
    "maximum_signed": "arith.maximumf",
    "maxnum": "arith.maxnumf",
    "relu_negative": "up.relu",
    "relu_unordered": "up.relu",
    "saturate": "up.cast_sat",
    "quantize_i8.tosa": "up.quantize",
    "relu.tosa": "up.clamp",
    "sat_add": "up.add_sat",
    "sat_sub": "up.sub_sat",
    "hardtanh": "up.clamp",
}


@pytest.mark.parametrize(("start", "ops"), FILES.items())
def test_files(start, ops):
    (path,) = [
        path
        for folder in ("traps", "bounds")
        for path in (TESTS / "Inputs" / folder).glob(f"{start}*")
    ]
    source = path.read_text()
    if "tosa." in source:
        source = opt(source, "--pass-pipeline=builtin.module(func.func(tosa-to-linalg))")
    raised = opt(source, RAISE)
    assert computing_ops(raised) == [ops]
    before, after = Stock(source), Stock(opt(raised, "--up-expand"))
    rng = np.random.default_rng(1)
    for _ in range(200):
        inputs = [rng.choice(special(element), shape) for shape, element in signature(source)[0]]
        assert_same_bits(after(*inputs)[0], before(*inputs)[0])


def test_branches_count_as_selects():
    source = """func.func @main(%a: i32) -> i8 {
        %low = arith.constant -128 : i32
        %high = arith.constant 127 : i32
        %below = arith.cmpi slt, %a, %low : i32
        %r = scf.if %below -> i8 {
          %lowest = arith.constant -128 : i8
          scf.yield %lowest : i8
        } else {
          %above = arith.cmpi sgt, %a, %high : i32
          %inner = scf.if %above -> i8 {
            %highest = arith.constant 127 : i8
            scf.yield %highest : i8
          } else {
            %narrow = arith.trunci %a : i32 to i8
            scf.yield %narrow : i8
          }
          scf.yield %inner : i8
        }
        return %r : i8 }"""
    raised = opt(source, RAISE)
    assert computing_ops(raised) == ["up.cast_sat"]
    assert "scf.if" not in raised


def as_branches(mlir):
    """Each scalar select as an scf.if."""
    select = r"arith\.select (%\w+), (%\w+), (%\w+) : i1, (\w+)"
    return re.sub(select, r"scf.if \1 -> \4 { scf.yield \2 : \4 } else { scf.yield \3 : \4 }", mlir)


@pytest.mark.parametrize("element", ["i8", "i32", "f32"])
def test_each_spelling_with_branches(element):
    cases = [case for case in bounds.cases(bounds.SPELLINGS, element) if "select" in case[0]]
    texts = [text for text, _ in cases]
    source = as_branches(functions(texts, element, ["scalar", "body"]))
    assert "arith.select" not in source
    raised = opt(source, RAISE)
    assert computing_ops(raised) == [ops for _, ops in cases for _ in range(2)]
    assert "scf.if" not in raised
