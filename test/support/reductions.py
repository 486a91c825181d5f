"""Softmax and layer norm as tensor code, with switches that make them near misses."""

import numpy as np

from support.values import type_of

NEGATIVE_INFINITY = "0xFF800000"


class Graph:
    """Writes f32 tensor code on %x, with reductions broadcast back to its shape."""

    def __init__(self, shape):
        self.shape, self.lines = shape, []
        self.type = type_of(shape)

    def emit(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def op(self, name, *operands):
        return self.emit(f"{name} {', '.join(operands)} : {self.type}")

    def constant(self, value, shape=None):
        tensor = self.type if shape is None else type_of(shape)
        return self.emit(f"arith.constant dense<{value}> : {tensor}")

    def without(self, axes):
        return [size for axis, size in enumerate(self.shape) if axis not in axes]

    def broadcast(self, value, axes):
        empty = self.emit(f"tensor.empty() : {self.type}")
        return self.emit(
            f"linalg.broadcast ins({value} : {type_of(self.without(axes))}) "
            f"outs({empty} : {self.type}) dimensions = {axes}"
        )

    def reduce(self, op, value, axes, init, spread=None):
        start, kept = self.constant(init, self.without(axes)), type_of(self.without(axes))
        reduced = self.emit(
            f"linalg.reduce {{ {op} }} ins({value} : {self.type}) outs({start} : {kept}) "
            f"dimensions = {axes}"
        )
        return self.broadcast(reduced, axes if spread is None else spread)

    def parameter(self, axes, seed):
        """A constant that varies along `axes`."""
        others = [axis for axis in range(len(self.shape)) if axis not in axes]
        values = np.random.default_rng(seed).integers(1, 9, self.without(others)) / 4
        return self.broadcast(self.constant(values.tolist(), values.shape), others)

    def module(self, *results):
        types = ", ".join([self.type] * len(results))
        return "\n".join(
            [
                f"func.func @main(%x: {self.type}) -> ({types}) {{",
                *self.lines,
                f"return {', '.join(results)} : {types} }}",
            ]
        )


def softmax(shape, axes, *, sum_axes=None, spread=None, start="0.0", top="maximumf", keep=False):
    g = Graph(shape)
    largest = g.reduce(f"arith.{top}", "%x", axes, NEGATIVE_INFINITY)
    e = g.op("math.exp", g.op("arith.subf", "%x", largest))
    result = g.op("arith.divf", e, g.reduce("arith.addf", e, sum_axes or axes, start, spread))
    return g.module(result, *[e] * keep)


def layer_norm(shape, axes, *, parts=2, mean_axes=None, lost=0, scale_axes=None, by_root=False):
    g = Graph(shape)
    count = int(np.prod([shape[axis] for axis in axes]))

    def mean(value, along, divisor):
        total = g.reduce("arith.addf", value, along, "0.0")
        return g.op("arith.divf", total, g.constant(float(divisor)))

    centred = g.op("arith.subf", "%x", mean("%x", mean_axes or axes, count))
    variance = mean(g.op("arith.mulf", centred, centred), axes, count - lost)
    stable = g.op("arith.addf", g.constant("1.0e-5"), variance)
    if by_root:
        result = g.op("arith.divf", centred, g.op("math.sqrt", stable))
    else:
        result = g.op("arith.mulf", g.op("math.rsqrt", stable), centred)
    if parts >= 1:
        result = g.op("arith.mulf", result, g.parameter(scale_axes or axes, 1))
    if parts >= 2:
        result = g.op("arith.addf", g.parameter(axes, 2), result)
    return g.module(result)
