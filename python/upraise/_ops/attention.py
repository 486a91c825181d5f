"""Attention, and the fused transformer ops that eager PyTorch takes for inference."""

import math
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir import tensors
from upraise._ir.scalars import Scalar, scalar, select
from upraise._ir.symbols import same
from upraise._ops.build import aten, elementwise, generate, opmath, static
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers
from upraise._trace.values import value_of, wrap


def _repeat_heads(x: Tensor, heads: Any) -> Tensor:
    if same(x.shape[-3], heads):
        return x
    copies = x.unsqueeze(-3).expand(*x.shape[:-2], heads // x.shape[-3], *x.shape[-2:])
    return reshaped(copies, [*x.shape[:-3], heads, *x.shape[-2:]])


def _masked(scores: Tensor, mask: Tensor | None) -> Tensor:
    if mask is not None and mask.dtype == torch.bool:
        zero = scalar(0, scores.dtype)
        mask = elementwise(mask.shape, scores.dtype, lambda m: select(m, zero, -math.inf), mask)
    return scores if mask is None else scores + mask.to(scores.dtype)


def _scores(q: Tensor, k: Tensor, mask: Any, dropout: float, is_causal: bool, scale: Any) -> Tensor:
    if dropout:
        raise Unsupported("dropout, which draws random numbers")
    q, k = q.to(opmath(q.dtype)), k.to(opmath(k.dtype))
    scale = 1 / math.sqrt(max(static(q.shape[-1]), 1)) if scale is None else scale
    scores = _masked(torch.matmul(q, k.transpose(-1, -2)) * scale, mask)
    if not is_causal:
        return scores
    return generate(
        scores.shape, scores.dtype, lambda at, s: select(at[-1] <= at[-2], s, -math.inf), scores
    )


def _attended(scores: Tensor, v: Tensor, is_causal: bool) -> Tensor:
    weights, v = aten._safe_softmax(scores, -1), v.to(scores.dtype)
    if not is_causal:
        return torch.matmul(weights, v)
    # A matmul would multiply hidden values by zero, and they may be NaN.
    heads = list(torch.broadcast_shapes(weights.shape[:-2], v.shape[:-2]))
    query, column, key = range(len(heads), len(heads) + 3)

    def read(x: Tensor, *last: int) -> tensors.Access:
        value, loops = tensors.broadcast_access(value_of(x), [*heads, *x.shape[-2:]])
        return value, [*loops[:-2], *last]

    def add(weight: Scalar, value: Scalar, total: Scalar) -> Scalar:
        is_early = tensors.loop_index(key) <= tensors.loop_index(query)
        return total + select(is_early, weight * value, 0)

    zeros = tensors.filled([*heads, weights.shape[-2], v.shape[-1]], v.dtype, 0)
    inputs = [read(weights, query, key), read(v, key, column)]
    return wrap(tensors.generic(key + 1, inputs, [(zeros, range(key))], add)[0])


@lowers("scaled_dot_product_attention")
def _attention(out: Tensor, q: Tensor, k: Tensor, v: Tensor, *rest: Any) -> Any:
    mask, dropout, is_causal, scale, shares_heads = rest
    if shares_heads:
        k, v = _repeat_heads(k, q.shape[-3]), _repeat_heads(v, q.shape[-3])
    return _attended(_scores(q, k, mask, dropout, is_causal, scale), v, is_causal)


@lowers("_scaled_dot_product_flash_attention_for_cpu")
def _flash_attention(out: Any, q: Tensor, k: Tensor, v: Tensor, *rest: Any) -> Any:
    dropout, is_causal, mask, scale = rest
    k, v = _repeat_heads(k, q.shape[-3]), _repeat_heads(v, q.shape[-3])
    scores = _scores(q, k, mask, dropout, is_causal, scale)
    totals = scores.logsumexp(-1)
    return _attended(scores, v, is_causal), torch.where(totals == -math.inf, 0, totals)


@lowers("_native_multi_head_attention.default")
def _multi_head(out: Any, q: Tensor, k: Tensor, v: Tensor, _: int, heads: int, *rest: Any) -> Any:
    weight, bias, out_weight, out_bias, mask, gives_weights, averages, mask_type = rest
    q, k, v = (
        F.linear(*parts).unflatten(-1, (heads, -1)).transpose(1, 2)
        for parts in zip((q, k, v), weight.chunk(3), bias.chunk(3), strict=True)
    )
    if mask is not None:
        # Whatever is not zero hides a key. Type 1 has a row for each sequence.
        mask = mask[:, None, None] == 0 if mask_type == 1 else mask == 0
    weights = _scores(q, k, mask, 0, False, None).softmax(-1).to(v.dtype)
    y = F.linear((weights @ v).transpose(1, 2).flatten(2), out_weight, out_bias)
    return y, (weights.mean(1) if averages else weights) if gives_weights else None


@lowers("_transformer_encoder_layer_fwd.default")
def _encoder_layer(out: Tensor, x: Tensor, width: int, heads: int, *rest: Any) -> Any:
    projections, (uses_gelu, norms_first, eps) = rest[:4], rest[4:7]
    first, second, up, down, (mask, mask_type) = zip(rest[7::2], rest[8::2], strict=True)

    def attend(y: Tensor) -> Any:
        arguments = *projections, mask, False, False, mask_type
        return _multi_head(None, y, y, y, width, heads, *arguments)[0]

    def feed(y: Tensor) -> Tensor:
        y = F.linear(y, *up)
        return F.linear(F.gelu(y) if uses_gelu else y.relu(), *down)

    for block, (weight, bias) in ((attend, first), (feed, second)):
        if norms_first:
            x = x + block(F.layer_norm(x, [width], weight, bias, eps))
        else:
            x = F.layer_norm(x + block(x), [width], weight, bias, eps)
    return x
