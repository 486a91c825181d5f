"""What code asks about dynamic sizes, and which answers may be wrong at a size of 1.

PyTorch answers as if every dynamic size were at least 2, and keeps no record of having done so.
"""

import contextlib
import itertools
import re
from collections.abc import Callable, Collection, Iterator
from types import FrameType
from typing import Any

import sympy
import torch

from upraise._call.signature import Doubt
from upraise._ir.symbols import expression_of
from upraise._torch import (
    detect_fake_mode,
    evaluate_by_ranges,
    formula_of,
    hearing_comparisons,
    hearing_questions,
    hint_of,
    pytree,
)
from upraise._trace.graphs import is_users

_LAYERS = re.compile(r"/torch/(nn/|distributions/|functional\.py)")


def with_ones(expression: Any, ones: Collection[Any]) -> Any:
    return sympy.sympify(expression.xreplace(dict.fromkeys(ones, sympy.S.One)))


def decide(shape_env: Any, relation: Any, ones: Collection[Any] = ()) -> Any:
    """Its value if the symbols `ones` are 1, or None if that depends on the other sizes."""
    try:
        relation = with_ones(relation, ones)
    except ZeroDivisionError:
        return None
    return evaluate_by_ranges(shape_env, relation)


def doubts_about(shape_env: Any, relation: Any) -> Iterator[Doubt]:
    """A relation that may fail for larger sizes too is in doubt only where it is sure to fail."""
    symbols = [s for s in relation.free_symbols if shape_env.var_to_range[s].lower <= 2]
    names, is_sure = frozenset(map(str, symbols)), decide(shape_env, relation) is not None
    for count in range(1, len(symbols) + 1):
        for ones in itertools.combinations(symbols, count):
            holds = decide(shape_env, relation, ones)
            if is_sure if holds is None else not holds:
                yield Doubt(frozenset(map(str, ones)), names.difference(map(str, ones)))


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

    def _answer(self, expression: Any, asker: FrameType, usual: Callable[[], Any]) -> Any:
        if not self._counts(asker):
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

    def listening(self) -> contextlib.AbstractContextManager[None]:
        return hearing_questions(self._shape_env, self._answer)

    def compare(self, result: torch.SymBool, asker: FrameType) -> Any:
        """`n > 1` becomes a bool, as in eager. Arguments such as `is_causal` take no other."""
        if not self._counts(asker) or hint_of(result) is None:
            return result
        shape_env, relation = self._shape_env, formula_of(result)
        holds = decide(shape_env, relation)
        if holds is None or not any(doubts_about(shape_env, relation if holds else ~relation)):
            return result
        return bool(self._answer(relation, asker, lambda: bool(result)))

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


@contextlib.contextmanager
def asked_by_model(arguments: Any, ones: Collection[tuple[int, int]] = ()) -> Iterator[Questions]:
    """Listens while export runs the model. `ones` has leaves of the arguments, with dimensions."""
    leaves = pytree.tree_leaves(arguments)
    fake_mode: Any = detect_fake_mode()
    questions = Questions(fake_mode.shape_env, is_models)
    sizes = [x.shape if isinstance(x, torch.Tensor) else [x] for x in leaves]
    questions.ones = {expression_of(sizes[i][dim]) for i, dim in ones}
    with hearing_comparisons(questions.compare), questions.listening():
        yield questions
