"""Raised code on CSR tensors goes through stock MLIR's sparsifier, and visits stored entries only."""

import functools

import numpy as np
import pytest

from support.spelling import parse, statement
from support.stock import SPARSIFIER, stock_of_each
from support.tools import opt_each
from support.values import DTYPES

CSR = "#sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>"
SHAPE = (5, 9)
IDENTITY = "affine_map<(i, j) -> (i, j)>"

relu = functools.partial(np.maximum, 0)
KEEP_ZERO = [
    *[("f32", f"(select (cmpf.{p} a 0) a 0)", relu) for p in ("ogt", "oge", "ugt", "uge")],
    ("f32", "(select (cmpf.olt a 0) 0 a)", relu),
    ("f32", "(select (cmpf.olt 0 a) a 0)", relu),
    ("f32", "(maximumf 0 a)", relu),
    ("f64", "(maxnumf a 0)", relu),
    ("i32", "(maxsi a 0)", relu),
    ("i8", "(select (cmpi.sle a 0) 0 a)", relu),
    ("f32", "(select (cmpf.olt a 0) (negf a) a)", np.abs),
    ("f32", "(select (cmpf.ogt a 0) a (subf 0 a))", np.abs),
    ("f32", "(maximumf a (negf a))", np.abs),
    ("i32", "(select (cmpi.slt a 0) (subi 0 a) a)", np.abs),
    ("f32", "(minimumf a 0)", lambda a: np.minimum(a, 0)),
    ("f32", "(minimumf (maximumf a -1) 0)", lambda a: np.clip(a, -1, 0)),
    ("f32", "(minimumf a 2)", lambda a: np.minimum(a, 2)),
    ("f32", "(select (cmpf.ogt a -1) a -1)", lambda a: np.maximum(a, -1)),
    ("f32", "(minimumf (maximumf a -1) 2)", lambda a: np.clip(a, -1, 2)),
    ("f32", "(minnumf (select (cmpf.ugt a 0) a 0) 3)", lambda a: np.clip(a, 0, 3)),
    ("i32", "(maxsi (minsi a 3) -2)", lambda a: np.clip(a, -2, 3)),
    ("i8", "(minui a 3)", lambda a: np.minimum(a.view(np.uint8), 3)),
    ("f32", "(mulf (maximumf (negf a) 0) 2)", lambda a: 2 * relu(-a)),
    ("f32", "(maximumf a b)", np.maximum),
    ("f32", "(select (cmpf.olt a b) a b)", np.minimum),
    ("i32", "(minsi a b)", np.minimum),
    ("f32", "(maximumf (addf a b) 0)", lambda a, b: relu(a + b)),
]
# The sparsifier takes these as they are. `c` is dense.
SPARSIFY_ALREADY = [
    ("f32", "(mulf a (divf 1 (addf 1 (exp (negf c)))))", lambda a, c: a / (1 + np.exp(-c))),
    ("f32", "(mulf a (maximumf c 1))", lambda a, c: a * np.maximum(c, 1)),
    ("f32", "(mulf a (minimumf (maximumf c 1) 2))", lambda a, c: a * np.clip(c, 1, 2)),
    ("f32", "(mulf a (select (cmpf.ugt c 0) c 0))", lambda a, c: a * relu(c)),
    (
        "f32",
        "(mulf a (divf (minimumf (maximumf (addf c 3) 0) 6) 6))",
        lambda a, c: a * np.clip(c / 6 + 0.5, 0, 1),
    ),
]
LOSE_ZERO = [
    ("f32", "(maximumf a 1)"),
    ("f32", "(minimumf a -1)"),
    ("f32", "(minimumf (maximumf a 1) 2)"),
    ("i8", "(maxui a -1)"),
    ("i8", "(minui (maxui a -3) -2)"),
]


def module(element, text, form):
    """@main(a, b, c) gives the result, and how many entries it stores."""
    ops = parse(text, element)
    names = ["%a", "%b", "%c", *(f"%v{i}" for i in range(3, len(ops)))]
    inner = [
        name + "_in" * bool(op.operands or i < 3)
        for i, (name, op) in enumerate(zip(names, ops, strict=True))
    ]

    def tensor(of, sparse=True):
        return f"tensor<{SHAPE[0]}x{SHAPE[1]}x{of}{f', {CSR}' * sparse}>"

    def type_of(i):
        return tensor(ops[i].element, i != 2 and ops[i].element != "i1")

    def generic(steps):
        read = dict.fromkeys(i for step in steps for i in ops[step].operands)
        inputs = [i for i in read if i not in steps and (i < 3 or ops[i].operands)]
        last, result = steps[-1], names[steps[-1]]
        return [
            f"{result}_e = tensor.empty() : {type_of(last)}",
            f"{result} = linalg.generic {{indexing_maps = [{', '.join([IDENTITY] * (len(inputs) + 1))}],",
            'iterator_types = ["parallel", "parallel"]}',
            f"ins({', '.join(names[i] for i in inputs)} : {', '.join(map(type_of, inputs))})",
            f"outs({result}_e : {type_of(last)}) {{",
            f"^bb0({''.join(f'{inner[i]}: {ops[i].element}, ' for i in inputs)}%o: {ops[last].element}):",
            *(statement(ops, i, inner) for i in steps),
            f"linalg.yield {inner[last]} : {ops[last].element} }} -> {type_of(last)}",
        ]

    steps = [i for i in range(3, len(ops)) if ops[i].operands]
    constants = [statement(ops, i, names) for i in range(3, len(ops)) if i not in steps]
    bodies = [steps] if form == "body" else [[step] for step in steps]
    dense, sparse = tensor(element, sparse=False), tensor(element)
    return "\n".join(
        [
            f"func.func @main(%x: {dense}, %y: {dense}, %c: {dense}) -> ({dense}, tensor<i64>) {{",
            f"%a = sparse_tensor.convert %x : {dense} to {sparse}",
            f"%b = sparse_tensor.convert %y : {dense} to {sparse}",
            *constants,
            *(line for body in bodies for line in generic(body)),
            f"%n = sparse_tensor.number_of_entries {names[-1]} : {sparse}",
            "%count = arith.index_cast %n : index to i64",
            "%stored = tensor.from_elements %count : tensor<i64>",
            f"%result = sparse_tensor.convert {names[-1]} : {sparse} to {dense}",
            f"return %result, %stored : {dense}, tensor<i64> }}",
        ]
    )


def check(program, element, text, function):
    rng = np.random.default_rng(1)
    a, b, c = (rng.integers(-5, 6, SHAPE).astype(DTYPES[element]) for _ in range(3))
    a, b = (x * (rng.random(SHAPE) < 0.4) + x.dtype.type(0) for x in (a, b))
    used = {
        name: x
        for name, x in zip("abc", (a, b, c), strict=True)
        if f" {name})" in text or f" {name} " in text
    }
    result, stored = program(a, b, c)
    np.testing.assert_allclose(result, function(*used.values()), rtol=1e-6)
    assert stored <= np.count_nonzero((a != 0) | (b != 0) * ("b" in used))


@pytest.mark.parametrize("form", ["body", "chain"])
def test_ops_that_keep_zero_run_on_stored_entries(form):
    raised = opt_each([module(element, text, form) for element, text, _ in KEEP_ZERO], "--up-raise")
    assert opt_each(raised, "--up-raise") == raised
    for program, case in zip(stock_of_each(raised, SPARSIFIER), KEEP_ZERO, strict=True):
        check(program, *case)


def test_code_that_sparsified_still_does():
    sources = [module(element, text, "body") for element, text, _ in SPARSIFY_ALREADY]
    for versions in (sources, opt_each(sources, "--up-raise", "--up-expand")):
        for program, case in zip(
            stock_of_each(versions, SPARSIFIER), SPARSIFY_ALREADY, strict=True
        ):
            check(program, *case)


def test_an_op_that_moves_zero_sees_every_entry():
    for raised in opt_each([module(*case, "body") for case in LOSE_ZERO], "--up-raise"):
        assert "sparse_tensor.unary" not in raised


def test_an_op_on_whole_sparse_tensors():
    sparse = f"tensor<5x9xf32, {CSR}>"
    source = module("f32", "(negf a)", "body").replace(
        "%n = sparse_tensor.number_of_entries %v3",
        f"%r = up.relu propagate_nan %v3 : {sparse}\n%n = sparse_tensor.number_of_entries %r",
    )
    raised = opt_each([source.replace("convert %v3", "convert %r")], "--up-raise")
    check(stock_of_each(raised, SPARSIFIER)[0], "f32", "(negf a)", lambda a: relu(-a))
