"""`grid_sample`. ATen has one kernel for images and one for volumes, which part at a NaN."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir.loops import Variable, grid
from upraise._ir.scalars import Scalar, call, maximum, minimum, scalar, select
from upraise._ops.build import generate, load, opmath
from upraise._ops.resizing import cubic_weights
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

    def tap(self, given: Scalar, mode: int, step: Scalar) -> tuple[Scalar, Scalar]:
        """A pixel, which may lie outside, and its weight."""
        v = self.in_pixels(given)
        v = v if mode == _CUBIC else self.padded(v)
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

    def element(at: list[Scalar]) -> Scalar:
        sides = [_Side(scalar(size, dtype), padding, corners, rank == 3) for size in x.shape[2:]]
        point = [load(places, [at[0], *at[2:], rank - 1 - i]).to(dtype) for i in range(rank)]
        total = Variable(scalar(-0.0, dtype))
        for steps in grid([_TAPS[mode]] * rank):
            weight, inside, position = scalar(1, dtype), scalar(True, torch.bool), []
            for side, given, step in zip(sides, point, steps, strict=True):
                pixel, share = side.tap(given, mode, step)
                fits = (pixel >= 0) & (pixel < side.size)
                weight, inside = weight * share, inside & fits
                position.append(select(fits, pixel, 0))
            term = weight * select(inside, load(x, [*at[:2], *position]).to(dtype), 0)
            # Around an image lie zeros, which a NaN multiplies. Around a volume lies nothing.
            total.value += select(inside, term, 0) if rank == 3 else term
        return total.value

    return generate(out.shape, out.dtype, element)
