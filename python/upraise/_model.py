"""upraise.compile, and what it returns."""

import contextlib
import os
import statistics
import threading
from array import array
from collections.abc import Callable, Sequence
from typing import Any

import torch

from upraise._build import build
from upraise._executable import Executable
from upraise._export import export
from upraise._files import read
from upraise._options import File, Options
from upraise._report import Profile
from upraise._source import Source

_PROFILE_RUNS = 9
# torch.export changes the state of the whole process while it runs.
_compiling = threading.RLock()


class CompiledModel:
    """Call it as the module is called. Its results carry no gradients."""

    def __init__(self, source: Source, options: Options) -> None:
        built = build(source.program, options)
        source.check_state(built.interface)
        self.report = built.report
        self._signature = source.signature(built.interface)
        self._executable = Executable(built, source.state)
        # Only what the model writes to stays shared with the module.
        updates = built.interface.updates
        self._state = [tensor if i in updates else None for i, tensor in enumerate(source.state)]
        has_state = any(tensor is not None for tensor in self._state)
        self._lock = threading.RLock() if has_state else contextlib.nullcontext()

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        arguments = self._state + self._signature.leaves(args, kwargs)
        with self._lock:
            return self._signature.nest(self._executable(arguments))

    def profile(self, /, *args: Any, **kwargs: Any) -> Profile:
        """Times each kernel on these arguments. It changes neither them nor the module."""
        with self._lock:
            arguments = self._state + self._signature.leaves(args, kwargs)
            arguments = [x.clone() if isinstance(x, torch.Tensor) else x for x in arguments]
        runs = [array("d", [0]) * len(self.report.steps) for _ in range(_PROFILE_RUNS)]
        for seconds in runs:
            self._executable(arguments, seconds)
        return Profile(self.report, [statistics.median(times) for times in zip(*runs, strict=True)])


def _read(model: Any, args: Any, kwargs: Any, dynamic_shapes: Any) -> Source:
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
        return read(model, args)
    if not callable(model):
        raise TypeError(
            "module must be a torch.nn.Module, a function, an ExportedProgram or a path, "
            f"but is {type(model).__name__}"
        )
    if args is None and kwargs is None:
        raise TypeError("a module needs example_inputs")
    return export(model, tuple(args or ()), kwargs, dynamic_shapes)


def compile(
    module: Callable[..., Any] | torch.export.ExportedProgram | File,
    example_inputs: torch.Tensor | Sequence[Any] | dict[str, Any] | None = None,
    kwargs: dict[str, Any] | None = None,
    *,
    dynamic_shapes: Any = None,
    fallback: bool = False,
    rules: File | Sequence[File] = (),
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
        rules: `.td` files with more raising rules.
        fp: "exact" forbids the rules that round differently.
        winograd: Whether 3x3 convolutions may use Winograd's method.
        print_after: The stages after which the IR goes to stderr, or "all".

    Raises:
        CompileError: With each op that cannot be compiled, and its line.
    """
    options = Options.of(rules, print_after, fallback=fallback, fp=fp, winograd=winograd)
    with _compiling:
        return CompiledModel(_read(module, example_inputs, kwargs, dynamic_shapes), options)
