"""Writes products of narrow numbers as MLIR, many to a module, and computes them beside."""

import functools
import platform

import numpy as np
import pytest

from support.runtime import Model, fenced
from support.values import assert_close, convert, numbers

# Between them they have each row of the table of dot steps for x86. The last is the host.
STEP_CPUS = ["x86-64", "x86-64-v3", "alderlake", "skylake-avx512", ""]
if platform.machine() != "x86_64":
    STEP_CPUS = [""]


def tensor(shape, element):
    return f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"


def bytes_at_limits(rng, shape):
    """Half of them are 0, 127, -128 or -1, whose products saturate 16 bits in pairs."""
    extremes = rng.choice(np.array([0, 127, -128, -1], np.int8), shape)
    return np.where(rng.random(shape) < 0.5, extremes, rng.integers(-128, 128, shape, np.int8))


def read_as(sign, array):
    return (array.view(np.uint8) if sign == "unsigned" else array).astype(np.int64)


class Module:
    """Values are pairs of a name and a type."""

    def __init__(self):
        self.parameters, self.lines, self.results = [], [], []
        self.weights, self.inputs = [], []

    def argument(self, array, element, is_weight=False, dynamic=()):
        shape = ["?" if i in dynamic else size for i, size in enumerate(array.shape)]
        value = f"%a{len(self.parameters)}", tensor(shape, element)
        self.parameters.append(f"{value[0]}: {value[1]}{' {up.weight}' if is_weight else ''}")
        (self.weights if is_weight else self.inputs).append(array)
        return value

    def add(self, text, type_):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}", type_

    def constant(self, number, type_):
        return self.add(f"arith.constant {number} : {type_}", type_)

    def zeros(self, shape, element):
        return self.constant("dense<0.0>" if "f" in element else "dense<0>", tensor(shape, element))

    def cast(self, op, value, element):
        type_ = f"{value[1].rpartition('x')[0]}x{element}>"
        return self.add(f"arith.{op} {value[0]} : {value[1]} to {type_}", type_)

    def linalg(self, op, inputs, init):
        names, types = (", ".join(each) for each in zip(*inputs, strict=True))
        text = f"linalg.{op} ins({names} : {types}) outs({init[0]} : {init[1]}) -> {init[1]}"
        return self.add(text, init[1])

    def dequantize(self, sign, q, scale, zero=None, maps=()):
        operands = [q, scale, *filter(None, [zero])]
        type_ = f"{q[1].rpartition('x')[0]}xf32>"
        text = f"up.dequantize {sign} {q[0]} {f'minus {zero[0]}' if zero else ''} times {scale[0]}"
        text += f" maps [{', '.join(f'affine_map<{each}>' for each in maps)}]" if maps else ""
        return self.add(f"{text} : ({', '.join(t for _, t in operands)}) -> {type_}", type_)

    def pad(self, value, shape, amounts, fill):
        """`shape` is that of `value`."""
        element = value[1].rpartition("x")[2][:-1]
        fill, indices = self.constant(fill, element), (f"%i{i}: index" for i in range(len(shape)))
        type_ = tensor(
            [size + 2 * more for size, more in zip(shape, amounts, strict=True)], element
        )
        body = f"{{ ^bb0({', '.join(indices)}): tensor.yield {fill[0]} : {element} }}"
        text = f"tensor.pad {value[0]} low{amounts} high{amounts} {body} : {value[1]} to {type_}"
        return self.add(text, type_)

    def expect(self, value, array):
        self.results.append((value, array))

    @property
    def mlir(self):
        names, types = (", ".join(each) for each in zip(*(v for v, _ in self.results), strict=True))
        body = "\n".join([*self.lines, f"return {names} : {types}"])
        return f"func.func @main({', '.join(self.parameters)}) -> ({types}) {{\n{body}\n}}"

    def check(self, cpu="", *flags, roundings=16):
        """Runs it on tensors that start, and that end, at a page which it may not touch."""
        try:
            model = Model(self.mlir, self.weights, f"--cpu={cpu}", *flags)
        except RuntimeError as error:
            if cpu and "CPU" in str(error):
                pytest.skip(str(error))
            raise
        for side, threads in (("start", 1), ("end", 2)):
            model.prepare(fenced_copies(self.weights, side))
            allocate = functools.partial(fenced, side=side)
            outputs = model(*fenced_copies(self.inputs, side), threads=threads, allocate=allocate)
            for actual, (_, expected) in zip(outputs, self.results, strict=True):
                if actual.dtype.kind == "i":
                    expected = expected.astype(actual.dtype)
                assert_close(actual, expected, roundings)
        return model


def fenced_copies(arrays, side):
    copies = [fenced(x.shape, x.dtype, side) for x in arrays]
    for copy, x in zip(copies, arrays, strict=True):
        copy[...] = x
    return copies


def floats(rng, shape, element):
    """Random ones, and the same in f64."""
    array = convert(rng.standard_normal(shape), element)
    return array, numbers(array).astype(np.float64)


def convolved(x, w, stride=1, dilation=1):
    """Channels first, in as many groups as the shapes say."""
    groups = x.shape[1] // w.shape[1]
    span = [(size - 1) * dilation + 1 for size in w.shape[2:]]
    windows = np.lib.stride_tricks.sliding_window_view(x, span, axis=(2, 3))
    windows = windows[:, :, ::stride, ::stride, ::dilation, ::dilation]
    windows = windows.reshape(len(x), groups, -1, *windows.shape[2:])
    sums = np.einsum("ngchwij,gfcij->ngfhw", windows, w.reshape(groups, -1, *w.shape[1:]))
    return sums.reshape(len(x), -1, *sums.shape[3:])
