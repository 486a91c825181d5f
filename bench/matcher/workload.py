"""The one description that each engine's rules, and the IR that they run on, are made from."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Op:
    name: str
    stem: str
    """Of its C++ class and its TableGen record."""
    arity: int
    commutes: bool = False

    @property
    def cpp(self) -> str:
        return f"mlir::{self.name.split('.')[0]}::{self.stem}Op"

    @property
    def record(self) -> str:
        return f"{self.name.split('.')[0].title()}_{self.stem}Op"


def _ops(dialect: str, stems: str, arity: int, commutes: bool = False) -> list[Op]:
    return [Op(f"{dialect}.{stem.lower()}", stem, arity, commutes) for stem in stems.split()]


# Upraise matches a commutative op in both orders, for which the peers need a pattern each. So the
# usual workload has none, and all engines get the same number of patterns.
ORDERED = [*_ops("arith", "SubF DivF RemF", 2), *_ops("math", "PowF Atan2 CopySign", 2)]
COMMUTATIVE = _ops("arith", "AddF MulF MaximumF MinimumF", 2, commutes=True)
UNARY = [*_ops("arith", "NegF", 1), *_ops("math", "Exp Log Tanh Erf Sqrt AbsF Sin", 1)]
CONSTANTS = [0.0, 1.0, 0.5, 6.0, 1.5, 3.0, 2.0, -1.0]


@dataclass(frozen=True)
class Name:
    number: int


@dataclass(frozen=True)
class Apply:
    op: Op
    operands: tuple["Term", ...]


Term = Name | float | Apply


def walk(term: Term) -> Iterator[Term]:
    yield term
    if isinstance(term, Apply):
        for operand in term.operands:
            yield from walk(operand)


def size(term: Term) -> int:
    """Its ops, with the constants."""
    return sum(not isinstance(part, Name) for part in walk(term))


def first_name(term: Term) -> Name:
    return next(part for part in walk(term) if isinstance(part, Name))


def orders(term: Term) -> list[Term]:
    """`term`, with the operands of its commutative ops in each order."""
    if not isinstance(term, Apply):
        return [term]
    given = list(itertools.product(*map(orders, term.operands)))
    swapped = [operands[::-1] for operands in given if term.op.commutes]
    return [Apply(term.op, operands) for operands in dict.fromkeys(given + swapped)]


def _skeleton(term: Term) -> str:
    """Two rules with one skeleton could shadow each other, which Upraise refuses."""
    if not isinstance(term, Apply):
        return "_" if isinstance(term, Name) else str(term)
    parts = [_skeleton(operand) for operand in term.operands]
    return f"{term.op.stem}({','.join(sorted(parts) if term.op.commutes else parts)})"


def _grow(
    rng: random.Random, depth: int, roots: list[Op], ops: list[Op], names: list[Term]
) -> Term:
    """One operand of each op varies. Upraise folds constant subtrees, and the peers do not."""
    if depth == 0:
        return rng.choice(names)
    op = rng.choice(roots)
    operands = [_grow(rng, depth - 1, ops, ops, names)]
    if op.arity == 2:
        kind = rng.random()
        other = _grow(rng, min(depth - 1, 2) * (kind > 0.75), ops, ops, names)
        operands.insert(rng.randrange(2), rng.choice(CONSTANTS) if kind < 0.3 else other)
    return Apply(op, tuple(operands))


def _with_commutative(rng: random.Random, term: Term, count: int) -> Term | None:
    binary = [part for part in walk(term) if isinstance(part, Apply) and part.op.arity == 2]
    if len(binary) < count:
        return None
    chosen = {id(part) for part in rng.sample(binary, count)}

    def rebuild(part: Term) -> Term:
        if not isinstance(part, Apply):
            return part
        op = rng.choice(COMMUTATIVE) if id(part) in chosen else part.op
        return Apply(op, tuple(map(rebuild, part.operands)))

    return rebuild(term)


@dataclass(frozen=True)
class Workload:
    num_rules: int = 1000
    num_roots: int = len(ORDERED)
    depths: tuple[int, int] = (2, 4)
    commutative: int = 0
    """The commutative ops in each rule."""
    num_ops: int = 20_000

    @property
    def rules_key(self) -> str:
        low, high = self.depths
        return f"n{self.num_rules}-r{self.num_roots}-d{low}-{high}-c{self.commutative}"

    def _draw(self, count: int) -> list[Term]:
        """A longer list starts with a shorter one."""
        rng = random.Random(1)
        rules: dict[str, Term] = {}
        names: list[Term] = [Name(0), Name(0), Name(1)]
        while len(rules) < count:
            depth = rng.randint(*self.depths)
            tree = _grow(rng, depth, ORDERED[: self.num_roots], 2 * ORDERED + UNARY, names)
            if rule := _with_commutative(rng, tree, self.commutative):
                rules.setdefault(_skeleton(rule), rule)
        return list(rules.values())

    @cached_property
    def rules(self) -> list[Term]:
        """In the order in which they win: the largest first."""
        return sorted(self._draw(self.num_rules), key=size, reverse=True)

    def payload(self) -> str:
        """Functions of random expressions, one in eight of which is a rule.

        Those are among the first 10, 100 or 1,000 drawn, so it is the same for any number of rules.
        """
        rng, planted = random.Random(2), self._draw(1000 if self.depths[1] > 2 else 100)
        ops = 2 * ORDERED + UNARY + 2 * COMMUTATIVE * (self.commutative > 0)
        lines: list[str] = []
        while len(lines) < self.num_ops:
            terms: list[Term] = [Name(i) for i in range(6)]
            for _ in range(6):
                if rng.random() < 1 / 8:
                    rule = rng.choice(planted[: rng.choice([10, 100, 1000])])
                    terms.append(rng.choice(orders(rule)))
                else:
                    terms.append(_grow(rng, rng.randint(1, 4), ops, ops, terms))
            lines += _function(f"f{len(lines)}", terms[6:])
        return "\n".join(lines) + "\n"


def _function(name: str, terms: list[Term]) -> list[str]:
    body: list[str] = []
    values: dict[Term, str] = {Name(i): f"%a{i}" for i in range(6)}

    def emit(term: Term) -> str:
        if term not in values:
            if isinstance(term, Apply):
                text = f"{term.op.name} {', '.join(map(emit, term.operands))}"
            else:
                text = f"arith.constant {term}"
            values[term] = f"%{len(body)}"
            body.append(f"  {values[term]} = {text} : f32")
        return values[term]

    last = [emit(term) for term in terms][-1]
    arguments = ", ".join(f"%a{i}: f32" for i in range(6))
    return [f"func.func @{name}({arguments}) -> f32 {{", *body, f"  return {last} : f32 }}"]
