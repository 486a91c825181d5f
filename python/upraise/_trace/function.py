"""From a program on tensors to the text of @main."""

import contextlib
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import sympy
import torch
from torch import Tensor

import upraise._ops  # noqa: F401  It registers the lowerings.
from upraise._call.signature import Interface
from upraise._errors import Unsupported, contract_error, first_line, quietly
from upraise._ir.symbols import evaluate, expression_of, same, with_users_names
from upraise._ir.text import (
    Value,
    body,
    braces,
    commas,
    location_aliases,
    plain,
    terminate,
    writing,
)
from upraise._tensors import DTYPE_NAMES
from upraise._torch import FakeTensorMode, ShapeEnv, enable_python_dispatcher, pytree, size_names
from upraise._trace import values
from upraise._trace.callbacks import Callback, tensors_in
from upraise._trace.copies import Copies
from upraise._trace.results import Results
from upraise._trace.sizes import Sizes
from upraise._trace.tracer import Tracer


@dataclass(frozen=True)
class Program:
    run: Callable[[Tracer, list[Any]], Any]
    """From the arguments to the outputs, which may nest in lists and tuples."""
    arguments: Sequence[Any]
    """Tensors stand for their shape, strides and dtype. Anything else is passed as it is."""
    weights: Collection[int] = ()
    """The arguments that stay the same from call to call, unless the program writes to them."""
    shape_env: Any = None
    ranges: dict[Any, Any] = field(default_factory=dict)
    fingerprint: str = ""
    """If set, programs with the same one give the same trace."""
    typical: dict[Any, int] = field(default_factory=dict)
    """The sizes to choose kernels for, where they differ from those that were traced."""
    may_fix_sizes: bool = False
    """Whether an op may turn a dynamic size into a static one."""
    keeps_views: bool = False
    """Whether outputs have eager's strides, and share memory as eager's do."""
    is_guarded: bool = False
    """Whether the caller checks all that the trace assumes of the sizes."""
    offsets: Sequence[int] = ()
    """The storage offsets of the first arguments, which `as_strided` counts in."""
    assumed: Sequence[Any] = ()
    """Relations among the sizes that each run must check."""
    elements: Sequence[Tensor] = ()
    """The first arguments themselves, if the library will only ever be given those."""
    derived: dict[Any, Any] = field(default_factory=dict)
    """Symbols that are the size of no argument, each with its formula."""
    entries: Sequence[dict[Any, tuple[int, int, int]]] = ()
    """For each further entry point, the least, the greatest and the typical value of some sizes."""
    holds_for_ones: bool = False
    """Whether the path for larger sizes is right for a size of 1 too, whichever Python takes."""


@dataclass(frozen=True)
class Traced:
    mlir: str
    interface: Interface
    callbacks: list[Callback]


def _geometry(tensor: Tensor) -> list[Any]:
    pairs = zip(tensor.shape, tensor.stride(), strict=True)
    return [same(n, 1) or (expression_of(n), expression_of(stride)) for n, stride in pairs]


class _Function:
    def __init__(self, program: Program, tracer: Tracer, shape_env: Any) -> None:
        self.program, self.tracer = program, tracer
        self.arguments = list(program.arguments)
        self.initial: dict[int, Value] = {}
        self.bindings = {}
        for i, like in enumerate(program.arguments):
            if isinstance(like, Tensor):
                self.initial[i] = Value(f"%arg{i}", list(map(plain, like.shape)), like.dtype)
                self.arguments[i] = values.wrap(self.initial[i], like.stride())
                self.bindings[i] = values.binding_of(self.arguments[i])
                self.bindings[i].is_argument = True
                self.bindings[i].is_weight = i in program.weights
        for i, offset in enumerate(program.offsets):
            self.bindings[i].offset = offset
        for i, known in enumerate(program.elements):
            self.bindings[i].elements = known if i in program.weights else None
        if not program.keeps_views:
            tracer.copies = Copies({i: self.arguments[i] for i in self.initial})
        self.sizes = Sizes(list(self.initial.values()), shape_env)
        body().symbols.update({size: evaluate(how) for size, how in program.derived.items()})
        if not program.may_fix_sizes:
            tracer.fixed_symbols = self.sizes.fixed

    def _check_shapes(self) -> None:
        for i, binding in self.bindings.items():
            if _geometry(self.arguments[i]) != _geometry(binding.tensor):
                raise Unsupported("an input whose shape changes in place", "Take a view instead.")

    def trace(self) -> None:
        start = len(body().lines)
        questions = self.sizes.questions
        with contextlib.nullcontext() if self.program.is_guarded else questions.listening():
            outputs = self.program.run(self.tracer, self.arguments)
        if self.tracer.causes:
            return
        body().source = ""
        results = self.results = Results(self.bindings, len(self.arguments))
        results.add(pytree.tree_leaves(outputs), self.program.keeps_views)
        self.nesting = pytree.tree_map(lambda _: 0, outputs)
        self.updates = [i for i, each in self.bindings.items() if each.value is not self.initial[i]]
        self._check_shapes()
        results.values += [values.value_of(self.bindings[i].tensor) for i in self.updates]
        if copies := self.tracer.copies:
            copies.read(tensors_in((outputs, self.arguments)))
            for size in copies.deciding_sizes:
                questions.assume(sympy.Ne(expression_of(size), 1))
        for relation in self.program.assumed:
            questions.assume(relation)
        terminate("return", results.values)
        # The checks on sizes go first, since the ops rely on them.
        lines, end = body().lines, len(body().lines)
        body().place = None
        if not self.program.is_guarded:
            self.sizes.check_assumptions(self.program.holds_for_ones)
        lines[start:] = lines[end:] + lines[start:end]

    def finish(self) -> Traced:
        results, updates = self.results, self.updates
        text = braces(body().lines)
        used = {int(number) for number in re.findall(r"%arg(\d+)", text)}
        used |= {i for i, binding in self.bindings.items() if binding.was_read}
        constant = {i for i in self.program.weights if i not in updates}
        weights = [i for i in self.initial if i in constant and i in used]
        inputs = [i for i in self.initial if i not in constant]
        inputs.sort(key=lambda i: i in self.program.weights)
        parameters = []
        for i in (*weights, *inputs):
            value = self.initial[i]
            mark = "up.weight" if i in constant else self.sizes.argument_attribute(value)
            parameters.append(f"{value}: {value.type} {{{mark}}} loc(unknown)")
        program = self.program
        attributes = self.sizes.function_attributes(
            program.ranges, program.typical, program.entries
        )
        fresh = results.values[: len(results.values) - len(updates)]
        marked = (
            f"{value.type} {{up.updates = {len(weights) + inputs.index(i)}}}"
            for i, value in zip(updates, results.values[len(fresh) :], strict=True)
        )
        types = commas([*(value.type for value in fresh), *marked])
        main = f"func.func @main({commas(parameters)}) -> ({types}) {attributes} {text}"
        callbacks = self.tracer.callbacks
        mlir = "\n".join([*location_aliases(), *(each.declaration for each in callbacks), main])
        dtypes = [DTYPE_NAMES[value.dtype] for value in fresh]
        interface = Interface(
            weights,
            inputs,
            results.bases,
            results.outputs,
            self.nesting,
            updates,
            dtypes,
            self.tracer.reads_strides,
            self.tracer.copies.deciding_inputs if self.tracer.copies else [],
            self.sizes.doubts,
        )
        return Traced(mlir, interface, callbacks)


def trace(program: Program, fallback: bool) -> Traced:
    """Raises `CompileError` with every op that breaks the backend contract."""
    shape_env = program.shape_env or ShapeEnv()
    fake_mode = FakeTensorMode(
        shape_env=shape_env, allow_non_fake_inputs=True, allow_fallback_kernels=False
    )
    tracer = Tracer(fallback)
    # Without autograd, composite ops such as `matmul` reach the tracer whole.
    with (
        quietly(),
        writing(),
        values.tracking(fake_mode),
        torch.inference_mode(),
        enable_python_dispatcher(),
        shape_env.ignore_fresh_unbacked_symbols(),
        fake_mode,
        tracer,
    ):
        try:
            function = _Function(program, tracer, shape_env)
            function.trace()
        except Unsupported as fault:
            tracer.note(fault)
        except Exception as error:
            # After a fault, the stand-ins may not carry the program to its end.
            if not tracer.causes:
                tracer.note(Unsupported(first_line(error), "Check the shapes and dtypes here."))
        if tracer.causes:
            names = size_names(shape_env)
            raise contract_error(
                replace(cause, what=with_users_names(cause.what, names)) for cause in tracer.causes
            )
        if any(function.bindings[i].was_read for i in function.updates):
            program = replace(program, elements=())
        elif not function.sizes.changed():
            return function.finish()
    return trace(program, fallback)
