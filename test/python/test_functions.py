"""Elementary and special functions, which run on vectors."""

import math

import numpy as np
import torch

import upraise

EDGES = [0, 0.5, 1, 2, 3, 8, 1e-45, 1e-38, 1e-8, 1 - 2**-24, 89.4, 2e6, 2**24, 3e38, math.inf]
EDGES = torch.tensor([*EDGES, *(-each for each in EDGES), -0.0, math.nan])


def test_functions_of_f32_are_within_an_ulp():
    names = "log log2 log10 log1p expm1 erfc sin cos tan asin acos atan sinh cosh asinh acosh atanh"

    def functions(x, y):
        return [getattr(x, name)() for name in names.split()] + [x.pow(y), x.atan2(y), x.fmod(y)]

    torch.manual_seed(0)
    bits = torch.randint(-(2**31), 2**31, (2, 4096), dtype=torch.int32).view(torch.float32)
    ordinary = torch.randn(2, 4099) * torch.logspace(-1, 2, 4099)
    x, y = torch.cat([torch.cartesian_prod(EDGES, EDGES).T, bits, ordinary], 1)
    *wanted, _ = functions(x.double(), y.double())
    with np.errstate(invalid="ignore"):
        wanted.append(torch.from_numpy(np.fmod(x.numpy(), y.numpy())))
    for got, want in zip(upraise.compile(functions, (x, y))(x, y), wanted, strict=True):
        assert torch.equal(got.isnan(), want.isnan())
        ours, theirs = (each.float()[~want.isnan()].view(torch.int32) for each in (got, want))
        assert (ours.long() - theirs).abs().max() <= 1


def test_special_functions_need_no_plain_loops():
    names = "i0 i1e modified_bessel_k0 scaled_modified_bessel_k1 erfinv ndtri gammaln psi"

    def functions(x):
        return [getattr(torch.special, name)(x) for name in names.split()]

    x = torch.cat([torch.linspace(-29.9, 30, 777), torch.rand(200)]).double()
    x = torch.cat([x, 10 ** -torch.arange(1, 300, 7).double()])
    compiled = upraise.compile(functions, (x,))
    torch.testing.assert_close(compiled(x), functions(x), rtol=1e-10, atol=1e-12, equal_nan=True)
    assert {step.kernel for step in compiled.report.steps} == {"loops"}
