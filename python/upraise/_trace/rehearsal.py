"""Asks eager PyTorch about dtypes, by running an op on tiny tensors.

Fake tensors accept operands that eager's kernels reject, and may promote in another way.
"""

import contextlib
import re
import warnings
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from upraise._errors import Unsupported, first_line
from upraise._ir.symbols import EXAMPLES, same
from upraise._ir.text import body
from upraise._torch import no_python_dispatcher, pytree, schema_of, without_dispatch_modes
from upraise._trace.registry import all_arguments, call_with

_ADVICE = "Convert the operands to a dtype that the op takes."
# Any other complaint may be about the tiny sizes, or the elements.
_ABOUT_DTYPES = re.compile(
    r"not implemented for|dtype|scalar ?type|(data|input|result) type|without overflow|"
    r"\b(bool|boolean|complex|floating|integral|integers)\b",
    re.IGNORECASE,
)


def _can_rehearse(op: Any) -> bool:
    """Private ops and recurrent layers trust their sizes to agree, which tiny ones may not."""
    return (
        op.namespace == "aten"
        and not re.match("_[^_]", op.overloadpacket.__name__)
        and not any(each.name == "hx" for each in schema_of(op).arguments)
        and not op.is_view
        and not {torch.Tag.nondeterministic_seeded, torch.Tag.inplace_view} & set(op.tags)
    )


def _tiny(argument: Any) -> Any:
    if not isinstance(argument, Tensor):
        return EXAMPLES.get(type(argument), argument)
    shape = [next((n for n in (0, 1) if same(size, n)), 2) for size in argument.shape]
    return torch.ones(shape, dtype=argument.dtype, device="cpu")


@contextlib.contextmanager
def in_eager() -> Iterator[None]:
    """Ops run on real tensors meanwhile, with the kernels of this release of PyTorch."""
    with without_dispatch_modes(), no_python_dispatcher(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def _rehearse(op: Any, arguments: list[Any]) -> Any:
    with in_eager():
        tiny = [
            [1] * len(argument)
            if each.name == "size" and isinstance(argument, list)
            else pytree.tree_map(_tiny, argument)
            for each, argument in zip(schema_of(op).arguments, arguments, strict=True)
        ]
        return call_with(op, tiny)


def check_dtypes(op: Any, args: Any, kwargs: dict[str, Any], result: Any) -> None:
    """Raises `Unsupported` if eager rejects the operands, or gives a result another dtype."""
    if not _can_rehearse(op):
        return
    try:
        expected = _rehearse(op, all_arguments(op, args, kwargs))
    except Exception as error:
        if _ABOUT_DTYPES.search(why := first_line(error)):
            raise Unsupported(f"operands that eager rejects ({why})", _ADVICE) from None
        return
    for i, pair in enumerate(zip(*map(pytree.tree_leaves, (result, expected)), strict=False)):
        ours, eagers = (getattr(each, "dtype", None) for each in pair)
        if ours and eagers and ours != eagers and i not in body().unused:
            raise Unsupported(
                f"a result that PyTorch traces as {ours}, but runs as {eagers}", _ADVICE
            )
