"""Special functions, by series and recurrences in f64. They are exact enough, and not fast."""

import functools
import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from upraise._ir.loops import Variable, loop
from upraise._ir.scalars import Scalar, call, maximum, minimum, scalar, select
from upraise._ops.build import apply
from upraise._trace.registry import lowers

_F64 = torch.float64
_EULER = 0.5772156649015329
# B2, B4 and so on.
_BERNOULLI = (1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6)
# How far a recurrence moves an argument before an asymptotic series takes it.
_SHIFT = 12
# From here on, the incomplete gamma function is nearly a normal distribution.
_FAR = 1e6

_exp, _log, _sqrt, _sin, _cos, _floor = (
    functools.partial(call, name) for name in ("exp", "log", "sqrt", "sin", "cos", "floor")
)


def _function(names: str) -> Callable[[Callable[..., Scalar]], Callable[..., Scalar]]:
    def register(compute: Callable[..., Scalar]) -> Callable[..., Scalar]:
        def widened(*operands: Scalar) -> Scalar:
            return compute(*(x.to(_F64) for x in operands))

        lowers(names)(lambda out, *operands: apply(out, widened, *operands))
        return compute

    return register


def _real(number: Any) -> Variable:
    return Variable(scalar(number, _F64))


def _polynomial(x: Scalar, coefficients: list[float]) -> Scalar:
    """The constant comes first."""
    return functools.reduce(
        lambda so_far, c: so_far * x + c, coefficients[-2::-1], scalar(coefficients[-1], _F64)
    )


def _series(terms: int, ratio: Callable[[Scalar], Scalar]) -> Scalar:
    """1 + r(1) + r(1) r(2) + ..."""
    term, total = _real(1), _real(1)
    for k in loop(1, terms):
        term.value *= ratio(k.to(_F64))
        total.value += term.value
    return total.value


def _is_pole(x: Scalar) -> Scalar:
    return (x <= 0) & x.eq(_floor(x))


def _half_turns(x: Scalar) -> Scalar:
    return (x - call("roundeven", x)) * math.pi


@_function("lgamma.default")
def _log_gamma(x: Scalar) -> Scalar:
    y = select(x < 0, 1 - x, x)
    small, product = y < _SHIFT, _real(1)
    for k in loop(_SHIFT):
        product.value *= select(small, y + k, 1)
    z = select(small, y + _SHIFT, y)
    stirling = [b / (2 * k * (2 * k - 1)) for k, b in enumerate(_BERNOULLI, 1)]
    value = (
        (z - 0.5) * _log(z) - z + math.log(2 * math.pi) / 2 + _polynomial(1 / (z * z), stirling) / z
    )
    value = select(y.eq(1) | y.eq(2), 0, value - _log(product.value))
    value = select(x < 0, _log(math.pi / abs(_sin(_half_turns(x)))) - value, value)
    return select(_is_pole(x) | abs(x).eq(math.inf), math.inf, value)


@_function("digamma")
def _digamma(x: Scalar) -> Scalar:
    y, passed = select(x < 0, 1 - x, x), _real(0)
    for k in loop(_SHIFT):
        passed.value += 1 / (y + k)
    z = y + _SHIFT
    tail = _polynomial(1 / (z * z), [0, *(b / (2 * k) for k, b in enumerate(_BERNOULLI, 1))])
    value = _log(z) - 0.5 / z - tail - passed.value
    value = select(x < 0, value - math.pi / call("tan", _half_turns(x)), value)
    return select(x.eq(0), call("copysign", math.inf, -x), select(_is_pole(x), math.nan, value))


@_function("special_zeta")
def _zeta(s: Scalar, q: Scalar) -> Scalar:
    """By the formula of Euler and Maclaurin."""
    # Terms further below zero than this are left out of the sum.
    count = _floor(select(q < 0, minimum(-q, 1e6), 0)) + _SHIFT
    total = _real(0)
    for i in loop(count):
        total.value += call("powf", q + i, -s)
    z = q + count
    last = call("powf", z, -s)
    value, factor = total.value + last * z / (s - 1) + last / 2, last * s / z
    for k, b in enumerate(_BERNOULLI, 1):
        value += factor * (b / math.factorial(2 * k))
        factor *= (s + (2 * k - 1)) * (s + 2 * k) / (z * z)
    # Under a huge power the tail is nothing, though its factors overflow.
    value = select(last.eq(0) & total.value.ne(0), total.value, value)
    value = select(_is_pole(q), math.inf, select((q <= 0) & s.ne(_floor(s)), math.nan, value))
    return select(s.eq(1), math.inf, select(s < 1, math.nan, value))


@lowers("polygamma")
def _polygamma(out: Tensor, n: int, x: Tensor) -> Any:
    def compute(v: Scalar) -> Scalar:
        if n == 0:
            return _digamma(v)
        order = scalar(n + 1, _F64)
        if n > 1:
            return _zeta(order, v) * ((-1) ** (n + 1) * math.gamma(n + 1))
        sine, value = _sin(v * math.pi), _zeta(order, select(v < 0.5, 1 - v, v))
        return select(v < 0.5, math.pi**2 / (sine * sine) - value, select(v.eq(math.inf), 0, value))

    return apply(out, compute, x, dtype=_F64)


def _far_incomplete_gamma(a: Scalar, x: Scalar, upper: bool) -> Scalar:
    """The first terms of Temme's expansion, for a large `a`."""
    excess, sign = (x - a) / a, 1 if upper else -1
    eta = call("copysign", _sqrt(2 * (excess - call("log1p", excess))), excess)
    rest = _exp(-a * eta * eta / 2) * _polynomial(eta, [-1 / 3, 1 / 12, -2 / 135])
    return call("erfc", eta * _sqrt(a / 2) * sign) / 2 + rest / _sqrt(2 * math.pi * a) * sign


def _incomplete_gamma(a: Scalar, x: Scalar, upper: bool) -> Scalar:
    front = _exp(a * _log(x) - x - _log_gamma(a))
    # Near x = a, both forms need a number of terms that grows as the root of a.
    terms = select(a < _FAR, _sqrt(maximum(a, 0)) * 10 + 150, 0)
    term, total, fraction = _real(1), _real(1), _real(0)
    for step in loop(1, terms):
        term.value *= x / (a + step)
        total.value += term.value
        k = _floor(terms) - step
        fraction.value = k * (a - k) / (x + 2 * k + 1 - a + fraction.value)
    by_series = x < a + 1
    part = select(by_series, front / a * total.value, front / (x + 1 - a + fraction.value))
    value = select(by_series ^ upper, part, 1 - part)
    value = select(a < _FAR, value, _far_incomplete_gamma(a, x, upper))
    none, all_ = x.eq(0) | a.eq(math.inf), a.eq(0) | x.eq(math.inf)
    value = select(none, int(upper), select(all_, int(not upper), value))
    return select((none & all_) | ~((a >= 0) & (x >= 0)), math.nan, value)


_function("igamma")(lambda a, x: _incomplete_gamma(a, x, False))
_function("igammac")(lambda a, x: _incomplete_gamma(a, x, True))


@_function("special_erfcx")
def _scaled_erfc(x: Scalar) -> Scalar:
    far = _series(10, lambda k: (0.5 - k) / (x * x)) / (x * math.sqrt(math.pi))
    return select(x > 20, far, _exp(x * x) * call("erfc", x))


def _inverse_erf(y: Scalar, rest: Scalar) -> Scalar:
    """For y in [0, 1]. `rest` is 1 - y, which the caller knows more exactly."""
    # Winitzki's estimate, and then Halley's steps.
    log = select(y < 0.5, call("log1p", -y * y), _log(rest * (1 + y)))
    middle = 2 / (math.pi * 0.147) + log / 2
    x = _real(_sqrt(_sqrt(middle * middle - log / 0.147) - middle))
    for _ in loop(5):
        error = select(y < 0.5, call("erf", x.value) - y, rest - call("erfc", x.value))
        step = error / (_exp(-x.value * x.value) * (2 / math.sqrt(math.pi)))
        x.value -= step / (1 + x.value * step)
    return select(rest.eq(0), math.inf, x.value)


_function("erfinv")(lambda y: call("copysign", _inverse_erf(abs(y), 1 - abs(y)), y))


@_function("special_ndtri")
def _normal_quantile(p: Scalar) -> Scalar:
    root = _inverse_erf(abs(2 * p - 1), 2 * minimum(p, 1 - p))
    return call("copysign", root * math.sqrt(2), p - 0.5)


def _hankel_ratio(order: float, k: Scalar, x: Scalar) -> Scalar:
    return (4 * order * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x)


def _scaled_i(order: int, x: Scalar) -> Scalar:
    y = abs(x)
    near = _series(50, lambda k: y * y / (4 * k * (k + order))) * _exp(-y)
    far = _series(25, lambda k: -_hankel_ratio(order, k, y)) / _sqrt(2 * math.pi * y)
    value = select(y < 20, near * y / 2 if order else near, far)
    return call("copysign", value, x) if order else value


def _scaled_k(order: float, x: Scalar) -> Scalar:
    """The trapezoid rule on the integral of exp(x - x cosh t) cosh(order t)."""
    steps = 400
    width, total = 2 * call("asinh", _sqrt(25 / x)) / steps, _real(0.5)
    for k in loop(1, steps):
        half = call("sinh", width * k / 2)
        total.value += _exp(-2 * x * half * half) * call("cosh", width * k * order)
    return select(x.eq(0), math.inf, select(x.eq(math.inf), 0, total.value * width))


def _far_cylinder(order: float, x: Scalar) -> tuple[Scalar, Scalar]:
    """J and Y, by Hankel's expansion."""
    term, p, q = _real(1), _real(1), _real(0)
    for step in loop(1, 25, 2):
        k = step.to(_F64)
        odd = term.value * _hankel_ratio(order, k, x)
        term.value = -odd * _hankel_ratio(order, k + 1, x)
        p.value, q.value = p.value + term.value, q.value + odd
    phase, size = x - (order / 2 + 0.25) * math.pi, _sqrt(2 / (math.pi * x))
    cos, sin = _cos(phase), _sin(phase)
    return size * (p.value * cos - q.value * sin), size * (p.value * sin + q.value * cos)


def _cylinder(order: int, x: Scalar) -> tuple[Scalar, Scalar]:
    """J and Y."""
    y = abs(x)
    term, j, harmonic, weighted = _real(1), _real(1), _real(order), _real(order)
    for step in loop(1, 45):
        k = step.to(_F64)
        term.value *= -y * y / (4 * k * (k + order))
        harmonic.value += 1 / k + 1 / (k + order)
        j.value += term.value
        weighted.value += term.value * harmonic.value
    scale = y / 2 if order else 1
    first = j.value * scale
    second = (2 * (_log(y / 2) + _EULER) * first - weighted.value * scale) / math.pi
    second = second - 2 / (math.pi * y) if order else second
    far = _far_cylinder(order, y)
    first, second = select(y < 13, first, far[0]), select(y < 13, second, far[1])
    second = select(x.eq(0), -math.inf, select(x < 0, math.nan, second))
    return select(x < 0, -first, first) if order else first, second


def _register_bessels(n: int) -> None:
    growing = "i0 special_modified_bessel_i0" if n == 0 else "special_i1 special_modified_bessel_i1"
    _function(growing)(lambda x: _scaled_i(n, x) * _exp(abs(x)))
    _function(f"special_i{n}e")(lambda x: _scaled_i(n, x))
    _function(f"special_modified_bessel_k{n}")(lambda x: _scaled_k(n, x) * _exp(-x))
    _function(f"special_scaled_modified_bessel_k{n}")(lambda x: _scaled_k(n, x))
    _function(f"special_bessel_j{n}")(lambda x: _cylinder(n, x)[0])
    _function(f"special_bessel_y{n}")(lambda x: _cylinder(n, x)[1])


_register_bessels(0)
_register_bessels(1)
_function("special_spherical_bessel_j0")(
    lambda x: select(x.eq(0), 1, select(abs(x).eq(math.inf), 0, _sin(x) / x))
)


@_function("special_airy_ai")
def _airy(x: Scalar) -> Scalar:
    cube, y = x * x * x, abs(x)
    even = _series(45, lambda k: cube / (3 * k * (3 * k - 1)))
    odd = _series(45, lambda k: cube / (3 * k * (3 * k + 1))) * x
    near = even / (3 ** (2 / 3) * math.gamma(2 / 3)) - odd / (3 ** (1 / 3) * math.gamma(1 / 3))
    zeta = y * _sqrt(y) * (2 / 3)
    decaying = _sqrt(y / 3) / math.pi * _scaled_k(1 / 3, zeta) * _exp(-zeta)
    first, second = _far_cylinder(1 / 3, zeta)
    waving = _sqrt(y) / 2 * (first - second / math.sqrt(3))
    return select(x > 2, decaying, select(x < -7.5, waving, near))


def _register_polynomials(name: str, first: Callable[..., Any], step: Callable[..., Any]) -> None:
    """The one of degree 0 is 1. `step` gets x, a degree k, and those of degree k and k - 1."""

    def compute(x: Scalar, n: Scalar) -> Scalar:
        degree = call("trunc", select(abs(n) < 2**31, n, -1))
        before, last = _real(1), _real(first(x))
        for k in loop(1, degree):
            before.value, last.value = last.value, step(x, k.to(_F64), last.value, before.value)
        return select(degree < 0, 0, select(degree.eq(0), 1, last.value))

    _function(f"special_{name}")(compute)
    if name.startswith("chebyshev"):
        _function(f"special_shifted_{name}")(lambda x, n: compute(2 * x - 1, n))


for _kind, (_slope, _offset) in {"t": (1, 0), "u": (2, 0), "v": (2, -1), "w": (2, 1)}.items():
    _register_polynomials(
        f"chebyshev_polynomial_{_kind}",
        functools.partial(_polynomial, coefficients=[_offset, _slope]),
        lambda x, k, p, q: 2 * x * p - q,
    )
_register_polynomials(
    "hermite_polynomial_h", lambda x: 2 * x, lambda x, k, p, q: 2 * (x * p - k * q)
)
_register_polynomials("hermite_polynomial_he", lambda x: x, lambda x, k, p, q: x * p - k * q)
_register_polynomials(
    "laguerre_polynomial_l",
    lambda x: 1 - x,
    lambda x, k, p, q: ((2 * k + 1 - x) * p - k * q) / (k + 1),
)
_register_polynomials(
    "legendre_polynomial_p", lambda x: x, lambda x, k, p, q: ((2 * k + 1) * x * p - k * q) / (k + 1)
)
