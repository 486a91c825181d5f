"""Spreads the ops of a tree over linalg ops, in one of the many ways that front ends do."""

import random
from dataclasses import dataclass

from support import spelling

NAMED = {"addf": "add", "subf": "sub", "mulf": "mul", "divf": "div", "maximumf": "max"}
NAMED |= {name: name for name in ["exp", "erf", "log", "negf", "rsqrt", "sqrt", "tanh"]}
ON_TENSORS = ("along", "only", "swap", "dot", "a", "b", "c")


@dataclass(frozen=True)
class Stored:
    name: str
    element: str
    axes: tuple
    """The program's axis for each dimension, or None for a dimension of 1."""


class Writer:
    """`style` seeds each choice. With 0, all that can be is in one body."""

    def __init__(self, ops, shape, dynamic, style):
        self.ops, self.shape, self.dynamic = ops, shape, dynamic
        self.every = tuple(range(len(shape)))
        self.rng = random.Random(style)
        self.apart = self.rng.choice([0, 0.3, 1, 1]) if style else 0
        self.variety = self.rng.choice([0, 0.2, 0.5]) if style else 0
        self.lines = []
        self.stored = {i: Stored(f"%{n}", ops[i].element, self.every) for i, n in enumerate("abc")}

    def varies(self):
        return self.rng.random() < self.variety

    def axes_in(self, digits):
        return tuple(sorted({self.every[~(int(digit) % len(self.shape))] for digit in digits}))

    def is_dynamic(self, axis):
        return axis is not None and self.shape[axis] in self.dynamic

    def size(self, axis, dynamic):
        return dynamic if self.is_dynamic(axis) else "1" if axis is None else str(self.shape[axis])

    def type(self, value):
        return f"tensor<{''.join(self.size(a, '?') + 'x' for a in value.axes)}{value.element}>"

    def typed(self, *values):
        return f"{', '.join(v.name for v in values)} : {', '.join(map(self.type, values))}"

    def emit(self, text, element, axes):
        """`text` has TYPE for the result's type."""
        value = Stored(f"%t{len(self.lines)}", element, tuple(axes))
        self.lines.append(f"{value.name} = {text.replace('TYPE', self.type(value))}")
        return value

    def empty(self, element, axes):
        sizes = ", ".join(f"%n{axis}" for axis in axes if self.is_dynamic(axis))
        return self.emit(f"tensor.empty({sizes}) : TYPE", element, axes)

    def named(self, op, inputs, init, suffix="-> TYPE"):
        text = f"linalg.{op} ins({self.typed(*inputs)}) outs({self.typed(init)}) {suffix}"
        return self.emit(text, init.element, init.axes)

    def generic(self, inputs, init, body, loops, uses=None):
        """The body has %x0, %x1, ... and then the init. It names the loop of an axis LOOP0."""
        loops = self.rng.sample(loops, len(loops)) if self.varies() else list(loops)
        uses = uses or [value.axes for value in (*inputs, init)]
        names = ", ".join(f"d{axis}" for axis in loops)
        items = [", ".join("0" if a is None else f"d{a}" for a in axes) for axes in uses]
        maps = ", ".join(f"affine_map<({names}) -> ({each})>" for each in items)
        kinds = ", ".join('"parallel"' if a in uses[-1] else '"reduction"' for a in loops)
        block = ", ".join(f"%x{i}: {v.element}" for i, v in enumerate((*inputs, init)))
        for position, axis in enumerate(loops):
            body = body.replace(f"LOOP{axis}", str(position))
        return self.emit(
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} "
            f"{f'ins({self.typed(*inputs)})' * bool(inputs)} outs({self.typed(init)}) {{\n"
            f"^bb0({block}):\n{body} }} -> TYPE",
            init.element,
            init.axes,
        )

    def laid_out(self, value, axes):
        """`value`, broadcast and transposed to have `axes`."""
        if value.axes == axes:
            return value
        init = self.empty(value.element, axes)
        if None not in (*value.axes, *axes) and self.varies():
            if value.axes == tuple(a for a in axes if a in value.axes):
                added = [i for i, axis in enumerate(axes) if axis not in value.axes]
                return self.named("broadcast", [value], init, f"dimensions = {added}")
            if len(value.axes) == len(axes):
                order = [value.axes.index(axis) for axis in axes]
                return self.named("transpose", [value], init, f"permutation = {order}")
        loops = [axis for axis in axes if axis is not None]
        return self.generic([value], init, f"linalg.yield %x0 : {value.element}", loops)

    def only(self, value, axes):
        if set(value.axes) - {None} <= set(axes):
            return self.laid_out(value, axes)
        value, rank = self.laid_out(value, self.every), len(self.shape)
        sizes = ", ".join(self.size(a if a in axes else None, f"%n{a}") for a in self.every)
        box = f"{[0] * rank} [{sizes}] {[1] * rank}"
        text = f"tensor.extract_slice {value.name}{box} : {self.type(value)} to TYPE"
        return self.emit(text, value.element, axes)

    def start(self, index, axes):
        op = self.ops[index]
        if not op.name.startswith("constant"):
            return self.only(self.store(index), axes)
        name, init = f"%k{len(self.lines)}", self.empty(op.element, axes)
        self.lines.append(spelling.statement(self.ops, index, {index: name}))
        text = f"linalg.fill ins({name} : {op.element}) outs({self.typed(init)}) -> TYPE"
        return self.emit(text, op.element, axes)

    def reduce(self, op):
        _, combiner, digits = op.name.split(".")
        x, axes = self.laid_out(self.store(op.operands[0]), self.every), self.axes_in(digits)
        keeps_rank = self.varies()
        kept = tuple(None if a in axes else a for a in self.every if keeps_rank or a not in axes)
        init, operands = (
            self.start(op.operands[1], kept),
            "%x0, %x1" if self.varies() else "%x1, %x0",
        )
        body = f"%y = arith.{combiner} {operands} : {op.element}\nlinalg.yield %y : {op.element}"
        if keeps_rank or not self.varies():
            return self.generic([x], init, body, self.every)
        region = f"(%x0: {op.element}, %x1: {op.element}) {{ {body} }}"
        return self.named("reduce", [x], init, f"dimensions = {list(axes)} {region}")

    def dot(self, op):
        x, y = (self.laid_out(self.store(each), self.every) for each in op.operands[:2])
        init, (*batch, m, n), k = (
            self.start(op.operands[2], self.every),
            self.every,
            len(self.every),
        )
        if not self.varies():
            return self.named("batch_" * len(batch) + "matmul", [x, y], init)
        body = (
            "%p = arith.mulf %x0, %x1 : {0}\n%y = arith.addf %x2, %p : {0}\nlinalg.yield %y : {0}"
        )
        uses = [(*batch, m, k), (*batch, k, n), self.every]
        return self.generic([x, y], init, body.format(op.element), (*self.every, k), uses)

    def swap(self, op):
        value, axes = self.store(op.operands[0]), self.axes_in(op.name.split(".")[1])
        other = dict(zip(axes, reversed(axes), strict=True))
        return Stored(value.name, value.element, tuple(other.get(a, a) for a in value.axes))

    def position(self, op, name):
        """The statements of an index or a count."""
        kind, digits = op.name.split(".")
        axes, lines = self.axes_in(digits), [f"{name}_0 = arith.constant 1 : index"]
        if kind == "index":
            lines = [f"{name}_0 = linalg.index LOOP{axes[0]} : index"]
        else:
            lines += [
                f"{name}_{i + 1} = arith.muli {name}_{i}, %n{a} : index" for i, a in enumerate(axes)
            ]
        lines.append(f"{name} = arith.index_cast {name}_{len(lines) - 1} : index to {op.element}")
        return lines

    def gather(self, root):
        """Chooses the ops of one body that ends in `root`, and stores what they read."""
        names, leaves, steps = {}, [], []

        def visit(index):
            op = self.ops[index]
            if index in names:
                return
            is_whole = op.name.split(".")[0] in ON_TENSORS or index in self.stored
            chance = self.apart if op.operands else self.apart * self.variety
            if index != root and (is_whole or self.rng.random() < chance):
                names[index] = None
                return leaves.append(index)
            for operand in op.operands:
                visit(operand)
            names[index] = f"%s{index}"
            steps.append(index)

        visit(root)
        inputs = [self.store(leaf) for leaf in leaves]
        return names, leaves, inputs, steps

    def elementwise(self, root):
        op, (names, leaves, inputs, steps) = self.ops[root], self.gather(root)
        axes = {axis for value in inputs for axis in value.axes if axis is not None}
        is_placed = any(self.ops[step].name.startswith("index") for step in steps)
        axes = self.every if is_placed or self.varies() else tuple(sorted(axes))
        inputs = [self.laid_out(value, axes) if self.varies() else value for value in inputs]
        if steps == [root] and inputs and all(v.axes == axes for v in inputs) and self.varies():
            operands = [inputs[leaves.index(each)] for each in op.operands]
            return self.whole_op(root, operands, axes)

        init = self.empty(op.element, axes)
        if inputs and (inputs[-1].element, inputs[-1].axes) == (op.element, axes) and self.varies():
            # The body then reads its init.
            init = inputs.pop()
        names |= {leaf: f"%x{i}" for i, leaf in enumerate(leaves)}
        lines = []
        for step in steps:
            if self.ops[step].name.startswith(("index", "count")):
                lines += self.position(self.ops[step], names[step])
            else:
                lines.append(spelling.statement(self.ops, step, names))
        lines.append(f"linalg.yield {names[root]} : {op.element}")
        return self.generic(inputs, init, "\n".join(lines), axes)

    def whole_op(self, index, operands, axes):
        op = self.ops[index]
        if op.name in NAMED and self.rng.random() < 0.5:
            return self.named(NAMED[op.name], operands, self.empty(op.element, axes))
        value = Stored(f"%t{len(self.lines)}", op.element, axes)
        names = {i: v.name for i, v in zip([*op.operands, index], [*operands, value], strict=True)}
        self.lines.append(
            spelling.statement(self.ops, index, names, lambda e: self.type(Stored("", e, axes)))
        )
        return value

    def store(self, index):
        if index not in self.stored:
            op = self.ops[index]
            kind, _, digits = op.name.partition(".")
            if kind == "only":
                self.stored[index] = self.only(self.store(op.operands[0]), self.axes_in(digits))
            elif kind in ("along", "dot", "swap"):
                self.stored[index] = getattr(self, "reduce" if kind == "along" else kind)(op)
            else:
                self.stored[index] = self.elementwise(index)
        return self.stored[index]

    def function(self, results):
        inputs = [self.stored[i] for i in range(3)]
        for axis in self.every:
            constant = (
                f"arith.constant {axis if self.is_dynamic(axis) else self.shape[axis]} : index"
            )
            if self.is_dynamic(axis):
                self.lines.append(f"%axis{axis} = {constant}")
                constant = f"tensor.dim %a, %axis{axis} : {self.type(inputs[0])}"
            self.lines.append(f"%n{axis} = {constant}")
        values = [self.laid_out(self.store(index), self.every) for index in results]
        arguments = ", ".join(f"{value.name}: {self.type(value)}" for value in inputs)
        header = f"func.func @main({arguments}) -> ({', '.join(map(self.type, values))}) {{"
        return "\n".join([header, *self.lines, f"return {self.typed(*values)} }}"])
