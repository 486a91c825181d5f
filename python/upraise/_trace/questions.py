"""What code asks about dynamic sizes, and which answers may be wrong at a size of 1.

PyTorch answers as if every dynamic size were at least 2, and keeps no record of having done so.
"""

import contextlib
import itertools
import re
import sys
from collections.abc import Callable, Collection, Iterator
from types import FrameType
from typing import Any
from unittest import mock

import sympy
import torch
from torch.utils import _pytree as pytree

from upraise._ir.symbols import expression_of
from upraise._signature import Doubt
from upraise._trace.graphs import is_users

# They pass a question on.
_GO_BETWEEN = re.compile(
    r"/torch/(__init__|_export/non_strict_utils|fx/experimental/(sym_node|symbolic_shapes))\.py"
    r"|/upraise/_trace/questions\.py"
)
_COMPARISONS = ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__")
_LAYERS = re.compile(r"/torch/(nn/|distributions/|functional\.py)")


def with_ones(expression: Any, ones: Collection[Any]) -> Any:
    return sympy.sympify(expression.xreplace(dict.fromkeys(ones, sympy.S.One)))


def decide(shape_env: Any, relation: Any, ones: Collection[Any] = ()) -> Any:
    """Its value if the symbols `ones` are 1, or None if that depends on the other sizes."""
    try:
        relation = with_ones(relation, ones)
    except ZeroDivisionError:
        return None
    return shape_env._maybe_evaluate_static(relation, axioms=())


def doubts_about(shape_env: Any, relation: Any) -> Iterator[Doubt]:
    """A relation that may fail for larger sizes too is in doubt only where it is sure to fail."""
    symbols = [s for s in relation.free_symbols if shape_env.var_to_range[s].lower <= 2]
    names, is_sure = frozenset(map(str, symbols)), decide(shape_env, relation) is not None
    for count in range(1, len(symbols) + 1):
        for ones in itertools.combinations(symbols, count):
            holds = decide(shape_env, relation, ones)
            if is_sure if holds is None else not holds:
                yield Doubt(frozenset(map(str, ones)), names.difference(map(str, ones)))


def _asker(frame: Any) -> FrameType | None:
    """None for PyTorch's C++, which asks in order to find strides and shortcuts."""
    last = frame
    while _GO_BETWEEN.search(frame.f_code.co_filename):
        last, frame = frame, frame.f_back
    return None if last.f_code.co_filename.endswith("sym_node.py") else frame


class Questions:
    def __init__(self, shape_env: Any, counts: Callable[[FrameType], bool]) -> None:
        """`counts` tells the code whose results may depend on the answers."""
        self._shape_env, self._counts = shape_env, counts
        self._relations: dict[Any, None] = {}
        self.ones: Collection[Any] = ()
        """The symbols that the answers take for 1."""
        self.is_unsure = False
        """Whether those left an answer open."""
        self.compares_equal_sizes = False

    def _answer(self, expression: Any, frame: FrameType, usual: Callable[[], Any]) -> Any:
        if not (asker := _asker(frame)) or not self._counts(asker):
            return usual()
        self.compares_equal_sizes |= expression in (sympy.true, sympy.false)
        answer = usual()
        if not expression.free_symbols.isdisjoint(self.ones):
            if (at_one := decide(self._shape_env, expression, self.ones)) is None:
                self.is_unsure = True
            else:
                answer, expression = at_one, with_ones(expression, self.ones)
        if answer is None:
            return None
        if isinstance(expression, sympy.logic.boolalg.Boolean) and not expression.is_Symbol:
            self.assume(expression if answer else ~expression)
        else:
            self.assume(sympy.Eq(expression, answer))
        return answer

    def assume(self, relation: Any) -> None:
        self._relations[relation] = None

    @contextlib.contextmanager
    def listening(self) -> Iterator["Questions"]:
        shape_env = self._shape_env
        evaluate, know = shape_env.evaluate_sym_node, shape_env._maybe_evaluate_static

        def on_evaluate(node: Any, *args: Any, **kwargs: Any) -> Any:
            return self._answer(
                node.expr, sys._getframe(1), lambda: evaluate(node, *args, **kwargs)
            )

        def on_know(expression: Any, **kwargs: Any) -> Any:
            # As in `statically_known_true`, which simply gives the answer in eager.
            if (frame := sys._getframe(1)).f_code.co_name != "_static_eval_sym_bool":
                return know(expression, **kwargs)
            return self._answer(expression, frame, lambda: know(expression, **kwargs))

        on_know.cache_clear = know.cache_clear  # type: ignore[attr-defined]
        with mock.patch.multiple(
            shape_env, evaluate_sym_node=on_evaluate, _maybe_evaluate_static=on_know
        ):
            yield self

    def relations(self) -> list[Any]:
        """What the answers say about the sizes of the inputs."""
        shape_env = self._shape_env
        relations = dict.fromkeys(map(shape_env.replace, self._relations))
        return [
            each
            for each in relations
            if each.free_symbols and each.free_symbols <= shape_env.backed_var_to_val.keys()
        ]

    def open_relations(self) -> list[Any]:
        """Those that larger sizes may break too."""
        return [each for each in self.relations() if decide(self._shape_env, each) is None]

    def doubts(self) -> set[Doubt]:
        return {doubt for each in self.relations() for doubt in doubts_about(self._shape_env, each)}


def is_models(frame: FrameType) -> bool:
    return is_users(frame.f_code.co_filename) or bool(_LAYERS.search(frame.f_code.co_filename))


def _comparing(usual: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """`n > 1` becomes a plain bool, as in eager. Arguments such as `is_causal` take no other."""

    def compare(size: Any, other: Any) -> Any:
        result = usual(size, other)
        if isinstance(result, torch.SymBool) and is_models(sys._getframe(1)):
            shape_env, relation = result.node.shape_env, result.node.expr
            holds = decide(shape_env, relation) if result.node.has_hint() else None
            if holds is not None and any(doubts_about(shape_env, relation if holds else ~relation)):
                return bool(result)
        return result

    return compare


@contextlib.contextmanager
def asked_by_model(arguments: Any, ones: Collection[tuple[int, int]] = ()) -> Iterator[Questions]:
    """Listens while export runs the model. `ones` has leaves of the arguments, with dimensions."""
    leaves = pytree.tree_leaves(arguments)
    fake_mode: Any = torch._guards.detect_fake_mode()
    questions = Questions(fake_mode.shape_env, is_models)
    questions.ones = {expression_of(leaves[i].shape[dim]) for i, dim in ones}
    comparisons: Any = {name: _comparing(getattr(torch.SymInt, name)) for name in _COMPARISONS}
    with mock.patch.multiple(torch.SymInt, **comparisons), questions.listening():
        yield questions
