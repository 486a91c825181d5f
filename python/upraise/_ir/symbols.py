"""Computes PyTorch's symbolic sizes and numbers when the model runs."""

import ast
import functools
import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import sympy
import torch

from upraise._errors import Unsupported
from upraise._ir import scalars
from upraise._ir.scalars import Scalar, call, index, scalar
from upraise._ir.text import body, emit
from upraise._torch import PythonPrinter, formula_of, hint_of

_F64 = torch.float64
# The dtype that holds each kind of symbolic number.
NUMBERS = {torch.SymBool: torch.bool, torch.SymInt: torch.int64, torch.SymFloat: _F64}
EXAMPLES = {torch.SymBool: True, torch.SymInt: 1, torch.SymFloat: 1.0}


def _folding(combine: Callable[..., Scalar]) -> Callable[..., Scalar]:
    return lambda *operands: functools.reduce(combine, operands)


def _whole(x: Scalar) -> Scalar:
    """In the form in which the back end can work it out before a run."""
    return Scalar(emit(f"arith.fptosi {x} : f64 to i64"), torch.int64).to(None)


def _rounding(name: str) -> Callable[[Scalar], Scalar]:
    return lambda x: _whole(call(name, x.to(_F64)))


def _quotient(a: Scalar, b: Scalar) -> Scalar:
    a, b = (scalars.select(b < 0, -x, x).to(None) for x in (a, b))
    # The CPU traps on a zero, which sizes that another check refuses can lead to.
    return Scalar(emit(f"arith.floordivsi {a}, {scalars.maximum(b, 1)} : index"), None)


def _power(base: Scalar, exponent: Scalar) -> Scalar:
    return call("powf", base.to(_F64), exponent.to(_F64))


_BY_CLASSES: dict[str, Callable[..., Scalar]] = {
    "Add": _folding(operator.add),
    "Mul": _folding(operator.mul),
    "Max": _folding(scalars.maximum),
    "Min": _folding(scalars.minimum),
    "And BitwiseFn_bitwise_and": _folding(operator.and_),
    "Or BitwiseFn_bitwise_or": _folding(operator.or_),
    "BitwiseFn_bitwise_xor": operator.xor,
    "Not": operator.invert,
    "Abs": lambda x: scalars.maximum(x, -x),
    "Where": scalars.select,
    "Identity": lambda x: x,
    "FloorDiv CleanDiv": _quotient,
    "Mod PythonMod": lambda a, b: a - _quotient(a, b) * b,
    "IntTrueDiv FloatTrueDiv": lambda a, b: a.to(_F64) / b,
    "ToFloat": lambda x: x.to(_F64),
    "TruncToFloat": lambda x: call("trunc", x.to(_F64)),
    "TruncToInt": _rounding("trunc"),
    "FloorToInt floor": _rounding("floor"),
    "CeilToInt ceiling": _rounding("ceil"),
    "RoundToInt": _rounding("roundeven"),
    "Pow FloatPow": _power,
    "PowByNatural": lambda a, b: _whole(_power(a, b)),
    "Equality": Scalar.eq,
    "Unequality": Scalar.ne,
    "StrictLessThan": operator.lt,
    "LessThan": operator.le,
    "StrictGreaterThan": operator.gt,
    "GreaterThan": operator.ge,
}
# By the name of the sympy class.
_FUNCTIONS = {name: each for names, each in _BY_CLASSES.items() for name in names.split()}


def evaluate(expression: Any) -> Scalar:
    """An integer comes as an index, and a real number as an f64."""
    if expression in body().symbols:
        return body().symbols[expression]
    if expression in (sympy.true, sympy.false):
        return scalar(bool(expression), torch.bool)
    if expression.is_number:
        # PyTorch's guards against overflow have integers that no index holds.
        is_index = expression.is_Integer and -(2**63) <= expression < 2**63
        return index(int(expression)) if is_index else scalar(float(expression), _F64)
    name, operands = type(expression).__name__, expression.args
    if name == "Pow" and operands[1].is_Integer and operands[1] > 0:
        name, operands = "Mul", [operands[0]] * int(operands[1])
    if name == "Piecewise":
        result = evaluate(operands[-1][0])
        for value, test in reversed(operands[:-1]):
            result = scalars.select(evaluate(test), evaluate(value), result)
        return result
    if name.startswith("OpaqueUnaryFn_"):
        return call(name.removeprefix("OpaqueUnaryFn_"), evaluate(operands[0]).to(_F64))
    if name not in _FUNCTIONS:
        raise Unsupported(f"the number {expression}, which no input gives")
    return _FUNCTIONS[name](*map(evaluate, operands))


def expression_of(size: Any) -> Any:
    return formula_of(size) if isinstance(size, torch.SymInt) else sympy.Integer(size)


def as_python(expression: Any) -> str:
    """Such as `n % 2 == 0` for sympy's `Eq(Mod(n, 2), 0)`."""
    try:
        return ast.unparse(ast.parse(PythonPrinter().doprint(expression)))
    except (NotImplementedError, AssertionError, SyntaxError):
        return str(expression)


def with_users_names(text: Any, names: Mapping[str, str]) -> str:
    """Turns PyTorch's `s77` and `L['x'].size()[0]` into `batch` and `x.shape[0]`."""
    if isinstance(text, sympy.Basic):
        text = as_python(text)
    text = re.sub(r"\b[su]\d+\b", lambda found: names.get(found[0], found[0]), str(text))
    text = re.sub(r"\b(?:L|inputs)\['(\w+)'\]", r"\1", text)
    return text.replace(".size()[", ".shape[")


def same(a: Any, b: Any) -> bool:
    """Whether two sizes are equal in every run. Unlike `==`, it assumes nothing."""
    if isinstance(a, int) and isinstance(b, int):
        return a == b
    return bool(sympy.expand(expression_of(a) - expression_of(b)) == 0)


def stretches(size: Any, wanted: Any) -> bool:
    """Whether `size` is a 1 that broadcasts. If it is computed, the trace has a guard for that."""
    if same(size, 1):
        return not same(wanted, 1)
    example, other = (n if isinstance(n, int) else hint_of(n) for n in (size, wanted))
    return bool(example == 1 and other not in (1, None))


def require(relation: Any, message: str) -> None:
    """Checks a sympy relation in each run, unless it always holds."""
    if relation != sympy.true:
        scalars.check(evaluate(relation), message)


def _fits(x: Scalar, bits: int) -> tuple[Scalar, str]:
    return call("absf", x) < 2.0**bits, f"gives an int of over {bits} bits"


# What must hold of the operands, as floats, and what is wrong otherwise.
_DOMAINS: dict[Any, Callable[[Scalar, Scalar], tuple[Scalar, str]]] = {
    operator.mul: lambda a, b: _fits(a * b, 62),
    operator.pow: lambda a, b: _fits(_power(a, b), 53),
    operator.lshift: lambda a, b: _fits(a * _power(scalar(2.0, _F64), b), 62),
} | dict.fromkeys(
    (operator.truediv, operator.floordiv, operator.mod), lambda _, b: (b.ne(0), "divides by zero")
)


def require_exact(op: Any, operands: Sequence[Any]) -> None:
    """Python's ints never overflow. Unlike a size, an int argument may well be 0, or huge."""
    if op not in _DOMAINS or not all(isinstance(each, int | torch.SymInt) for each in operands):
        return
    formulas = list(map(expression_of, operands))
    if any(each.free_symbols & body().ints for each in formulas):
        holds, fault = _DOMAINS[op](*(evaluate(each).to(_F64) for each in formulas))
        scalars.check(holds, f"the arithmetic on an int argument {fault}")


def require_positive(sizes: Iterable[Any], message: str) -> None:
    for size in sizes:
        require(expression_of(size) >= 1, message)
