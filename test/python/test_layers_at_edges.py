"""Norms, bags and losses on numbers that are not finite, or far from 1."""

import math

import pytest
import torch
import torch.nn.functional as F
from eager import assert_agree, check
from torch import nn
from torch.export import Dim

import upraise

INF, NAN = math.inf, math.nan


def norms(x):
    return (
        F.group_norm(x, 2, eps=1e-30),
        F.instance_norm(x, eps=1e-30),
        F.batch_norm(x, None, None, training=True, eps=1e-30),
    )


@pytest.mark.parametrize("sizes", [None, [{0: Dim.AUTO, 2: Dim.AUTO}]], ids=["static", "dynamic"])
def test_norms_hold_far_from_one(sizes):
    noise = torch.randn(3, 4, 77)
    compiled = upraise.compile(norms, (noise,), dynamic_shapes=sizes)
    for value in (0.1, 3.3, 1234.567):
        assert not any(y.any() for y in compiled(torch.full_like(noise, value)))
    # In f32, eager itself loses these.
    for x in (noise + 1e5, noise * 1e19, noise * 1e-12):
        exact = [y.float() for y in norms(x.double())]
        torch.testing.assert_close(list(compiled(x)), exact)
    noise[0, 0, 5], noise[2, 3, 0] = INF, NAN
    assert_agree(compiled, norms, noise)


def test_a_norm_of_a_dynamic_image_is_one_op():
    def function(x):
        return norms(x[..., 1:, 2:])

    sizes = [dict.fromkeys((0, 2, 3), Dim.AUTO)]
    compiled = upraise.compile(function, (torch.ones(2, 4, 6, 7),), dynamic_shapes=sizes)
    assert compiled.report.named_ops == {"up.layer_norm": 2, "up.group_norm": 1}
    assert_agree(compiled, function, torch.randn(3, 4, 9, 5))


def test_running_statistics_of_any_kind():
    def function(x, mean, variance, weight, bias):
        return F.batch_norm(x, mean, variance, weight, bias, eps=2**-10)

    edges = torch.tensor([-INF, -2, -(2**-10), 0, 3, INF, NAN])
    channels = torch.cartesian_prod(*[edges] * 4).T.contiguous()
    check(function, edges.repeat(1, channels.shape[1], 1), *channels)


def test_a_batch_norm_in_training_updates_its_statistics():
    def function(x, mean, variance, weight):
        return F.batch_norm(x, mean, variance, weight, None, True, 0.3)

    check(function, torch.randn(3, 4, 5), *torch.rand(3, 4))


def test_an_infinite_weight_of_a_group_norm_is_refused():
    x = torch.randn(2, 4, 5)
    compiled = check(lambda x, w: F.group_norm(x, 2, w), x, torch.tensor([1, NAN, 0, -2]))
    with pytest.raises(RuntimeError, match=r"edges\.py:\d+.*a weight of this norm is infinite"):
        compiled(x, torch.tensor([1, INF, 0, -2]))


def test_a_weight_of_a_transposed_convolution_does_not_spread():
    x, weight = torch.randn(2, 3, 5, 5), torch.randn(3, 2, 3, 3)
    unstrided = check(lambda x, w: F.conv_transpose2d(x, w, padding=1), x, weight)
    weight[0, 0, 0, 0], weight[1, 1, 2, 1] = INF, NAN
    check(lambda x, w: F.conv_transpose2d(x, w, stride=2, padding=1), x, weight)
    with pytest.raises(RuntimeError, match=r"edges\.py:\d+.*a weight .* is not finite"):
        unstrided(x, weight)


def test_the_maximum_of_a_bag_keeps_only_a_first_nan():
    def function(table, rows, starts):
        modes = ["max", "sum", "mean"]
        return [F.embedding_bag(rows, table, starts, mode=mode, padding_idx=3) for mode in modes]

    table = torch.tensor([[NAN, 1, -INF], [2, NAN, -INF], [3, -3, -INF], [NAN, NAN, NAN]])
    check(function, table, torch.tensor([0, 1, 2, 3, 2, 1, 0, 3]), torch.tensor([0, 3, 3, 7]))


def test_the_mode_of_a_nan_is_refused():
    compiled = check(lambda x: x.mode()[0], torch.tensor([INF, 2, INF, -INF]))
    with pytest.raises(RuntimeError, match=r"edges\.py:\d+.*mode has met a NaN"):
        compiled(torch.tensor([2, NAN, 2, 1]))


def test_margin_losses_skip_nans():
    def function(x, labels, weight):
        each = nn.MultiMarginLoss(2, 0.5, weight, reduction="none")(x, labels[:, 0])
        several = F.multilabel_margin_loss(x, labels, reduction="none")
        return each, several, F.multi_margin_loss(x[0], labels[0, 0])

    x = torch.tensor([[NAN, 1, 2, 3], [0, NAN, 2, -INF], [INF, 0.5, INF, 1]])
    labels = torch.tensor([[1, -1, 0, 0], [1, 0, 0, -1], [0, 3, -1, 2]])
    check(function, x, labels, torch.tensor([1, 2, 3, 0.5]))


def test_a_soft_margin_overflows_in_f16():
    x = torch.tensor([-100, -12, 0, 3, NAN]).half()
    check(lambda x, y: F.soft_margin_loss(x, y, reduction="none"), x, x.new_ones(5))


def test_distances_between_rows_that_are_not_finite():
    def function(x):
        return [(torch.cdist(x, x, p), F.pdist(x, p)) for p in (0, 0.5, 1, 2, INF)]

    check(function, torch.tensor([[NAN, 1, 0], [INF, 2, 0], [INF, -3, 0.5], [0, 1, 0], [4, 5, 6]]))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x, i: x.index_add(0, i, x[:2, :1]), r"a source of the shape \[2, 1\]"),
        (lambda x, i: torch.bucketize(x, x), "boundaries of 2 dimensions"),
    ],
)
def test_shapes_that_eager_rejects(function, message):
    with pytest.raises(upraise.CompileError, match=rf"edges\.py:\d+.*{message}"):
        upraise.compile(function, (torch.ones(3, 3), torch.tensor([0, 1])))
