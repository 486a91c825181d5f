"""The IR of the workload of real shape: layers of a network, with one scalar op in each generic.

A term is a leaf, a constant, or a tuple of an op and its operands. `sum` and `max` reduce a row.
"""

import math
import random
from collections import Counter
from collections.abc import Iterator

from matcher.generics import SHAPES, Function, Tensor, Term

X = "x"


def _mean(v: Term) -> Term:
    return ("divf", ("sum", v), "count")


def _squares(v: Term) -> list[Term]:
    return [("mulf", v, v), ("fpowi", v, 2)]


def _normalized(v: Term) -> list[Term]:
    return [("mulf", v, ("rsqrt", ("addf", _mean(square), 1e-5))) for square in _squares(v)]


def _sigmoid(v: Term) -> Term:
    return ("divf", 1.0, ("addf", ("exp", ("negf", v)), 1.0))


def _gated(*curves: Term) -> list[Term]:
    gates: list[Term] = [("addf", curve, 1.0) for curve in curves]
    return [
        spelling
        for gate in gates
        for spelling in [("mulf", ("mulf", X, 0.5), gate), ("mulf", ("mulf", X, gate), 0.5)]
    ]


def _cubic(cube: Term) -> Term:
    return ("tanh", ("mulf", ("addf", X, ("mulf", cube, 0.044715)), math.sqrt(2 / math.pi)))


def _rectified(below: Term) -> Term:
    return ("select", ("ogt", X, 0.0), X, below)


_SHIFTED: Term = ("subf", X, ("max", X))
_RAMP: Term = ("divf", ("minimumf", ("maximumf", ("addf", X, 3.0), 0.0), 6.0), 6.0)
_SOFTPLUS: list[Term] = [("log1p", ("exp", X)), ("log", ("addf", ("exp", X), 1.0))]

# The spellings of each rule of inputs/Idioms.td.
IDIOMS: dict[str, list[Term]] = {
    "LayerNorm": _normalized(("subf", X, _mean(X))),
    "RmsNorm": _normalized(X),
    "Softmax": [("divf", ("exp", _SHIFTED), ("sum", ("exp", _SHIFTED)))],
    "LogSoftmax": [("subf", _SHIFTED, ("log", ("sum", ("exp", _SHIFTED))))],
    "GeluTanh": _gated(_cubic(("fpowi", X, 3)), _cubic(("mulf", ("mulf", X, X), X))),
    "GeluErf": _gated(("erf", ("mulf", X, 0.5**0.5)), ("erf", ("divf", X, 2**0.5))),
    "QuickGelu": [("mulf", X, _sigmoid(("mulf", X, 1.702)))],
    "Mish": [("mulf", X, ("tanh", softplus)) for softplus in _SOFTPLUS],
    "HardSwish": [("mulf", X, _RAMP)],
    "HardSigmoid": [_RAMP],
    "Silu": [("mulf", X, _sigmoid(X)), ("divf", X, ("addf", ("exp", ("negf", X)), 1.0))],
    "Sigmoid": [_sigmoid(X)],
    "Elu": [_rectified(("mulf", ("subf", ("exp", X), 1.0), 1.5))],
    "LeakyRelu": [
        _rectified(("mulf", X, 0.01)),
        ("addf", ("maximumf", X, 0.0), ("mulf", ("minimumf", X, 0.0), 0.01)),
    ],
    "SoftCap": [("mulf", ("tanh", ("divf", X, 30.0)), 30.0)],
    "Softsign": [("divf", X, ("addf", ("absf", X), 1.0))],
    "Softplus": _SOFTPLUS,
    "Clamp": [("minimumf", ("maximumf", X, low), high) for low, high in [(0.0, 6.0), (-1.0, 1.0)]],
    "Abs": [_rectified(("negf", X)), ("maximumf", X, ("negf", X))],
    "Relu": [_rectified(0.0), ("maximumf", X, 0.0)],
}

# What else a network does to its elements: a bias, a residual, a gate, a batch norm and so on.
OTHERS: list[Term] = [
    ("addf", X, "weight"),
    ("addf", X, "earlier"),
    ("mulf", X, "earlier"),
    ("mulf", X, 0.125),
    ("addf", ("mulf", X, "weight"), "weight"),
    ("addf", ("mulf", ("subf", X, "weight"), "weight"), "weight"),
    ("select", ("ogt", "earlier", 0.0), X, -1e4),
    ("tanh", X),
]


def _flawed(term: Term) -> Iterator[Term]:
    """`term` with one thing wrong, in each way: an input, a map, a constant, an axis or an op."""
    if term == X:
        yield from ("earlier", "transposed")
    elif isinstance(term, float):
        yield term + 0.25
    elif isinstance(term, tuple):
        op, *operands = term
        if op in ("sum", "max"):
            yield (f"column {op}", *operands)
        elif op not in ("select", "ogt", "fpowi"):
            yield ("sqrt" if len(operands) == 1 else "powf", *operands)
        for i, operand in enumerate(operands):
            for wrong in _flawed(operand):
                yield (op, *operands[:i], wrong, *operands[i + 1 :])


def _layer(rng: random.Random, function: Function, x: Tensor, planted: Counter[str]) -> Tensor:
    kind = rng.random()
    name = rng.choice(list(IDIOMS))
    spelling = rng.choice(IDIOMS[name])
    if kind < 0.25:
        planted[name] += 1
        return function.compute(spelling, x)
    if kind < 0.375:
        return function.compute(rng.choice(list(_flawed(spelling))), x)
    if kind < 0.55:
        return function.contract(x)
    if kind < 0.625:
        return function.contract(function.transpose(x))
    return function.compute(rng.choice(OTHERS), x)


def payload(num_ops: int = 20_000) -> tuple[str, Counter[str]]:
    """About so many ops, and how often each idiom was put among them.

    A quarter of the layers are idioms, and an eighth are near misses.
    """
    rng = random.Random(3)
    planted: Counter[str] = Counter()
    texts, size = [], 0
    while size < num_ops:
        function = Function(rng, rng.choice(SHAPES))
        x = function.contract(function.argument(function.shape))
        for _ in range(40):
            x = _layer(rng, function, x, planted)
        texts.append(function.text(f"f{size}", x))
        size += function.num_ops
    return "".join(texts), planted
