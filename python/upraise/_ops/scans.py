"""Running sums, products and extremes."""

from torch import Tensor

from upraise._ops.build import at_least_1d, axis, cpu_op, real_only, reinterpreted
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers


def _scan(out: Tensor, x: Tensor, dim: int, combiner: str) -> Tensor:
    lines = reinterpreted(at_least_1d(x)) if x.is_complex() else at_least_1d(x)
    if combiner not in ("sum", "product"):
        real_only(x)
    combiner = "complex_product" if combiner == "product" and x.is_complex() else combiner
    how = {"axis": axis(x, dim), "combiner": combiner, "is_unsigned": not x.dtype.is_signed}
    result = cpu_op("scan", [lines], lines.shape, out.dtype.to_real(), **how)
    return reshaped(reinterpreted(result) if x.is_complex() else result, out.shape)


lowers("cumsum")(lambda out, x, dim, _: _scan(out, x.to(out.dtype), dim, "sum"))
lowers("cumprod")(lambda out, x, dim, _: _scan(out, x.to(out.dtype), dim, "product"))
lowers("logcumsumexp")(lambda out, x, dim: _scan(out, x, dim, "log_sum_exp"))
lowers("cummax")(lambda o, x, dim: (_scan(o[0], x, dim, "max"), _scan(o[1], x, dim, "argmax")))
lowers("cummin")(lambda o, x, dim: (_scan(o[0], x, dim, "min"), _scan(o[1], x, dim, "argmin")))
