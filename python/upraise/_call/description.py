"""All that a compiled model is beside its code, weights and state, and its form as JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from upraise._call.arguments import Arguments, Parameters
from upraise._call.constants import from_json, to_json
from upraise._call.nesting import Nest
from upraise._call.signature import (
    Constant,
    Input,
    Interface,
    IntSpec,
    NumberSpec,
    Position,
    TensorSpec,
)
from upraise._errors import CompileError
from upraise._report import Report

Ones = frozenset[Position]


@dataclass(frozen=True)
class Form:
    """Of one variant."""

    leaves: Sequence[Input]
    interface: Interface
    """Its arguments are the leaves, and then the model's state."""
    results: Nest
    report: Report | None
    symbols: Mapping[str, str] = field(default_factory=dict)
    """The user's name for each symbol that a failed check may mention."""
    assigned: Sequence[int] = ()
    """The state that the model replaces in its module, and does not write to."""


@dataclass(frozen=True)
class Description:
    arguments: Arguments
    state: Sequence[TensorSpec]
    variants: Sequence[Form]
    """The first is for sizes of 2 and more."""
    example: int = 0
    """The variant that takes the example."""
    positions: Sequence[Position] = ()
    """The sizes that choose a variant."""
    choices: Mapping[Ones, int | str] = field(default_factory=dict)
    """By those of them that are 1. A string says why there is none."""

    def tensors(self) -> tuple[list[Any], list[Any], list[int]]:
        """Of the first variant: its inputs, its new outputs, and the inputs that it updates."""
        form = self.variants[0]
        interface, specs = form.interface, [*form.leaves, *self.state]
        return (
            [specs[i] for i in interface.inputs],
            [spec for spec in interface.outputs if not isinstance(spec, Constant)],
            list(map(interface.inputs.index, interface.updates)),
        )

    def class_names(self) -> set[str]:
        roots = (*self.arguments.nests.values(), *(form.results for form in self.variants))
        return {nest.class_name for root in roots for nest in root if nest.class_name}

    def to_json(self) -> dict[str, Any]:
        parameters = self.arguments.parameters
        return {
            "parameters": asdict(parameters) | {"defaults": to_json(dict(parameters.defaults))},
            "arguments": [[key, _nest_to_json(x)] for key, x in self.arguments.nests.items()],
            "orders": self.arguments.orders,
            "state": list(map(_spec_to_json, self.state)),
            "variants": list(map(_form_to_json, self.variants)),
            "example": self.example,
            "positions": self.positions,
            "choices": [[sorted(ones), choice] for ones, choice in self.choices.items()],
        }

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "Description":
        parameters = stored["parameters"]
        return Description(
            Arguments(
                Parameters(**parameters | {"defaults": from_json(parameters["defaults"])}),
                {key: _nest_from_json(nest) for key, nest in stored["arguments"]},
                stored.get("orders"),
            ),
            list(map(_spec_from_json, stored["state"])),
            list(map(_form_from_json, stored["variants"])),
            stored["example"],
            [(i, dim) for i, dim in stored["positions"]],
            {frozenset((i, dim) for i, dim in ones): each for ones, each in stored["choices"]},
        )


def _spec_to_json(spec: Any) -> dict[str, Any]:
    if isinstance(spec, Constant):
        return {"name": spec.name, "constant": to_json(spec.value)}
    return asdict(spec)


def _spec_from_json(stored: dict[str, Any]) -> Any:
    if "constant" in stored:
        return Constant(stored["name"], from_json(stored["constant"]))
    if "shape" not in stored:
        return (IntSpec if "least" in stored else NumberSpec)(**stored)
    fields: Any = {key: tuple(x) if isinstance(x, list) else x for key, x in stored.items()}
    return TensorSpec(**fields)


def _nest_to_json(nest: Nest) -> dict[str, Any]:
    if nest.kind == "leaf":
        return {"name": nest.name}
    if nest.kind == "opaque":
        raise CompileError(
            f"the model cannot be saved, since '{nest.name}' is a {nest.cls.__name__}, which only "
            "its own code can take apart\n    Use a tuple, a list, a dict or a dataclass there."
        )
    return {
        "name": nest.name,
        "kind": nest.kind,
        "children": [[to_json(key), _nest_to_json(x)] for key, x in nest.children.items()],
        "fixed": {key: to_json(value) for key, value in nest.fixed.items()},
        "class": nest.class_name,
    }


def _nest_from_json(stored: dict[str, Any]) -> Nest:
    if "kind" not in stored:
        return Nest(stored["name"])
    children = {from_json(key): _nest_from_json(child) for key, child in stored["children"]}
    fixed = {key: from_json(value) for key, value in stored["fixed"].items()}
    return Nest(stored["name"], stored["kind"], children, fixed, stored["class"])


def _form_to_json(form: Form) -> dict[str, Any]:
    return {
        "leaves": list(map(_spec_to_json, form.leaves)),
        "inputs": form.interface.inputs,
        "updates": form.interface.updates,
        "outputs": list(map(_spec_to_json, form.interface.outputs)),
        "results": _nest_to_json(form.results),
        "symbols": form.symbols,
        "report": form.report and asdict(form.report),
    }


def _form_from_json(stored: dict[str, Any]) -> Form:
    outputs = list(map(_spec_from_json, stored["outputs"]))
    return Form(
        list(map(_spec_from_json, stored["leaves"])),
        Interface.of(stored["inputs"], outputs, stored["updates"]),
        _nest_from_json(stored["results"]),
        stored["report"] and Report._of(stored["report"]),
        stored["symbols"],
    )
