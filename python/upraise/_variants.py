"""Compiles a model once more for each set of sizes at which a 1 changes its graph."""

import contextlib
import itertools
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any

from upraise._build import Built, build
from upraise._call.description import Ones
from upraise._call.signature import Doubt, Position
from upraise._errors import CompileError
from upraise._example import Example
from upraise._export import Export
from upraise._options import Options
from upraise._source import Source

# Each set of these sizes may cost an export and a library.
_MAX_SIZES = 4
_MAX_VARIANTS = 8


@dataclass(eq=False)
class Variant:
    source: Source
    built: Built

    @staticmethod
    def of(source: Source, options: Options) -> "Variant":
        built = build(source.program, options)
        source.check_state(built.interface)
        source.leaves(built.interface)
        return Variant(source, built)


@dataclass(frozen=True)
class Variants:
    first: Variant
    """The one that takes the example, or else the general one."""
    positions: Collection[Position]
    """The sizes that choose a variant."""
    choices: dict[Ones, Variant | str]
    """By those of them that are 1. A string says why there is none."""


@dataclass(frozen=True)
class _Path:
    """The way through the Python code that some sizes of 1 take."""

    ones: Ones
    doubts: Collection[Doubt]
    export: Export
    variant: Variant

    def _is_doubted(self, doubts: Collection[Doubt], ones: Ones) -> bool:
        sizes = self.variant.source.sizes()
        names = {str(sizes[position]) for position in ones}
        return any(doubt.applies(names) for doubt in doubts)

    def compiles(self, ones: Ones) -> bool:
        """Whether the library would take these sizes."""
        return self.ones <= ones and not self._is_doubted(self.variant.built.interface.doubts, ones)

    def holds(self, ones: Ones) -> bool:
        return self.compiles(ones) and not self._is_doubted(self.doubts, ones)

    def doubted(self) -> set[Position]:
        doubts = (*self.doubts, *self.variant.built.interface.doubts)
        names = {name for doubt in doubts for name in doubt.ones}
        return {
            position for position, size in self.variant.source.sizes().items() if str(size) in names
        }


class _Search:
    def __init__(self, model: Callable[..., Any], example: Example, options: Options) -> None:
        self._model, self._options = model, options
        export = Export(model, example)
        general = Variant.of(export.source(), options)
        self._paths = [_Path(frozenset(), export.call.questions.doubts(), export, general)]
        self._sizes = general.source.sizes()

    def _with_equals(self, positions: Collection[Position]) -> Ones:
        symbols = {self._sizes[position] for position in positions}
        return frozenset(p for p, size in self._sizes.items() if size.is_Symbol and size in symbols)

    def _pretend(self, base: _Path, ones: Ones) -> _Path | None:
        """Most questions, as in `n > 1 and is_causal`, turn out to change nothing."""
        sizes = base.variant.source.sizes()
        with contextlib.suppress(CompileError):
            varying = [position for position in ones if sizes[position].is_Symbol]
            export = Export(self._model, base.export.example, varying)
            if not export.call.questions.is_unsure and export.is_like(base.export):
                return replace(base, ones=ones, doubts=export.call.questions.doubts())
        return None

    def _compile(self, ones: Ones) -> _Path:
        if len({path.variant for path in self._paths}) > _MAX_VARIANTS:
            raise CompileError(f"the model has {_MAX_VARIANTS} other variants already")
        general, values = self._paths[0].export, {self._sizes[position]: 1 for position in ones}
        sizes = {p: size.subs(values) for p, size in self._sizes.items() if size.free_symbols}
        fixed = {position: int(size) for position, size in sizes.items() if size.is_number}
        export = Export(self._model, general.example.fixing(fixed, varying=sizes))
        for name in sorted(export.call.changed ^ general.call.changed):
            raise CompileError(f"the model changes '{name}' for some sizes only")
        return _Path(
            ones, export.call.questions.doubts(), export, Variant.of(export.source(), self._options)
        )

    def _variant(self, ones: Ones) -> Variant:
        for path in self._paths:
            if path.holds(ones):
                return path.variant
        bases = [path for path in self._paths if path.compiles(ones)]
        found = self._pretend(max(bases, key=lambda p: len(p.ones)), ones) if bases else None
        self._paths.append(found or self._compile(ones))
        return self._paths[-1].variant

    def _doubted(self) -> list[Position]:
        """One for each symbol."""
        positions = self._with_equals({p for path in self._paths for p in path.doubted()})
        return sorted({self._sizes[p]: p for p in sorted(positions, reverse=True)}.values())

    def misfits(self) -> set[Position]:
        """The sizes that were grown, and can no longer be the example's."""
        example = self._paths[0].export.example
        symbols = {size: example.size(p) for p, size in self._sizes.items() if size.is_Symbol}
        wrong = {p for p, size in self._sizes.items() if size.subs(symbols) != example.size(p)}
        shared = {symbol for p in wrong for symbol in self._sizes[p].free_symbols}
        # An int that the model has fixed is not among the sizes at all.
        fitting = {p for p, size in self._sizes.items() if not size.free_symbols & shared} - wrong
        return example.sizes.keys() - fitting

    def run(self) -> Variants:
        example, choices = self._paths[0].export.example, dict[Ones, Variant | str]()
        while True:
            doubted = self._doubted()
            examples = frozenset(position for position in doubted if example.size(position) == 1)
            counts = range(len(doubted) + 1 if len(doubted) <= _MAX_SIZES else 1)
            sets = [frozenset(each) for n in counts for each in itertools.combinations(doubted, n)]
            ones = next((each for each in (*sets, examples) if each not in choices), None)
            if ones is None:
                break
            try:
                choices[ones] = self._variant(self._with_equals(ones))
            except CompileError as error:
                choices[ones] = str(error)
        if isinstance(first := choices[examples], str):
            if example.automatic_ones() & example.sizes.keys():
                raise CompileError(first)
            first = self._paths[0].variant
        variants = {path.variant for path in self._paths}
        _share_state(variants, self._options)
        return Variants(first, doubted, choices)


def _share_state(variants: Collection[Variant], options: Options) -> None:
    """What one variant writes to is no weight for another."""
    written = {
        id(variant.source.state[i])
        for variant in variants
        for i in variant.built.interface.updates
        if i < len(variant.source.state)
    }
    for variant in variants:
        source, program = variant.source, variant.source.program
        if any(id(source.state[i]) in written for i in variant.built.interface.weights):
            weights = [i for i in program.weights if id(source.state[i]) not in written]
            variant.source = replace(
                source, program=replace(program, weights=weights, fingerprint="")
            )
            variant.built = build(variant.source.program, options)


def compile_variants(model: Callable[..., Any], example: Example, options: Options) -> Variants:
    """An automatic size whose example is 1 may be there to broadcast, and then it stays 1."""
    automatic, static = example.automatic_ones(), set[Position]()
    while True:
        try:
            search = _Search(model, example.grown(but=static), options)
            if not (misfits := search.misfits() & (automatic - static)):
                return search.run()
            static |= misfits
        except CompileError:
            if static == automatic:
                raise
            inner = {position for position in automatic - static if position[1] > 0}
            static |= inner or automatic
