"""`grid_sample`. ATen has one kernel for images and one for volumes, which part at a NaN."""

import functools
import itertools
import math
import operator
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir.scalars import Scalar, call, maximum, minimum, nth, scalar, select
from upraise._ir.text import is_static
from upraise._layout import in_example
from upraise._ops.build import elementwise, generate, load, opmath
from upraise._ops.resizing import cubic_weights
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers

_LINEAR, _NEAREST, _CUBIC = range(3)
_ZEROS, _BORDER, _REFLECTION = range(3)
_TAPS = {_LINEAR: 2, _NEAREST: 1, _CUBIC: 4}


@dataclass(frozen=True)
class _Side:
    size: Scalar
    padding: int
    aligns_corners: bool
    is_of_volume: bool

    def in_pixels(self, v: Scalar) -> Scalar:
        if self.aligns_corners:
            return (v + 1) * ((self.size - 1) / 2)
        if self.is_of_volume:
            return ((v + 1) * self.size - 1) / 2
        return call("fma", v + 1, self.size / 2, -0.5)

    def _reflected(self, v: Scalar) -> Scalar:
        low, period = (0, 2 * (self.size - 1)) if self.aligns_corners else (-0.5, 2 * self.size)
        far = abs(v - low)
        rest = far % period if self.is_of_volume else far - call("trunc", far / period) * period
        return select(period.eq(0), 0, minimum(rest, period - rest) + low)

    def padded(self, v: Scalar) -> Scalar:
        if self.padding == _ZEROS:
            return v
        v = self._reflected(v) if self.padding == _REFLECTION else v
        last = self.size - 1
        return select(v.isnan(), last if self.is_of_volume else 0, minimum(maximum(v, 0), last))

    def tap(self, v: Scalar, mode: int, step: Scalar) -> tuple[Scalar, Scalar]:
        """A pixel, which may lie outside, and its weight."""
        if mode == _NEAREST:
            return call("roundeven", v), scalar(1, v.dtype)
        whole = call("floor", v)
        if mode == _LINEAR:
            return whole + step, select(step.eq(0), 1 - (v - whole), v - whole)
        weight = nth(step, cubic_weights(v - whole))
        return self.padded(whole + (step - 1)), weight


@lowers("grid_sampler_2d grid_sampler_3d")
def _sample(out: Tensor, x: Tensor, places: Tensor, mode: int, padding: int, corners: bool) -> Any:
    dtype, rank = opmath(x.dtype), x.dim() - 2
    if mode == _CUBIC and rank == 3:
        raise Unsupported("a cubic filter on a volume")

    (batch, channels, *image), taps = x.shape, _TAPS[mode]
    pixels, points = math.prod(image), math.prod(out.shape[2:])
    whole = torch.int32 if is_static([pixels]) and pixels < 2**29 else torch.int64

    def taps_along(i: int) -> tuple[Tensor, Tensor]:
        """What each adds to the position in an image, which is too much if it lies outside."""
        given = reshaped(places[..., rank - 1 - i], [batch, 1, points])

        def side() -> _Side:
            return _Side(scalar(image[i], dtype), padding, corners, rank == 3)

        def coordinate(v: Scalar) -> Scalar:
            v = side().in_pixels(v.to(dtype))
            return v if mode == _CUBIC else side().padded(v)

        def tap(at: list[Scalar], v: Scalar) -> tuple[Scalar, Scalar]:
            pixel, weight = side().tap(v, mode, at[1])
            fits = (pixel >= 0) & (pixel < side().size)
            offset = select(fits, pixel, 0).to(torch.int32).to(whole) * math.prod(image[i + 1 :])
            # Around an image lie zeros, which a NaN multiplies. Around a volume lies nothing.
            return select(fits, offset, pixels), select(fits, weight, 0) if rank == 3 else weight

        shape, v = [batch, taps, points], elementwise(given.shape, dtype, coordinate, given)
        offsets = generate(shape, whole, lambda at, v: tap(at, v)[0], v)
        return offsets, generate(shape, dtype, lambda at, v: tap(at, v)[1], v)

    sides, x = [taps_along(i) for i in range(rank)], reshaped(x, [batch, channels, pixels])
    # A copy with the channels last gives whole vectors, which pays if most of it is read.
    copies = in_example(channels) >= 8 and in_example(points * taps**rank - pixels) >= 0
    x = torch.constant_pad_nd(x.transpose(1, 2), [0, 0, 0, 1]) if copies else x

    def element(at: list[Scalar]) -> Scalar:
        n, channel, point, *inner = at
        for i, size in zip(inner, out.shape[3:], strict=True):
            point = point * size + i
        read = [[[load(t, [n, i, point]) for t in side] for i in range(taps)] for side in sides]
        total = scalar(-0.0, dtype)
        for corner in itertools.product(*read):
            offsets, weights = zip(*corner, strict=True)
            offset = functools.reduce(operator.add, offsets)
            if copies:
                value = load(x, [n, minimum(offset, pixels), channel])
            else:
                value = load(x, [n, channel, minimum(offset, pixels - 1)])
                value = select(offset < pixels, value, 0)
            total += functools.reduce(operator.mul, weights) * value.to(dtype)
        return total

    return generate(out.shape, out.dtype, element)
