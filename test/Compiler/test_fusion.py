"""What shares a kernel, what is folded into weights, and what must stay apart."""

import numpy as np

from support.layers import Network


def test_pad_convolution_relu_and_unpad_are_one_kernel():
    net = Network()
    y = net.unpad(net.relu(net.conv(net.pad(net.input(1, 5, 13, 18), 2), 21, 3)), 1)
    model = net.check(y)
    assert (model.kernels, model.report["arena_bytes"]) == (["tile"], 0)


def test_a_residual_block_is_its_convolutions():
    net = Network()
    x = net.input(2, 6, 9, 9)
    y = net.relu(net.batch_norm(net.conv(net.pad(x, 1), 7, 3)))
    y = net.batch_norm(net.depthwise(net.pad(y, 1), 3))
    y = net.relu(net.apply("add", net.batch_norm(net.conv(y, 6, 1)), x))
    model = net.check(y)
    assert model.kernels == ["tile", "window", "tile"]
    assert model.report["lowered"]["FoldShift"] == 3


def test_a_shift_for_each_row_is_not_folded():
    net = Network()
    model = net.check(net.per_channel("add", net.linear(net.input(8, 8), 8), along=0))
    assert model.kernels == ["tile"]
    assert "FoldShift" not in model.report["lowered"]


def test_sums_with_a_second_user_keep_their_bias():
    net = Network()
    y = net.linear(net.input(8, 8), 8)
    model = net.check(net.apply("add", net.per_channel("add", y), y))
    assert "FoldShift" not in model.report["lowered"]


def test_exact_mode_folds_nothing():
    net = Network()
    model = net.check(net.batch_norm(net.linear(net.input(8, 8), 8)), "--fp=exact")
    assert "FoldShift" not in model.report["lowered"]


def test_a_map_before_a_kernel_is_computed_as_it_is_read():
    net = Network()
    y = net.conv(net.pad(net.relu(net.batch_norm(net.input(1, 5, 12, 12))), 1), 9, 3)
    assert net.check(y).kernels == ["tile"]


def test_a_map_with_two_users_runs_once():
    net = Network()
    x = net.relu(net.input(7, 9))
    y = net.apply("add", net.linear(x, 5), net.linear(x, 5))
    assert net.check(y).kernels == ["loops", "tile", "tile"]


def test_work_on_weights_is_done_ahead():
    net = Network()
    w = net.relu(net.matmul(net.weight(6, 7), net.weight(7, 8)))
    bias = net.softmax(net.weight(5, 8))
    assert net.check(net.apply("add", net.matmul(net.input(5, 6), w), bias)).kernels == ["tile"]


def test_a_deep_network_has_the_kernels_and_the_arena_of_a_shallow_one():
    def build(layers):
        net = Network()
        x = net.input(12, 32)
        for _ in range(layers):
            x = net.layer_norm(net.apply("add", net.linear(net.relu(net.linear(x, 8)), 32), x))
        model = net.compile(x)
        assert len(model.kernels) == 3 * layers
        np.testing.assert_allclose(model(*net.arrays())[0], x.data, atol=1e-4)
        return model.report["kernels"], model.report["arena_bytes"]

    assert build(120) == build(3)
