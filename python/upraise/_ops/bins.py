"""Ops that sort elements into bins, and count each."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from upraise._ir.symbols import same
from upraise._ops.build import require_all
from upraise._trace.registry import lowers, rewrites


def _bounds(x: Tensor) -> tuple[Tensor, Tensor]:
    low, high = x.min().double(), x.max().double()
    require_all(low.isfinite() & high.isfinite(), "the range of a histogram is not finite")
    return low, high


@lowers("histc")
def _histc(out: Tensor, x: Tensor, bins: int, low: Any, high: Any) -> Any:
    x = x.reshape(-1)
    if same(x.numel(), 0):
        return torch.zeros(out.shape)
    if low == high:
        low, high = _bounds(x)
        low, high = low - (low == high).double(), high + (low == high).double()
        low, high = low.to(x.dtype), high.to(x.dtype)
    inside = (x >= low) & (x <= high)
    bin_ = torch.where(inside, (x - low) * bins / (high - low), 0).long().clamp(max=bins - 1)
    return torch.zeros(bins, dtype=torch.int64).scatter_add(0, bin_, inside.long())


def _columns(x: Tensor) -> Sequence[Tensor]:
    return x.reshape(math.prod(x.shape[:-1]), x.shape[-1]).unbind(1)


@rewrites("_histogramdd_bin_edges.default")
def _edges(x: Tensor, counts: list[int], ranges: Any, *_: Any) -> list[Tensor]:
    edges = []
    for i, (column, count) in enumerate(zip(_columns(x), counts, strict=True)):
        if ranges or same(column.numel(), 0):
            given = ranges[2 * i : 2 * i + 2] if ranges else (0, 1)
            low, high = (torch.full((), bound, dtype=torch.float64) for bound in given)
        else:
            low, high = _bounds(column)
        margin = (low == high) * 0.5
        shares = torch.arange(count + 1, dtype=torch.float64) / count
        edges.append(((low - margin) * (1 - shares) + (high + margin) * shares).to(x.dtype))
    return edges


@rewrites("_histogramdd_from_bin_tensors.default")
def _count_between(x: Tensor, edges: list[Tensor], weight: Any, density: bool) -> Tensor:
    columns, shape = _columns(x), [each.numel() - 1 for each in edges]
    amounts = torch.ones_like(columns[0]) if weight is None else weight.reshape(-1)
    flat = torch.zeros_like(amounts, dtype=torch.int64)
    for column, edge, count in zip(columns, edges, shape, strict=True):
        amounts = torch.where((column >= edge[0]) & (column <= edge[-1]), amounts, 0)
        flat = flat * count + (torch.searchsorted(edge, column, right=True) - 1).clamp(0, count - 1)
    totals = x.new_zeros(math.prod(shape)).scatter_add(0, flat, amounts).view(shape)
    if not density:
        return totals
    volumes = functools.reduce(lambda a, b: a.unsqueeze(-1) * b, (each.diff() for each in edges))
    return totals / totals.sum() / volumes


@rewrites("_histogramdd_from_bin_cts.default")
def _count_in_equal_bins(x: Tensor, counts: list[int], ranges: Any, *rest: Any) -> Tensor:
    return _count_between(x, _edges(x, counts, ranges), *rest)


@rewrites("histogram.bins_tensor")
def _histogram(x: Tensor, edges: Tensor, *rest: Any) -> Any:
    return _count_between(x.reshape(x.numel(), 1), [edges], *rest), edges.clone()


@rewrites("histogram.bin_ct")
def _histogram_of_equal_bins(x: Tensor, count: int, range_: Any, *rest: Any) -> Any:
    return _histogram(x, _edges(x.reshape(x.numel(), 1), [count], range_)[0], *rest)
