"""Where a program's result is poison or left open, as more ops of the same program."""

import functools

from support.spelling import Op

_WHOLE_TENSORS = ("along", "only", "swap", "dot")


class Undefined:
    def __init__(self, ops):
        self.ops = ops
        self.of = functools.cache(self._of)

    def _add(self, name, *operands, element="i1"):
        op = Op(name, list(operands), element)
        if op not in self.ops:
            self.ops.append(op)
        return self.ops.index(op)

    def _compare(self, predicate, x, number):
        return self._add(predicate, x, self._add(f"constant {number}", element=self.ops[x].element))

    def _any(self, masks):
        masks = [mask for mask in masks if mask is not None]
        return functools.reduce(lambda p, q: self._add("ori", p, q), masks) if masks else None

    def _own(self, op):
        """What `op` leaves open, whatever its operands do."""
        x, bits = op.operands, int(op.element.lstrip("bfi"))
        if op.name in ("fptosi", "fptoui"):
            low = -(2 ** (bits - 1)) if op.name == "fptosi" else 0
            wide = (
                x[0] if self.ops[x[0]].element == "f64" else self._add("extf", x[0], element="f64")
            )
            yield self._compare("cmpf.ule", wide, low - 1)
            yield self._compare("cmpf.uge", wide, low + 2**bits)
        if op.name in ("shli", "shrsi", "shrui"):
            yield self._compare("cmpi.uge", x[1], bits)
        if op.name in ("maxnumf", "minnumf"):
            yield self._add("andi", *(self._compare("cmpf.oeq", each, 0) for each in x))
        # Both show the sign of a NaN.
        if op.name in ("bitcast", "copysign") and "f" in self.ops[x[-1]].element:
            yield self._add("cmpf.uno", x[-1], x[-1])

    def always(self, index):
        mask = self.of(index)
        return self._add("constant 0") if mask is None else mask

    def _of(self, index):
        """The op that is true where that one is undefined, or None."""
        op = self.ops[index]
        masks, false = [self.of(each) for each in op.operands], self._add("constant 0")
        kind, *rest = op.name.split(".")
        if kind == "along" and rest[0] in ("maxnumf", "minnumf"):
            masks.append(self._compare("cmpf.oeq", op.operands[0], 0))
        if kind in _WHOLE_TENSORS and (some := self._any(masks)) is not None:
            return (
                self._add(op.name, some)
                if kind == "swap"
                else self._add("along.ori.012", some, false)
            )
        if kind == "select" and masks[1:] != [None, None]:
            arms = map(self.always, op.operands[1:])
            return self._any([masks[0], self._add("select", op.operands[0], *arms)])
        return self._any([*masks, *self._own(op)])
