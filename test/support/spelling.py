"""Writes scalar expressions as MLIR, in each form that one rule has to match.

An expression is an s-expression such as (select (cmpf.ogt a 0) a 0). `a`, `b` and `c` are the
inputs. An op or a constant may name its type, as in (extsi:i32 a) or 3:i64, and an op its fast-math
flags, as in (mulf+nnan+nsz a b). (wrapped a b) and (carry a b) are the results of addui_extended.
"""

import re
from dataclasses import dataclass

FORMS = ["scalar", "vector", "tensor", "body", "chain"]
MATH = {"absf", "absi", "ceil", "clampf", "copysign", "erf", "exp", "floor", "fpowi", "isnan"}
MATH |= {"erfc", "expm1", "log", "log1p", "powf", "round", "roundeven", "sqrt", "tanh", "trunc"}
CASTS = {"bitcast", "extf", "extsi", "extui", "fptosi", "fptoui", "sitofp", "truncf", "trunci"}
CASTS |= {"uitofp"}
TESTS = ("cmp", "carry", "isnan")
INPUTS = "abc"


@dataclass
class Op:
    name: str
    operands: list[int]
    element: str


def parse(text, element):
    """The ops of `text`, each after its operands and each once. The inputs come first."""
    ops = [Op(name, [], element) for name in INPUTS]
    tokens = iter(re.findall(r"[()]|[^\s()]+", text))

    def add(op):
        if op not in ops:
            ops.append(op)
        return ops.index(op)

    def constant(token, default):
        value, _, own = token.partition(":")
        return add(Op(f"constant {value}", [], own or default))

    def call():
        name, _, own = next(tokens).partition(":")
        parts = []
        while (token := next(tokens)) != ")":
            parts.append(
                call() if token == "(" else INPUTS.find(token) if token in INPUTS else token
            )
        values = parts[1:] if name == "select" else parts
        typed = [ops[p].element for p in values if isinstance(p, int)]
        common = typed[0] if typed else own or element
        operands = [p if isinstance(p, int) else constant(p, common) for p in parts]
        return add(Op(name, operands, own or ("i1" if name.startswith(TESTS) else common)))

    next(tokens)
    call()
    return ops


def _literal(op):
    value = op.name.split()[1]
    return value if "f" not in op.element or value.startswith("0x") else f"{float(value):.17e}"


def statement(ops, index, names, shaped=str):
    op = ops[index]
    operands = ", ".join(names[i] for i in op.operands)
    types = [shaped(ops[i].element) for i in op.operands]
    if not op.operands:
        value = _literal(op) if shaped is str else f"dense<{_literal(op)}>"
        return f"{names[index]} = arith.constant {value} : {shaped(op.element)}"
    name, *flags = op.name.split("+")
    name, _, predicate = name.partition(".")
    if name in ("wrapped", "carry"):
        unused = f"{names[index]}_unused"
        results = [names[index], unused] if name == "wrapped" else [unused, names[index]]
        return (
            f"{', '.join(results)} = arith.addui_extended {operands} : {types[0]}, {shaped('i1')}"
        )
    if name == "clampf":
        operands = "{} to [{}, {}]".format(*operands.split(", "))
    if flags:
        operands += f" fastmath<{','.join(flags)}>"
    if name in CASTS:
        suffix = f"{types[0]} to {shaped(op.element)}"
    else:
        suffix = ", ".join(types[: 2 if name in ("select", "fpowi") else 1])
    dialect = "math" if name in MATH else "arith"
    return f"{names[index]} = {dialect}.{name} {predicate}{', ' * bool(predicate)}{operands} : {suffix}"


class _Writer:
    def __init__(self, ops, prefix, size):
        self.ops, self.prefix, self.size = ops, prefix, size
        self.names = [f"%{n}" for n in INPUTS] + [f"%{prefix}_{i}" for i in range(3, len(ops))]
        self.steps = range(len(INPUTS), len(ops))
        self.result = f"%{prefix}"

    def tensor_type(self, element):
        return f"tensor<{self.size}x{element}>"

    def empty(self, name, element):
        return f"{name}_e = tensor.empty() : {self.tensor_type(element)}"

    def generic(self, name, inputs, index, steps):
        """A generic on the tensors of `inputs`, whose body runs `steps` and yields `index`."""
        inner = [f"{each}_in" for each in self.names]
        element = self.ops[index].element
        maps = ", ".join(["affine_map<(i) -> (i)>"] * (len(inputs) + 1))
        types = ", ".join(self.tensor_type(self.ops[i].element) for i in inputs)
        arguments = ", ".join(f"{inner[i]}: {self.ops[i].element}" for i in inputs)
        return [
            self.empty(name, element),
            f'{name} = linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel"]}}',
            f"ins({', '.join(self.names[i] for i in inputs)} : {types})",
            f"outs({name}_e : {self.tensor_type(element)}) {{ ^bb0({arguments}, %o: {element}):",
            *(statement(self.ops, i, inner) for i in steps),
            f"linalg.yield {inner[index]} : {element} }} -> {self.tensor_type(element)}",
        ]

    def body(self):
        return self.generic(self.result, range(len(INPUTS)), self.steps[-1], self.steps)

    def tensor(self):
        self.names[-1] = self.result
        return [statement(self.ops, i, self.names, self.tensor_type) for i in self.steps]

    def chain(self):
        self.names[-1] = self.result
        lines = []
        for i in self.steps:
            op, name = self.ops[i], self.names[i]
            if op.operands:
                lines += self.generic(name, list(dict.fromkeys(op.operands)), i, [i])
                continue
            whole = self.tensor_type(op.element)
            lines += [
                self.empty(name, op.element),
                f"{name}_k = arith.constant {_literal(op)} : {op.element}",
                f"{name} = linalg.fill ins({name}_k : {op.element})",
                f"outs({name}_e : {whole}) -> {whole}",
            ]
        return lines

    def loop(self, shaped, read, write):
        inner = [f"{each}_in" for each in self.names]
        source, element = self.ops[0].element, self.ops[-1].element
        whole = self.tensor_type(element)
        return [
            self.empty(self.result, element),
            f"{self.result} = scf.for %i = %zero to %size step %one",
            f"iter_args(%t = {self.result}_e) -> {whole} {{",
            f"%pad = ub.poison : {source}",
            *(
                f"%{n}_in = " + read.format(f"%{n}", self.tensor_type(source), source)
                for n in INPUTS
            ),
            *(statement(self.ops, i, inner, shaped) for i in self.steps),
            "%u = " + write.format(inner[-1], whole, element),
            f"scf.yield %u : {whole} }}",
        ]

    def scalar(self):
        return self.loop(str, "tensor.extract {0}[%i] : {1}", "tensor.insert {0} into %t[%i] : {1}")

    def vector(self):
        return self.loop(
            lambda element: f"vector<1x{element}>",
            "vector.transfer_read {0}[%i], %pad {{in_bounds = [true]}} : {1}, vector<1x{2}>",
            "vector.transfer_write {0}, %t[%i] {{in_bounds = [true]}} : vector<1x{2}>, {1}",
        )


def module(expressions, element, size, forms):
    """@main(a, b, c), with one result for each form of each expression."""
    lines, results, types = [], [], []
    for number, text in enumerate(expressions):
        for form in forms:
            writer = _Writer(parse(text, element), f"{form}{number}", size)
            lines += getattr(writer, form)()
            results.append(writer.result)
            types.append(writer.tensor_type(writer.ops[-1].element))
    arguments = ", ".join(f"%{name}: tensor<{size}x{element}>" for name in INPUTS)
    return "\n".join(
        [
            f"func.func @main({arguments}) -> ({', '.join(types)}) {{",
            "%zero = arith.constant 0 : index",
            "%one = arith.constant 1 : index",
            f"%size = arith.constant {size} : index",
            *lines,
            f"return {', '.join(results)} : {', '.join(types)} }}",
        ]
    )
