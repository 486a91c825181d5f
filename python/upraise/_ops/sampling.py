"""`grid_sample`. ATen has one kernel for images and one for volumes, which part at a NaN."""

import functools
import math
import operator
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir.scalars import Scalar, call, index, maximum, minimum, scalar, select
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
        rest = abs(v - low) % period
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
        weight, *others = cubic_weights(v - whole)
        for i, other in enumerate(others, 1):
            weight = select(step.eq(i), other, weight)
        return self.padded(whole + (step - 1)), weight


@lowers("grid_sampler_2d grid_sampler_3d")
def _sample(out: Tensor, x: Tensor, places: Tensor, mode: int, padding: int, corners: bool) -> Any:
    dtype, rank = opmath(x.dtype), x.dim() - 2
    if mode == _CUBIC and rank == 3:
        raise Unsupported("a cubic filter on a volume")

    (batch, channels, *image), taps = x.shape, _TAPS[mode]
    pixels, points = math.prod(image), math.prod(out.shape[2:])

    def side(i: int) -> _Side:
        return _Side(scalar(image[i], dtype), padding, corners, rank == 3)

    def coordinates(i: int) -> Tensor:
        def compute(given: Scalar) -> Scalar:
            v = side(i).in_pixels(given.to(dtype))
            return v if mode == _CUBIC else side(i).padded(v)

        given = reshaped(places[..., rank - 1 - i], [batch, 1, points])
        return elementwise(given.shape, dtype, compute, given)

    def tap(at: list[Scalar], *point: Scalar) -> tuple[Scalar, Scalar]:
        """Where it lies in an image, or just beyond that, and its weight."""
        position, weight, inside = index(0), scalar(1, dtype), scalar(True, torch.bool)
        for i, v in enumerate(point):
            pixel, share = side(i).tap(v, mode, at[1] / taps ** (rank - 1 - i) % taps)
            fits = (pixel >= 0) & (pixel < side(i).size)
            position = position * image[i] + select(fits, pixel, 0).to(torch.int32)
            weight, inside = weight * share, inside & fits
        # Around an image lie zeros, which a NaN multiplies. Around a volume lies nothing.
        return select(inside, position, pixels), select(inside, weight, 0) if rank == 3 else weight

    shape, point = [batch, taps**rank, points], [coordinates(i) for i in range(rank)]
    positions = generate(shape, torch.int64, lambda *given: tap(*given)[0], *point)
    weights = generate(shape, dtype, lambda *given: tap(*given)[1], *point)
    # A copy with the channels last gives whole vectors, which pays if most of it is read.
    x = reshaped(x, [batch, channels, pixels])
    copies = in_example(channels) >= 8 and in_example(points * taps**rank - pixels) >= 0
    x = torch.constant_pad_nd(x.transpose(1, 2), [0, 0, 0, 1]) if copies else x

    def term(n: Scalar, channel: Scalar, p: Scalar, i: int) -> Scalar:
        at = load(positions, [n, i, p])
        value = load(x, [n, at, channel] if copies else [n, channel, minimum(at, pixels - 1)])
        value = value if copies else select(at < pixels, value, 0)
        return load(weights, [n, i, p]) * value.to(dtype)

    def element(at: list[Scalar]) -> Scalar:
        return functools.reduce(operator.add, (term(*at, i) for i in range(taps**rank)))

    return reshaped(generate([batch, channels, points], out.dtype, element), out.shape)
