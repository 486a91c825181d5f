"""Writes terms as linalg on tensors, in the ways of torch-mlir, TOSA and StableHLO."""

import random
import struct
from dataclasses import dataclass, replace
from typing import Any

Term = str | float | int | tuple[Any, ...]
Shape = tuple[int, ...]

# The last two sizes are equal, so that a wrong map or axis still has the right type.
SHAPES: list[Shape] = [(128, 128), (12, 128, 128), (2, 64, 56, 56)]
COMMUTATIVE = {"addf", "mulf", "maximumf", "minimumf"}
ARITH = {*COMMUTATIVE, "subf", "divf", "negf", "select"}


@dataclass(frozen=True)
class Tensor:
    name: str
    shape: Shape
    element: str = "f32"
    is_transposed: bool = False
    """Whether its user swaps the last two indices."""

    @property
    def type(self) -> str:
        return f"tensor<{''.join(f'{size}x' for size in self.shape)}{self.element}>"

    def indices(self, rank: int) -> list[str]:
        """In a loop nest of that rank, along whose last loops it is broadcast as in NumPy."""
        first = rank - len(self.shape)
        own = ["0" if size == 1 else f"d{first + i}" for i, size in enumerate(self.shape)]
        return [*own[:-2], own[-1], own[-2]] if self.is_transposed else own


def _loops(rank: int) -> list[str]:
    return [f"d{i}" for i in range(rank)]


def _listed(tensors: list[Tensor]) -> str:
    return f"{', '.join(t.name for t in tensors)} : {', '.join(t.type for t in tensors)}"


def _bits(value: float, element: str) -> str:
    return "0x" + struct.pack(">f" if element == "f32" else ">d", value).hex().upper()


class Function:
    """As after CSE, no op is written twice. Each function keeps to one front end's ways."""

    def __init__(self, rng: random.Random, shape: Shape) -> None:
        self.rng, self.shape = rng, shape
        self.front_end = rng.choice(["torch", "tosa", "stablehlo"])
        self.arguments: list[Tensor] = []
        self.lines: dict[str, str] = {}
        self.num_ops = 2
        self.inputs = [self.argument(shape)]

    def text(self, name: str, result: Tensor) -> str:
        arguments = ", ".join(f"{each.name}: {each.type}" for each in self.arguments)
        body = "".join(f"  {value} = {op}\n" for op, value in self.lines.items())
        head = f"func.func @{name}({arguments}) -> {result.type}"
        return f"{head} {{\n{body}  return {_listed([result])}\n}}\n"

    def argument(self, shape: Shape) -> Tensor:
        self.arguments.append(Tensor(f"%a{len(self.arguments)}", shape))
        return self.arguments[-1]

    def _add(self, op: str, body_ops: int = 0) -> str:
        if op not in self.lines:
            self.lines[op] = f"%{len(self.lines)}"
            self.num_ops += 1 + body_ops
        return self.lines[op]

    def _scalar(self, value: float, element: str = "f32") -> str:
        return self._add(f"arith.constant {_bits(value, element)} : {element}")

    def _splat(self, value: float, shape: Shape) -> Tensor:
        op = f"arith.constant dense<{_bits(value, 'f32')}> : {Tensor('', shape).type}"
        return Tensor(self._add(op), shape)

    def _empty(self, shape: Shape, element: str = "f32") -> Tensor:
        op = f"tensor.empty() : {Tensor('', shape, element).type}"
        return Tensor(self._add(op), shape, element)

    def _fill(self, value: float, shape: Shape) -> Tensor:
        out = self._empty(shape)
        op = f"linalg.fill ins({self._scalar(value)} : f32) outs({_listed([out])}) -> {out.type}"
        return Tensor(self._add(op, 1), shape)

    def _generic(
        self, inputs: list[Tensor], out: Tensor, body: list[str], reduced: int | None = None
    ) -> Tensor:
        """`body` has the arguments %i0, %i1... and %out. Its last line makes %r, if it has any."""
        rank = len(out.shape if reduced is None else inputs[0].shape)
        loops = _loops(rank)
        written = [loop for i, loop in enumerate(loops) if i != reduced]
        written += ["0"] * (len(out.shape) - len(written))
        # A generic on row statistics has a loop of one trip, and identity maps.
        read = [
            loops if t.shape == out.shape and t.shape[-1] == 1 else t.indices(rank) for t in inputs
        ]
        maps = [f"affine_map<({', '.join(loops)}) -> ({', '.join(m)})>" for m in [*read, written]]
        kinds = ['"reduction"' if i == reduced else '"parallel"' for i in range(rank)]
        arguments = "".join(f"%i{i}: {t.element}, " for i, t in enumerate(inputs))
        lines = [
            f"linalg.generic {{indexing_maps = [{', '.join(maps)}], "
            f"iterator_types = [{', '.join(kinds)}]}} "
            f"ins({_listed(inputs)}) outs({_listed([out])}) {{",
            f"^bb0({arguments}%out: {out.element}):",
            *body,
            f"linalg.yield {'%r' if body else '%i0'} : {out.element} }} -> {out.type}",
        ]
        return replace(out, name=self._add("\n    ".join(lines), len(body) + 1))

    def _broadcast(self, tensor: Tensor, shape: Shape) -> Tensor:
        """StableHLO has a generic for this, where the others have only a map."""
        if self.front_end != "stablehlo" or tensor.shape == shape:
            return tensor
        return self._generic([tensor], self._empty(shape), [])

    def _constant(self, value: float, shape: Shape, body: list[str]) -> Tensor | str:
        is_usual = self.rng.random() < 0.75
        if self.front_end == "tosa":
            return self._splat(value, (1,) * len(shape) if is_usual else shape)
        if self.front_end == "stablehlo":
            return self._broadcast(self._splat(value, ()), shape)
        if is_usual:
            return self._scalar(value)
        if self.rng.random() < 0.25:
            return self._fill(value, shape)
        body.append(f"%c{len(body)} = arith.truncf {self._scalar(value, 'f64')} : f64 to f32")
        return f"%c{len(body) - 1}"

    def _elementwise(self, op: str, operands: list[Tensor | float]) -> Tensor:
        if (op in COMMUTATIVE or op == "ogt") and self.rng.random() < 0.5:
            op, operands = op.replace("ogt", "olt"), operands[::-1]
        shapes = [each.shape for each in operands if isinstance(each, Tensor)]
        shape = max(shapes, key=lambda own: (len(own), own))
        inputs: list[Tensor] = []
        body: list[str] = []
        names = []
        for operand in operands:
            if isinstance(operand, Tensor):
                made: Tensor | str = self._broadcast(operand, shape)
            elif isinstance(operand, int):
                made = self._add(f"arith.constant {operand} : i64")
            else:
                made = self._constant(operand, shape, body)
            names.append(made if isinstance(made, str) else f"%i{len(inputs)}")
            inputs += [] if isinstance(made, str) else [made]
        is_compare = op in ("ogt", "olt")
        head = f"arith.cmpf {op}," if is_compare else f"{'arith' if op in ARITH else 'math'}.{op}"
        body.append(f"%r = {head} {', '.join(names)} : {'f32, i64' if op == 'fpowi' else 'f32'}")
        return self._generic(inputs, self._empty(shape, "i1" if is_compare else "f32"), body)

    def _reduce(self, op: str, tensor: Tensor) -> Tensor:
        """To one number for each row, in a dimension of size 1."""
        axis = len(self.shape) - (2 if op.startswith("column") else 1)
        start, combiner = (0.0, "addf") if op.endswith("sum") else (-float("inf"), "maximumf")
        body = [f"%r = arith.{combiner} %i0, %out : f32"]
        kept = Tensor("", (*self.shape[:-1], 1))
        if self.front_end == "torch":
            return self._generic([tensor], self._fill(start, kept.shape), body, axis)
        out = self._fill(start, self.shape[:-1])
        if self.front_end == "stablehlo" or tensor.is_transposed:
            name = self._generic([tensor], out, body, axis).name
        else:
            head = f"linalg.reduce ins({_listed([tensor])}) outs({_listed([out])})"
            region = f"(%i0: f32, %out: f32) {{ {body[0]} linalg.yield %r : f32 }}"
            name = self._add(f"{head} dimensions = [{axis}] {region}", 2)
        last = len(out.shape) - 1
        groups = [*([i] for i in range(last)), [last, last + 1]]
        expand = f"tensor.expand_shape {name} {groups} output_shape {list(kept.shape)}"
        return replace(kept, name=self._add(f"{expand} : {out.type} into {kept.type}"))

    def compute(self, term: Term, x: Tensor) -> Tensor:
        leaves: dict[Term, Tensor | float] = {
            "x": x,
            "transposed": replace(x, is_transposed=True),
            "earlier": self.rng.choice([each for each in self.inputs[-4:] if each != x]),
            "count": float(self.shape[-1]),
        }

        def emit(part: Term) -> Tensor | float:
            if part == "weight":
                return self.argument(self.shape[-1:])
            if isinstance(part, tuple) and part not in leaves:
                op, operands = part[0], [emit(operand) for operand in part[1:]]
                if op.endswith(("sum", "max")) and isinstance(operands[0], Tensor):
                    leaves[part] = self._reduce(op, operands[0])
                else:
                    leaves[part] = self._elementwise(op, operands)
            return part if isinstance(part, int | float) else leaves[part]

        result = emit(term)
        assert isinstance(result, Tensor)
        self.inputs.append(x)
        return result

    def transpose(self, x: Tensor) -> Tensor:
        rank = len(self.shape)
        order = [*range(rank - 2), rank - 1, rank - 2]
        operands = f"ins({_listed([x])}) outs({_listed([self._empty(self.shape)])})"
        return replace(x, name=self._add(f"linalg.transpose {operands} permutation = {order}", 1))

    def contract(self, x: Tensor) -> Tensor:
        """A matmul or a convolution with new weights."""
        op = {2: "matmul", 3: "batch_matmul", 4: "conv_2d_nchw_fchw"}[len(self.shape)]
        channels = self.shape[1]
        weights = self.argument((channels, channels, 1, 1) if "conv" in op else self.shape)
        operands = f"ins({_listed([x, weights])}) outs({_listed([self._fill(0.0, self.shape)])})"
        return replace(x, name=self._add(f"linalg.{op} {operands} -> {x.type}", 3))
