"""Forks, signals, and what a callback finds around it."""

import ctypes
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from eager import assert_agree, check
from torch import nn

import upraise

# Large enough for eager to use its threads.
LARGE = 1 << 17
# What the op `visit` does beside copying.
visitors = []


@torch.library.custom_op("upraise_test::visit", mutates_args=())
def visit(x: torch.Tensor) -> torch.Tensor:
    for visitor in visitors:
        visitor(x)
    return x.clone(memory_format=torch.contiguous_format)


visit.register_fake(lambda x: x.new_empty(x.shape))


@torch.library.custom_op("upraise_test::square", mutates_args=())
def square(x: torch.Tensor, widens: bool) -> torch.Tensor:
    return (x @ x).float() if widens else x @ x


square.register_fake(lambda x, widens: torch.empty_like(x))


@pytest.fixture(autouse=True)
def two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)
    visitors.clear()


class Total(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("total", torch.zeros(LARGE))

    def forward(self, x):
        return self.total.add_(visit(x * 2)) + 1


def passes_in_a_child(function):
    child = multiprocessing.get_context("fork").Process(target=function)
    child.start()
    child.join(120)
    child.kill()
    return child.exitcode == 0


def test_a_child_calls_and_compiles_on_several_threads():
    x = torch.ones(LARGE)
    compiled = upraise.compile(Total(), (x,))
    assert compiled(x).unique().tolist() == [3]

    def work():
        assert compiled(x).unique().tolist() == [5]
        check(lambda x: x.T * 3, x.view(256, -1))

    assert passes_in_a_child(work)
    work()


def test_a_child_is_not_held_up_by_the_other_threads_of_its_parent():
    x, arrived = torch.ones(LARGE), threading.Semaphore(0)
    forking, finished = threading.Event(), threading.Event()
    compiled = upraise.compile(Total(), (x,))

    def linger(until):
        arrived.release()
        until.wait()

    def work():
        visitors.clear()
        assert compiled(x).unique().tolist() == [3]
        check(nn.Linear(4, 3), x[:4])

    visitors.append(lambda _: linger(finished))
    os.register_at_fork(before=forking.set)
    with ThreadPoolExecutor(2) as pool:
        try:
            pool.submit(compiled, x)
            assert arrived.acquire(timeout=120)
            pool.submit(upraise.compile, lambda x: linger(forking) or x + 1, (x,))
            assert arrived.acquire(timeout=120)
            assert passes_in_a_child(work)
        finally:
            forking.set()
            finished.set()


LATE = """
import ctypes, os, signal
gomp = ctypes.CDLL("libgomp.so.1")
gomp.GOMP_parallel(ctypes.CDLL(None).getpid, None, 2, 0)
for generation in range(2):
    if child := os.fork():
        os._exit(os.waitpid(child, 0)[1] != 0)
    signal.alarm(120)
    from support.layers import Network
    net = Network()
    model = net.compile(net.linear(net.input(40, 64), 200))
    assert (model(*net.arrays(), threads=2)[0] == model(*net.arrays())[0]).all()
"""


def test_a_child_that_loads_the_runtime_after_its_parent_has_used_threads():
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", LATE], env=environment, check=True)


def test_ctrl_c_ends_a_run_between_kernels_and_nothing_is_written():
    def function(x, count):
        count.add_(1)
        for _ in range(30):
            x = (x @ x).tanh()
        return x

    size = torch.export.Dim("size")
    example = torch.ones(4, 4), torch.zeros(1)
    compiled = upraise.compile(function, example, dynamic_shapes=[{0: size, 1: size}, None])
    x, count, ticks = torch.ones(2500, 2500), torch.ones(1), []

    def tick(*_):
        # The signals that come while Python waits for native code count as one.
        ticks.append(None)
        if len(ticks) == 3:
            raise KeyboardInterrupt

    handler = signal.signal(signal.SIGVTALRM, tick)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.05, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            compiled(x, count)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
    assert count == 1
    assert_agree(compiled, function, torch.randn(40, 40).abs(), torch.zeros(1))


def test_ctrl_c_in_a_callback_reaches_the_caller():
    model, x = Total(), torch.ones(LARGE)
    compiled = upraise.compile(model, (x,))
    visitors.append(lambda _: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        compiled(x)
    assert not model.total.any()
    visitors.clear()
    assert compiled(x).unique().tolist() == [3]


def surroundings(x):
    level = ctypes.CDLL("libgomp.so.1").omp_get_level()
    autocast = torch.is_autocast_enabled("cpu") and torch.get_autocast_dtype("cpu")
    return level, torch.get_num_threads(), x.stride(), autocast


@pytest.mark.parametrize("way", ["upraise.compile", "torch.compile"])
def test_a_callback_has_eagers_threads_strides_and_autocast(way):
    def function(x):
        y = x + 1
        views = [y, y.T, y[:, ::2], y[:1].expand(x.shape), y.unfold(1, 3, 1)]
        with torch.autocast("cpu", torch.float16):
            inside = visit(y), square(y[:, :1].expand(-1, x.shape[0]), True)
        return [visit(view) for view in views], inside

    if way == "torch.compile":
        torch.compiler.reset()
        compiled = torch.compile(
            function, backend="upraise", dynamic=True, options={"strict": True}
        )
    else:
        shapes = [{0: torch.export.Dim("rows", min=2)}]
        compiled = upraise.compile(function, (torch.ones(4, 6),), dynamic_shapes=shapes)
    seen = []
    visitors.append(lambda x: seen.append(surroundings(x)))
    assert_agree(compiled, function, torch.randn(5, 6))
    assert len(seen) == 12
    assert seen[:6] == seen[6:]


def test_a_dtype_that_autocast_changes_unannounced():
    def function(x):
        with torch.autocast("cpu"):
            return square(x, False) + 1

    x = torch.randn(4, 4)
    with pytest.raises(RuntimeError, match=r"'upraise_test.square' gave a torch.bfloat16 .* rule"):
        upraise.compile(function, (x,))(x)
    with pytest.warns(UserWarning, match="runs in eager PyTorch"):
        assert_agree(torch.compile(function, backend="upraise"), function, x)


def test_calls_of_one_shape_share_nothing_but_their_description():
    table, sizes = torch.randn(50, 3), [{0: torch.export.Dim("n")}]
    compiled = upraise.compile(lambda at: table[at], (torch.arange(4),), dynamic_shapes=sizes)

    def call(number):
        at = torch.randint(50, (number // 4 + 1,))
        if number % 4 == 1:
            with pytest.raises(RuntimeError, match="index out of range"):
                compiled(at + 50)
        return weakref.ref(at), compiled(at), table[at]

    with ThreadPoolExecutor(4) as threads:
        for given, got, want in list(threads.map(call, range(1200))):
            assert given() is None
            assert torch.equal(got, want)
