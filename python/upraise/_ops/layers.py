"""Layers, spelled so that the raising rules find them for static and dynamic sizes alike."""

import math
from typing import Any

import torch
from torch import Tensor

from upraise._ir.symbols import same
from upraise._ops.build import axes, opmath, require_all
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers, rewrites


@lowers("_softmax.default")
def _softmax(out: Tensor, x: Tensor, dim: int, half_to_float: bool) -> Any:
    x = x.to(opmath(x.dtype))
    powers = (x - x.amax(axes(x, dim), keepdim=True)).exp()
    return powers / powers.sum(axes(x, dim), keepdim=True)


@rewrites("dropout.default")
def _dropout(x: Tensor, p: float, is_training: bool) -> Any:
    # The decomposition gives zeros for NaNs too.
    return x * 0 if is_training and p == 1 else NotImplemented


def _distances(differences: Tensor, p: float) -> Tensor:
    if p == 0:
        # Unlike the norm, this keeps NaNs.
        return differences.abs().ceil().clamp(max=1).sum(-1)
    return torch.linalg.vector_norm(differences, p, dim=-1)


@lowers("_cdist_forward")
def _cdist(out: Tensor, a: Tensor, b: Tensor, p: float, mode: Any) -> Any:
    if same(a.shape[-1], 0):
        return torch.zeros(out.shape)
    differences = a.unsqueeze(-2) - b.unsqueeze(-3)
    if p == math.inf:
        # Eager's maximum passes over NaNs here, but not in pdist.
        differences = torch.where(differences.isnan(), 0, differences)
    return _distances(differences, p)


@lowers("_pdist_forward")
def _pdist(out: Tensor, x: Tensor, p: float) -> Any:
    if same(x.shape[-1], 0):
        return torch.zeros(out.shape)
    rows, pairs = torch.arange(x.shape[0]), torch.arange(out.shape[0])
    starts = rows * (2 * x.shape[0] - 1 - rows) // 2
    first = torch.searchsorted(starts, pairs, right=True) - 1
    return _distances(x[first] - x[first + 1 + pairs - starts[first]], p)


def _reduced(out: Tensor, losses: Tensor, reduction: int) -> Tensor:
    """The reductions are none, the mean and the sum."""
    if not reduction:
        return reshaped(losses, out.shape)
    return losses.mean() if reduction == 1 else losses.sum()


@lowers("soft_margin_loss")
def _soft_margin_loss(out: Tensor, x: Tensor, target: Tensor, reduction: int) -> Any:
    """Each step rounds, and overflows, in the dtype of the result."""
    return _reduced(out, (-x * target).to(out.dtype).exp().log1p(), reduction)


@lowers("multi_margin_loss")
def _margin_loss(out: Tensor, x: Tensor, target: Tensor, *rest: Any) -> Any:
    """Here and below, eager skips the NaNs that PyTorch's decomposition keeps."""
    p, margin, weight, reduction = rest
    x, target = torch.atleast_2d(x), target.reshape(-1, 1)
    excess = margin - x.gather(1, target) + x
    terms = excess**p if weight is None else excess**p * weight.reshape(-1)[target]
    counts = (excess > 0) & (torch.arange(x.shape[1]) != target)
    return _reduced(out, torch.where(counts, terms, 0).mean(1), reduction)


@lowers("multilabel_margin_loss_forward")
def _multilabel_loss(out: Any, x: Tensor, labels: Tensor, reduction: int) -> Any:
    x, labels = torch.atleast_2d(x, labels)
    require_all((labels >= -1) & (labels < x.shape[1]), "a label is out of range")
    is_given = (labels < 0).cumsum(1) == 0
    labels = torch.where(is_given, labels, 0)
    is_label = torch.zeros_like(labels).scatter_add(1, labels, is_given.long()) > 0
    excess = 1 - x.gather(1, labels).unsqueeze(2) + x.unsqueeze(1)
    counts = (excess > 0) & is_given.unsqueeze(2) & ~is_label.unsqueeze(1)
    losses = torch.where(counts, excess, 0).sum((1, 2)) / x.shape[1]
    return _reduced(out[0], losses, reduction), reshaped(is_label, out[1].shape)
