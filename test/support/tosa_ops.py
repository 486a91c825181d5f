"""Programs of one TOSA op, and what the reference model makes of them."""

from dataclasses import dataclass

import numpy as np

from support.tosa import FLOATS, reference, run_tosa, tensor
from support.values import DTYPES

NUMPY = {**DTYPES, "i48": DTYPES["i64"], **{name: np.dtype(each) for name, each in FLOATS.items()}}


@dataclass
class Constant:
    """A scalar operand, such as a zero point."""

    value: int
    element: str

    def text(self):
        value = float(self.value) if "f" in self.element else self.value
        t = tensor([1], self.element)
        return f'"tosa.const"() <{{values = dense<{value}> : {t}}}> : () -> {t}', t


@dataclass
class Shape:
    values: list

    def text(self):
        t, values = f"!tosa.shape<{len(self.values)}>", tensor([len(self.values)], "index")
        return f'"tosa.const_shape"() <{{values = dense<{self.values}> : {values}}}> : () -> {t}', t


def arrays(**lists):
    return ", ".join(
        f"{name} = array<i64: {str(list(each))[1:-1]}>" for name, each in lists.items()
    )


def typed(values, element):
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray(values).astype(NUMPY[element])


def _element(array):
    return next(name for name, dtype in NUMPY.items() if dtype == array.dtype)


@dataclass
class Op:
    """The arrays among `operands` are the arguments of @main."""

    name: str
    operands: list
    shape: list
    element: str
    attributes: str = ""

    @property
    def inputs(self):
        return [each for each in self.operands if isinstance(each, np.ndarray)]

    def mlir(self, dynamic=()):
        """The first operand and the result hide their sizes along `dynamic`."""

        def hidden(shape):
            return ["?" if i in dynamic else size for i, size in enumerate(shape)]

        arguments, lines, types = {}, [], []
        for i, each in enumerate(self.operands):
            if isinstance(each, np.ndarray):
                arguments[i] = tensor(each.shape if i else hidden(each.shape), _element(each))
                types.append(arguments[i])
            else:
                text, t = each.text()
                lines.append(f"%v{i} = {text}")
                types.append(t)
        y, names = tensor(hidden(self.shape), self.element), [f"%v{i}" for i in range(len(types))]
        properties = self.attributes and f"<{{{self.attributes}}}>"
        return f""""func.func"() <{{sym_name = "main", function_type = ({", ".join(arguments.values())}) -> {y}}}> ({{
          ^bb0({", ".join(f"%v{i}: {t}" for i, t in arguments.items())}):
            {" ".join(lines)}
            %y = "tosa.{self.name}"({", ".join(names)}) {properties} : ({", ".join(types)}) -> {y}
            "func.return"(%y) : ({y}) -> ()
          }}) : () -> ()"""

    def _numbers(self, result):
        if self.element in FLOATS:
            return result.view(NUMPY[self.element]).astype(np.float32)
        return result

    def expected(self, directory):
        return self._numbers(reference(self.mlir(), self.inputs, directory))

    def actual(self):
        return self._numbers(run_tosa(self.mlir(), self.inputs)[0])
