"""The rules of Forms.td, in generated code and in the interpreter, executed."""

import re

import numpy as np
import pytest

from support import spelling
from support.stock import Stock, stock_opt
from support.tools import BUILD, TESTS, opt, run
from support.values import (
    assert_close,
    assert_same_bits,
    every_combination,
    random_array,
    signature,
)

RULES = TESTS / "Transforms/Forms.td"
PLUGIN = [f"--load-{kind}-plugin={BUILD}/test/forms.so" for kind in ("dialect", "pass")]
ROWS = "affine_map<(i, j) -> (i, j)>"


def in_plugin(mlir, options=""):
    return stock_opt(mlir, *PLUGIN, f"--pass-pipeline=builtin.module(forms{{{options}}})")


def apply(mlir):
    interpreted = opt(mlir, f"--up-raise=rules={RULES} shipped=false")
    assert in_plugin(mlir) == interpreted
    return interpreted


def expand(mlir):
    return opt(mlir, f"--up-expand=rules={RULES}")


def rewrite(source, compare=assert_same_bits, inputs=None):
    """What the rules make of `source`, which has to compute the same."""
    rewritten, rng = apply(source), np.random.default_rng(1)
    inputs = inputs or [
        random_array(rng, [size or 5 for size in shape], element)
        for shape, element in signature(source)[0]
    ]
    for actual, expected in zip(
        Stock(expand(rewritten))(*inputs), Stock(source)(*inputs), strict=True
    ):
        compare(actual, expected)
    return rewritten


def main(arguments, body, result):
    listed = ", ".join(f"%{name}: tensor<{type_}>" for name, type_ in arguments.items())
    return (
        f"func.func @main({listed}) -> tensor<{result}> {{ {body}\n return %r : tensor<{result}> }}"
    )


@pytest.mark.parametrize("rows", ["3", "?"])
@pytest.mark.parametrize("start", [4, 3])
def test_halves_of_an_axis(rows, start):
    whole, half = f"tensor<{rows}x8xf32>", f"tensor<{rows}x4xf32>"
    count = "%n" if rows == "?" else rows
    body = f"""%c0 = arith.constant 0 : index
      %n = tensor.dim %x, %c0 : {whole}
      %lo = tensor.extract_slice %x[0, 0] [{count}, 4] [1, 1] : {whole} to {half}
      %hi = tensor.extract_slice %x[0, {start}] [{count}, 4] [1, 1] : {whole} to {half}
      %minus = arith.negf %hi : {half}
      %r = tensor.concat dim(1) %minus, %lo : ({half}, {half}) -> {whole}"""
    rewritten = rewrite(main({"x": f"{rows}x8xf32"}, body, f"{rows}x8xf32"))
    assert ('up.group "turn"' in rewritten) == (start == 4)


@pytest.mark.parametrize("other", ["%q", "%p"])
def test_pieces_that_take_turns(other):
    t = "tensor<6x1xi8>"
    body = f"""%mask = arith.constant dense<15> : {t}
      %four = arith.constant dense<4> : {t}
      %lo = arith.andi %q, %mask : {t}
      %hi = arith.shrui {other}, %four : {t}
      %both = tensor.concat dim(1) %lo, %hi : ({t}, {t}) -> tensor<6x2xi8>
      %r = tensor.collapse_shape %both [[0, 1]] : tensor<6x2xi8> into tensor<12xi8>"""
    rewritten = rewrite(main({"q": "6x1xi8", "p": "6x1xi8"}, body, "12xi8"))
    assert ('up.group "nibbles"' in rewritten) == (other == "%q")


def test_an_axis_that_is_shared_by_repeating():
    body = """%minus = arith.negf %k : tensor<2x5xf32>
      %e = tensor.empty() : tensor<2x3x5xf32>
      %wide = linalg.broadcast ins(%minus : tensor<2x5xf32>) outs(%e : tensor<2x3x5xf32>) dimensions = [1]
      %heads = tensor.collapse_shape %wide [[0, 1], [2]] : tensor<2x3x5xf32> into tensor<6x5xf32>
      %other = arith.negf %q : tensor<6x5xf32>
      %r = arith.mulf %other, %heads : tensor<6x5xf32>"""
    assert "negf" not in rewrite(main({"q": "6x5xf32", "k": "2x5xf32"}, body, "6x5xf32"))


def pad(name, source, sizes, low, high, fill):
    return f"""{name} = tensor.pad {source} low[{low}] high[{high}] {{
      ^bb0(%i: index): tensor.yield {fill} : f32 }} : tensor<{sizes[0]}xf32> to tensor<{sizes[1]}xf32>
    """


FILLS = "%two = arith.constant 2.0 : f32\n%three = arith.constant 3.0 : f32\n"


def test_through_a_pad():
    body = f"""{FILLS} %minus = arith.negf %x : tensor<4xf32>
      {pad("%wide", "%minus", (4, 7), 1, 2, "%two")} %r = arith.negf %wide : tensor<7xf32>"""
    assert "tensor.pad %arg0" in rewrite(main({"x": "4xf32"}, body, "7xf32"))


@pytest.mark.parametrize(("fill", "pads"), [("%two", 1), ("%three", 2)])
def test_what_a_region_yields(fill, pads):
    body = FILLS + pad("%a", "%x", (4, 7), 1, 2, "%two") + pad("%r", "%a", (7, 10), 3, 0, fill)
    assert rewrite(main({"x": "4xf32"}, body, "10xf32")).count("tensor.pad") == pads


def test_a_dequantized_matmul_sums_integers():
    body = """%s = arith.constant dense<0.5> : tensor<3x7xf32>
      %t = arith.constant dense<0.25> : tensor<7x4xf32>
      %zero = arith.constant dense<0.0> : tensor<3x4xf32>
      %x = arith.sitofp %a : tensor<3x7xi8> to tensor<3x7xf32>
      %y = arith.sitofp %b : tensor<7x4xi8> to tensor<7x4xf32>
      %xs = arith.mulf %x, %s : tensor<3x7xf32>
      %yt = arith.mulf %t, %y : tensor<7x4xf32>
      %r = linalg.matmul ins(%xs, %yt : tensor<3x7xf32>, tensor<7x4xf32>) outs(%zero : tensor<3x4xf32>) -> tensor<3x4xf32>"""
    rewritten = rewrite(main({"a": "3x7xi8", "b": "7x4xi8"}, body, "3x4xf32"))
    assert "linalg.matmul ins(%arg0, %arg1 : tensor<3x7xi8>" in opt(rewritten, "--up-raise")


@pytest.mark.parametrize("extend", ["extsi", "extui"])
def test_operands_of_a_structured_op(extend):
    body = f"""%x = arith.{extend} %a : tensor<3x7xi8> to tensor<3x7xi32>
      %y = arith.extsi %b : tensor<7x4xi8> to tensor<7x4xi32>
      %r = linalg.matmul ins(%x, %y : tensor<3x7xi32>, tensor<7x4xi32>) outs(%c : tensor<3x4xi32>) -> tensor<3x4xi32>"""
    rewritten = rewrite(main({"a": "3x7xi8", "b": "7x4xi8", "c": "3x4xi32"}, body, "3x4xi32"))
    assert ("ins(%arg0, %arg1" in rewritten) == (extend == "extsi")


WIDE = {"A": "(extui:i16 a)", "B": "(extui:i16 b)"}
# An element type, an expression, and what is there afterwards or, with a !, is not.
SCALARS = [
    ("i8", "(addi (addi a 17) 42)", "59"),
    ("i8", "(addi 100 (addi 100 a))", "-56"),
    ("i8", "(addi (subi a 17) 42)", "25"),
    ("i8", "(subi (addi a 17) 42)", "-25"),
    ("i8", "(addi (muli b -1) a)", "!muli"),
    ("i8", "(subi (subi a b) a)", "subi"),
    ("i8", "(subi a (subi a (maxsi b c)))", "!subi"),
    ("i8", "(subi (addi b (maxsi a c)) b)", "!subi"),
    ("i8", "(xori (xori a (maxsi b c)) a)", "!xori"),
    ("i8", "(xori (xori a b) c)", "xori"),
    ("i8", "(trunci:i8 (shrui (addi A (addi B 1)) 1))", "up.average"),
    ("i8", "(trunci:i8 (shrui (addi (addi 1 A) B) 1))", "up.average"),
    ("i8", "(trunci:i8 (shrui (subi (addi (addi B 3) A) 2) 1))", "up.average"),
    ("i8", "(trunci:i8 (shrui (addi (addi 2 A) B) 1))", "!up.average"),
    ("f32", "(select (cmpf.ogt a 0) a 0)", "up.relu"),
    ("f32", "(select (cmpf.uge 0 a) 0 a)", "up.relu"),
    ("f32", "(select (xori (cmpf.ogt a 0) 1) 0 a)", "up.relu"),
    ("f32", "(select (cmpf.ole a 0) 0 a)", "!up.relu"),
    ("f32", "(absf (negf a))", "!negf"),
    ("f32", "(addf (absf (negf a)) (negf a))", "negf"),
    ("f32", "(divf a (addf 1 (absf a)))", 'up.named "softsign"'),
    ("f32", "(divf a (addf 1 (absf b)))", "!up.named"),
    ("f32", "(mulf 2.5 (tanh a))", "gain = 2.5"),
]


@pytest.mark.parametrize(("element", "expression", "expected"), SCALARS)
def test_scalar_rules(element, expression, expected):
    inputs = every_combination([element] * 3)
    expression = re.sub("[AB]", lambda name: WIDE[name[0]], expression)
    rewritten = rewrite(
        spelling.module([expression], element, len(inputs[0]), spelling.FORMS), inputs=inputs
    )
    found = rewritten.count(expected.lstrip("!"))
    assert found == 0 if expected.startswith("!") else found >= len(spelling.FORMS)


def test_a_transpose_of_a_transpose():
    body = """%e = tensor.empty() : tensor<3x4x2xf32>
      %f = tensor.empty() : tensor<3x2x4xf32>
      %t = linalg.transpose ins(%x : tensor<2x3x4xf32>) outs(%e : tensor<3x4x2xf32>) permutation = [1, 2, 0]
      %r = linalg.transpose ins(%t : tensor<3x4x2xf32>) outs(%f : tensor<3x2x4xf32>) permutation = [0, 2, 1]"""
    rewritten = rewrite(main({"x": "2x3x4xf32"}, body, "3x2x4xf32"))
    assert re.findall(r"permutation = (.*\])", rewritten) == ["[1, 0, 2]"]


@pytest.mark.parametrize("test", ["sgt", "sge"])
def test_a_reduction_with_two_results(test):
    body = f"""%zero = arith.constant dense<0> : tensor<6xi64>
      %v, %r = linalg.generic {{indexing_maps = [{ROWS}, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>],
          iterator_types = ["parallel", "reduction"]}} ins(%x : tensor<6x?xi8>) outs(%start, %zero : tensor<6xi8>, tensor<6xi64>) {{
      ^bb0(%in: i8, %best: i8, %at: i64):
        %j = linalg.index 1 : index
        %here = arith.index_cast %j : index to i64
        %wins = arith.cmpi {test}, %in, %best : i8
        %max = arith.maxsi %best, %in : i8
        %next = arith.select %wins, %here, %at : i64
        linalg.yield %max, %next : i8, i64 }} -> (tensor<6xi8>, tensor<6xi64>)"""
    rewritten = rewrite(main({"x": "6x?xi8", "start": "6xi8"}, body, "6xi64"))
    assert ("up.argmax" in rewritten) == (test == "sgt")


@pytest.mark.parametrize("divisor", ["%odd", "%other"])
def test_two_roots(divisor):
    t = "tensor<9xi32>"
    body = f"""%one = arith.constant dense<1> : {t}
      %odd = arith.ori %b, %one : {t}
      %other = arith.ori %a, %one : {t}
      %q = arith.divui %a, %odd : {t}
      %m = arith.remui %a, {divisor} : {t}
      %r = arith.maxui %q, %m : {t}"""
    rewritten = rewrite(main({"a": "9xi32", "b": "9xi32"}, body, "9xi32"))
    assert ("remui" in rewritten) == (divisor == "%other")


@pytest.mark.parametrize("other", ["%a", "%high"])
def test_a_result_that_is_unused(other):
    body = f"""%low, %high = arith.mului_extended %a, %b : tensor<9xi8>
      %r = arith.maxui %low, {other} : tensor<9xi8>"""
    rewritten = rewrite(main({"a": "9xi8", "b": "9xi8"}, body, "9xi8"))
    assert ("mului_extended" in rewritten) == (other == "%high")


def test_a_call_declares_its_function():
    body = """%e = tensor.empty() : tensor<9xf32>
      %a = linalg.map { math.cbrt } ins(%x : tensor<9xf32>) outs(%e : tensor<9xf32>)
      %r = math.cbrt %a : tensor<9xf32>"""
    source = main({"x": "9xf32"}, body, "9xf32")
    rewritten = apply(source)
    assert rewritten.count("call @cbrtf") == 2
    assert rewritten.count("func.func private @cbrtf(f32) -> f32") == 1
    x = random_array(np.random.default_rng(1), 9, "f32")
    library = "@root(%x: f32) -> f32 { %r = math.cbrt %x : f32 return %r : f32 }"
    linked = rewritten.replace("@cbrtf(f32) -> f32", library).replace("@cbrtf", "@root")
    assert_close(Stock(linked)(x)[0], np.cbrt(np.cbrt(x)))


def test_a_scalar_function_is_not_called_on_vectors():
    source = """func.func @f(%x: vector<4xf32>) -> vector<4xf32> {
      %r = math.cbrt %x : vector<4xf32>
      return %r : vector<4xf32> }"""
    assert "cbrtf" not in apply(source)


def test_a_native_property():
    source = """func.func @f(%x: i32) -> (i32, i32, i32) {
      %two = llvm.mlir.constant(2 : i32) : i32
      %three = llvm.mlir.constant(3 : i32) : i32
      %0 = llvm.mul %x, %two overflow<nsw> : i32
      %1 = llvm.mul %two, %0 : i32
      %2 = llvm.mul %x, %three : i32
      return %0, %1, %2 : i32, i32, i32 }"""
    assert re.findall(r"llvm\.(add|mul) \S+ \S+( overflow<nsw>)?", apply(source)) == [
        ("add", " overflow<nsw>"),
        ("add", ""),
        ("mul", ""),
    ]


def test_a_gather_as_a_group():
    body = """%e = tensor.empty() : tensor<4xf32>
      %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
          ins(%at : tensor<4xi64>) outs(%e : tensor<4xf32>) {
      ^bb0(%in: i64, %out: f32):
        %i = arith.index_cast %in : i64 to index
        %v = tensor.extract %table[%i] : tensor<3xf32>
        linalg.yield %v : f32 } -> tensor<4xf32>"""
    inputs = [np.float32([1, 2, 3]), np.int64([2, 0, 0, 1])]
    assert 'up.group "gather"' in rewrite(
        main({"table": "3xf32", "at": "4xi64"}, body, "4xf32"), inputs=inputs
    )


@pytest.mark.parametrize("between", ["", "memref.store %one, %a[%j] : memref<6xf32>"])
def test_two_loads_of_one_address(between):
    body = f"""%zero = arith.constant 0.0 : f32
      %one = arith.constant 1.0 : f32
      %c0 = arith.constant 0 : index
      %j = arith.constant 1 : index
      %n = arith.constant 6 : index
      %a = memref.alloc() : memref<6xf32>
      bufferization.materialize_in_destination %x in writable %a : (tensor<6xf32>, memref<6xf32>) -> ()
      scf.for %i = %c0 to %n step %j {{
        %first = memref.load %a[%i] : memref<6xf32>
        %test = arith.cmpf ogt, %first, %zero : f32
        {between}
        %v = scf.if %test -> f32 {{
          %second = memref.load %a[%i] : memref<6xf32>
          scf.yield %second : f32
        }} else {{ scf.yield %zero : f32 }}
        memref.store %v, %a[%i] : memref<6xf32>
      }}
      %r = bufferization.to_tensor %a restrict : memref<6xf32> to tensor<6xf32>"""
    inputs = [np.float32([-1, 7, np.nan, -0.0, np.inf, 3])]
    assert ("up.relu" in rewrite(main({"x": "6xf32"}, body, "6xf32"), inputs=inputs)) == (
        not between
    )


UNIT = main(
    {"x": "?x7xf32"},
    """%c0 = arith.constant 0 : index
       %zero = arith.constant 0.0 : f32
       %n = tensor.dim %x, %c0 : tensor<?x7xf32>
       %e = tensor.empty(%n) : tensor<?xf32>
       %zeros = linalg.fill ins(%zero : f32) outs(%e : tensor<?xf32>) -> tensor<?xf32>
       %squares = arith.mulf %x, %x : tensor<?x7xf32>
       %sums = linalg.reduce { arith.addf } ins(%squares : tensor<?x7xf32>) outs(%zeros : tensor<?xf32>) dimensions = [1]
       %roots = math.sqrt %sums : tensor<?xf32>
       %wide = linalg.broadcast ins(%roots : tensor<?xf32>) outs(%x : tensor<?x7xf32>) dimensions = [1]
       %r = arith.divf %x, %wide : tensor<?x7xf32>""",
    "?x7xf32",
)


def test_a_named_op_with_a_reduction():
    rewritten = rewrite(UNIT)
    assert 'up.named "unit"(%arg0) along [1]' in rewritten
    assert "linalg." not in rewritten
    assert in_plugin(rewritten, "expand") == expand(rewritten)


def test_a_named_op_is_compiled_through_its_definition():
    x = random_array(np.random.default_rng(1), (5, 7), "f32")
    for source in (UNIT, apply(UNIT)):
        (result,) = run(source, [x], f"--rules={RULES}")
        assert_close(result, x / np.linalg.norm(x, axis=1, keepdims=True))


def test_a_contraction_that_is_repeated_along_its_output():
    body = """%r = linalg.generic {
          indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>, affine_map<(b, m, n, k) -> (k)>, affine_map<(b, m, n, k) -> (b, m, n)>],
          iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
          ins(%x, %w : tensor<2x9x5xf32>, tensor<5xf32>) outs(%c : tensor<2x9x20xf32>) {
      ^bb0(%a: f32, %b: f32, %out: f32):
        %p = arith.mulf %a, %b : f32
        %s = arith.addf %out, %p : f32
        linalg.yield %s : f32 } -> tensor<2x9x20xf32>"""
    source = main({"x": "2x9x5xf32", "w": "5xf32", "c": "2x9x20xf32"}, body, "2x9x20xf32")
    raised, rng = opt(source, "--up-raise"), np.random.default_rng(1)
    assert "linalg.contract" in raised
    x, w, c = inputs = [random_array(rng, *each) for each in signature(source)[0]]
    for result in (Stock(raised)(*inputs), run(source, inputs)):
        assert_close(result[0], c + (x @ w)[..., None])
