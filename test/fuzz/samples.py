"""The two kinds of random program. Each can list smaller programs like itself."""

import functools
import random
import re
from dataclasses import dataclass, replace

import numpy as np

from fuzz import terms
from fuzz.undefined import Undefined
from fuzz.writer import Writer
from support import generics, linalg_cases, spelling
from support.values import DTYPES, convert, random_array, special

SIZES = [1, 2, 3, 3, 5, 7, 17, 33]
NEGATIVE_INFINITY = {
    "f16": "0xFC00",
    "bf16": "0xFF80",
    "f32": "0xFF800000",
    "f64": "0xFFF" + "0" * 13,
}


@dataclass(frozen=True)
class Idiom:
    """An idiom or a near miss of one, spread over linalg ops."""

    tree: tuple
    element: str
    is_exact: bool
    """Whether no op in it rounds differently in a kernel."""
    sizes: tuple
    dynamic: frozenset
    """The sizes that the types leave open."""
    style: int
    second_user: float | None
    """Where among the ops one more result is taken."""

    @staticmethod
    def random(rng):
        tree, element, is_exact = terms.idiom(rng)
        for _ in range(rng.choice([0, 1, 1, 1, 2])):
            tree = terms.mutate(rng, tree)
        sizes = rng.choices(SIZES, k=rng.randint(1, 3))
        dynamic = frozenset(size for size in sizes if rng.random() < 0.3)
        second_user = rng.random() if rng.random() < 0.2 else None
        style = rng.randrange(1 << 30)
        return Idiom(tree, element, is_exact, tuple(sizes), dynamic, style, second_user)

    @functools.cached_property
    def shape(self):
        """With equal sizes where the ops need them."""
        text, shape = terms.show(self.tree), list(self.sizes)
        shape += shape * ("dot" in text and len(shape) == 1)
        pairs = re.findall(r"swap\.(\d)(\d)", text) + [(0, 1)] * ("dot" in text)
        for pair in pairs * 2:
            i, j = (~(int(digit) % len(shape)) for digit in pair)
            shape[i] = shape[j] = min(shape[i], shape[j])
        return shape

    def _write(self, with_masks):
        text = terms.show(self.tree).replace("-inf", NEGATIVE_INFINITY.get(self.element, ""))
        ops = spelling.parse(text, self.element)
        results = [len(ops) - 1]
        if self.second_user is not None:
            results.append(3 + int(self.second_user * (len(ops) - 3)))
        if any(ops[result].element not in DTYPES for result in results):
            return ""
        if with_masks:
            undefined = Undefined(ops)
            if any(undefined.of(result) is not None for result in results):
                results += [undefined.always(result) for result in results]
        return Writer(ops, self.shape, self.dynamic, self.style).function(results)

    @functools.cached_property
    def source(self):
        """Nothing, if a mutation has left no op, or a result that NumPy cannot hold."""
        return self._write(False) if isinstance(self.tree, tuple) else ""

    @functools.cached_property
    def reference(self):
        """It may have twice the results: the others say where those are undefined."""
        return self._write(True)

    def inputs(self, rng, is_special):
        def draw():
            if is_special:
                return rng.choice(special(self.element), self.shape)
            if "f" in self.element:
                return random_array(rng, self.shape, self.element)
            wide = random_array(rng, self.shape, self.element)
            return wide >> convert(rng.integers(0, 8 * wide.itemsize, self.shape), self.element)

        return [draw() for _ in terms.INPUTS]

    def smaller(self):
        yield from (replace(self, second_user=None), replace(self, dynamic=frozenset()))
        for _, part in terms.places(self.tree):
            if isinstance(part, tuple):
                for new in (*part[1:], *terms.INPUTS):
                    yield replace(self, tree=terms.substitute(self.tree, part, new))
        for i, size in enumerate(self.sizes):
            for new in ([],) * (len(self.sizes) > 1) + ([2],) * (size > 2):
                yield replace(self, sizes=(*self.sizes[:i], *new, *self.sizes[i + 1 :]))
        yield from (replace(self, style=style) for style in range(min(self.style, 20)))


@dataclass(frozen=True)
class Structured:
    """One generic that means a named linalg op, or nearly."""

    case: generics.Case
    variant: tuple
    seed: int
    is_exact = False

    @staticmethod
    def random(rng):
        cases = linalg_cases.NAMED + linalg_cases.RESPELLED + linalg_cases.NEAR_MISSES
        # These can trap, or depend on the order of parallel loops.
        case = rng.choice(
            [c for c in cases if not re.search("div[su]i", c.body) and not c.parallel]
        )
        for _ in range(rng.choice([0, 1, 1, 2])):
            case = rng.choice([_another_body, _another_indexing])(rng, case)
        variant = tuple(name for name in ("square", "dynamic", "buffers") if rng.random() < 0.3)
        return Structured(case, variant, rng.randrange(1 << 30))

    @functools.cached_property
    def program(self):
        program = generics.Program(
            np.random.default_rng(self.seed), **dict.fromkeys(self.variant, True)
        )
        program.add(self.case)
        return program

    @property
    def source(self):
        return self.program.text()

    reference = source

    def inputs(self, rng, is_special):
        # The sign of a tie between zeros is left open by these.
        is_special &= "numf" not in self.case.body
        make = generics.special_numbers if is_special else generics.whole_numbers
        return [make(rng, shape, element) for _, shape, element in self.program.arguments]

    def smaller(self):
        for name in self.variant:
            yield replace(self, variant=tuple(each for each in self.variant if each != name))


def _another_body(rng, case):
    names = list(re.finditer(r"%(?:[ab]|out)\b", case.body))
    if not names or rng.random() < 0.5:
        return replace(case, body=terms.another_word(rng, case.body))
    name, new = rng.choice(names), rng.choice(["%a", "%b", "%out"])
    return replace(case, body=case.body[: name.start()] + new + case.body[name.end() :])


def _another_indexing(rng, case):
    """Swaps two loops within an operand, or gives an input another loop."""
    parts = re.split("(,|->)", case.indexing)
    which = rng.randrange(0, len(parts), 2)
    letters = re.findall("[a-z]", parts[which])
    if not letters:
        return case
    old, new = rng.choice(letters), rng.choice(letters)
    if which < len(parts) - 1 and rng.random() < 0.3:
        parts[which] = parts[which].replace(old, rng.choice(re.findall("[a-z]", case.indexing)), 1)
    else:
        parts[which] = parts[which].translate(str.maketrans(old + new, new + old))
    return replace(case, indexing="".join(parts))


def sample(seed):
    rng = random.Random(seed)
    return (Structured if rng.random() < 0.25 else Idiom).random(rng)
