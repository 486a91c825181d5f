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


def test_special_functions_of_f32_are_those_of_f64_rounded():
    def functions(a, x, y):
        names = "i0 i1e bessel_j0 bessel_y1"
        gammas = torch.igamma(a, x), torch.igammac(a, x)
        return *gammas, y.erfinv(), *(getattr(torch.special, f)(x) for f in names.split())

    a = torch.logspace(-2, 3, 41)[:, None].repeat(1, 50)
    given = a, a * torch.linspace(0, 2.5, 50), torch.linspace(-9, 9, 500).tanh()
    narrow, wide = upraise.compile(functions, given), [each.double() for each in given]
    assert {step.kernel for step in narrow.report.steps} == {"loops"}
    exact = upraise.compile(functions, wide)(*wide)
    torch.testing.assert_close(exact[:3], functions(*wide)[:3], rtol=1e-8, atol=1e-300)
    wanted = [each.float() for each in exact]
    torch.testing.assert_close(list(narrow(*given)), wanted, rtol=3e-7, atol=3e-8)


def test_small_singular_values_and_eigenvalues_keep_their_digits():
    def function(x):
        return torch.linalg.svdvals(x), torch.linalg.eigvalsh(x)

    torch.manual_seed(0)
    x = torch.randn(5, 9, 9, dtype=torch.float64)
    x[1] = x[1].triu().tril(1) * torch.logspace(0, -40, 9, dtype=x.dtype)
    x[2], x[3] = torch.tensor([3, -1e-30, 0, 3, -0.0, 1, 2, -7, 1e-9]).diag(), 0
    wanted = function(x)
    x[4, 5, 2] = math.inf
    for got, want in zip(upraise.compile(function, (x,))(x), wanted, strict=True):
        torch.testing.assert_close(got[:4], want[:4], rtol=1e-11, atol=0)
        assert got[4].isnan().all()
