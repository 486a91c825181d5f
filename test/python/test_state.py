"""What a model changes in Python."""

import collections
import copy
import dataclasses
import functools
import itertools
import pickle
import random
import re
import time
import types

import numpy as np
import pytest
import torch
from eager import Holding
from torch import nn
from torch.export import Dim

import upraise

CALLS = 0


@dataclasses.dataclass(slots=True)
class Slotted:
    n: int = 0


def recurrent(m, x):
    m.h = x if m.h is None else m.h + x
    return m.h * 1


def paired(m, x):
    m.h = (m.h[1], m.h[0] + x)
    return m.h[0] * 1


def counting(m, x):
    m.h += 1
    return x * m.h


def warming_up(m, x):
    m.h += 1
    return x if m.h < 100 else -x


def first_time(m, x):
    first, m.h = m.h, False
    return x * 2 if first else x


def keeping_the_first_input(m, x):
    if m.h is None:
        m.h = torch.zeros(3)
        m.h[1:] = x[1:]
    return x - m.h


def caching_a_written_buffer(m, x):
    if m.h is None:
        m.h = m.total * 2
    return m.total.add_(x) + m.h


def initializing_from_data(m, x):
    if not m.h:
        m.total.copy_(x)
        m.h = True
    return x - m.total


def delaying(m, x):
    m.h = (x, *m.h[:-1])
    return m.h[-1] * 1


def windowed(m, x):
    m.h.append(x)
    return x if len(m.h) < 9 else m.h[-9]


def nested(m, x):
    m.h["a"][0].n += 1
    return x * (m.h["a"][0].n // 50)


def in_an_array(m, x):
    m.h[0] += 1
    return x * float(m.h[0] // 50)


def in_a_set(m, x):
    is_new = "seen" not in m.h
    m.h.add("seen")
    return x * is_new


def in_turn(m, x):
    m.h.move_to_end(first := next(iter(m.h)))
    return x * m.h[first]


def spelled(m, x):
    m.h += 1
    return x * (f"{m.h}" == "7")


def on_a_tensor(m, x):
    m.total.n = getattr(m.total, "n", 0) + 1
    return x * m.total.n


def created(m, x):
    m.h.sum = getattr(m.h, "sum", 0) + x
    return m.h.sum * 1


@pytest.mark.parametrize(
    ("step", "start", "name"),
    [
        (recurrent, None, "h"),
        (paired, (torch.zeros(3), torch.zeros(3)), "h"),
        (counting, 0, "h"),
        (warming_up, 0, "h"),
        (first_time, True, "h"),
        (keeping_the_first_input, None, "h"),
        (caching_a_written_buffer, None, "h"),
        (initializing_from_data, False, "h"),
        (delaying, (torch.zeros(3),) * 6, "h"),
        (windowed, [], "h[0]"),
        (windowed, collections.deque(maxlen=9), "h[0]"),
        (nested, {"a": [types.SimpleNamespace(n=0)]}, "h['a'][0].n"),
        (nested, {"a": (Slotted(),)}, "h['a'][0].n"),
        (in_an_array, np.zeros(2), "h"),
        (in_a_set, set(), "h"),
        (in_turn, collections.OrderedDict(a=1, b=2), "h['a']"),
        (spelled, 0, "h"),
        (on_a_tensor, None, "total.n"),
        (created, types.SimpleNamespace(), "h.sum"),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_an_attribute_that_later_calls_depend_on_is_refused_and_left_as_it_was(step, start, name):
    module, before = Holding(step, h=start, total=torch.zeros(3)), repr(start)
    message = re.escape(f"the model assigns to '0.{name}', which is no buffer")
    with pytest.raises(upraise.CompileError, match=rf"^\S*eager\.py:\d+: {message}"):
        upraise.compile(nn.Sequential(module), torch.ones(3))
    assert module.h is start and repr(start) == before


def test_a_module_in_two_places_is_watched():
    def step(m, x):
        m.total = m.total + x
        return m.total * 1

    module, x = nn.Sequential(*[Holding(step, total=torch.zeros(3))] * 2), torch.randn(3)
    compiled, twin = upraise.compile(module, x), copy.deepcopy(module)
    torch.testing.assert_close([compiled(x), compiled(x)], [twin(x), twin(x)])
    with pytest.raises(upraise.CompileError, match=r"assigns to '0\.h'"):
        upraise.compile(nn.Sequential(*[Holding(counting, h=0)] * 2), x)


def test_the_leaves_of_a_graph_module_are_watched():
    graph = torch.fx.symbolic_trace(nn.Sequential(nn.Identity()))
    graph.add_module("0", Holding(counting, h=0))
    with pytest.raises(upraise.CompileError, match=r"assigns to '0\.h'"):
        upraise.compile(graph, torch.ones(3))


def test_closures_globals_classes_and_defaults_are_state_too():
    total, log = 0, []

    def closure(x):
        nonlocal total
        total = total + x
        return total

    def helper():
        global CALLS
        CALLS += 1
        return CALLS

    class Shared(nn.Module):
        made = 0

        def count(self):
            type(self).made += 1

        def forward(self, x):
            self.count()
            return x * self.made

    def default(x, seen={}):  # noqa: B006
        return seen.setdefault("x", x) * 1

    steps = itertools.count()
    for function, message in [
        (closure, "assigns to 'total'"),
        (lambda x: x * helper(), "assigns to 'CALLS'"),
        (Shared(), "assigns to 'Shared.made'"),
        (default, r"assigns to '.*\['x'\]'"),
        (lambda x: log.append(x) or x, r"changes 'log\[1\]' in each call"),
        (lambda x: x * next(steps), "advances the iterator 'steps'"),
        (lambda x: x * time.time(), "computes something else each time"),
    ]:
        with pytest.raises(upraise.CompileError, match=message):
            upraise.compile(function, torch.ones(3))
    assert (total, CALLS, Shared.made, log) == (0, 0, 0, [])


def test_random_numbers_of_python_are_no_constants():
    own, numpys = random.Random(1), np.random.default_rng(1)
    before = pickle.dumps([random.getstate(), np.random.get_state(), own, numpys])
    for draw, name in [
        (random.random, "random"),
        (np.random.rand, "numpy.random"),
        (lambda: own.gauss(), "own"),
        (lambda: numpys.random(), "numpys"),
        (lambda: torch.manual_seed(5).initial_seed(), "torch.random"),
    ]:
        with pytest.raises(upraise.CompileError, match=f"random generator '{name}'"):
            upraise.compile(lambda x, draw=draw: x * draw(), torch.ones(3))
    assert pickle.dumps([random.getstate(), np.random.get_state(), own, numpys]) == before


@pytest.mark.parametrize(
    ("change", "name"),
    [
        (lambda cache, x: cache.update(k=cache["k"] + x), "cache['k']"),
        (lambda cache, x: cache.update(new=x), "cache['new']"),
        (lambda cache, x: cache["all"].append(x), "cache['all'][1]"),
        (lambda cache, x: cache["all"].pop(), "cache['all'][0]"),
    ],
)
def test_a_changed_argument_is_refused(change, name):
    def function(cache, x):
        change(cache, x)
        return x * 2

    x = torch.ones(2)
    with pytest.raises(upraise.CompileError, match=re.escape(f"changes its argument '{name}'")):
        upraise.compile(function, ({"k": x, "all": [x]}, x))


def test_an_input_keeps_its_rank():
    with pytest.raises(upraise.CompileError, match="changes the rank of an input"):
        upraise.compile(lambda x: x.unsqueeze_(0) * 2, torch.ones(2))


def test_an_assignment_to_data_is_refused_at_its_line():
    def step(m, x):
        m.total.data = m.total + x

    line = step.__code__.co_firstlineno + 1
    with pytest.raises(upraise.CompileError, match=rf"test_state\.py:{line}: .* the \.data of"):
        upraise.compile(Holding(step, total=torch.zeros(2)), torch.ones(2))


def test_a_buffer_may_not_become_the_alias_of_a_written_one():
    def step(m, x):
        result, m.a = m.b.add_(x) + m.a, m.b
        return result

    with pytest.raises(upraise.CompileError, match="makes the buffer 'a' share memory"):
        upraise.compile(Holding(step, a=torch.zeros(2), b=torch.zeros(2)), torch.ones(2))


def test_a_buffer_that_grows_is_refused():
    def step(m, x):
        m.past = torch.cat([m.past, x])
        return m.past.sum()

    with pytest.raises(upraise.CompileError, match=r"'0\.past', which .* gets another shape"):
        upraise.compile(nn.Sequential(Holding(step, past=torch.zeros(1))), torch.ones(2))


@pytest.mark.parametrize(
    "read", [lambda x, i: x[i], lambda x, i: x * i.tolist(), lambda x, i: x * int(i + 1)]
)
def test_a_tensor_that_python_reads_may_not_be_written(read):
    position = torch.tensor(0)

    def function(x):
        result = read(x, position)
        position.add_(1)
        return result

    with pytest.raises(upraise.CompileError, match="uses it as a Python value"):
        upraise.compile(function, torch.ones(3))
    assert position == 0


def test_compiling_writes_to_no_tensor():
    module, x = Holding(lambda m, x: x * m.plain[0].add_(1), plain=[torch.zeros(3)]), torch.ones(3)
    compiled = upraise.compile(module, x)
    assert not module.plain[0].any()
    assert [compiled(x)[0] for _ in range(2)] == [1, 2]


class Harmless(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.utils.spectral_norm(nn.Linear(3, 3)).eval()
        self.register_buffer("lazy", None)
        self.table, self.longest, self.masks, self.log, self.calls = None, 0, {}, [], 0
        self.offset = torch.ones(3, dtype=torch.float64)
        self.linear.register_forward_hook(self.keep)

    def keep(self, module, inputs, output):
        self.features = {"linear": output}

    @functools.cached_property
    def scale(self):
        return torch.tensor([1.0, 2.0, 3.0])

    @staticmethod
    @functools.cache
    def ramp():
        return torch.arange(3)

    def forward(self, x):
        if x.shape[0] > self.longest:
            self.longest, self.table = x.shape[0], x.new_zeros(x.shape[0], 3)
            self.table[:, 1] = torch.arange(x.shape[0])
        if x.dtype not in self.masks:
            self.masks[x.dtype] = self.linear.bias.exp()
        if self.lazy is None:
            self.lazy = torch.ones(3).cumsum(0)
        self.offset = self.offset.to(x.dtype)
        self.linear(x)
        y = self.features["linear"] * self.scale + self.table[: x.shape[0]] + self.offset
        self.last, self.shape = y, x.shape
        self.log.append(y)
        self.calls += 1
        return y * self.masks[x.dtype] + self.lazy + self.ramp()


def test_caches_and_attributes_that_are_only_written_are_legal():
    module = Harmless()
    twin, before = copy.deepcopy(module), dict(vars(module))
    with pytest.warns(UserWarning, match="changes the number 'calls'"):
        compiled = upraise.compile(module, torch.ones(4, 3), dynamic_shapes=[{0: Dim("n")}])
    assert vars(module).keys() == before.keys()
    assert all(vars(module)[name] is value for name, value in before.items())
    assert (module.masks, module.log, module.lazy) == ({}, [], None)
    for rows in (3, 7, 1):
        x = torch.randn(rows, 3)
        torch.testing.assert_close(compiled(x), twin(x))


def test_a_cache_of_the_first_size_is_refused():
    def step(m, x):
        if m.h is None:
            m.h = torch.ones(x.shape[0]).sum()
        return x / m.h

    with pytest.raises(upraise.CompileError, match="assigns to 'h'"):
        upraise.compile(Holding(step, h=None), torch.ones(3), dynamic_shapes=[({0: Dim("n")},)])


def test_a_model_that_fails_keeps_no_fake_tensor():
    def step(m, x):
        m.h.seen = x
        return x if x.sum() > 0 else -x

    module = Holding(step, h=types.SimpleNamespace())
    with pytest.raises(upraise.CompileError, match="depends on the values"):
        upraise.compile(module, torch.ones(3))
    assert not vars(module.h)


def test_a_model_that_changes_nothing_is_exported_once(monkeypatch):
    exports, export = [], torch.export.export
    monkeypatch.setattr(
        torch.export, "export", lambda *a, **k: exports.append(1) or export(*a, **k)
    )
    upraise.compile(nn.Sequential(nn.BatchNorm1d(3), nn.LSTM(3, 2)), (torch.ones(2, 3),))
    assert len(exports) == 1


def test_a_package_beside_its_metadata_may_keep_its_own_books(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "installed-1.0.dist-info").mkdir()
    for name in ("installed", "mine"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text(
            "LOG = []\ndef double(x):\n    LOG.append(1)\n    return x * 2\n"
        )
    x = torch.randn(3)
    assert upraise.compile(__import__("installed").double, x)(x).equal(x * 2)
    with pytest.raises(upraise.CompileError, match=r"__init__\.py:3: the model changes 'LOG"):
        upraise.compile(__import__("mine").double, x)


def test_an_error_in_such_a_package_starts_at_the_users_line(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "branching-1.0.dist-info").mkdir()
    (tmp_path / "branching").mkdir()
    (tmp_path / "branching/__init__.py").write_text("def f(x):\n    return x if x.sum() else -x\n")
    f = __import__("branching").f
    message = rf"(?s)^{re.escape(__file__)}:\d+: .*which leads to .*branching/__init__\.py:2"
    with pytest.raises(upraise.CompileError, match=message):
        upraise.compile(lambda x: f(x), torch.ones(3))
