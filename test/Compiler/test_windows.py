"""Winograd, depthwise convolutions and pools against NumPy in f64."""

import numpy as np
import pytest

from support.layers import CPUS, Network
from support.values import assert_close


@pytest.mark.parametrize("cpu", CPUS[-2:])
@pytest.mark.parametrize(
    ("image", "channels"),
    [
        ((1, 16, 16, 12), 16),
        ((2, 21, 13, 19), 35),
        ((1, 130, 30, 33), 70),
        ((3, 17, 7, 5), 18),
    ],
)
def test_winograd(image, channels, cpu):
    net = Network()
    y = net.relu(net.conv(net.pad(net.input(*image), 1), channels, 3))
    assert net.check(y, f"--cpu={cpu}", roundings=200).report["lowered"]["Winograd"] == 1


@pytest.mark.parametrize(
    ("channels", "stride", "dilation", "flag"),
    [
        (16, 1, 1, "--winograd=false"),
        (16, 1, 1, "--fp=exact"),
        (16, 2, 1, "--winograd"),
        (16, 1, 2, "--winograd"),
        (3, 1, 1, "--winograd"),
    ],
)
def test_where_winograd_is_not_used(channels, stride, dilation, flag):
    net = Network()
    y = net.conv(net.input(1, channels, 18, 18), 16, 3, stride, dilation)
    assert net.check(y, flag).kernels == ["tile"]


def test_winograd_keeps_a_nan_inside_its_image():
    net = Network()
    y = net.conv(net.input(2, 16, 14, 14), 16, 3)
    (x,) = net.arrays()
    x[0, 3, 5, 5] = np.nan
    (actual,) = net.compile(y)(x)
    assert np.isnan(actual[0, :, 3:6, 3:6]).all()
    assert_close(actual[1], y.data[1], 200)


@pytest.mark.parametrize("cpu", CPUS[-2:])
@pytest.mark.parametrize("layer", ["depthwise", "max_pool"])
@pytest.mark.parametrize(
    ("image", "side", "stride", "dilation"),
    [((1, 16, 9, 9), 3, 1, 1), ((2, 21, 70, 37), 5, 2, 1), ((1, 3, 25, 26), 9, 1, 2)],
)
def test_window(layer, image, side, stride, dilation, cpu):
    net = Network()
    y = getattr(net, layer)(net.pad(net.input(*image), 1), side, stride, dilation)
    assert net.check(y, f"--cpu={cpu}").kernels == ["window"]


def test_a_pool_keeps_nans_and_orders_zeros():
    net = Network()
    model = net.compile(net.max_pool(net.input(1, 1, 2, 6), 2, 2))
    x = np.array([[[[np.nan, 1, -0.0, 0.0, -np.inf, -0.0], [2, 3, -1, -0.0, -5, -0.0]]]], "f4")
    actual = model(x)[0].ravel()
    np.testing.assert_array_equal(actual, [np.nan, 0, 0])
    assert np.signbit(actual[1:]).tolist() == [False, True]
