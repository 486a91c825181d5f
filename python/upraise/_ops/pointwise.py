"""Elementwise ops, with eager's promotion and its answers for NaNs, zeros and integers."""

import contextlib
import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from upraise._ir import scalars
from upraise._ir.loops import Variable, loop
from upraise._ir.scalars import Scalar, call, check, make_complex, maximum, minimum, scalar, select
from upraise._ir.symbols import EXAMPLES, same
from upraise._ops.build import apply, aten, elementwise, opmath
from upraise._trace.registry import LOWERINGS, call_with, lowers, overloads
from upraise._trace.rehearsal import in_eager
from upraise._trace.values import untraced

_BITS = {2: torch.int16, 4: torch.int32, 8: torch.int64}


def _rounded(name: str, x: Scalar) -> Scalar:
    return call(name, x) if x.is_float else x


def _bits(x: Scalar) -> Scalar:
    return x.bitcast(_BITS[x.dtype.itemsize])


def _harmless(divisor: Scalar) -> Scalar:
    """The CPU traps on 0, and on -1 under the least integer. Both become 1."""
    traps = divisor.eq(0) | divisor.eq(-1) if divisor.is_signed else divisor.eq(0)
    return select(traps, 1, divisor)


def _divisor(b: Scalar) -> Scalar:
    check(b.ne(0), "ZeroDivisionError: integer division by zero")
    return _harmless(b)


def _fmod(a: Scalar, b: Scalar) -> Scalar:
    return a % (b if a.is_float else _divisor(b))


def _has_other_sign(rest: Scalar, divisor: Scalar) -> Scalar:
    return rest.ne(0) & ((rest < 0) ^ (divisor < 0))


def _remainder(a: Scalar, b: Scalar) -> Scalar:
    rest = _fmod(a, b)
    return select(_has_other_sign(rest, b), rest + b, rest)


def _integer_quotient(a: Scalar, b: Scalar, floors: bool) -> Scalar:
    divisor = _divisor(b)
    quotient = a / divisor - _has_other_sign(a % divisor, divisor) if floors else a / divisor
    return select(b.eq(-1), -a, quotient) if a.is_signed else quotient


def _floor_divide(a: Scalar, b: Scalar) -> Scalar:
    if not a.is_float:
        return _integer_quotient(a, b, floors=True)
    rest = a % b
    exact = (a - rest) / b
    exact = select(_has_other_sign(rest, b), exact - 1, exact)
    whole = call("floor", exact)
    whole = select(exact - whole > 0.5, whole + 1, whole)
    return select(b.eq(0), a / b, select(exact.eq(0), call("copysign", 0, a / b), whole))


def _trunc_divide(a: Scalar, b: Scalar) -> Scalar:
    return call("trunc", a / b) if a.is_float else _integer_quotient(a, b, floors=False)


def _atan2(y: Scalar, x: Scalar) -> Scalar:
    # MLIR folds two constant zeros to a NaN.
    return call("atan2", y, select(x.eq(0) & y.eq(0), call("copysign", 1, x), x))


def _argument(z: Scalar) -> Scalar:
    return _atan2(z.part("im"), z.part("re"))


def _log(z: Scalar) -> Scalar:
    return make_complex(call("log", abs(z)), _argument(z)) if z.is_complex else call("log", z)


def _power(base: Scalar, exponent: Scalar) -> Scalar:
    if base.is_complex:
        log = exponent * _log(base)
        return select(log.part("re").eq(-math.inf), 0, call("exp", log))
    if base.is_float:
        return call("powf", base, exponent)
    result, square = Variable(scalar(1, base.dtype)), Variable(base)
    for bit in loop(base.dtype.itemsize * 8):
        is_set = ((exponent >> bit) & 1).ne(0)
        result.value = select(is_set, result.value * square.value, result.value)
        square.value *= square.value
    return select((exponent < 0) & abs(base).ne(1), 0, result.value)


def _shift(a: Scalar, b: Scalar, left: bool) -> Scalar:
    width = a.dtype.itemsize * 8
    inside = (b >= 0) & (b < width)
    count = select(inside, b, width - 1)
    if left:
        return select(inside, a << count, 0)
    return a >> count if a.is_signed else select(inside, a >> count, 0)


def _gcd(a: Scalar, b: Scalar) -> Scalar:
    """The least integer has no absolute value, and can make the result negative as in eager."""
    high, low = Variable(abs(b)), Variable(abs(a))
    # Euclid's worst case, for Fibonacci numbers, takes 1.44 steps a bit.
    for _ in loop(a.dtype.itemsize * 12 + 1):
        done = low.value.eq(0)
        rest = high.value % _harmless(low.value)
        high.value, low.value = select(done, high.value, low.value), rest
    return high.value


def _hypot(a: Scalar, b: Scalar) -> Scalar:
    large, small = maximum(abs(a), abs(b)), minimum(abs(a), abs(b))
    ratio = select(large.eq(0), 0, small / large)
    infinite = abs(a).eq(math.inf) | abs(b).eq(math.inf)
    return select(infinite, math.inf, large * call("sqrt", 1 + ratio * ratio))


def _conjugate(z: Scalar) -> Scalar:
    return make_complex(z.part("re"), -z.part("im")) if z.is_complex else z


def _sine(z: Scalar) -> Scalar:
    if not z.is_complex:
        return call("sin", z)
    # MLIR takes the difference of two exponentials, which cancels near zero.
    x, y = z.part("re"), z.part("im")
    re = select(x.eq(0), x, call("sin", x) * call("cosh", y))
    return make_complex(re, select(y.eq(0), y, call("cos", x) * call("sinh", y)))


def _log_of_one_more(z: Scalar) -> Scalar:
    near_zero = call("log1p", z)
    if not z.is_complex:
        return near_zero
    # MLIR's cancels near -1.
    return select(abs(z) < 0.5, near_zero, _log(make_complex(z.part("re") + 1, z.part("im"))))


def _sign(x: Scalar) -> Scalar:
    if x.is_complex:
        return select(x.eq(0), 0, x / abs(x))
    return (x > 0).to(x.dtype) - (x < 0).to(x.dtype)


def _times_log(log: str, x: Scalar, y: Scalar) -> Scalar:
    return select(x.eq(0) & ~y.isnan(), 0, x * call(log, y))


_IN_RESULT_TYPE: dict[str, Callable[..., Any]] = {
    **{
        name: partial(call, name)
        for name in (
            "exp", "exp2", "expm1", "log2", "log10", "sqrt", "erf", "erfc", "cos", "tan",
            "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
            "copysign", "rsqrt",
        )
    },
    **{name: partial(_rounded, name) for name in ("floor", "ceil", "trunc")},
    "round.default": partial(_rounded, "roundeven"),
    "neg _neg_view": operator.neg,
    "reciprocal": lambda x: 1 / x,
    "sigmoid": lambda x: 1 / (1 + call("exp", -x)),
    "relu": lambda x: select(x < 0, 0, x),
    "maximum": maximum,
    "minimum": minimum,
    "fmax": lambda a, b: select(a.isnan() | (b > a), b, a),
    "fmin": lambda a, b: select(a.isnan() | (b < a), b, a),
    "fmod": _fmod,
    "remainder": _remainder,
    "pow.Tensor_Tensor": _power,
    "atan2": _atan2,
    "sin": _sine,
    "log": _log,
    "log1p": _log_of_one_more,
    "xlogy": partial(_times_log, "log"),
    "special_xlog1py": partial(_times_log, "log1p"),
    "bitwise_and logical_and": operator.and_,
    "bitwise_or logical_or": operator.or_,
    "bitwise_xor logical_xor": operator.xor,
    "bitwise_not logical_not": operator.invert,
    "bitwise_left_shift __lshift__": lambda a, b: _shift(a, b, True),
    "bitwise_right_shift __rshift__": lambda a, b: _shift(a, b, False),
    "gcd": _gcd,
    "hypot": _hypot,
    "sign sgn": _sign,
    "_conj _conj_physical": _conjugate,
}  # fmt: skip

_IN_OPERAND_TYPE: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "isnan": Scalar.isnan,
    "signbit": lambda x: (_bits(x) if x.is_float else x) < 0,
    "complex": make_complex,
    "polar": lambda r, angle: make_complex(r * call("cos", angle), r * call("sin", angle)),
}


def _in_result_type(compute: Callable[..., Any], out: Tensor, *operands: Any) -> Any:
    return apply(out, compute, *operands)


def _in_operand_type(compute: Callable[..., Any], out: Tensor, *operands: Tensor) -> Any:
    return apply(out, compute, *operands, dtype=operands[0].dtype)


def _comparison(name: str, out: Tensor, a: Tensor, b: Any) -> Any:
    with untraced():
        common = torch.result_type(a, EXAMPLES.get(type(b), b))
    return apply(out, partial(scalars.compare, name), a, b, dtype=common)


for _names, _compute in _IN_RESULT_TYPE.items():
    lowers(_names)(partial(_in_result_type, _compute))
for _names, _compute in _IN_OPERAND_TYPE.items():
    lowers(_names)(partial(_in_operand_type, _compute))
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    lowers(f"{_name}.Tensor {_name}.Scalar")(partial(_comparison, _name))


def _sum(out: Tensor, combine: Callable[..., Scalar], a: Any, b: Any, alpha: Any) -> Any:
    if type(alpha) in (int, float) and alpha == 1:
        return apply(out, combine, a, b)
    return apply(out, lambda x, y, factor: combine(x, y * factor), a, b, alpha)


lowers("add.Tensor add.Scalar")(lambda out, a, b, alpha: _sum(out, operator.add, a, b, alpha))
lowers("sub.Tensor sub.Scalar")(lambda out, a, b, alpha: _sum(out, operator.sub, a, b, alpha))
lowers("rsub.Tensor rsub.Scalar")(lambda out, a, b, alpha: _sum(out, operator.sub, b, a, alpha))


def _is_single(x: Any) -> bool:
    return not isinstance(x, Tensor) or same(x.numel(), 1)


def _scale(out: Tensor, compute: Callable[..., Scalar], a: Any, b: Any) -> Any:
    """Eager does not round a single factor or divisor to 16 bits, if that comes second."""
    if not _is_single(b):
        return apply(out, compute, a, b)
    wide = opmath(out.dtype)
    return apply(out, lambda x, y: compute(x.to(out.dtype).to(wide), y), a, b, dtype=wide)


lowers("mul")(lambda out, a, b: _scale(out, operator.mul, a, b))


@lowers("div")
def _divide(out: Tensor, a: Any, b: Any, mode: str | None = None) -> Any:
    if mode is None:
        return _scale(out, operator.truediv, a, b)
    divide = _floor_divide if mode == "floor" else _trunc_divide
    # By a tensor of 16-bit floats, each step rounds, which may give the next whole number.
    steps = opmath(out.dtype) if _is_single(b) else out.dtype
    return _scale(out, lambda x, y: divide(x.to(steps), y.to(steps)), a, b)


lowers("floor_divide")(lambda out, a, b: _divide(out, a, b, "floor"))


def _on_rounded_operands(op: Any, out: Tensor, *arguments: Any) -> Any:
    """PyTorch's decomposition would take an operand of a wider dtype as it is."""
    dtypes = {x.dtype for x in arguments if isinstance(x, Tensor)}
    if opmath(out.dtype) == out.dtype or dtypes == {out.dtype}:
        return NotImplemented
    return call_with(op, [x.to(out.dtype) if isinstance(x, Tensor) else x for x in arguments])


for _op in overloads(
    "addcmul addcdiv lerp.Tensor logaddexp logaddexp2 mse_loss smooth_l1_loss huber_loss"
):
    LOWERINGS[_op] = partial(_on_rounded_operands, _op)


@lowers("pow.Tensor_Scalar")
def _power_of_number(out: Tensor, base: Tensor, exponent: Any) -> Any:
    forms: dict[Any, Callable[[Scalar], Scalar]] = {
        0: lambda x: scalar(1, x.dtype),
        1: lambda x: x,
        2: lambda x: x * x,
        3: lambda x: x * x * x,
        0.5: partial(call, "sqrt"),
        -0.5: partial(call, "rsqrt"),
        -1: lambda x: 1 / x,
        -2: lambda x: 1 / (x * x),
    }
    if out.dtype == torch.float16:
        # Only here does eager take no root, which differs at -0 and -inf.
        del forms[0.5], forms[-0.5]
    if type(exponent) in (int, float) and exponent in forms:
        return apply(out, forms[exponent], base)
    return apply(out, _power, base, exponent)


@lowers("pow.Scalar")
def _number_to_power(out: Tensor, base: Any, exponent: Tensor) -> Any:
    is_one = isinstance(base, int | float | complex) and base == 1
    return apply(out, (lambda *_: 1) if is_one else _power, base, exponent)


@lowers("ldexp.Tensor")
def _times_power_of_two(out: Tensor, x: Tensor, exponent: Tensor) -> Any:
    def compute(v: Scalar, n: Scalar) -> Scalar:
        # In three steps, since the power may overflow where the product does not.
        v, n = v.to(torch.float64), minimum(maximum(n.to(torch.int64), -2200), 2200)
        for step in (n / 3, n / 3, n - n / 3 * 2):
            v *= ((step + 1023) << 52).bitcast(torch.float64)
        return v

    if not x.is_floating_point() or exponent.is_floating_point() or exponent.is_complex():
        return NotImplemented
    return elementwise(out.shape, out.dtype, compute, x, exponent)


@lowers("logit")
def _logit(out: Tensor, x: Tensor, eps: float | None) -> Any:
    def compute(v: Scalar, low: Scalar | None) -> Scalar:
        if low is not None:
            high = (1 - low).to(out.dtype)
            v = select(v < low, low, select(v > high, high, v))
        return call("log", v / (1 - v))

    return apply(out, compute, x, None if eps is None or eps < 0 else eps)


@lowers("nan_to_num")
def _complex_nan_to_num(out: Tensor, x: Tensor, *numbers: Any) -> Any:
    if not x.dtype.is_complex:
        return NotImplemented
    return torch.complex(x.real.nan_to_num(*numbers), x.imag.nan_to_num(*numbers))


@lowers("round.decimals")
def _round_to_decimals(out: Tensor, x: Tensor, decimals: int) -> Any:
    scale = 10.0 ** abs(decimals)
    if decimals < 0:
        return apply(out, lambda v: call("roundeven", v / scale) * scale, x)
    return apply(out, lambda v: call("roundeven", v * scale) / scale, x)


def _integer_bound(bound: Any, dtype: torch.dtype, is_low: bool) -> Any:
    """One beyond the dtype's range wraps around in torch 2.14, and is no bound in 2.16."""
    if dtype.is_floating_point or dtype == torch.bool or not isinstance(bound, int | torch.SymInt):
        return bound
    end = torch.iinfo(dtype).min if is_low else torch.iinfo(dtype).max
    if isinstance(bound, torch.SymInt):
        limit = torch.sym_max if is_low else torch.sym_min
        return bound if dtype.itemsize == 8 else limit(bound, end)
    # If eager refuses the bound, the tracer says so.
    with in_eager(), contextlib.suppress(RuntimeError):
        x = torch.tensor(end, dtype=dtype, device="cpu")
        bound = (x.clamp_min(bound) if is_low else x.clamp_max(bound)).item()
    return bound


@lowers("clamp")
def _clamp(out: Tensor, x: Tensor, low: Any, high: Any) -> Any:
    def is_number(bound: Any) -> bool:
        return isinstance(bound, int | float) and not math.isnan(bound)

    def compute(v: Scalar, lo: Scalar | None, hi: Scalar | None) -> Scalar:
        # A select keeps a NaN in `v`, and is cheaper than an op that keeps one in a bound too.
        if lo is not None:
            v = select(v < lo, lo, v) if is_number(low) else maximum(v, lo)
        if hi is not None:
            v = select(v > hi, hi, v) if is_number(high) else minimum(v, hi)
        return v

    bounds = _integer_bound(low, out.dtype, True), _integer_bound(high, out.dtype, False)
    return apply(out, compute, x, *bounds)


lowers("clamp_min")(lambda out, x, low: _clamp(out, x, low, None))
lowers("clamp_max")(lambda out, x, high: _clamp(out, x, None, high))


@lowers("where.self")
def _where(out: Tensor, test: Tensor, a: Any, b: Tensor) -> Any:
    def compute(holds: Scalar, x: Any, y: Scalar) -> Scalar:
        return select(holds.to(torch.bool), scalar(x, out.dtype), y.to(out.dtype))

    return elementwise(out.shape, out.dtype, compute, test, a, b)


lowers("masked_fill")(lambda out, x, mask, fill: _where(out, mask, fill, x))


@lowers("_to_copy.default")
def _convert(out: Tensor, x: Tensor, *_: Any) -> Any:
    return x if x.dtype == out.dtype else elementwise(out.shape, out.dtype, lambda v: v, x)


@lowers("copy.default")
def _copy(out: Tensor, old: Tensor, new: Any, *_: Any) -> Any:
    if not isinstance(new, Tensor):
        return torch.full_like(old, new)
    return aten._to_copy(new, dtype=out.dtype).expand(out.shape)


@lowers("angle")
def _angle(out: Tensor, x: Tensor) -> Any:
    if x.dtype.is_complex:
        return apply(out, _argument, x, dtype=x.dtype)
    with in_eager():
        # Of a negative zero, it is 0 in torch 2.14 and pi in torch 2.16.
        heeds_sign = bool(torch.tensor(-0.0, device="cpu").angle())

    def compute(v: Scalar) -> Scalar:
        is_negative = (call("copysign", scalar(1, v.dtype), v) if heeds_sign else v) < 0
        return select(v.isnan(), v, is_negative.to(v.dtype) * math.pi)

    return apply(out, compute, x)


@lowers("nextafter")
def _next_after(out: Tensor, x: Tensor, towards: Tensor) -> Any:
    def compute(a: Scalar, b: Scalar) -> Scalar:
        a, b = a.to(out.dtype), b.to(out.dtype)
        bits = _bits(a)
        moved = select((a < b) ^ (a < 0), bits + 1, bits - 1).bitcast(a.dtype)
        least = scalar(1, bits.dtype).bitcast(a.dtype)
        moved = select(a.eq(0), select(b < 0, -least, least), moved)
        return select(a.isnan() | b.isnan(), math.nan, select(a.eq(b), b, moved))

    return elementwise(out.shape, out.dtype, compute, x, towards)


@lowers("frexp.Tensor")
def _frexp(out: Any, x: Tensor) -> Any:
    def compute(v: Scalar) -> tuple[Scalar, Scalar]:
        v = v.to(torch.float64)
        is_tiny = abs(v) < 2.0**-1000
        bits = _bits(select(is_tiny, v * 2.0**100, v))
        exponent = ((bits >> 52) & 0x7FF) - 1022 - is_tiny.to(torch.int64) * 100
        fraction = ((bits & ~(0x7FF << 52)) | (1022 << 52)).bitcast(torch.float64)
        ordinary = v.ne(0) & (abs(v) < math.inf)
        return select(ordinary, fraction, v), select(ordinary, exponent, 0)

    return elementwise(x.shape, (out[0].dtype, out[1].dtype), compute, x)
