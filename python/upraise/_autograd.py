"""What autograd has to see of a graph from torch.compile.

Compiled code records nothing. The example values that torch.compile leaves on the nodes tell what
eager would record, and how its results would relate to the inputs and to each other.
"""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.fx import GraphModule, Node

from upraise._call.signature import Interface, ViewSpec
from upraise._dynamo import examples_of, unwrapped, wrappers_among
from upraise._torch import (
    base_of,
    enter_inference_mode,
    get_data_attribute,
    is_in_dual_level,
    preserving_versions,
    pytree,
    set_grad_enabled,
    version_of,
)

Run = Callable[[Sequence[Any]], Any]

_CHANGES_HISTORY = {"requires_grad_", "detach_", "retain_grad", "register_hook"}
_SETS_MODE = (set_grad_enabled, enter_inference_mode)


def _tensors(*nodes: Node) -> list[Tensor]:
    values = pytree.tree_leaves([node.meta.get("example_value") for node in nodes])
    return [value for value in values if isinstance(value, Tensor)]


def _results(graph: GraphModule) -> list[Any]:
    leaves = pytree.tree_leaves(graph.graph.output_node().args)
    return [leaf.meta.get("example_value") if isinstance(leaf, Node) else leaf for leaf in leaves]


def _input_bases(graph: GraphModule) -> set[int]:
    return {id(base_of(x)) for x in examples_of(graph) if isinstance(x, Tensor)}


def _name(node: Node) -> str:
    return str(getattr(node.target, "__name__", node.target))


def _writes_a_list(node: Node) -> bool:
    """These ops neither count nor record their writes to example values."""
    return bool(re.match(r"_foreach_\w+_(\.|$)", _name(node)))


def _count_writes_to_lists(graph: GraphModule) -> None:
    for node in filter(_writes_a_list, graph.graph.nodes):
        torch.autograd.graph.increment_version(_tensors(*pytree.tree_leaves(node.args[:1])))


def _is_counted_as_written(example: Tensor) -> bool:
    return example.is_inference() or version_of(example) > 0


def _ends_inference_mode(node: Node) -> bool:
    return node.target is enter_inference_mode and not node.args[0]


def _in_grad_mode(graph: GraphModule) -> Iterator[Node]:
    is_on = torch.is_grad_enabled()
    for node in graph.graph.nodes:
        if node.target is set_grad_enabled:
            is_on = bool(node.args[0])
        elif _ends_inference_mode(node):
            is_on = True
        elif is_on and node.op.startswith("call"):
            yield node


def needs_gradients(graph: GraphModule) -> bool:
    if any(_name(node) in _CHANGES_HISTORY for node in graph.graph.nodes):
        return True
    inputs = set(map(id, examples_of(graph)))
    for node in _in_grad_mode(graph):
        if _writes_a_list(node) and any(x.requires_grad for x in _tensors(*node.all_input_nodes)):
            return True
        # A statement such as `x[i] = y` shows only in its operands.
        is_statement = node.meta.get("example_value") is None
        for x in _tensors(*node.all_input_nodes) if is_statement else _tensors(node):
            is_made_here = not is_statement and id(x) not in inputs
            if x.requires_grad and (is_made_here or _is_counted_as_written(x)):
                return True
    bases = _input_bases(graph)
    return any(
        isinstance(y, Tensor) and y.requires_grad and id(base_of(y)) not in bases
        for y in _results(graph)
    )


def has_tangents(arguments: Sequence[Any]) -> bool:
    return is_in_dual_level() and any(
        isinstance(x, Tensor) and forward_ad.unpack_dual(x).tangent is not None for x in arguments
    )


def _whole_storage(tensor: Tensor) -> Tensor:
    return tensor.as_strided([tensor.untyped_storage().nbytes() // tensor.itemsize], [1], 0)


class _Family:
    """Results that are one new base and its views."""

    def __init__(self, is_data: bool) -> None:
        self.bases: list[int] = []
        self.views: list[int] = []
        self._is_data = is_data

    def separate(self, outputs: list[Any]) -> None:
        """From the input or the buffer of which the compiled code has made them views."""
        whole = outputs[self.bases[0]] if self.bases else _whole_storage(outputs[self.views[0]])
        base = whole.data if self._is_data else whole.detach()
        for i in self.bases:
            outputs[i] = base
        for i in self.views:
            view = outputs[i]
            outputs[i] = base.as_strided(view.shape, view.stride(), view.storage_offset())


class _AsInEager:
    def __init__(self, run: Run, graph: GraphModule, interface: Interface) -> None:
        self._run = run
        _count_writes_to_lists(graph)
        examples, input_bases = examples_of(graph), _input_bases(graph)
        examples = unwrapped(examples, wrappers_among(examples))
        # Such as a write through `.data`, or to the statistics of a batch norm.
        self._uncounted = [i for i in interface.updates if not _is_counted_as_written(examples[i])]
        self._ends_inference = any(map(_ends_inference_mode, graph.graph.nodes))
        reads = graph.graph.find_nodes(op="call_function", target=get_data_attribute)
        data = set(map(id, _tensors(*reads)))
        recorded = set(map(id, _tensors(*_in_grad_mode(graph))))
        self._families: dict[int, _Family] = {}
        self._unrecorded: list[int] = []
        for i, (spec, y) in enumerate(zip(interface.outputs, _results(graph), strict=True)):
            if not isinstance(spec, ViewSpec):
                continue
            if (base := id(base_of(y))) not in input_bases:
                family = self._families.setdefault(base, _Family(base in data))
                (family.views if base != id(y) else family.bases).append(i)
            elif spec.geometry is not None and (base_of(y).requires_grad or id(y) not in recorded):
                self._unrecorded.append(i)

    def is_needed(self, graph: GraphModule) -> bool:
        sets_mode = any(node.target in _SETS_MODE for node in graph.graph.nodes)
        return bool(sets_mode or self._uncounted or self._families)

    def __call__(self, arguments: Sequence[Any]) -> Any:
        kept = tuple(arguments[i] for i in self._uncounted if not arguments[i].is_inference())
        # Autograd refuses to record a write to a view that was taken without grad mode.
        with (
            torch.inference_mode(False) if self._ends_inference else contextlib.nullcontext(),
            preserving_versions(kept),
            torch.enable_grad(),
        ):
            outputs = self._run(arguments)
            for family in self._families.values():
                family.separate(outputs)
            set_grad_enabled(False)
            for i in self._unrecorded:
                outputs[i] = outputs[i].view_as(outputs[i])
        return outputs


def as_in_eager(run: Run, graph: GraphModule, interface: Interface) -> Run:
    """Gives the results eager's bases and `requires_grad`, and the inputs eager's versions."""
    wrapped = _AsInEager(run, graph, interface)
    return wrapped if wrapped.is_needed(graph) else run
