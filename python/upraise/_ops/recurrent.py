"""LSTM, GRU and RNN: for each layer one matmul on all inputs, and a loop for the rest."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import linear

from upraise._ops.build import aten, opmath
from upraise._torch import get_proxy_mode, schema_of
from upraise._trace.callbacks import autocast
from upraise._trace.control import scan
from upraise._trace.registry import REWRITES

Cell = Callable[..., Sequence[Tensor]]
"""From the projections of the input and of the hidden state, and the states, to the next states."""


def _lstm(x: Tensor, hidden: Tensor, _: Tensor, memory: Tensor) -> Sequence[Tensor]:
    enters, stays, new, leaves = (hidden + x).chunk(4, 1)
    memory = stays.sigmoid() * memory + enters.sigmoid() * new.tanh()
    return leaves.sigmoid() * memory.tanh(), memory


def _gru(x: Tensor, hidden: Tensor, old: Tensor) -> Sequence[Tensor]:
    xs, hs = x.chunk(3, 1), hidden.chunk(3, 1)
    new = (xs[2] + hs[2] * (hs[0] + xs[0]).sigmoid()).tanh()
    return [(old - new) * (hs[1] + xs[1]).sigmoid() + new]


_CELLS: dict[Any, Cell] = {
    aten.lstm.input: _lstm,
    aten.gru.input: _gru,
    aten.rnn_tanh.input: lambda x, hidden, _: [(hidden + x).tanh()],
    aten.rnn_relu.input: lambda x, hidden, _: [(hidden + x).relu()],
}


def _layer(
    cell: Cell, x: Tensor, start: list[Tensor], weights: list[Any], backwards: bool
) -> list[Tensor]:
    """The last states, and then the outputs. An LSTM's memory is not rounded between steps."""
    of_input, of_hidden, input_bias, hidden_bias, *projection = weights
    # Autocast narrows the weights, and with them only what comes straight from a matmul.
    narrow, kept = of_input.dtype, torch.promote_types(of_input.dtype, start[-1].dtype)
    dtype, wide = kept if cell in (_lstm, _gru) and not projection else narrow, opmath(kept)

    def step(*given: Tensor) -> Sequence[Tensor]:
        *states, item = given
        gates = linear(states[0].to(narrow), of_hidden, hidden_bias)
        hidden, *rest = cell(*(each.to(wide) for each in (item, gates, *states)))
        hidden = linear(hidden.to(dtype), projection[0]) if projection else hidden.to(dtype)
        return hidden, *rest, hidden

    states = [start[0].to(dtype), *(each.to(wide) for each in start[1:])]
    items = linear(x.to(narrow), of_input, input_bias)
    hidden, *memory, outputs = scan(step, states, [items], backwards)
    return [hidden, *(each.to(kept) for each in memory), outputs]


def _network(cell: Cell, x: Tensor, start: Any, weights: list[Any], *options: Any) -> Any:
    has_biases, layers, dropout, is_training, is_bidirectional, is_batch_first = options
    start, sides = [start] if isinstance(start, Tensor) else start, 1 + is_bidirectional
    x, count, runs = x.transpose(0, int(is_batch_first)), len(weights) // (layers * sides), []
    weights = [w if w.dtype == torch.float64 else w.to(autocast() or w.dtype) for w in weights]
    for i in range(layers * sides):
        own = weights[i * count : (i + 1) * count]
        own[2:2] = [] if has_biases else [None, None]
        runs.append(_layer(cell, x, [each[i] for each in start], own, backwards=i % sides == 1))
        if len(runs) % sides == 0:
            x = torch.cat([run.pop() for run in runs[-sides:]], 2)
            x = torch.dropout(x, dropout, is_training and len(runs) < layers * sides)
    return x.transpose(0, int(is_batch_first)), *map(torch.stack, zip(*runs, strict=True))


REWRITES.update({op: partial(_network, cell) for op, cell in _CELLS.items()})


def _shapes(op: Any, x: Tensor, *rest: Any) -> Any:
    # A tracer that records the parts needs the true ones.
    if get_proxy_mode():
        return op(x, *rest)
    time = int(rest[-1])
    first, *states = op(x.narrow(time, 0, 1), *rest)
    outputs = first.new_empty(x.shape[time], x.shape[1 - time], first.shape[2])
    return outputs.transpose(0, time), *states


def _define_stand_in(op: Any) -> Any:
    name, signature = op.overloadpacket.__name__, str(schema_of(op)).removeprefix(op.name())
    torch.library.define(f"upraise::{name}", signature)
    torch.library.impl(f"upraise::{name}", "CompositeImplicitAutograd", partial(_shapes, op))
    return getattr(torch.ops.upraise, name).default


# Export finds the shapes of these ops by running each step, which would fix the length. So it gets
# stand-ins that run only one, and the originals are put back in its graph.
ORIGINALS = {_define_stand_in(op): op for op in _CELLS}
_STAND_INS = {
    spelling: stand_in
    for stand_in, op in ORIGINALS.items()
    for spelling in (op, op.overloadpacket, getattr(torch, op.overloadpacket.__name__))
}


def keeping_length(function: Any, args: Sequence[Any]) -> Any:
    """What export should call for `function`."""
    # The overloads for packed sequences have the weights where these have `has_biases`.
    if function in _STAND_INS and not any(isinstance(each, list | tuple) for each in args[3:4]):
        return _STAND_INS[function]
    return function
