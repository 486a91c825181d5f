"""Linalg ops from an einsum and a body, many of them in one @main."""

import re
from dataclasses import dataclass, field

from support.stock import Stock
from support.tools import opt
from support.values import assert_same_bits, convert, random_array, special

INDEX = r"\(.*?\)|\w"
ARGUMENTS = "abcd"


@dataclass
class Case:
    """`indexing` has an item for each dimension: a loop, 0, or a sum such as (h+q) or (h+1).

    An operand without items is a tensor of rank 0, and "." is a scalar. `body` has one op for
    each "; ", on %a, %b, ... and %out. The op numbered n is %n, and the last one is yielded.
    """

    expected: str
    indexing: str
    body: str
    types: str = "f32"
    sizes: dict = field(default_factory=dict)
    attributes: str = ""
    parallel: str = ""

    def operands(self):
        terms = self.indexing.replace("->", ",").split(",")
        types = self.types.split()
        return list(zip(terms, types + types[-1:] * len(terms), strict=False))


class Program:
    def __init__(self, rng, square=False, dynamic=False, buffers=False):
        self.rng, self.square, self.dynamic, self.buffers = rng, square, dynamic, buffers
        self.cases, self.lines, self.arguments, self.results = [], [], [], []

    def type_of(self, shape, element, kind="tensor"):
        sizes = "".join("?x" if self.dynamic and size > 1 else f"{size}x" for size in shape)
        return f"{kind}<{sizes}{element}>"

    def operand(self, shape, element, is_scalar):
        name, tensor = f"%in{len(self.arguments)}", self.type_of(shape, element)
        self.arguments.append((name, shape, element))
        if is_scalar:
            self.lines.append(f"{name}s = tensor.extract {name}[] : {tensor}")
            return f"{name}s", element
        memref = self.type_of(shape, element, "memref")
        if self.buffers:
            self.lines.append(f"{name}m = bufferization.to_buffer {name} : {tensor} to {memref}")
        return (f"{name}m", memref) if self.buffers else (name, tensor)

    def choose_loops(self, case):
        """The size of each loop, and the factor that it has in a window."""
        letters = sorted(set(re.findall("[a-z]", case.indexing)))
        sizes = {name: 2 if self.square else int(self.rng.integers(2, 4)) for name in letters}
        is_plain = re.fullmatch(r"conv_\dd", case.expected)
        factors = {name: 1 if is_plain else int(self.rng.integers(1, 3)) for name in letters}
        return sizes | case.sizes, factors

    def add(self, case, as_named=False):
        sizes, factors = self.choose_loops(case)

        def size_of(item):
            parts = re.findall(r"\w", item)
            scale = factors if len(parts) > 1 else dict.fromkeys(sizes, 1)
            return 1 + sum(int(p) if p.isdigit() else (sizes[p] - 1) * scale[p] for p in parts)

        def index_of(item):
            parts = [f"{p} * {factors.get(p, 1)}" for p in re.findall(r"\w", item)]
            return " + ".join(self.rng.permutation(parts)) if len(parts) > 1 else item

        loops, operands, maps = list(self.rng.permutation(list(sizes))), [], []
        for term, element in case.operands():
            items = re.findall(INDEX, term)
            shape = [size_of(item) for item in items]
            operands.append(self.operand(shape, element, term == "."))
            maps.append(f"affine_map<({', '.join(loops)}) -> ({', '.join(map(index_of, items))})>")
        (*inputs, (output, kind)), tensor = operands, self.type_of(shape, element)
        ins = f"ins({', '.join(n for n, _ in inputs)} : {', '.join(t for _, t in inputs)})"
        clauses = f"{ins if inputs else ''} outs({output} : {kind})"
        tag, result = f"case = {len(self.cases)}", f"%r{len(self.cases)}"
        if as_named:
            op = self.named(case, factors, clauses, tag)
        else:
            op = self.generic(case, loops, maps, clauses, tag)
        if self.buffers:
            self.lines.append(op)
            self.lines.append(
                f"{result} = bufferization.to_tensor {output} restrict : {kind} to {tensor}"
            )
        else:
            self.lines.append(f"{result} = {op} -> {tensor}")
        self.results.append((result, tensor))
        self.cases.append(case)

    @staticmethod
    def named(case, factors, clauses, tag):
        attributes = [tag]
        windows = re.findall(r"\((\w)\+(\w)\)", case.indexing)
        if windows and not re.fullmatch(r"conv_\dd", case.expected):
            for name, loops in zip(
                ["strides", "dilations"], zip(*windows, strict=True), strict=True
            ):
                values = [factors[loop] for loop in loops]
                attributes.append(f"{name} = dense<{values}> : tensor<{len(loops)}xi64>")
        return f"linalg.{case.expected} {{{', '.join(attributes)}}} {clauses}"

    @staticmethod
    def generic(case, loops, maps, clauses, tag):
        operands = case.operands()
        kept = operands[-1][0] + case.parallel
        kinds = ", ".join('"parallel"' if loop in kept else '"reduction"' for loop in loops)
        names = [*ARGUMENTS[: len(operands) - 1], "out"]
        block = ", ".join(f"%{n}: {t}" for n, (_, t) in zip(names, operands, strict=True))
        steps, element = case.body.split("; "), operands[-1][1]
        body = [f"%v{n} = {step}" for n, step in enumerate(steps) if not step.startswith("%")]
        last = steps[-1] if steps[-1].startswith("%") else f"%v{len(steps) - 1}"
        text = "\n".join([*body, f"linalg.yield {last} : {element}"])
        text = re.sub(r"%(\d)", r"%v\1", text).replace("$T", element)
        return (
            f"linalg.generic {{{case.attributes} indexing_maps = [{', '.join(maps)}], "
            f"iterator_types = [{kinds}]}} {clauses} attrs = {{{tag}}} {{\n"
            f"^bb0({block}):\n{text}\n}}"
        )

    def text(self):
        arguments = ", ".join(f"{n}: {self.type_of(s, e)}" for n, s, e in self.arguments)
        names, types = (", ".join(part) for part in zip(*self.results, strict=True))
        body = "\n".join(self.lines)
        return f"func.func @main({arguments}) -> ({types}) {{\n{body}\nreturn {names} : {types}\n}}"

    def inputs(self, make):
        return [make(self.rng, shape, element) for _, shape, element in self.arguments]

    def assert_names(self, raised):
        found = names_by_case(raised)
        wrong = [
            f"{found.get(n)} for {case}"
            for n, case in enumerate(self.cases)
            if found.get(n) != case.expected
        ]
        assert not wrong, "\n".join(wrong)


def names_by_case(mlir):
    """The op that carries each tag, which raising therefore has to keep."""
    pairs = re.findall(r"linalg\.(\w+).*\bcase = (\d+)", mlir)
    return {int(number): name for name, number in pairs}


def linalg_ops(mlir):
    return re.findall(r"(?:= |^ *)linalg\.(?!yield|index)(\w+)", mlir, re.MULTILINE)


def whole_numbers(rng, shape, element):
    """Floats whose sums are exact in any order. Integers take all values."""
    if "f" not in element:
        return random_array(rng, shape, element)
    return convert(rng.integers(1, 6, shape) * rng.choice([-1, 1], shape), element)


def special_numbers(rng, shape, element):
    if "f" not in element:
        return random_array(rng, shape, element)
    return rng.choice(special(element), shape)


def assert_same_values(source, raised, input_sets):
    before, after = Stock(source), Stock(opt(raised, "--up-expand"))
    for inputs in input_sets:
        expected = before(*inputs)
        for n, (actual, wanted) in enumerate(zip(after(*inputs), expected, strict=True)):
            try:
                assert_same_bits(actual, wanted)
            except AssertionError as error:
                raise AssertionError(f"result {n} differs") from error
