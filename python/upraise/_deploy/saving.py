"""Lays out the libraries, the state and the description of a model as entries."""

from array import array
from collections.abc import Sequence
from typing import Any

from upraise._call.description import Description, Form
from upraise._call.runtime import Library
from upraise._call.signature import Constant, IntSpec
from upraise._deploy.contents import PART, VARIANTS, Contents, Unprepared, refuse_callbacks


def _ports(form: Form) -> Any:
    """What a C program relies on when it passes tensors."""
    outputs = [spec for spec in form.interface.outputs if not isinstance(spec, Constant)]
    ranks = [len(getattr(spec, "shape", ())) for spec in outputs]
    return form.interface.inputs, form.interface.updates, form.interface.results, ranks


def _variants_for_c(description: Description, stored: list[dict[str, Any]]) -> "array[int]":
    """It refuses the sizes of a variant with other ports than model.so has."""
    forms = description.variants
    # An int with an offset is not 1 where its size is. The library itself checks such an int.
    shifted = [i for i, x in enumerate(forms[0].leaves) if isinstance(x, IntSpec) and x.offset]
    positions = [(leaf, dim) for leaf, dim in description.positions if leaf not in shifted]
    words = [len(positions)]
    for leaf, dim in positions:
        words += forms[0].interface.inputs.index(leaf), dim
    words.append(len(stored))
    for variant in stored:
        weights = variant["weights"]
        words += variant.get("code", 0), variant.get("image", 0), len(weights), *weights
    for ones, choice in description.choices.items():
        is_listed = ones <= set(positions)
        if is_listed and isinstance(choice, int) and _ports(forms[choice]) == _ports(forms[0]):
            words += sum(1 << positions.index(position) for position in ones), choice
    return array("Q", words)


def contents_of(
    description: Description, libraries: Sequence[Library | Unprepared], state: Sequence[Any]
) -> Contents:
    """The state comes as NumPy arrays."""
    refuse_callbacks([op for x in description.variants if x.report for op in x.report.callbacks])
    contents, stored = Contents.of(libraries[0]), description.to_json()
    # The identity of a weight is its address, which should not make two saves differ.
    numbers: dict[int, int] = {}
    for library, variant in zip(libraries, stored["variants"], strict=True):
        if isinstance(library, Library):
            variant["weights"] = [numbers.setdefault(x, len(numbers)) for x in library.identities]
            if library is not libraries[0]:
                variant["code"] = contents.add(PART, library.code)
                variant["image"] = contents.add(PART, library.image())
    if description.positions:
        contents.add(VARIANTS, _variants_for_c(description, stored["variants"]))
    general = description.variants[0]
    slots = {i - len(general.leaves): slot for slot, i in enumerate(general.interface.inputs)}
    stored["values"] = [contents.add(slots.get(i, PART), x) for i, x in enumerate(state)]
    contents.describe("model", stored)
    return contents
