"""Recurrent layers, and PyTorch's loops and branches on data."""

import signal

import pytest
import torch
from eager import Holding, assert_agree, scaled
from torch import nn
from torch._higher_order_ops import associative_scan, scan, while_loop
from torch._higher_order_ops.map import map as map_rows
from torch.export import Dim

import upraise


def kernels_of(compiled):
    return [step.kernel for step in compiled.report.steps]


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(5, 7, 2, bidirectional=True, proj_size=3, batch_first=True)
        self.gru = nn.GRU(6, 4, bias=False, batch_first=True)
        self.relu = nn.RNN(4, 3, nonlinearity="relu").double()
        self.tanh = nn.RNN(4, 3, batch_first=True)

    def forward(self, x, h):
        x, states = self.lstm(x)
        x, h = self.gru(x, h)
        return states, h, self.relu(x.transpose(0, 1).double()), self.tanh(x)


@pytest.mark.filterwarnings("ignore:LSTM with projections")
def test_recurrent_layers_take_any_length_and_batch():
    def inputs(batch, length):
        return torch.randn(batch, length, 5), torch.randn(1, batch, 4)

    model, batch = Recurrent(), Dim("batch")
    sizes = [{0: batch, 1: Dim("length")}, {1: batch}]
    compiled = upraise.compile(model, inputs(2, 3), dynamic_shapes=sizes)
    assert "general" not in kernels_of(compiled)
    for shape in (1, 1), (2, 2), (7, 41):
        assert_agree(compiled, model, *inputs(*shape), rtol=1e-5, atol=1e-5)


def test_a_step_in_a_loop_counts_all_of_its_trips():
    model, x = nn.LSTM(8, 16).bfloat16(), torch.randn(9, 2, 8).bfloat16()
    compiled = upraise.compile(model, (x,))
    assert_agree(compiled, model, x, rtol=0.02, atol=0.02)
    inputs, hidden = (step.flops for step in compiled.report.steps if step.kernel == "tile")
    assert (round(inputs / (18 * 64 * 16)), round(hidden / (18 * 64 * 32))) == (1, 1)


def test_recurrent_layers_under_autocast():
    def f(m, x):
        plain = m.rnn(x)
        with torch.autocast("cpu"):
            narrow = m.rnn(x)
            return plain, narrow, m.lstm(x), m.gru(narrow[0]), m.gru(narrow[0], x[:1])

    model = Holding(f, rnn=nn.RNN(4, 4), lstm=nn.LSTM(4, 4, proj_size=2), gru=nn.GRU(4, 4))
    x = torch.randn(3, 2, 4)
    # Not each CPU has oneDNN's LSTM in bf16.
    with torch.backends.mkldnn.flags(enabled=False, allow_tf32=None):
        assert_agree(upraise.compile(model, (x,)), model, x, rtol=0.03, atol=0.03)


def test_a_side_of_a_branch_that_keeps_the_state():
    def step(h, x):
        return torch.cond(x[0] > 0, lambda: h * 2 + x, lambda: h.clone(), ()), x[:0] + 1

    xs = torch.tensor([[1.0], [-1], [-1], [2], [-1]])
    compiled = upraise.compile(lambda h, xs: scan(step, h, xs), (torch.ones(1), xs))
    torch.testing.assert_close(compiled(torch.ones(1), xs), (torch.tensor([8.0]), xs[:, :0]))


def test_checks_leave_a_loop_with_their_product():
    def f(h, keys, rows):
        return scan(lambda h, at: (h * 2 + torch.zeros(2, 3).index_add(0, at, rows), None), h, keys)

    inputs = torch.zeros(2, 3), torch.tensor([[0, 1, 1], [0, 0, 0]]), torch.ones(3, 3)
    compiled = upraise.compile(f, inputs)
    assert "general" not in kernels_of(compiled)
    assert compiled(*inputs)[0].tolist() == [[5] * 3, [4] * 3]
    with pytest.raises(RuntimeError, match=r"test_loops.py:\d+.*index out of range"):
        compiled(inputs[0], inputs[1] * 2, inputs[2])


def test_a_scan_projects_all_inputs_before_its_loop():
    into, within = nn.Sequential(nn.LayerNorm(8), nn.Linear(8, 16)), nn.Linear(16, 16)

    def step(h, x):
        h = (into(x) + within(h)).softmax(-1)
        return h, h.sum(0)

    def looped(h, xs):
        items = []
        for x in xs:
            h, item = step(h, x)
            items.append(item)
        return h, torch.stack(items)

    model = Holding(lambda _, h, xs: scan(step, h, xs), into=into, within=within)
    h, xs = torch.randn(2, 16), torch.randn(5, 2, 8)
    compiled = upraise.compile(model, (h, xs), dynamic_shapes=[(None, {0: Dim("length")})])
    kernels = kernels_of(compiled)
    assert kernels[: kernels.index("copy")].count("tile") == 1
    assert compiled.report.named_ops == {"up.layer_norm": 1, "up.softmax": 1}
    for length in 1, 2, 33:
        assert_agree(compiled, looped, h, torch.randn(length, 2, 8))


def test_map_and_scans_that_give_only_items_or_none():
    def f(x, w):
        x = x + scan(lambda total, row: (total + row, None), w[0] * 0, x)[0]
        return map_rows(lambda row, w: (row @ w).relu(), x, w), associative_scan(
            torch.maximum, x, 0
        )

    def plain(x, w):
        x = x + x.sum(0)
        return (x @ w).relu(), x.cummax(0).values

    x, w = torch.randn(6, 4), torch.randn(4, 4)
    assert_agree(upraise.compile(f, (x, w)), plain, x, w)


def test_a_loop_up_to_a_dynamic_size():
    def f(x):
        def step(i, rows):
            rows = rows.index_copy(0, i[None], rows.sum(0, keepdim=True))
            return i + 1, rows.index_put((i[None],), rows[i[None]] - 1)

        return while_loop(lambda i, _: i < x.shape[0], step, (torch.tensor(0), x))[1]

    sizes = [{0: Dim.AUTO, 1: Dim.AUTO}]
    compiled = upraise.compile(f, (torch.ones(5, 4),), dynamic_shapes=sizes)
    assert compiled(torch.ones(3, 2)).tolist() == [[2, 2], [3, 3], [5, 5]]
    assert kernels_of(compiled).count("scatter") == 2


def rows_until(limit, table):
    """Nests a branch and a callback in a loop, which reads and writes at its counter."""

    def step(i, total, rows):
        total = total + table[i]
        total = torch.cond(total.sum() > 0, lambda t: scaled(t, -0.5), lambda t: t.tanh(), (total,))
        rows = rows.clone()
        rows[i] = total
        return i + 1, total, rows

    start = 0, torch.zeros(3), torch.zeros(8, 3)
    return while_loop(lambda i, *_: limit > i, step, start)[1:]


def test_a_loop_with_a_branch_and_a_callback():
    table = torch.randn(6, 3)
    compiled = upraise.compile(rows_until, (torch.tensor(2), table))
    total, rows = torch.zeros(3), torch.zeros(8, 3)
    for i in range(6):
        torch.testing.assert_close(compiled(torch.tensor(i), table), (total, rows))
        total = total + table[i]
        rows[i] = total = total * -0.5 if total.sum() > 0 else total.tanh()
    with pytest.raises(RuntimeError, match=r"test_loops.py:\d+.*ends after its tensor"):
        compiled(torch.tensor(7), table)


def test_a_signal_ends_an_endless_loop_and_undoes_its_writes():
    def f(state, step):
        state[0] = 5
        return while_loop(lambda x: x < 3, lambda x: (x + step,), (torch.zeros(()),))[0]

    def interrupt(*_):
        raise KeyboardInterrupt

    state = torch.zeros(4)
    compiled = upraise.compile(f, (state.clone(), torch.tensor(1.0)))
    old = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.15)
    with pytest.raises(KeyboardInterrupt):
        compiled(state, torch.tensor(0.0))
    signal.signal(signal.SIGVTALRM, old)
    assert not state.any()
    assert compiled(state, torch.tensor(2.0)) == 4
    assert state[0] == 5


def test_loops_under_torch_compile():
    def f(x, w):
        last, sums = scan(lambda h, row: ((h @ w).tanh() + row, h.sum()), x[0] * 2, x)
        return sums, while_loop(lambda y: y.norm() > 0.1, lambda y: (y / 2,), (last,))[0]

    def plain(x, w):
        h, sums = x[0] * 2, []
        for row in x:
            sums.append(h.sum())
            h = (h @ w).tanh() + row
        while h.norm() > 0.1:
            h = h / 2
        return torch.stack(sums), h

    reports, w = [], torch.randn(4, 4) / 4
    options = {"strict": True, "on_report": reports.append}
    compiled = torch.compile(f, backend="upraise", dynamic=True, options=options)
    with torch.no_grad():
        for length in 3, 20:
            assert_agree(compiled, plain, torch.randn(length, 4), w)
    assert len(reports) == 1
