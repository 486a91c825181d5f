"""Reads the graphs that torch.compile hands to a backend.

Their inputs are tensors, weights among them, and an int for each symbol in the sizes. A float that
varies comes as a tensor of rank zero. The inner tensors of subclasses follow the graph's inputs.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.fx import GraphModule

from upraise._errors import CompileError
from upraise._ir.symbols import expression_of
from upraise._ir.text import body, is_static
from upraise._layout import dense_order
from upraise._ops.build import load
from upraise._subclasses import inner_tensors, is_wrapper, wrapped_like
from upraise._tensors import has_memory, spec_of
from upraise._torch import (
    STATEFUL_CALLS,
    are_aliases,
    detect_fake_mode,
    formula_of,
    free_symbols,
    hint_of,
    is_marked_static,
)
from upraise._trace.function import Program
from upraise._trace.graphs import fingerprint, run_graph


def examples_of(graph: GraphModule) -> list[Any]:
    return [node.meta["example_value"] for node in graph.graph.find_nodes(op="placeholder")]


def wrappers_among(inputs: Sequence[Any]) -> list[int]:
    return [i for i, x in enumerate(inputs) if is_wrapper(x)]


def unwrapped(inputs: Sequence[Any], wrappers: list[int]) -> list[Any]:
    """The arguments of the program."""
    arguments = list(inputs)
    for i in wrappers:
        arguments[i] = None
        arguments += inner_tensors(inputs[i]).values()
    return arguments


def _wrapped(inputs: Sequence[Any], arguments: Sequence[Any]) -> list[Any]:
    """Undoes `unwrapped`."""
    inner = iter(arguments[len(inputs) :])
    return [wrapped_like(x, inner) if is_wrapper(x) else arguments[i] for i, x in enumerate(inputs)]


def weights_among(inputs: Sequence[Any]) -> list[int]:
    """As positions among the arguments of the program."""
    owners = [*inputs, *(x for x in inputs if is_wrapper(x) for _ in inner_tensors(x))]
    return [
        i
        for i, x in enumerate(owners)
        if isinstance(x, torch.nn.Parameter) or is_marked_static(x)
        if i >= len(inputs) or not is_wrapper(x)
    ]


def _is_known_float(x: Any) -> bool:
    return isinstance(x, float) or (isinstance(x, torch.SymFloat) and hint_of(x) is not None)


def floats_of(graph: GraphModule) -> dict[Any, int]:
    """The nodes that read a float, each with the input that holds it."""
    return {
        user: i
        for i, node in enumerate(graph.graph.find_nodes(op="placeholder"))
        for user in node.users
        if user.target == "item" and _is_known_float(user.meta.get("example_value"))
    }


def _check_input(name: str, x: Any) -> None:
    if is_wrapper(x):
        spec_of(name, x)
        for path, inner in inner_tensors(x, name).items():
            _check_input(path, inner)
    elif type(x) in (Tensor, torch.nn.Parameter):
        spec_of(name, x)
        if not has_memory(x):
            raise CompileError(f"unsupported by backend contract: {name} has no memory")
    elif not isinstance(x, int | torch.SymInt):
        raise CompileError(f"unsupported by backend contract: {name} is a {type(x).__name__}")


def check_graph(graph: GraphModule, inputs: Sequence[Any]) -> None:
    for i, x in enumerate(inputs):
        _check_input(f"input {i}", x)
    for node in graph.graph.nodes:
        name = f"{getattr(node.target, '__module__', '')}.{getattr(node.target, '__name__', '')}"
        if STATEFUL_CALLS.search(name):
            raise CompileError(f"unsupported by backend contract: a call of {name}")


def take_in_memory_order(graph: GraphModule) -> dict[int, list[int]]:
    """Spares the copy of a transposed input that is only read. The caller has to permute it so."""
    orders = {}
    for i, node in enumerate(graph.graph.find_nodes(op="placeholder")):
        x, made = node.meta["example_value"], [u.meta.get("example_value") for u in node.users]
        order = dense_order(x) if isinstance(x, Tensor) and not is_wrapper(x) else None
        if not order or order == sorted(order):
            continue
        if all(isinstance(y, Tensor) and not are_aliases(x, y) for y in made):
            node.meta["example_value"], orders[i] = x.permute(order), order
            for user in list(node.users):
                with graph.graph.inserting_before(user):
                    back = graph.graph.call_method("permute", (node, np.argsort(order).tolist()))
                user.replace_input_with(node, back)
    graph.recompile()
    return orders


def is_symbolic(graph: GraphModule) -> bool:
    examples = examples_of(graph)
    inner = unwrapped(examples, wrappers_among(examples))[len(examples) :]
    return bool(floats_of(graph)) or any(map(free_symbols, [*examples, *inner]))


def static_program(
    graph: GraphModule, inputs: Sequence[Any], weights: list[int]
) -> tuple[Program, list[int]]:
    """For these very sizes and numbers. The list is as for `dynamic_program`."""
    inputs = [int(x) if isinstance(x, torch.SymInt) else x for x in inputs]
    known = {node: inputs[i].item() for node, i in floats_of(graph).items()}
    key = fingerprint(graph, inputs, None, ["torch.compile", weights, known])
    arguments = unwrapped(inputs, wrappers_among(inputs))

    def run(_: Any, given: list[Any]) -> Any:
        return run_graph(graph, _wrapped(inputs, given), known)

    return Program(run, arguments, weights, fingerprint=key, keeps_views=True), []


def dynamic_program(
    graph: GraphModule, _inputs: Sequence[Any], weights: list[int]
) -> tuple[Program, list[int]]:
    """Also gives the ints that are no tensor's size. The caller passes those as tensors."""
    inputs = examples_of(graph)
    examples = unwrapped(inputs, wrappers_among(inputs))
    fake_mode = detect_fake_mode(examples)
    if fake_mode is None:
        raise CompileError("the graph has no tensor among its inputs")
    sizes = {expression_of(size) for x in examples if isinstance(x, Tensor) for size in x.shape}
    numbers = [
        i
        for i, x in enumerate(inputs)
        if not isinstance(x, Tensor) and not is_static([x]) and expression_of(x) not in sizes
    ]
    arguments = [torch.tensor(0) if i in numbers else x for i, x in enumerate(examples)]
    floats = floats_of(graph)

    def run(_: Any, given: list[Any]) -> Any:
        for i in numbers:
            body().symbols[expression_of(examples[i])] = load(given[i], []).to(None)
        known = {node: node.meta["example_value"] for node in floats}
        for node, i in floats.items():
            if free_symbols(known[node]):
                body().symbols[formula_of(known[node])] = load(given[i], []).to(torch.float64)
        given = [examples[i] if i in numbers else x for i, x in enumerate(given)]
        return run_graph(graph, _wrapped(inputs, given), known)

    # It has no fingerprint, since only a trace tells torch.compile what to guard.
    program = Program(
        run,
        arguments,
        [i for i in weights if is_static(examples[i].shape)],
        fake_mode.shape_env,
        may_fix_sizes=True,
        keeps_views=True,
        is_guarded=True,
    )
    return program, numbers
