"""`interpolate` in each mode.

A last bit decides which pixel an output reads, so positions are worked out as ATen's CPU kernels
do it, in their types and with their fused multiply-add. PyTorch's decompositions differ from those.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir.scalars import Scalar, call, check, index, maximum, minimum, nth, scalar, select
from upraise._ir.symbols import require_positive, same
from upraise._ir.text import Size
from upraise._layout import in_example
from upraise._ops.build import generate, load, opmath, replaced
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers
from upraise._trace.rehearsal import in_eager

Taps = list[tuple[Scalar, Scalar]]
"""The positions that one output reads along a side, each with its weight."""


@dataclass(frozen=True)
class _Side:
    dim: int
    """Counted from the end."""
    size: Size
    wanted: Size
    factor: Any
    aligns_corners: bool

    def is_kept(self) -> Scalar:
        return index(self.size).eq(self.wanted)

    def pace(self, dtype: torch.dtype) -> Scalar:
        """How far apart two outputs lie in the input."""
        size, wanted = scalar(self.size, dtype), scalar(self.wanted, dtype)
        if self.aligns_corners:
            return select(wanted > 1, (size - 1) / (wanted - 1), 0)
        factor = scalar(0 if self.factor is None else self.factor, torch.float64)
        return select(factor > 0, (1 / factor).to(dtype), size / wanted)

    def source(self, i: Scalar, dtype: torch.dtype, is_fused: bool = True) -> Scalar:
        if self.aligns_corners:
            return self.pace(dtype) * i
        if not is_fused:
            return self.pace(dtype) * (i.to(dtype) + 0.5) - 0.5
        return call("fma", self.pace(dtype), i.to(dtype) + 0.5, -0.5)

    def pixel(self, source: Scalar) -> Scalar:
        return minimum(call("floor", source.to(torch.float32)).to(None), self.size - 1)

    def along(self, line: Tensor) -> Tensor:
        """`line` has a number for each output. They broadcast along the other dimensions."""
        return reshaped(line, [self.wanted, *[1] * (-1 - self.dim)])


def _sides(out: Tensor, x: Tensor, aligns_corners: bool, factors: Any) -> list[_Side]:
    """The `vec` overloads take one list of factors, and the others a factor for each side."""
    rank = x.dim() - 2
    require_positive(out.shape[2:], "the resized image is empty")
    if isinstance(factors[0], list | tuple):
        factors = factors[0]
    factors = [None] * rank if len(factors) < rank else factors
    return [_Side(d, x.shape[d], out.shape[d], factors[d], aligns_corners) for d in range(-rank, 0)]


def _is_channels_last(x: Tensor) -> bool:
    has_channels = x.dim() > 3 and not same(x.shape[1], 1)
    return has_channels and same(x.stride(1), 1) and not same(x.stride(-1), 1)


def _takes_whole_pixels(x: Tensor, sides: list[_Side]) -> Scalar:
    """Whether eager would run its channels-last kernel, which rounds in another way."""
    takes = (index(x.shape[1]) > 3) & _is_channels_last(x)
    return takes | (index(sides[0].wanted + sides[1].wanted) <= 128) if len(sides) == 2 else takes


def _nearest(is_exact: bool, out: Tensor, x: Tensor, _: Any, *factors: Any) -> Any:
    sides = _sides(out, x, False, factors)
    dtype = torch.float64 if x.dtype == torch.float64 else torch.float32

    def position(side: _Side, at: list[Scalar]) -> Scalar:
        i, pace = at[0], side.pace(torch.float32)
        if is_exact:
            plain = side.pixel(maximum(side.source(i, dtype), 0).to(torch.float64) + 0.5)
            packed = side.pixel((i.to(torch.float64) + 0.5) * pace.to(torch.float64))
        else:
            plain = side.pixel(side.pace(dtype) * i)
            packed = select(index(2 * side.size).eq(side.wanted), i >> 1, side.pixel(pace * i))
            packed = select(side.is_kept(), i, packed)
        return select(_takes_whole_pixels(x, sides), packed, plain)

    lines = (generate([s.wanted], torch.int64, partial(position, s)) for s in sides)
    tables = map(_Side.along, sides, lines)
    return generate(out.shape, out.dtype, lambda at, *i: load(x, [*at[:2], *i]), *tables)


@cache
def _linear_is_fused(rank: int, dtype: torch.dtype, takes_whole_pixels: bool) -> bool:
    """It varies with the build of PyTorch. This output lies at 0, but for the error of 1 / 65."""
    with in_eager():
        shape = [1, *[1] * (rank - 1), 2, 4 if takes_whole_pixels else 1]
        x = torch.zeros(shape, dtype=dtype, device="cpu").movedim(-1, 1)
        x[..., 1] = 2**15
        mode, sizes = ("linear", "bilinear", "trilinear")[rank - 1], [*x.shape[2:-1], 130]
        return bool(torch.nn.functional.interpolate(x, sizes, mode=mode)[..., 32].any())


def _linear_taps(x: Tensor, sides: list[_Side], side: _Side, i: Scalar, dtype: torch.dtype) -> Taps:
    plain, packed = (_linear_is_fused(len(sides), x.dtype, each) for each in (False, True))
    source = side.source(i, dtype, plain)
    if packed != plain:
        source = select(_takes_whole_pixels(x, sides), side.source(i, dtype, packed), source)
    source = maximum(source, 0)
    first = select(side.is_kept(), i, side.pixel(source))
    second = select(side.is_kept(), i, minimum(first + 1, side.size - 1))
    share = select(side.is_kept(), 0, minimum(maximum(source - first, 0), 1))
    return [(first, 1 - share), (second, share)]


def _keys(distance: Scalar, a: float, is_near: bool) -> Scalar:
    """Keys' cubic, for a distance of up to 1, or from 1 to 2."""
    if is_near:
        return call("fma", call("fma", distance, a + 2, -a - 3) * distance, distance, 1)
    result = scalar(a, distance.dtype)
    for coefficient in (-5 * a, 8 * a, -4 * a):
        result = call("fma", result, distance, coefficient)
    return result


def cubic_weights(t: Scalar) -> list[Scalar]:
    """Of four pixels in a row, for a point that lies `t` beyond the second."""
    distances = [(t + 1, False), (t, True), (1 - t, True), (1 - t + 1, False)]
    return [_keys(distance, -0.75, is_near) for distance, is_near in distances]


def _cubic_taps(
    _x: Tensor, _sides: list[_Side], side: _Side, i: Scalar, dtype: torch.dtype
) -> Taps:
    source = side.source(i, dtype)
    second = side.pixel(source)
    weights = cubic_weights(minimum(maximum(source - second, 0), 1))
    positions = [minimum(maximum(second + step, 0), side.size - 1) for step in range(-1, 3)]
    return list(zip(positions, weights, strict=True))


def _blend(taps: Callable[..., Taps], count: int, x: Tensor, sides: list[_Side]) -> Any:
    """One pass, over any number of sides."""
    dtype, shape = opmath(x.dtype), list[Any](x.shape)

    def rows(side: _Side, part: int) -> list[Tensor]:
        def entry(at: list[Scalar]) -> Scalar:
            return nth(at[0], [tap[part] for tap in taps(side, at[1], dtype)])

        table = generate([count, side.wanted], (torch.int64, dtype)[part], entry)
        return [side.along(row) for row in table.unbind()]

    def element(at: list[Scalar], *given: Scalar, done: int = 0) -> Scalar:
        if done == len(sides):
            return load(x, at).to(dtype)
        dim, rest = x.dim() + sides[done].dim, given[2 * count :]
        first, *others = (
            element(replaced(at, dim, i), *rest, done=done + 1) * weight
            for i, weight in zip(given[:count], given[count : 2 * count], strict=True)
        )
        return sum(others, first)

    for side in sides:
        shape[side.dim] = side.wanted
    tables = [row for side in sides for part in (0, 1) for row in rows(side, part)]
    return generate(shape, dtype, element, *tables)


def _window_length(side: _Side, radius: int) -> Size:
    if side.aligns_corners:
        span, parts = side.size - 1, torch.sym_max(side.wanted - 1, 1)
    elif side.factor is not None and side.factor > 0:
        span, parts = math.ceil(radius / side.factor), radius
    else:
        span, parts = side.size, side.wanted
    return 2 * torch.sym_max((radius * span + parts - 1) // parts, radius) + 1


def _smooth(profile: Callable[[Scalar], Scalar], radius: int, x: Tensor, side: _Side) -> Any:
    """A weighted sum over a window that grows as the image shrinks."""
    if same(side.size, side.wanted):
        return x
    dtype, wide = opmath(x.dtype), torch.float64

    def window(i: Scalar) -> tuple[Scalar, Scalar, Scalar]:
        pace = side.pace(dtype)
        centre = (pace.to(wide) * (i.to(wide) + 0.5)).to(dtype)
        reach = maximum(pace, 1) * radius
        start, stop = ((end.to(wide) + 0.5).to(None) for end in (centre - reach, centre + reach))
        start = select(side.is_kept(), i, maximum(start, 0))
        return start, select(side.is_kept(), i + 1, minimum(stop, side.size)), centre

    def position(at: list[Scalar]) -> Scalar:
        start, stop, _ = window(at[0])
        return select(start + at[1] < stop, start + at[1], -1)

    def weight(at: list[Scalar], i: Scalar) -> Scalar:
        offset = (i - window(at[0])[2]).to(wide) + 0.5
        distance = abs(offset * (1 / maximum(side.pace(dtype), 1)).to(wide)).to(dtype)
        given = select(side.is_kept(), 1, select(distance < radius, profile(distance), 0))
        return select(i >= 0, given, 0)

    def term(at: list[Scalar], i: Scalar, share: Scalar) -> Scalar:
        pixel = load(x, replaced(at[:-1], dim, maximum(i, 0))).to(dtype)
        return select(i >= 0, pixel * share, 0)

    dim, length = x.dim() + side.dim, _window_length(side, radius)
    positions = generate([side.wanted, length], torch.int64, position)
    weights = generate(positions.shape, dtype, weight, positions)
    totals = weights.sum(1, keepdim=True)
    weights = torch.where(totals != 0, weights / totals, weights)
    placed = [side.wanted, *[1] * (-1 - side.dim), length]
    shape = [*replaced(x.shape, dim, side.wanted), length]
    tables = reshaped(positions, placed), reshaped(weights, placed)
    return generate(shape, dtype, term, *tables).sum(-1)


def _require_floats(x: Tensor) -> None:
    if not x.dtype.is_floating_point:
        raise Unsupported(f"an image of {x.dtype}, which eager resamples in fixed point")


def _interpolate(taps: Callable[..., Taps], count: int, out: Tensor, x: Tensor, *rest: Any) -> Any:
    _require_floats(x)
    sides = _sides(out, x, rest[1], rest[2:])
    taps = partial(taps, x, sides)
    if in_example(out.numel() - x.numel()) < 0:
        return _blend(taps, count, x, sides)
    # Only the pass along the width has to gather, so it runs while the image is small.
    for side in reversed(sides):
        x = _blend(taps, count, x, [side])
    return x


def _antialias(profile: Any, radius: int, out: Tensor, x: Tensor, *rest: Any) -> Any:
    _require_floats(x)
    height, width = _sides(out, x, rest[1], rest[2:])
    if not _is_channels_last(x):
        # Eager takes the column for a row, and gives each pixel the weights of the first.
        is_sound = height.is_kept() | index(height.wanted).eq(1) | index(width.wanted).ne(1)
        check(is_sound, "with antialiasing, the sizes must give more than one column")
    # As above, the pass along the width runs while the image is small.
    for side in (height, width) if in_example(height.wanted - height.size) < 0 else (width, height):
        x = _smooth(profile, radius, x, side)
    return x


def _smooth_cubic(distance: Scalar) -> Scalar:
    return select(distance < 1, _keys(distance, -0.5, True), _keys(distance, -0.5, False))


for _rank in (1, 2, 3):
    lowers(f"upsample_nearest{_rank}d")(partial(_nearest, False))
    lowers(f"_upsample_nearest_exact{_rank}d")(partial(_nearest, True))
for _name in ("linear1d", "bilinear2d", "trilinear3d"):
    lowers(f"upsample_{_name}")(partial(_interpolate, _linear_taps, 2))
lowers("upsample_bicubic2d")(partial(_interpolate, _cubic_taps, 4))
lowers("_upsample_bilinear2d_aa")(partial(_antialias, lambda distance: 1 - distance, 1))
lowers("_upsample_bicubic2d_aa")(partial(_antialias, _smooth_cubic, 2))
