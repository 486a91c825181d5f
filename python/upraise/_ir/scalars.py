"""Scalars whose Python operators emit arith ops."""

import ctypes
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch

from upraise._errors import Unsupported
from upraise._ir.text import commas, element_type, emit, emit_many, quote
from upraise._torch import formula_of

# For floats, signed integers, unsigned integers and booleans.
_ARITH = {
    "add": ("addf", "addi", "addi", "ori"),
    "sub": ("subf", "subi", "subi", "xori"),
    "mul": ("mulf", "muli", "muli", "andi"),
    "div": ("divf", "divsi", "divui", "divui"),
    "rem": ("remf", "remsi", "remui", "remui"),
    "max": ("maximumf", "maxsi", "maxui", "ori"),
    "min": ("minimumf", "minsi", "minui", "andi"),
    "and": (None, "andi", "andi", "andi"),
    "or": (None, "ori", "ori", "ori"),
    "xor": (None, "xori", "xori", "xori"),
    "shl": (None, "shli", "shli", None),
    "shr": (None, "shrsi", "shrui", None),
}
_COMPLEX_MATH = {"exp", "expm1", "log", "log1p", "sqrt", "rsqrt", "sin", "cos", "tan", "tanh"}


def _operator(name: str, swapped: bool = False) -> Callable[["Scalar", Any], "Scalar"]:
    return lambda a, b: binary(name, b, a) if swapped else binary(name, a, b)


def _comparison(name: str) -> Callable[["Scalar", Any], "Scalar"]:
    return lambda a, b: compare(name, a, b)


@dataclass(frozen=True, eq=False)
class Scalar:
    """`/` and `%` round integers towards zero, as in C. A dtype of None is MLIR's `index`."""

    name: str
    dtype: Any

    @property
    def type(self) -> str:
        return element_type(self.dtype)

    @property
    def is_float(self) -> bool:
        return self.dtype is not None and bool(self.dtype.is_floating_point)

    @property
    def is_complex(self) -> bool:
        return self.dtype is not None and bool(self.dtype.is_complex)

    @property
    def is_signed(self) -> bool:
        return self.dtype is None or bool(self.dtype.is_signed)

    def __str__(self) -> str:
        return self.name

    def __bool__(self) -> bool:
        raise TypeError("a scalar has no value until the model runs")

    __add__, __radd__ = _operator("add"), _operator("add", True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", True)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", True)
    __mod__, __xor__ = _operator("rem"), _operator("xor")
    __and__, __or__ = _operator("and"), _operator("or")
    __lshift__, __rshift__ = _operator("shl"), _operator("shr")
    __lt__, __le__ = _comparison("lt"), _comparison("le")
    __gt__, __ge__ = _comparison("gt"), _comparison("ge")
    eq, ne = _comparison("eq"), _comparison("ne")

    def __neg__(self) -> "Scalar":
        if self.is_complex or self.is_float:
            op = "complex.neg" if self.is_complex else "arith.negf"
            return Scalar(emit(f"{op} {self} : {self.type}"), self.dtype)
        return 0 - self

    def __invert__(self) -> "Scalar":
        return self ^ -1

    def __abs__(self) -> "Scalar":
        if self.is_complex:
            return self.part("abs")
        return call("absf" if self.is_float else "absi", self) if self.is_signed else self

    def isnan(self) -> "Scalar":
        return self.ne(self)

    def part(self, op: str) -> "Scalar":
        """`re`, `im` or `abs` of a complex number."""
        return Scalar(emit(f"complex.{op} {self} : {self.type}"), self.dtype.to_real())

    def bitcast(self, dtype: torch.dtype) -> "Scalar":
        return self._convert("bitcast", dtype)

    def _convert(self, op: str, dtype: torch.dtype | None) -> "Scalar":
        if element_type(dtype) == self.type:
            return Scalar(self.name, dtype)
        return Scalar(emit(f"arith.{op} {self} : {self.type} to {element_type(dtype)}"), dtype)

    def to(self, dtype: torch.dtype | None) -> "Scalar":
        """Converts as PyTorch does."""
        if dtype == self.dtype:
            return self
        if dtype == torch.bool:
            return self.ne(0)
        if self.dtype is None:
            return self._convert("index_cast", torch.int64).to(dtype)
        if dtype is None:
            return self.to(torch.int64)._convert("index_cast", None)
        if dtype.is_complex:
            real = dtype.to_real()
            parts = (self.part("re"), self.part("im")) if self.is_complex else (self, 0)
            return make_complex(*(scalar(part, real) for part in parts))
        if self.is_complex:
            return self.part("re").to(dtype)
        wider = self.dtype == torch.bool or dtype.itemsize > self.dtype.itemsize
        if dtype.is_floating_point:
            # Eager goes through f32, which matters unless the number fits as it is.
            if dtype.itemsize == 2 and self.dtype not in (torch.float32, torch.int8, torch.uint8):
                return self.to(torch.float32).to(dtype)
            if self.is_float:
                return self._convert("extf" if wider else "truncf", dtype)
            return self._convert("sitofp" if self.is_signed else "uitofp", dtype)
        if self.is_float:
            return _whole_part(self.to(torch.promote_types(self.dtype, torch.float32)), dtype)
        return self._convert(("extsi" if self.is_signed else "extui") if wider else "trunci", dtype)


def _whole_part(x: Scalar, dtype: torch.dtype) -> Scalar:
    """Eager converts to 32 or 64 bits, and wraps that around.

    For a NaN, and for what does not fit those bits, x86 gives the least integer. MLIR gives poison.
    """
    if dtype == torch.uint64:
        is_high = x >= 2.0**63
        low = _whole_part(select(is_high, x - 2.0**63, x), torch.int64)
        return select(is_high, low ^ (1 << 63), low).to(dtype)
    # An f32 beyond 32 bits has a low byte of 0 either way.
    is_byte_of_f64 = dtype == torch.uint8 and x.dtype == torch.float64
    through = torch.int64 if dtype in (torch.int64, torch.uint32) or is_byte_of_f64 else torch.int32
    least = torch.iinfo(through).min
    return select(abs(x) < -least, x._convert("fptosi", through).to(dtype), least)


def _literal(number: Any, dtype: torch.dtype | None) -> str:
    if dtype is None:
        return str(int(number))
    bits = dtype.itemsize * 8
    if not dtype.is_floating_point:
        half = 1 << (bits - 1)
        return str((int(number) + half) % (2 * half) - half)
    if math.isfinite(number):
        return f"{float(number):.17e}"
    # Infinity has every bit of the exponent, and a quiet NaN the next one too.
    fraction = round(1 / torch.finfo(dtype).eps)
    infinity = (1 << (bits - 1)) - fraction
    return hex(infinity | (fraction // 2 if math.isnan(number) else (number < 0) << (bits - 1)))


def scalar(number: Any, dtype: torch.dtype | None) -> Scalar:
    """A Python number, a symbolic one or a scalar, as a scalar of `dtype`."""
    if isinstance(number, Scalar):
        return number.to(dtype)
    if isinstance(number, torch.SymInt | torch.SymFloat | torch.SymBool):
        from upraise._ir.symbols import evaluate  # It is written in terms of this module.

        return evaluate(formula_of(number)).to(dtype)
    if dtype == torch.bool:
        return Scalar(emit(f"arith.constant {'true' if number else 'false'}"), dtype)
    if dtype in (torch.float16, torch.bfloat16):
        # Eager rounds twice.
        number = ctypes.c_float(number).value
    if dtype is not None and dtype.is_complex:
        return make_complex(*(scalar(p, dtype.to_real()) for p in (number.real, number.imag)))
    return Scalar(emit(f"arith.constant {_literal(number, dtype)} : {element_type(dtype)}"), dtype)


def index(number: Any) -> Scalar:
    return scalar(number, None)


def make_complex(re: Scalar, im: Scalar) -> Scalar:
    dtype = re.dtype.to_complex()
    return Scalar(emit(f"complex.create {re}, {im} : {element_type(dtype)}"), dtype)


def _alike(*operands: Any) -> list[Scalar]:
    """Converts to the type of the first float, or else of the first scalar."""
    scalars = [x for x in operands if isinstance(x, Scalar)]
    scalars.sort(key=lambda x: (not x.is_complex, not x.is_float, x.dtype == torch.bool))
    return [scalar(x, scalars[0].dtype if scalars else None) for x in operands]


def binary(name: str, a: Any, b: Any) -> Scalar:
    a, b = _alike(a, b)
    if a.is_complex:
        op = f"complex.{name}" if name in ("add", "sub", "mul", "div") else None
    else:
        kind = 0 if a.is_float else 1 if a.is_signed else 3 if a.dtype == torch.bool else 2
        op = _ARITH[name][kind] and f"arith.{_ARITH[name][kind]}"
    if not op:
        raise Unsupported(f"'{name}' on {a.dtype}")
    return Scalar(emit(f"{op} {a}, {b} : {a.type}"), a.dtype)


def compare(name: str, a: Any, b: Any) -> Scalar:
    a, b = _alike(a, b)
    if a.is_complex:
        re, im = (compare(name, a.part(part), b.part(part)) for part in ("re", "im"))
        return re & im if name == "eq" else re | im
    if a.is_float:
        test = f"cmpf {'u' if name == 'ne' else 'o'}{name}"
    else:
        test = f"cmpi {'' if name in ('eq', 'ne') else 's' if a.is_signed else 'u'}{name}"
    return Scalar(emit(f"arith.{test}, {a}, {b} : {a.type}"), torch.bool)


def maximum(a: Any, b: Any) -> Scalar:
    return binary("max", a, b)


def minimum(a: Any, b: Any) -> Scalar:
    return binary("min", a, b)


def select(test: Scalar, a: Any, b: Any) -> Scalar:
    a, b = _alike(a, b)
    return Scalar(emit(f"arith.select {test}, {a}, {b} : {a.type}"), a.dtype)


def nth(position: Scalar, choices: list[Scalar]) -> Scalar:
    chosen = choices[0]
    for i, other in enumerate(choices[1:], 1):
        chosen = select(position.eq(i), other, chosen)
    return chosen


def call(name: str, *operands: Any) -> Scalar:
    """An op of the math dialect."""
    scalars = _alike(*operands)
    first = scalars[0]
    if first.is_complex and name not in _COMPLEX_MATH:
        raise Unsupported(f"'{name}' on {first.dtype}")
    dialect = "complex" if first.is_complex else "math"
    return Scalar(emit(f"{dialect}.{name} {commas(scalars)} : {first.type}"), first.dtype)


def check(test: Scalar, message: str) -> None:
    """Fails the run unless `test` holds."""
    emit_many(f"cf.assert {test}, {quote(message)}", 0)
