"""Seeded random graphs, which meet the fuse rules and layouts in orders that no model does."""

import math
import os
import random

import numpy as np
import pytest

from support.layers import CPUS
from support.stock import Stock
from support.tools import opt, run
from support.values import assert_close, random_array, type_of

SEEDS = range(int(os.environ.get("UPRAISE_RANDOM_GRAPHS", "40")))
SIZES = [1, 2, 3, 4, 6, 8, 16, 17, 24]


class Graph:
    """Each step takes a (name, shape), and gives one."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.lines, self.arguments, self.values = [], [], []

    def emit(self, text, shape):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}", tuple(shape)

    def argument(self, shape):
        mark = self.rng.choice(["", "{up.weight}"])
        self.arguments.append((f"%a{len(self.arguments)}", tuple(shape), mark))
        return self.arguments[-1][:2]

    def any_of_shape(self, shape):
        known = [value for value in self.values if value[1] == tuple(shape)]
        return self.rng.choice(known) if known and self.rng.random() < 0.8 else self.argument(shape)

    def generic(self, rank, inputs, init, kept, body):
        """Each of `inputs` is a value and its loops."""
        loops = ", ".join(f"d{i}" for i in range(rank))
        maps = ", ".join(
            f"affine_map<({loops}) -> ({', '.join(f'd{i}' for i in used)})>"
            for used in [*(used for _, used in inputs), kept]
        )
        kinds = ", ".join('"parallel"' if i in kept else '"reduction"' for i in range(rank))
        names = ", ".join(name for (name, _), _ in inputs)
        types = ", ".join(type_of(shape) for (_, shape), _ in inputs)
        scalars = "".join(f"%x{i}: f32, " for i in range(len(inputs)))
        return self.emit(
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} "
            f"ins({names} : {types}) outs({init[0]} : {type_of(init[1])}) {{ "
            f"^bb0({scalars}%o: f32): {body} linalg.yield %y : f32 }} -> {type_of(init[1])}",
            init[1],
        )

    def empty(self, shape):
        return self.emit(f"tensor.empty() : {type_of(shape)}", shape)

    def some_loops(self, rank, least=0):
        return self.rng.sample(range(rank), self.rng.randint(least, rank))

    def elementwise(self, value):
        shape, every = value[1], list(range(len(value[1])))
        used = self.rng.choice([every, self.some_loops(len(shape))])
        other = self.any_of_shape([shape[i] for i in used])
        body = self.rng.choice(
            [
                "%y = arith.addf %x0, %x1 : f32",
                "%t = math.tanh %x1 : f32 %y = arith.mulf %x0, %t : f32",
                "%c = arith.cmpf ugt, %x0, %x1 : f32 %y = arith.select %c, %x0, %x1 : f32",
            ]
        )
        return self.generic(
            len(shape), [(value, every), (other, used)], self.empty(shape), every, body
        )

    def ramp(self, value):
        every = list(range(len(value[1])))
        body = (
            f"%i = linalg.index {self.rng.choice(every)} : index "
            "%n = arith.index_cast %i : index to i32 %f = arith.sitofp %n : i32 to f32 "
            "%y = arith.subf %x0, %f : f32"
        )
        return self.generic(len(every), [(value, every)], self.empty(value[1]), every, body)

    def transpose(self, value):
        rank = len(value[1])
        order = self.some_loops(rank, rank)
        init = self.empty([value[1][i] for i in order])
        return self.emit(
            f"linalg.transpose ins({value[0]} : {type_of(value[1])}) "
            f"outs({init[0]} : {type_of(init[1])}) permutation = {order}",
            init[1],
        )

    def reduce(self, value):
        rank = len(value[1])
        kept = self.some_loops(rank, 1)
        init = self.any_of_shape([value[1][i] for i in kept])
        body = f"%y = arith.{self.rng.choice(['addf', 'maximumf', 'subf'])} %o, %x0 : f32"
        return self.generic(rank, [(value, range(rank))], init, kept, body)

    def reshape(self, value, rank=None):
        name, shape = value
        rest, new = math.prod(shape), []
        flat, _ = (
            value
            if len(shape) == 1
            else self.emit(
                f"tensor.collapse_shape {name} [{list(range(len(shape)))}] : "
                f"{type_of(shape)} into {type_of([rest])}",
                [rest],
            )
        )
        for _ in range((rank or self.rng.randint(2, 4)) - 1):
            new.append(self.rng.choice([size for size in SIZES if rest % size == 0]))
            rest //= new[-1]
        new.insert(self.rng.randint(0, len(new)), rest)
        return self.emit(
            f"tensor.expand_shape {flat} [{list(range(len(new)))}] output_shape {new} : "
            f"{type_of([math.prod(new)])} into {type_of(new)}",
            new,
        )

    def pad(self, value):
        name, shape = value
        low, high = ([self.rng.choice([0, 0, 1, 2]) for _ in shape] for _ in range(2))
        new = [sum(parts) for parts in zip(shape, low, high, strict=True)]
        indices = ", ".join(f"%i{i}: index" for i in range(len(shape)))
        return self.emit(
            f"tensor.pad {name} low{low} high{high} {{ ^bb0({indices}): tensor.yield %one : f32 }}"
            f" : {type_of(shape)} to {type_of(new)}",
            new,
        )

    def slice(self, value):
        name, shape = value
        new, ones = [max(1, size - 1) for size in shape], [1] * len(shape)
        starts = [size - kept for size, kept in zip(shape, new, strict=True)]
        return self.emit(
            f"tensor.extract_slice {name}{starts} {new} {ones} : {type_of(shape)} to {type_of(new)}",
            new,
        )

    def matmul(self, value):
        if len(value[1]) not in (2, 3):
            value = self.reshape(value, self.rng.randint(2, 3))
        *batch, m, k = value[1]
        n = self.rng.choice(SIZES)
        if self.rng.random() < 0.3:
            lhs, rhs, shape = self.any_of_shape([*batch, n, m]), value, [*batch, n, k]
        else:
            lhs, rhs, shape = value, self.any_of_shape([*batch, k, n]), [*batch, m, n]
        init = self.init(shape)
        return self.emit(
            f"linalg.{'batch_' * len(batch)}matmul ins({lhs[0]}, {rhs[0]} : {type_of(lhs[1])}, "
            f"{type_of(rhs[1])}) outs({init[0]} : {type_of(shape)}) -> {type_of(shape)}",
            shape,
        )

    def concat(self, value):
        name, shape = value
        axis = self.rng.randrange(len(shape))
        other = self.any_of_shape(
            [self.rng.choice(SIZES) if i == axis else n for i, n in enumerate(shape)]
        )
        new = [n + other[1][i] * (i == axis) for i, n in enumerate(shape)]
        return self.emit(
            f"tensor.concat dim({axis}) {name}, {other[0]} : ({type_of(shape)}, {type_of(other[1])})"
            f" -> {type_of(new)}",
            new,
        )

    def insert(self, value):
        name, shape = value
        new, ones = [size + self.rng.choice([0, 1, 5]) for size in shape], [1] * len(shape)
        starts = [self.rng.randint(0, a - b) for a, b in zip(new, shape, strict=True)]
        return self.emit(
            f"tensor.insert_slice {name} into {self.any_of_shape(new)[0]}{starts} {list(shape)} {ones}"
            f" : {type_of(shape)} into {type_of(new)}",
            new,
        )

    def window(self, value):
        if len(value[1]) != 4:
            value = self.reshape(value, 4)
        side, stride = self.rng.choice([1, 2, 3, 3]), self.rng.choice([1, 1, 2])
        n, c, h, w = value[1]
        side, f = min(side, h, w), self.rng.choice(SIZES)
        op, window, channels = self.rng.choice(
            [
                ("conv_2d_nchw_fchw", [f, c, side, side], f),
                ("depthwise_conv_2d_nchw_chw", [c, side, side], c),
                ("pooling_nchw_max", [side, side], c),
                ("pooling_nchw_sum", [side, side], c),
            ]
        )
        shape = [n, channels, (h - side) // stride + 1, (w - side) // stride + 1]
        rhs, init = self.any_of_shape(window), self.init(shape)
        return self.emit(
            f"linalg.{op} {{strides = dense<{stride}> : vector<2xi64>, dilations = dense<1> : vector<2xi64>}} "
            f"ins({value[0]}, {rhs[0]} : {type_of(value[1])}, {type_of(window)}) "
            f"outs({init[0]} : {type_of(shape)}) -> {type_of(shape)}",
            shape,
        )

    def init(self, shape):
        if self.rng.random() < 0.5:
            return self.any_of_shape(shape)
        return self.emit(f"arith.constant dense<0.5> : {type_of(shape)}", shape)

    def scale(self, value):
        every = list(range(len(value[1])))
        axis = self.rng.choice(every)
        other = self.argument([value[1][axis]])
        op = self.rng.choice(["mulf %x0, %x1", "subf %x1, %x0", "addf %x0, %x1", "mulf %x0, %x0"])
        inputs = [(value, every), (other, [axis])]
        return self.generic(
            len(every), inputs, self.empty(value[1]), every, f"%y = arith.{op} : f32"
        )

    def rows(self, value):
        name, shape = value
        axes = sorted(self.rng.choice([[len(shape) - 1], self.some_loops(len(shape), 1)]))
        t = type_of(shape)
        text = f"up.rms_norm {name}, %one, %one along {axes} : {t}, f32, f32"
        return self.emit(
            self.rng.choice([text, f"up.log_softmax {name} along {axes} : {t}"]), shape
        )

    def build(self):
        steps = [self.elementwise, self.matmul, self.reshape, self.transpose] * 2
        steps += [self.pad, self.ramp, self.reduce, self.slice, self.concat, self.insert]
        steps += [self.rows, self.scale, self.scale, self.window, self.window]
        self.values.append(self.argument(self.rng.choices(SIZES, k=self.rng.randint(2, 3))))
        for _ in range(12):
            small = [value for value in self.values if math.prod(value[1]) <= 20000]
            source = small[-1] if self.rng.random() < 0.8 else self.rng.choice(small)
            self.values.append(self.rng.choice(steps)(source))
        results = [self.values[-1], self.rng.choice(self.values)]
        types = ", ".join(type_of(shape) for _, shape in results)
        arguments = ", ".join(f"{name}: {type_of(shape)} {m}" for name, shape, m in self.arguments)
        return "\n".join(
            [
                f"func.func @main({arguments}) -> ({types}) {{",
                "%one = arith.constant 1.0 : f32",
                *self.lines,
                f"return {', '.join(name for name, _ in results)} : {types} }}",
            ]
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_random_graph(seed):
    graph = Graph(seed)
    source, rng = graph.build(), np.random.default_rng(seed)
    inputs = [random_array(rng, shape, "f32") for _, shape, _ in graph.arguments]
    # In f64, so that only our own rounding counts.
    plain = opt(source.replace("f32", "f64"), "--up-expand")
    exact = Stock(plain)(*(x.astype(np.float64) for x in inputs))
    flags = f"--cpu={CPUS[seed % len(CPUS)]}", f"--num-threads={1 + seed % 2}"
    for actual, expected in zip(run(source, inputs, *flags, results=2), exact, strict=True):
        assert_close(actual, expected, roundings=1000)
