"""Rewrites of ops that torch-mlir would lower to wrong values."""

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch.utils import _pytree as pytree

aten = torch.ops.aten

# They move or convert their elements correctly, or take uint8 as a mask.
_KEEP_UINT8 = {aten._to_copy, aten._assert_tensor_metadata, aten.clone, aten.index, aten.index_put}


def _is_uint8(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and value.dtype == torch.uint8


def _through_int32(op: Any, *args: Any, **kwargs: Any) -> Any:
    """torch-mlir computes on uint8 as if it were signed."""
    if not pytree.tree_any(_is_uint8, (args, kwargs)):
        return NotImplemented

    def call(change: Callable[[torch.Tensor], torch.Tensor]) -> Any:
        changed, named = pytree.tree_map_only(torch.Tensor, change, (args, kwargs))
        return op(*changed, **named)

    with torch.utils._python_dispatch._disable_current_modes():
        expected = call(lambda t: torch.empty(t.shape, dtype=t.dtype, device="meta"))
    wide = call(lambda t: t.to(torch.int32) if _is_uint8(t) else t)
    return pytree.tree_map(lambda result, like: result.to(like.dtype), wide, expected)


def _crop_then_pad(x: torch.Tensor, amounts: list[int], value: Any = 0) -> Any:
    """MLIR drops a pad whose amounts add up to nothing."""
    if min(amounts, default=0) >= 0:
        return NotImplemented
    for dim, (before, after) in enumerate(zip(amounts[::2], amounts[1::2], strict=True)):
        start, end = max(-before, 0), x.shape[-1 - dim] - max(-after, 0)
        x = x.narrow(-1 - dim, start, end - start)
    return aten.constant_pad_nd(x, [max(amount, 0) for amount in amounts], value)


def _standardize(x: torch.Tensor, dims: list[int], eps: float) -> tuple[torch.Tensor, ...]:
    """torch-mlir's own form broadcasts wrongly when sizes are dynamic."""
    x = x.to(torch.promote_types(x.dtype, torch.float32))
    mean = x.mean(dims, keepdim=True)
    centred = x - mean
    scale = torch.rsqrt((centred * centred).mean(dims, keepdim=True) + eps)
    return centred * scale, mean, scale


def _layer_norm(x: torch.Tensor, shape: list[int], weight: Any, bias: Any, eps: float) -> Any:
    y, mean, scale = _standardize(x, list(range(x.dim() - len(shape), x.dim())), eps)
    y = y if weight is None else y * weight
    y = y if bias is None else y + bias
    return y.to(x.dtype), mean.to(x.dtype), scale.to(x.dtype)


def _attention(
    q: torch.Tensor,
    k: torch.Tensor,
    v: torch.Tensor,
    attn_mask: Any = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Any:
    """The result has the strides of eager's, on which later views rely."""
    math = aten._scaled_dot_product_attention_math
    if attn_mask is not None and attn_mask.dtype == torch.bool:
        attn_mask = torch.where(attn_mask, 0.0, -torch.inf).to(q.dtype)
    y = math(q, k, v, attn_mask, dropout_p, is_causal, scale=scale, enable_gqa=enable_gqa)[0]
    if q.dim() == 4 and q.stride(1) < q.stride(2):
        return y.transpose(1, 2).contiguous().transpose(1, 2)
    return y


DECOMPOSITIONS = {
    aten.native_layer_norm.default: _layer_norm,
    aten.scaled_dot_product_attention.default: _attention,
}


def repairs_for(graph: torch.fx.Graph) -> dict[Any, Callable[..., Any]]:
    """The decompositions that `graph` needs. Most need none, and save a second trace."""
    table: dict[Any, Callable[..., Any]] = {}
    for node in graph.nodes:
        op = node.target
        if not isinstance(op, torch._ops.OpOverload):
            continue
        if op is aten.constant_pad_nd.default:
            if min(node.args[1], default=0) < 0:
                table[op] = _crop_then_pad
        elif (
            not op.is_view
            and op.overloadpacket not in _KEEP_UINT8
            and any(_is_uint8(operand.meta.get("val")) for operand in node.all_input_nodes)
        ):
            table[op] = functools.partial(_through_int32, op)
    return table
