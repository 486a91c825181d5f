"""Whether the order of the keys matters to the model, for each mapping among its arguments.

The model runs again on fake tensors, with the keys in other orders.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NoReturn

from torch import Tensor

from upraise._call.arguments import Arguments
from upraise._call.nesting import Nest, Order
from upraise._call.signature import Position
from upraise._errors import CompileError
from upraise._given import mapping_like, with_mappings_of
from upraise._state.later_calls import Calls, Settled
from upraise._state.snapshot import Snapshot
from upraise._torch import check_number, detect_fake_mode, pytree, unrecorded

# Beyond so many mappings, several share a trial.
_MAX_TRIALS = 5

_Shuffle = Callable[[Nest, dict[Any, Any]], dict[Any, Any]]
"""From a mapping in the example's order to the one that the model gets."""


def _as_given(_: Nest, items: dict[Any, Any]) -> dict[Any, Any]:
    return items


def _shuffled(nest: Nest, value: Any, shuffle: _Shuffle) -> Any:
    if nest.kind == "leaf":
        return value
    pairs = zip(nest.children.values(), nest.members(value), strict=True)
    members = [_shuffled(child, member, shuffle) for child, member in pairs]
    if not nest.is_mapping:
        return nest.assemble(members)
    return mapping_like(value, shuffle(nest, dict(zip(nest.children, members, strict=True))))


class _Trials:
    def __init__(
        self, model: Any, arguments: Arguments, given: Any, forward: Any, fakes: Any
    ) -> None:
        self._arguments, self._given, self._forward = arguments, given, forward
        self._state = Snapshot(model)
        self._calls = Calls(model, self._state, forward, fakes)
        self._fake_mode: Any = detect_fake_mode()
        self._expected = self._outcome(_as_given)
        # While that run learnt of the sizes, it may have spelled them otherwise than later ones.
        self._is_stale = self._count_guards() > 0
        leaves = zip(arguments.names(), pytree.tree_leaves(fakes), strict=True)
        self._types = {name: self._calls.numbering.text(x, False) for name, x in leaves}

    def _count_guards(self) -> int:
        return len(self._fake_mode.shape_env.guards)

    def _call_shuffled(self, shuffle: _Shuffle, /, *args: Any, **kwargs: Any) -> Any:
        nests, keywords = self._arguments.nests.values(), self._arguments.keywords
        values = map(partial(_shuffled, shuffle=shuffle), nests, (*args, *kwargs.values()))
        args, named = tuple(next(values) for _ in args), dict(zip(kwargs, values, strict=True))
        others = {key: named.pop(key) for key in keywords.children}
        with unrecorded():
            return self._forward(*args, **named, **shuffle(keywords, others))

    def _outcome(self, shuffle: _Shuffle) -> Any:
        """That of a run which fails equals no other."""
        forward = with_mappings_of(self._given, partial(self._call_shuffled, shuffle))
        try:
            return self._calls.outcome("now", forward)
        except CompileError:
            return object()
        finally:
            self._state.restore()

    def _is_harmless(self, shuffle: _Shuffle) -> bool:
        guards, outcome = self._count_guards(), self._outcome(shuffle)
        if self._count_guards() > guards:  # It has branched on another size.
            return False
        if outcome != self._expected and self._is_stale:
            self._expected, self._is_stale = self._outcome(_as_given), False
        return bool(outcome == self._expected)

    def _types_in(self, mapping: Nest) -> list[Any]:
        return [
            [self._types.get(each.name) or (each.kind, [*each.children]) for each in child]
            for child in mapping.children.values()
        ]

    def _other_orders(self, mapping: Nest) -> list[list[Any]]:
        """Each pair swaps in one, and each entry moves in one. Each type comes first in one."""
        keys, types = list(mapping.children), self._types_in(mapping)
        if len(keys) == 2:
            return [keys[::-1]]
        starts = {1, *map(types.index, types)} - {0, len(keys) - 1}
        return [keys[::-1], *(keys[i:] + keys[:i] for i in sorted(starts))]

    def _computes_the_same(self, mappings: Sequence[Nest], values_stay: bool) -> bool:
        orders = {each.name: self._other_orders(each) for each in mappings}

        def shuffle(turn: int, mapping: Nest, items: dict[Any, Any]) -> dict[Any, Any]:
            if not (own := orders.get(mapping.name)):
                return items
            keys = own[turn % len(own)]
            values = items.values() if values_stay else [items[key] for key in keys]
            return dict(zip(keys, values, strict=True))

        turns = range(max(map(len, orders.values())))
        return all(self._is_harmless(partial(shuffle, turn)) for turn in turns)

    def order_of(self, mappings: Sequence[Nest]) -> Order:
        if self._computes_the_same(mappings, values_stay=False):
            return "any"
        are_alike = all(x == types[0] for types in map(self._types_in, mappings) for x in types)
        is_blind = are_alike and self._computes_the_same(mappings, values_stay=True)
        return "position" if is_blind else "fixed"


def _equate(leaves: Sequence[Any], sizes: Mapping[Position, Any]) -> None:
    """The sizes that export has found equal. To find that out again would cost a run."""
    firsts: dict[Any, Any] = {}
    for (i, dim), expression in sizes.items():
        if expression.is_Symbol and isinstance(leaves[i], Tensor):
            size = leaves[i].shape[dim]
            check_number(size == firsts.setdefault(expression, size))


def find_orders(
    model: Any,
    arguments: Arguments,
    given: Any,
    sizes: Mapping[Position, Any],
    forward: Any,
    *fakes: Any,
) -> NoReturn:
    """A `Watcher` that settles on the order of each mapping, by its name."""
    _equate(pytree.tree_leaves(fakes), sizes)
    trials, mappings = _Trials(model, arguments, given, forward, fakes), arguments.mappings
    orders: dict[str, Order] = {}
    for group in filter(None, (mappings[i::_MAX_TRIALS] for i in range(_MAX_TRIALS))):
        orders |= dict.fromkeys((each.name for each in group), trials.order_of(group))
    raise Settled(orders)
