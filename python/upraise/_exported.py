"""From what torch.export gives to a program for the tracer."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.export import ExportedProgram
from torch.export.graph_signature import InputKind, OutputKind

from upraise._call.arguments import Parameters
from upraise._errors import CompileError
from upraise._ir.symbols import expression_of
from upraise._ir.text import body, plain
from upraise._source import Source
from upraise._subclasses import inner_tensors, is_wrapper, wrapped_like
from upraise._symbolic_inputs import carrier_of, int_spec_of, symbolic_inputs
from upraise._tensors import has_memory, spec_of
from upraise._torch import guard_function_of, guards_of
from upraise._trace.function import Program
from upraise._trace.graphs import assign, fingerprint, run_graph

_WRITES = (
    OutputKind.BUFFER_MUTATION,
    OutputKind.PARAMETER_MUTATION,
    OutputKind.USER_INPUT_MUTATION,
)


def check_weight(name: str, tensor: Tensor) -> None:
    spec_of(f"weight '{name}'", tensor)
    if not has_memory(tensor):
        raise CompileError(f"weight '{name}' is a {type(tensor).__name__} with no data")


def _held(program: ExportedProgram, spec: Any) -> Tensor:
    # Non-persistent buffers are among the constants.
    tensor = program.state_dict.get(spec.target, program.constants.get(spec.target))
    if not isinstance(tensor, Tensor):
        raise CompileError(f"'{spec.target}' is state of an unsupported kind: {spec.kind.name}")
    spec_of(f"weight '{spec.target}'", tensor)
    for name, inner in inner_tensors(tensor, spec.target).items():
        check_weight(name, inner)
    return tensor


def _parameters(program: ExportedProgram) -> Parameters:
    """It does not tell where in the signature its keywords stood."""
    call = program.module_call_graph[0].signature
    names = (call and call.forward_arg_names) or []
    return Parameters(names[: program.call_spec.in_spec.child(0).num_children])


def read_program(
    program: ExportedProgram, given: Sequence[Any] = (), assumed: Sequence[Any] = ()
) -> Source:
    """If we have exported it, `given` has the leaves of the user's example.

    `assumed` then has what the model's Python code was told about the sizes.
    """
    graph, signature = program.graph_module, program.graph_signature
    if any(spec.kind == InputKind.TOKEN for spec in signature.input_specs):
        raise CompileError("the program passes effect tokens; export it without decompositions")
    targets = [spec.target or spec.arg.name for spec in signature.input_specs]
    held: list[Tensor] = []
    state: list[Tensor] = []
    names: list[str] = []
    examples: list[Any] = []
    placeholders = graph.graph.find_nodes(op="placeholder")
    for spec, target, node in zip(signature.input_specs, targets, placeholders, strict=True):
        example = node.meta.get("val")
        if spec.kind != InputKind.USER_INPUT:
            held.append(_held(program, spec))
            inner = inner_tensors(held[-1], target)
            state += inner.values()
            names += inner
            examples += inner.values() if is_wrapper(held[-1]) else [example]
        else:
            names.append(target)
            examples.append(plain(getattr(spec.arg, "value", example)))
    # Tied tensors are one tensor, for reads and for writes.
    first: dict[Any, int] = {}
    tied = [
        first.setdefault((t.data_ptr(), t.shape, t.stride(), t.dtype, t.is_conj(), t.is_neg()), i)
        for i, t in enumerate(state)
    ]
    writes = [
        targets.index(str(spec.target)) if spec.kind in _WRITES else None
        for spec in signature.output_specs
    ]

    inputs, shape_env, ranges = symbolic_inputs(program, examples[len(state) :], given)
    ints = {i: x for i, x in enumerate(inputs, len(state)) if isinstance(x, torch.SymInt)}
    examples[len(state) :] = inputs
    specs = {i: int_spec_of(x, ranges) for i, x in ints.items()}
    for i, int_spec in specs.items():
        examples[i], own = carrier_of(ints[i], int_spec)
        ranges = ranges | own
    # A program from a file has its conditions on sizes only as Python code.
    has_code = shape_env and guards_of(program) and not given
    check_sizes = guard_function_of(program) if has_code else None

    def run(_: Any, arguments: list[Any]) -> list[Any]:
        arguments = [ints.get(i, x) for i, x in enumerate(arguments)]
        body().ints = {symbol for x in ints.values() for symbol in expression_of(x).free_symbols}
        if check_sizes:
            check_sizes(*arguments[len(state) :])
        tensors = (arguments[i] for i in tied)
        arguments = [wrapped_like(x, tensors) for x in held] + arguments[len(state) :]
        results = list(zip(writes, run_graph(graph, arguments), strict=True))
        outputs = [result for target, result in results if target is None]
        return assign([(arguments[i], new) for i, new in results if i is not None], outputs)

    typical = {
        expression_of(size): actual
        for traced, x in zip(examples[len(state) :], given, strict=False)
        if isinstance(x, Tensor)
        for size, actual in zip(traced.shape, x.shape, strict=True)
    }
    offsets = [int(tensor.storage_offset()) for tensor in state]
    facts = [tied, writes, ranges, typical, offsets, assumed, guards_of(program), bool(has_code)]
    key = fingerprint(graph, [*examples, *filter(is_wrapper, held)], shape_env, facts)
    weights = range(len(state))
    lowered = Program(
        run,
        examples,
        weights,
        shape_env,
        ranges,
        key,
        typical,
        offsets=offsets,
        assumed=assumed,
        elements=state,
    )
    trees = program.call_spec.in_spec, program.call_spec.out_spec
    return Source(lowered, state, names, *trees, parameters=_parameters(program), ints=specs)
