"""Each output of a Winograd convolution is right to the rounding of its own window."""

import numpy as np
import pytest

from support.layers import CPUS, Network


def convolve(x, w):
    padded = np.pad(x.astype(np.float64), [(0, 0), (0, 0), (1, 1), (1, 1)])
    windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), axis=(2, 3))
    with np.errstate(invalid="ignore"):
        return np.einsum("nchwij,fcij->nfhw", windows, w.astype(np.float64))


def assert_right_in_each_window(model, x, w):
    model.prepare([w])
    (actual,), expected = model(x, threads=2), convolve(x, w)
    is_finite = np.isfinite(expected)
    np.testing.assert_array_equal(actual[~is_finite], expected[~is_finite])
    error, scale = abs(actual[is_finite] - expected[is_finite]), convolve(abs(x), abs(w))
    assert (error <= 1e-5 * scale[is_finite]).all()


def images(rng, shape):
    def random():
        return rng.standard_normal(shape).astype(np.float32)

    yield random()
    for value in (100, 1e6, -np.inf, np.nan):
        x = random()
        # In the first and the last channel, and in the last pixel, which a tile overhangs.
        x[0, 0, 0, 3] = x[0, -1, 5, 0] = x[-1, 1, -1, -1] = value
        yield x
    yield random() * (rng.random(shape[2:]) < 0.1)
    yield random() * np.logspace(-20, 20, shape[3], dtype=np.float32)
    # The transforms would overflow.
    yield np.sign(random()) * np.float32(3e38 / 9 / shape[1])


@pytest.mark.parametrize(
    ("shape", "cpu"),
    [*(((1, 17, 13, 14), cpu) for cpu in CPUS), ((2, 67, 7, 9), ""), ((1, 16, 12, 133), "")],
)
def test_uneven_inputs_and_weights(shape, cpu):
    net = Network()
    model = net.compile(net.conv(net.pad(net.input(*shape), 1), 19, 3), f"--cpu={cpu}")
    assert model.kernels == ["winograd"]
    w = net.weights[0].data.astype(np.float32)
    for x in images(net.rng, shape):
        assert_right_in_each_window(model, x, w)
    # A mask hides the pixels to come, whatever their size.
    masked = w * np.float32([[1, 1, 1], [1, 0, 0], [0, 0, 0]])
    x = net.arrays()[0].copy()
    x[..., :3, :] *= np.arange(shape[3]) % 5 > 2
    assert_right_in_each_window(model, x, masked)
    for value in (np.inf, np.nan, 1e37):
        w[18, 2, 1, 1] = value
        assert_right_in_each_window(model, net.arrays()[0], w)
