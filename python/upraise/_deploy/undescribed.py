"""A folder from before there were descriptions takes its tensors by position."""

import re
from typing import Any

from upraise._call.arguments import Arguments, Parameters
from upraise._call.description import Description, Form
from upraise._call.nesting import Nest
from upraise._call.runtime import ELEMENTS, Library, Role
from upraise._call.signature import Interface, TensorSpec
from upraise._deploy.contents import HEADER, LIBRARY, Contents


def _dtype(contents: Contents, tensor: str, element: str) -> str:
    """A library's integers have no sign. Only the comment in its header tells."""
    dtypes = [dtype for dtype, each in ELEMENTS.items() if each == element]
    if len(dtypes) == 1:
        return dtypes[0]
    path = contents.folder / HEADER
    if found := re.search(rf"\b{tensor}: ({'|'.join(dtypes)}) ".encode(), path.read_bytes()):
        return found[1].decode()
    raise ValueError(f"{path} is damaged, or belongs to another model: it lacks {tensor}")


def _updated_inputs(contents: Contents, library: Library, has_state: bool) -> list[int]:
    """A library of version 1 names none. Only the comment in its header does."""
    outputs, path = range(len(library.ports(Role.OUTPUT))), contents.folder / HEADER
    updated = [slot for slot in map(library.updated_input, outputs) if slot >= 0]
    if not updated and (has_state or path.exists()):
        lines = re.findall(rb"output \d+: the new value of input (\d+)", path.read_bytes())
        updated = list(map(int, lines))
    if has_state and not updated:
        raise ValueError(f"{path} is damaged, or belongs to another model: it lacks the state")
    return updated


def infer_description(contents: Contents) -> dict[str, Any]:
    library = Library(contents.code, (), name=contents.folder / LIBRARY)
    inputs, outputs = library.ports(Role.INPUT), library.ports(Role.OUTPUT)

    def spec(name: str, tensor: str, port: tuple[str, tuple[int, ...]]) -> TensorSpec:
        shape = tuple(None if size < 0 else size for size in port[1])
        return TensorSpec(name, shape, _dtype(contents, tensor, port[0]))

    values = {holds: entry for entry, (holds, _) in enumerate(contents.entries) if holds >= 0}
    updated = _updated_inputs(contents, library, bool(values))
    # The state comes last among the inputs, and the updates among the outputs.
    count, fresh = len(inputs) - len(values), range(len(outputs) - len(updated))
    nests: dict[Any, Nest] = {i: Nest(f"args[{i}]") for i in range(count)}
    leaves = [spec(f"input '{nest.name}'", f"input {i}", inputs[i]) for i, nest in nests.items()]
    state = [spec(f"state '{i}'", f"input {i}", inputs[i]) for i in values]
    results = [spec(f"output {i}", f"output {i}", outputs[i]) for i in fresh]
    children = {i: Nest(f"result[{i}]") for i in fresh}
    form = Form(
        leaves,
        Interface.of(list(range(len(inputs))), results, updated),
        Nest("result") if len(fresh) == 1 else Nest("result", "tuple", children),
        None,
    )
    stored = Description(Arguments(Parameters(), nests), state, [form]).to_json()
    return {**stored, "kind": "model", "values": list(values.values())}
