"""Whether two exports of one model do the same."""

from collections.abc import Collection
from typing import Any

import torch
from torch.export import ExportedProgram
from torch.fx import GraphModule, Node

from upraise._ir.symbols import expression_of
from upraise._torch import OpOverload, guards_of, hint_of
from upraise._trace.mutation import writes_elements
from upraise._trace.questions import with_ones

aten = torch.ops.aten

# They do nothing if they keep the shape.
_VIEWS = (aten.alias.default, aten.expand.default, aten.view.default, aten.reshape.default)


def _graphs(program: ExportedProgram) -> list[torch.fx.Graph]:
    return [each.graph for each in program.graph_module.modules() if isinstance(each, GraphModule)]


def writes(program: ExportedProgram) -> bool:
    ops = (node.target for graph in _graphs(program) for node in graph.nodes)
    return any(isinstance(op, OpOverload) and writes_elements(op) for op in ops)


def _outline(program: ExportedProgram, ones: Collection[Any], idle: Collection[Any]) -> list[Any]:
    """The ops, without their names and those that do nothing."""

    def shape(node: Node) -> list[Any]:
        return [with_ones(expression_of(size), ones) for size in node.meta["val"].shape]

    lines: list[Any] = [program.call_spec, program.range_constraints, guards_of(program)]
    texts: dict[Node, Any] = {}
    for node in (node for graph in _graphs(program) for node in graph.nodes):
        if isinstance(value := node.meta.get("val"), torch.SymInt) and hint_of(value) is not None:
            texts[node] = with_ones(expression_of(value), ones)
        elif node.target in idle and shape(node) == shape(node.all_input_nodes[0]):
            texts[node] = texts[node.all_input_nodes[0]]
        else:
            texts[node] = f"%{len(lines)}"
            operands = torch.fx.map_arg((node.args, node.kwargs), lambda x: [texts[x]])
            lines.append((node.op, node.target, repr(operands)))
    return lines


def are_alike(
    a: ExportedProgram, b: ExportedProgram, ones: Collection[Any], copies_matter: bool
) -> bool:
    """If the symbols `ones` are 1."""
    idle = _VIEWS if copies_matter else (*_VIEWS, aten.contiguous.default)
    return _outline(a, ones, idle) == _outline(b, ones, idle) and all(
        x is y or (x.dtype == y.dtype and torch.equal(x, y))
        for x, y in zip(a.constants.values(), b.constants.values(), strict=True)
    )
