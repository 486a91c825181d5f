"""Special functions, in f64. Those without a loop run on vectors."""

import functools
import itertools
import math
import operator
import statistics
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.polynomial import chebyshev
from torch import Tensor

from upraise._ir.loops import Variable, loop
from upraise._ir.scalars import Scalar, call, minimum, scalar, select
from upraise._ops.build import apply
from upraise._ops.factorizations import total
from upraise._trace.registry import lowers

_F64 = torch.float64
_EULER = 0.5772156649015329
# B2, B4 and so on.
_BERNOULLI = (1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6)
# How far a recurrence moves an argument before an asymptotic series takes it.
_SHIFT = 12

_exp, _log, _sqrt, _floor = (functools.partial(call, f) for f in ("exp", "log", "sqrt", "floor"))


def _function(names: str, graded: bool = False) -> Callable[[Any], Callable[..., Scalar]]:
    """A `graded` one is also told whether its result is an f64, for which it needs more terms."""

    def register(compute: Callable[..., Scalar]) -> Callable[..., Scalar]:
        def widened(*operands: Scalar) -> Scalar:
            grade = {"fine": operands[0].dtype == _F64} if graded else {}
            return compute(*(x.to(_F64) for x in operands), **grade)

        lowers(names)(lambda out, *operands: apply(out, widened, *operands))
        return compute

    return register


def _polynomial(x: Scalar, coefficients: Sequence[Any]) -> Scalar:
    """The constant comes first. Four sums in x^4 do not wait for each other, as one in x would."""

    def horner(y: Scalar, factors: Sequence[Any]) -> Any:
        return functools.reduce(lambda so_far, c: y * so_far + c, reversed(factors))

    if len(coefficients) < 16:
        return scalar(horner(x, coefficients), _F64)
    return scalar(horner(x, [horner(x * x * (x * x), coefficients[i::4]) for i in range(4)]), _F64)


def _products(terms: int, ratio: Callable[[int], float]) -> list[float]:
    """1, r(1), r(1) r(2) and so on."""
    return list(itertools.accumulate(map(ratio, range(1, terms)), operator.mul, initial=1.0))


def _fitted(f: Callable[[float], float], x: Scalar, low: float, high: float, degree: int) -> Scalar:
    """The polynomial that agrees with `f` at Chebyshev's points between those bounds."""
    middle, radius = (high + low) / 2, (high - low) / 2
    fit = chebyshev.chebinterpolate(np.vectorize(lambda t: f(middle + radius * t)), degree)
    return _polynomial((x - middle) * (1 / radius), chebyshev.cheb2poly(fit).tolist())


def _is_pole(x: Scalar) -> Scalar:
    return (x <= 0) & x.eq(_floor(x))


def _sin_pi(x: Scalar) -> Scalar:
    whole = call("roundeven", x)
    angle = select(_floor(whole / 2).eq(whole / 2), x - whole, whole - x) * math.pi
    return angle * _polynomial(angle * angle, _products(11, lambda k: -1 / (2 * k * (2 * k + 1))))


@_function("lgamma.default")
def _log_gamma(x: Scalar) -> Scalar:
    y = select(x < 0, 1 - x, x)
    z = select(y < _SHIFT, y + _SHIFT, y)
    passed = select(y < _SHIFT, functools.reduce(operator.mul, (y + k for k in range(_SHIFT))), 1)
    stirling = [b / (2 * k * (2 * k - 1)) for k, b in enumerate(_BERNOULLI, 1)]
    tail = math.log(2 * math.pi) / 2 + _polynomial(1 / (z * z), stirling) / z
    value = (z - 0.5) * _log(z) - z + tail - _log(passed)
    value = select(y.eq(1) | y.eq(2), 0, value)
    value = select(x < 0, _log(math.pi / abs(_sin_pi(x))) - value, value)
    return select(_is_pole(x) | abs(x).eq(math.inf), math.inf, value)


@_function("digamma")
def _digamma(x: Scalar) -> Scalar:
    y = select(x < 0, 1 - x, x)
    z = y + _SHIFT
    tail = _polynomial(1 / (z * z), [0, *(b / (2 * k) for k, b in enumerate(_BERNOULLI, 1))])
    value = _log(z) - 0.5 / z - tail - sum(1 / (y + k) for k in range(_SHIFT))
    turn = x - call("roundeven", x)
    value = select(x < 0, value - math.pi * _sin_pi(0.5 - abs(turn)) / _sin_pi(turn), value)
    return select(x.eq(0), call("copysign", math.inf, -x), select(_is_pole(x), math.nan, value))


def _zeta_from(s: Any, z: Scalar, first: Scalar) -> Scalar:
    """The sum of the powers from `first`, which is z^-s, by Euler and Maclaurin's formula."""
    over = 1 / z
    value, factor = first * z / (s - 1) + first / 2, first * s * over
    for k, b in enumerate(_BERNOULLI, 1):
        value += factor * (b / math.factorial(2 * k))
        factor *= over * over * ((s + (2 * k - 1)) * (s + 2 * k))
    return value


@_function("special_zeta")
def _zeta(s: Scalar, q: Scalar) -> Scalar:
    # Terms further below zero than this are left out of the sum.
    count = _floor(select(q < 0, minimum(-q, 1e6), 0)) + _SHIFT
    near = total(call("powf", q + i, -s) for i in loop(select(s > 1, count, 0)))
    last = call("powf", q + count, -s)
    value = near + _zeta_from(s, q + count, last)
    # Under a huge power the tail is nothing, though its factors overflow.
    value = select(last.eq(0) & near.ne(0), near, value)
    value = select(_is_pole(q), math.inf, select((q <= 0) & s.ne(_floor(s)), math.nan, value))
    return select(s.eq(1), math.inf, select(s < 1, math.nan, value))


@lowers("polygamma")
def _polygamma(out: Tensor, n: int, x: Tensor) -> Any:
    def compute(v: Scalar) -> Scalar:
        if n == 0:
            return _digamma(v)
        if n > 1:
            return _zeta(scalar(n + 1, _F64), v) * ((-1) ** (n + 1) * math.gamma(n + 1))
        y, sine = select(v < 0.5, 1 - v, v), call("sin", v * math.pi)
        *squares, last = (1 / ((y + k) * (y + k)) for k in range(_SHIFT + 1))
        value = sum(squares, _zeta_from(2, y + _SHIFT, last))
        return select(v < 0.5, math.pi**2 / (sine * sine) - value, select(v.eq(math.inf), 0, value))

    return apply(out, compute, x, dtype=_F64)


def _central_incomplete_gamma(a: Scalar, x: Scalar, upper: bool) -> Scalar:
    """Temme's expansion, for a large `a` and an `x` near it."""
    excess, sign = (x - a) / a, 1 if upper else -1
    eta = call("copysign", _sqrt(2 * (excess - call("log1p", excess))), excess)
    # The series of f = eta / excess, from f - eta f' = f^3 + eta f^2.
    f, over = np.eye(22)[0], 1 / a
    for n in range(1, len(f)):
        f[n] = -(np.convolve(np.convolve(f, f), f)[n] + np.convolve(f, f)[n - 1]) / (n + 2)
    b: list[Any] = f[1:].tolist()
    for n in reversed(range(len(b) - 2)):
        b[n] += over * (n + 2) * b[n + 2]
    rest = _exp(-a * eta * eta / 2) * _polynomial(eta, b) / (1 + over * b[1])
    return call("erfc", eta * _sqrt(a / 2) * sign) / 2 + rest / _sqrt(2 * math.pi * a) * sign


def _incomplete_gamma(a: Scalar, x: Scalar, upper: bool, fine: bool) -> Scalar:
    # A series and a continued fraction, each as one quotient. The `unit` keeps them in range.
    unit, one = 1 / (a + x + 1), scalar(1, _F64)
    series, divisor, above, under = one, one, one, one
    for k in range(60 if fine else 34, 0, -1):
        divisor *= a * unit + unit * k
        series = series * (x * unit) + divisor
        whole = (x - a) * unit + unit * (2 * k - 1)
        above, under = whole * above + unit * k * (a * unit - unit * k) * under, above
    by_series, front = x < a + 1, _exp(a * _log(x) - x - _log_gamma(abs(a)))
    part = front * select(by_series, series / (divisor * a), under * unit / above)
    value = select(by_series ^ upper, part, 1 - part)
    is_central = (a > 20) & (abs(x - a) < 0.4 * a)
    value = select(is_central, _central_incomplete_gamma(a, x, upper), value)
    none, all_ = x.eq(0) | a.eq(math.inf), a.eq(0) | x.eq(math.inf)
    value = select(none, int(upper), select(all_, int(not upper), value))
    return select((none & all_) | ~((a >= 0) & (x >= 0)), math.nan, value)


_function("igamma", graded=True)(functools.partial(_incomplete_gamma, upper=False))
_function("igammac", graded=True)(functools.partial(_incomplete_gamma, upper=True))


@_function("special_erfcx")
def _scaled_erfc(x: Scalar) -> Scalar:
    far = _polynomial(1 / (x * x), _products(10, lambda k: 0.5 - k)) / (x * math.sqrt(math.pi))
    return select(x > 20, far, _exp(x * x) * call("erfc", x))


def _inverse_erf(y: Scalar, rest: Scalar, bounds: Sequence[float], degree: int) -> Scalar:
    """For y in [0, 1]. `rest` is 1 - y, which the caller knows more exactly.

    The result over y is smooth in w = -log(1 - y^2), and in its root between the `bounds`.
    """

    def quotient(w: float) -> float:
        y = math.sqrt(-math.expm1(-w))
        return -statistics.NormalDist().inv_cdf(math.exp(-w) / (1 + y) / 2) / math.sqrt(2) / y

    w = -_log(rest * (1 + y))
    value, root = _fitted(quotient, w, 0, bounds[0] ** 2, degree), _sqrt(w)
    for low, high in itertools.pairwise(bounds):
        part = _fitted(lambda r: quotient(r * r), root, low, high, degree)
        value = select(root > low, part, value)
    return select(rest.eq(0), math.inf, value * y)


@_function("erfinv", graded=True)
def _erfinv(y: Scalar, fine: bool) -> Scalar:
    bounds, degree = ((2.5, 6.1), 24) if fine else ((2.5, 4), 11)
    return call("copysign", _inverse_erf(abs(y), 1 - abs(y), bounds, degree), y)


@_function("special_ndtri")
def _normal_quantile(p: Scalar) -> Scalar:
    root = _inverse_erf(abs(2 * p - 1), 2 * minimum(p, 1 - p), (2.5, 6.1, 13, 26.6), 24)
    return call("copysign", root * math.sqrt(2), p - 0.5)


def _hankel(order: float, terms: int) -> list[float]:
    return _products(terms, lambda k: (4 * order * order - (2 * k - 1) ** 2) / (8 * k))


def _near_bessels(order: int, y: Scalar, sign: int, terms: int) -> tuple[Scalar, Scalar]:
    """I and 2K, up to its sign. With a `sign` of -1, J and pi Y."""
    factors = _products(terms, lambda k: sign / (4 * k * (k + order)))
    harmonic = np.cumsum([order, *(1 / k + 1 / (k + order) for k in range(1, terms))])
    scale = y / 2 if order else 1
    first = _polynomial(y * y, factors) * scale
    weighted = _polynomial(y * y, (harmonic * factors).tolist()) * scale
    second = 2 * (_log(y / 2) + _EULER) * first - weighted
    return first, second + 2 * sign / y if order else second


def _scaled_i(order: int, x: Scalar, fine: bool) -> Scalar:
    y = abs(x)
    far = _polynomial(-1 / y, _hankel(order, 25 if fine else 8)) / _sqrt(2 * math.pi * y)
    value = select(y < 20, _near_bessels(order, y, 1, 40 if fine else 27)[0] * _exp(-y), far)
    return call("copysign", value, x) if order else value


def _far_scaled_k(order: float, x: Scalar) -> Scalar:
    """From 1.8 on. The fit is to the trapezoid rule on exp(x - x cosh t) cosh(order t)."""

    def integral(over: float) -> float:
        t = np.linspace(0, 2 * math.asinh(5 * math.sqrt(over)), 400)
        terms = np.exp(-2 * np.sinh(t / 2) ** 2 / over) * np.cosh(order * t)
        return float((terms.sum() - 0.5) * t[1]) / math.sqrt(over)

    return _fitted(integral, 1 / x, 0, 1 / 1.8, 24) / _sqrt(x)


def _scaled_k(order: int, x: Scalar) -> Scalar:
    near = _near_bessels(order, x, 1, 14)[1] * (order - 0.5) * _exp(x)
    return select(x.eq(0), math.inf, select(x < 2, near, _far_scaled_k(order, x)))


def _far_cylinder(order: float, x: Scalar, terms: int) -> tuple[Scalar, Scalar]:
    """J and Y, by Hankel's expansion."""
    factors, square = _hankel(order, terms), -1 / (x * x)
    p, q = _polynomial(square, factors[::2]), _polynomial(square, factors[1::2]) / x
    phase, size = x * (1 / math.pi) - (order / 2 + 0.25), _sqrt(2 / (math.pi * x))
    cos, sin = _sin_pi(phase + 0.5), _sin_pi(phase)
    return size * (p * cos - q * sin), size * (p * sin + q * cos)


def _cylinder(order: int, x: Scalar, fine: bool) -> tuple[Scalar, Scalar]:
    """J and Y."""
    y, terms = abs(x), (32, 25) if fine else (25, 10)
    near, far = _near_bessels(order, y, -1, terms[0]), _far_cylinder(order, y, terms[1])
    first, second = select(y < 13, near[0], far[0]), select(y < 13, near[1] * (1 / math.pi), far[1])
    second = select(x.eq(0), -math.inf, select(x < 0, math.nan, second))
    return select(x < 0, -first, first) if order else first, second


def _register_bessels(n: int) -> None:
    growing = "i0 special_modified_bessel_i0" if n == 0 else "special_i1 special_modified_bessel_i1"
    _function(growing, graded=True)(lambda x, fine: _scaled_i(n, x, fine) * _exp(abs(x)))
    _function(f"special_i{n}e", graded=True)(lambda x, fine: _scaled_i(n, x, fine))
    _function(f"special_modified_bessel_k{n}")(lambda x: _scaled_k(n, x) * _exp(-x))
    _function(f"special_scaled_modified_bessel_k{n}")(lambda x: _scaled_k(n, x))
    _function(f"special_bessel_j{n}", graded=True)(lambda x, fine: _cylinder(n, x, fine)[0])
    _function(f"special_bessel_y{n}", graded=True)(lambda x, fine: _cylinder(n, x, fine)[1])


_register_bessels(0)
_register_bessels(1)
_function("special_spherical_bessel_j0")(
    lambda x: select(x.eq(0), 1, select(abs(x).eq(math.inf), 0, call("sin", x) / x))
)


@_function("special_airy_ai")
def _airy(x: Scalar) -> Scalar:
    cube, y = x * x * x, abs(x)
    even = _polynomial(cube, _products(35, lambda k: 1 / (3 * k * (3 * k - 1))))
    odd = _polynomial(cube, _products(35, lambda k: 1 / (3 * k * (3 * k + 1)))) * x
    near = even / (3 ** (2 / 3) * math.gamma(2 / 3)) - odd / (3 ** (1 / 3) * math.gamma(1 / 3))
    zeta = y * _sqrt(y) * (2 / 3)
    decaying = _sqrt(y / 3) / math.pi * _far_scaled_k(1 / 3, zeta) * _exp(-zeta)
    first, second = _far_cylinder(1 / 3, zeta, 25)
    waving = _sqrt(y) / 2 * (first - second / math.sqrt(3))
    return select(x > 2, decaying, select(x < -7.5, waving, near))


def _register_polynomials(name: str, first: Callable[..., Any], step: Callable[..., Any]) -> None:
    """The one of degree 0 is 1. `step` gets x, a degree k, and those of degree k and k - 1."""

    def compute(x: Scalar, n: Scalar) -> Scalar:
        degree = call("trunc", select(abs(n) < 2**31, n, -1))
        before, last = Variable(scalar(1, _F64)), Variable(first(x))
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
