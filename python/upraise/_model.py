"""upraise.compile."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import torch

from upraise._call.arguments import Arguments
from upraise._call.description import Description, Form
from upraise._call.nesting import Order
from upraise._call.runtime import Library
from upraise._call.signature import Interface
from upraise._compiled import CompiledModel
from upraise._example import Example
from upraise._export import as_module
from upraise._files import read, refuse_other_objects
from upraise._locks import compiling
from upraise._options import File, Options
from upraise._progress import stage
from upraise._state.buffers import Home
from upraise._tensors import prepared
from upraise._torch import import_export
from upraise._variants import Variant, Variants, compile_variants


def describe(variants: Variants) -> tuple[Description, list[Variant], list[Home]]:
    """Also gives the variants in the description's order, and the homes of its state."""
    chosen = [variants.choices[frozenset()], *variants.choices.values()]
    distinct = list(dict.fromkeys(each for each in chosen if isinstance(each, Variant)))
    # Only what the model writes to stays shared with the module. It goes by the id of a tensor.
    state: dict[int, tuple[Home, Any]] = {}
    forms = []
    for variant in distinct:
        source, interface = variant.source, variant.built.interface
        leaves = source.leaves(interface)
        numbers = {i + len(source.state): i for i in range(len(leaves))}
        for i in (i for i in interface.inputs if i < len(source.state)):
            tensor, spec = source.state[i], source.spec(i, f"state '{source.names[i]}'", interface)
            if id(tensor) not in state or interface.reads_strides or i in interface.laid_out:
                state[id(tensor)] = source.homes.get(i) or Home(tensor), spec
            numbers[i] = len(leaves) + list(state).index(id(tensor))
        inputs, updates = ([numbers[i] for i in x] for x in (interface.inputs, interface.updates))
        forms.append(
            Form(
                leaves,
                Interface.of(inputs, interface.outputs, updates),
                source.results(interface),
                variant.built.report,
                source.symbols(),
                [numbers[i] - len(leaves) for i in source.assigned if i in numbers],
            )
        )
    general, *others = (variant.source for variant in distinct)
    orders: dict[str, Order] = {
        name: order if all(each.orders[name] == order for each in others) else "fixed"
        for name, order in general.orders.items()
    }
    description = Description(
        Arguments(general.arguments.parameters, general.arguments.nests, orders),
        [spec for _, spec in state.values()],
        forms,
        distinct.index(variants.first),
        list(variants.positions),
        {k: v if isinstance(v, str) else distinct.index(v) for k, v in variants.choices.items()},
    )
    return description, distinct, [home for home, _ in state.values()]


def _load(variants: Variants) -> CompiledModel:
    description, distinct, homes = describe(variants)
    libraries: list[Library] = []
    for variant in distinct:
        libraries.append(prepared(variant.built, variant.source.state, libraries))
    return CompiledModel(description, libraries, homes)


@stage("export")
def _compile(model: Any, args: Any, kwargs: Any, dynamic_shapes: Any, options: Options) -> Variants:
    if isinstance(args, torch.Tensor | np.ndarray):
        args = (args,)
    if isinstance(args, Mapping) and not kwargs:
        args, kwargs = (), args
    if not isinstance(kwargs, Mapping | None):
        raise TypeError(
            f"kwargs must be a mapping of keywords, but is {type(kwargs).__name__}; "
            "put all positional arguments in one tuple, as in compile(module, (x, y))"
        )
    if not isinstance(args, tuple | list | None):
        raise TypeError(
            f"example_inputs must be a tuple of arguments, but is {type(args).__name__}"
        )
    if isinstance(model, str | os.PathLike | torch.export.ExportedProgram):
        source = read(model, args)
        if kwargs or dynamic_shapes:
            raise TypeError(
                "an exported program or a file fixes its own keywords and dynamic sizes"
            )
        only = Variant.of(source, options)
        return Variants(only, (), {frozenset(): only})
    refuse_other_objects(model)
    if args is None and kwargs is None:
        raise TypeError("a module needs example_inputs, as in compile(module, (x,))")
    example = Example.of(as_module(model), tuple(args or ()), dict(kwargs or {}), dynamic_shapes)
    return compile_variants(model, example, options)


def compile(
    module: Callable[..., Any] | torch.export.ExportedProgram | File,
    example_inputs: torch.Tensor | Sequence[Any] | Mapping[str, Any] | None = None,
    kwargs: Mapping[str, Any] | None = None,
    *,
    dynamic_shapes: Any = None,
    fallback: bool = False,
    rules: File | Sequence[File] = (),
    link: File | Sequence[File] = (),
    fp: str = "rounding",
    winograd: bool = True,
    print_after: str | Sequence[str] = (),
) -> CompiledModel:
    """Compiles `module` for arguments like `example_inputs` and `kwargs`.

    The weights are copied, so later changes to them have no effect.

    Args:
        module: A module, a function, an exported program, or a `.pt2` or torch `.mlir` file.
        dynamic_shapes: The sizes that may vary, as for `torch.export.export`.
        fallback: Whether an op with no lowering runs in PyTorch, or is an error.
        rules: `.td` files with rules that raise, fuse or choose kernels.
        link: C sources, objects or archives with the functions that those rules call.
        fp: "exact" forbids the rules that round differently.
        winograd: Whether 3x3 convolutions may use Winograd's method.
        print_after: The stages after which the IR goes to stderr, or "all".

    Raises:
        CompileError: With each op that cannot be compiled, and its line.
    """
    options = Options.of(rules, print_after, link, fallback=fallback, fp=fp, winograd=winograd)
    with compiling:
        import_export()
        with stage("weights"):
            return _load(_compile(module, example_inputs, kwargs, dynamic_shapes, options))
