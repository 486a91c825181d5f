"""Matmuls of a few rows and a factor that is no weight, as under torch.compile by default."""

import pytest
import torch
import torch.nn.functional as F
from eager import assert_agree
from torch.export import Dim

import upraise


def products(x, linear, conv1d, batched):
    return (
        F.linear(x, linear, linear[:, 0]).relu(),
        x @ conv1d,
        x @ batched.mT,
        x[:, :3] @ linear[:, :3].T,
    )


def operands(rows, depth, columns, dtype):
    """Small whole numbers, whose sums are exact in any order."""
    shapes = (rows, depth), (columns, depth), (depth, columns), (2, columns, depth)
    return [torch.randint(-2, 3, shape).to(dtype) for shape in shapes]


def kernels(compiled):
    return [step.kernel for step in compiled.report.steps]


@pytest.mark.parametrize(
    ("rows", "depth", "columns", "dtype"),
    [(1, 4101, 37, torch.float32), (14, 40, 4200, torch.bfloat16), (5, 259, 9, torch.float64)],
    ids=str,
)
def test_both_layouts_are_read_where_they_lie(rows, depth, columns, dtype):
    given = operands(rows, depth, columns, dtype)
    compiled = upraise.compile(products, given)
    assert kernels(compiled) == ["dots"] * 4
    given[1][-1, -1] = given[2][-1, -1] = torch.inf
    assert_agree(compiled, products, *given, atol=0, rtol=0)


def test_any_sizes_on_any_number_of_threads():
    m, k, n = Dim("m"), Dim("k", min=4), Dim("n")
    shapes = [{0: m, 1: k}, {0: n, 1: k}, {0: k, 1: n}, {1: n, 2: k}]
    compiled = upraise.compile(products, operands(4, 300, 99, torch.float32), dynamic_shapes=shapes)
    assert kernels(compiled) == ["dots"] * 4
    threads = torch.get_num_threads()
    for sizes in ((1, 4, 1), (2, 300, 99), (5, 33, 64), (11, 70, 4133), (205, 47, 1500)):
        given = operands(*sizes, torch.float32)
        assert_agree(compiled, products, *given, atol=0, rtol=0)
        given = [torch.randn_like(x) for x in given]
        expected = compiled(*given)
        try:
            torch.set_num_threads(threads + 2)
            torch.testing.assert_close(compiled(*given), expected, atol=0, rtol=0)
        finally:
            torch.set_num_threads(threads)


def test_many_rows_pay_for_packing():
    x, w = torch.randn(65, 8), torch.randn(8, 8)
    assert kernels(upraise.compile(torch.mm, (x, w))) == ["loops", "tile"]
