"""upraise.compile, and what it returns."""

import functools
import os
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch.compiler import is_dynamo_compiling

from upraise._example import Example
from upraise._executable import Executable
from upraise._export import as_module
from upraise._files import read
from upraise._locks import compiling, new_lock
from upraise._options import File, Options
from upraise._progress import stage
from upraise._report import Profile
from upraise._state.buffers import Home
from upraise._transforms import refuse_transforms
from upraise._variants import Variant, Variants, compile_variants


class _Runner:
    """One variant, loaded."""

    def __init__(self, variant: Variant, homes: dict[int, Home], loaded: list[Executable]) -> None:
        """The variants share `homes`, which goes by the id of a tensor, and their weights."""
        source, interface = variant.source, variant.built.interface
        self.report, self.signature = variant.built.report, source.signature(interface)
        self.executable = Executable(variant.built, source.state, loaded)
        loaded.append(self.executable)
        self.weights: list[Any] = [None] * len(source.state)
        # Only what the model writes to stays shared with the module.
        self.state = [
            (i, homes.setdefault(id(x), source.homes.get(i) or Home(x)), source.spec(i, interface))
            for i, x in enumerate(source.state)
            if i in interface.inputs
        ]
        self._assigned = [(i, home) for i, home, _ in self.state if i in source.assigned]

    def arguments(self, leaves: list[Any]) -> list[Any]:
        arguments = self.weights + leaves
        for i, home, spec in self.state:
            arguments[i] = home.find(spec)
        return arguments

    def run_with_state(self, leaves: list[Any]) -> Any:
        arguments = self.arguments(leaves)
        # The model leaves the old tensor alone, so the run writes to a copy that takes its place.
        for i, home in self._assigned:
            arguments[i] = arguments[i].detach().clone()
            home.replace(arguments[i])
        return self.signature.nest(self.executable(arguments))


class CompiledModel:
    """Call it as the module is called. Its results carry no gradients."""

    def __init__(self, variants: Variants) -> None:
        homes: dict[int, Home] = {}
        loaded: list[Executable] = []
        load = functools.cache(lambda variant: _Runner(variant, homes, loaded))
        self._positions = variants.positions
        self._choices = {
            ones: each if isinstance(each, str) else load(each)
            for ones, each in variants.choices.items()
        }
        self._general = load(variants.choices[frozenset()])
        self.report = load(variants.first).report
        self._lock = new_lock()

    def _choose(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[_Runner, list[Any]]:
        refuse_transforms((args, kwargs))
        leaves = self._general.signature.leaves(args, kwargs)
        if not self._positions:
            return self._general, leaves
        ones = frozenset([(i, dim) for i, dim in self._positions if leaves[i].shape[dim] == 1])
        runner = self._choices.get(ones, "too many of its sizes choose a path")
        if isinstance(runner, str):
            sizes = " and ".join(f"size {dim} of input {i}" for i, dim in sorted(ones))
            raise ValueError(f"{sizes} must not be 1, where the model takes another path: {runner}")
        return runner, leaves if runner is self._general else runner.signature.leaves(args, kwargs)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if is_dynamo_compiling():
            return torch.compiler.disable(self.__call__)(*args, **kwargs)
        runner, leaves = self._choose(args, kwargs)
        if not runner.state:
            return runner.signature.nest(runner.executable(runner.weights + leaves))
        with self._lock:
            return runner.run_with_state(leaves)

    def profile(self, /, *args: Any, **kwargs: Any) -> Profile:
        """Times each kernel on these arguments. It changes neither them nor the module."""
        runner, leaves = self._choose(args, kwargs)
        with self._lock:
            arguments = runner.arguments(leaves)
            arguments = [x.clone() if isinstance(x, torch.Tensor) else x for x in arguments]
        return Profile._of(runner.report, functools.partial(runner.executable, arguments))


@stage("export")
def _compile(model: Any, args: Any, kwargs: Any, dynamic_shapes: Any, options: Options) -> Variants:
    if isinstance(args, torch.Tensor):
        args = (args,)
    if isinstance(args, dict) and kwargs is None:
        args, kwargs = (), args
    if not isinstance(args, tuple | list | None):
        raise TypeError(
            f"example_inputs must be a tuple of arguments, but is {type(args).__name__}"
        )
    if isinstance(model, str | os.PathLike | torch.export.ExportedProgram):
        if kwargs or dynamic_shapes:
            raise TypeError(
                "an exported program or a file fixes its own keywords and dynamic sizes"
            )
        only = Variant.of(read(model, args), options)
        return Variants(only, (), {frozenset(): only})
    if not callable(model):
        raise TypeError(
            "module must be a torch.nn.Module, a function, an ExportedProgram or a path, "
            f"but is {type(model).__name__}"
        )
    if args is None and kwargs is None:
        raise TypeError("a module needs example_inputs")
    example = Example.of(as_module(model), tuple(args or ()), kwargs or {}, dynamic_shapes)
    return compile_variants(model, example, options)


def compile(
    module: Callable[..., Any] | torch.export.ExportedProgram | File,
    example_inputs: torch.Tensor | Sequence[Any] | dict[str, Any] | None = None,
    kwargs: dict[str, Any] | None = None,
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
    with compiling, stage("weights"):
        return CompiledModel(_compile(module, example_inputs, kwargs, dynamic_shapes, options))
