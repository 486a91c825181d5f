"""What upraise.compile and upraise.load return."""

import functools
import sys
from collections.abc import Sequence
from typing import Any, Protocol

from upraise._call.arrays import NUMPY, Arrays, arrays_of, in_users_dtypes
from upraise._call.description import Description
from upraise._call.executable import Executable
from upraise._call.runtime import Library
from upraise._call.signature import IntSpec, TensorSpec
from upraise._call.size_errors import check_sizes, refuse_ones, reword
from upraise._deploy.contents import Contents
from upraise._deploy.saving import contents_of
from upraise._locks import new_lock
from upraise._options import File
from upraise._report import Profile, Report


class State(Protocol):
    """Where an array is that the model writes to."""

    def view(self, spec: TensorSpec, arrays: Arrays) -> Any:
        """Its memory, as such an array."""

    def renew(self, spec: TensorSpec) -> None:
        """For a model that assigns a new tensor, and leaves the old one as it is."""


class OwnState:
    """That of a model which has no module."""

    def __init__(self, elements: Any) -> None:
        self._views: dict[Arrays, Any] = {NUMPY: elements}

    def view(self, spec: TensorSpec, arrays: Arrays) -> Any:
        if arrays not in self._views:
            self._views[arrays] = arrays.adopt(self._views[NUMPY])
        return self._views[arrays]

    def renew(self, spec: TensorSpec) -> None:
        """No one else has the old one."""


class CompiledModel:
    """Call it as the module is called. Its results carry no gradients.

    It takes tensors and gives tensors, or it takes NumPy arrays and gives those.
    """

    def __init__(
        self, description: Description, libraries: Sequence[Library], state: Sequence[State]
    ) -> None:
        self._description, self._libraries, self._state = description, libraries, state
        pairs = zip(libraries, description.variants, strict=True)
        self._executables = [Executable(library, form.interface) for library, form in pairs]
        leaves = description.variants[0].leaves
        self._checks = [(i, spec.check) for i, spec in enumerate(leaves)]
        self._first = next((i for i, x in enumerate(leaves) if isinstance(x, TensorSpec)), None)
        self._ints = {i: x for i, x in enumerate(leaves) if isinstance(x, IntSpec)}
        self._lock = new_lock()

    @property
    def report(self) -> Report:
        """What the compiler did, in the variant that takes the example."""
        return self._report(self._description.example)

    def _report(self, variant: int) -> Report:
        if report := self._description.variants[variant].report:
            return report
        raise AttributeError(
            "the folder of this model is from a release that stored no report; "
            "compile and save it again to get a report or a profile"
        )

    def _choose(self, arrays: Arrays, leaves: list[Any]) -> int:
        """Among the variants for sizes of 1."""
        description, general = self._description, self._description.variants[0]
        ones = frozenset(
            (i, dim)
            for i, dim in description.positions
            if (leaves[i] if i in self._ints else leaves[i].shape[dim]) == 1
        )
        variant = description.choices.get(ones, "too many of its sizes choose a path")
        try:
            if isinstance(variant, str):
                raise refuse_ones(general, ones, variant)
            for i, spec in enumerate(description.variants[variant].leaves if variant else ()):
                spec.check(leaves[i], arrays)
        except ValueError:
            check_sizes(general, self._libraries[0], leaves)
            raise
        return variant

    def _take(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[int, Arrays, list[Any]]:
        """The variant for a call, the kind of its arrays, and its leaves, which are checked."""
        description = self._description
        leaves = description.arguments.leaves(args, kwargs)
        arrays = arrays_of(None if self._first is None else leaves[self._first])
        arrays.check_caller(leaves)
        for i, check in self._checks:
            check(leaves[i], arrays)
        variant = self._choose(arrays, leaves) if description.positions else 0
        for i, spec in self._ints.items():
            leaves[i] = spec.carrier(leaves[i], arrays)
        return variant, arrays, leaves

    def _with_state(self, arrays: Arrays, leaves: list[Any]) -> list[Any]:
        specs = self._description.state
        return leaves + [state.view(specs[i], arrays) for i, state in enumerate(self._state)]

    def _explain(self, error: Exception, variant: int, leaves: list[Any]) -> None:
        check_sizes(self._description.variants[0], self._libraries[0], leaves)
        reword(error, self._description.variants[variant], leaves)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        torch = sys.modules.get("torch")
        if torch is not None and torch.compiler.is_dynamo_compiling():
            return torch.compiler.disable(self.__call__)(*args, **kwargs)
        variant, arrays, leaves = self._take(args, kwargs)
        form, executable = self._description.variants[variant], self._executables[variant]
        try:
            if self._state:
                with self._lock:
                    for i in form.assigned:
                        self._state[i].renew(self._description.state[i])
                    outputs = executable.run(arrays, self._with_state(arrays, leaves))
            else:
                outputs = executable.run(arrays, leaves)
        except (ValueError, RuntimeError) as error:
            self._explain(error, variant, leaves)
            raise
        if arrays is NUMPY:
            outputs = in_users_dtypes(outputs, leaves)
        return outputs[0] if form.results.kind == "leaf" else form.results.build(iter(outputs))

    def profile(self, /, *args: Any, **kwargs: Any) -> Profile:
        """Times each kernel on these arguments. It changes neither them nor the module."""
        variant, arrays, leaves = self._take(args, kwargs)
        with self._lock:
            values = self._with_state(arrays, leaves)
            values = [arrays.copy(x) if arrays.dtype_of(x) else x for x in values]
        run = functools.partial(self._executables[variant].run, arrays, values)
        try:
            return Profile._of(self._report(variant), run)
        except (ValueError, RuntimeError) as error:
            self._explain(error, variant, leaves)
            raise

    def _copy_state(self) -> list[Any]:
        with self._lock:
            return [x.copy() for x in self._with_state(NUMPY, [])]

    def _contents(self) -> Contents:
        return contents_of(self._description, self._libraries, self._copy_state())

    def save(self, folder: File) -> None:
        """Writes the files that `upraise.load` reads, and that a C program opens.

        They hold the weights that it runs with, and its state as it is now.

        Raises:
            CompileError: If the model needs a callback into PyTorch.
        """
        self._contents().write(folder, *self._description.tensors())

    def __reduce__(self) -> tuple[Any, ...]:
        return self._contents().reduced(self._description.class_names())

    def __copy__(self) -> "CompiledModel":
        """It shares the state, as a shallow copy of a module does."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> "CompiledModel":
        """It has its own state. Code and weights never change, so it shares those."""
        twin = self.__copy__()
        twin._state, twin._lock = list(map(OwnState, self._copy_state())), new_lock()
        return twin
