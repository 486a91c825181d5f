"""save, load, pickles and copies, and how calls bind. One compiled model serves many cases."""

import collections
import contextlib
import copy
import dataclasses
import errno
import io
import itertools
import os
import pickle
import platform
import shutil
import struct
import subprocess
import sys
import types
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import torch
from eager import Holding, scaled
from torch import nn
from torch.export import Dim
from torch.testing import assert_close
from torch.utils import _pytree as pytree
from transformers.modeling_outputs import BaseModelOutput

import upraise

RELEASED = Path(__file__).parents[1] / "Package/released"
FILES = ["libUpraiseRuntime.so", "model.h", "model.so", "model.weights"]
Pair = collections.namedtuple("Pair", "first second")


@dataclasses.dataclass
class Box:
    content: torch.Tensor
    label: str | None = None


torch.export.register_dataclass(Box, serialized_type_name="test_save.Box")


class Nested(nn.Module):
    def forward(self, x, /, pair, *rest, batch, scale=2.0, shift=0, **more):
        y = x * scale + pair.first - pair.second.content + rest[0] + batch["bias"][0] + more["last"]
        return {
            "output": BaseModelOutput(last_hidden_state=y),
            "parts": [Pair(y + shift, None), Box(-y), x.max(1)],
            (1, 2): (x.shape[0], float("-inf"), "text"),
        }


def nested_arguments(rows):
    x, a, b, c, d, e = torch.randn(rows, 3), *torch.randn(5, 3)
    return (x, Pair(a, Box(b)), c), {"last": e, "batch": {"bias": [d]}, "scale": 2.0}


def saved(compiled, factory):
    compiled.save(folder := factory.mktemp("saved"))
    return folder


@pytest.fixture(scope="module")
def nested(tmp_path_factory):
    args, kwargs = nested_arguments(2)
    shapes = torch.export.ShapesCollection()
    shapes[args[0]] = {0: Dim("rows", max=9)}
    compiled = upraise.compile(Nested(), args, kwargs, dynamic_shapes=shapes)
    return compiled, saved(compiled, tmp_path_factory)


@pytest.fixture(params=["compiled", "loaded"])
def either(request, nested):
    return nested[0] if request.param == "compiled" else upraise.load(nested[1])


class Counting(nn.Module):
    """It has weights, state, an argument that it writes to, and a variant for one row."""

    def __init__(self):
        super().__init__()
        self.linear, self.single = nn.Linear(6, 6), nn.Linear(6, 6)
        self.register_buffer("total", torch.randn(6))

    def forward(self, x, seen):
        seen.add_(1)
        y = self.linear(x) * seen + self.total.add_(x.sum(0))
        return y if x.shape[0] > 1 else self.single(y)[0]


@pytest.fixture(scope="module")
def counting(tmp_path_factory):
    """A twin of the module as it was saved, the compiled model, and its folder."""
    module, rows = Counting().requires_grad_(False), Dim("rows", max=50)
    example = torch.ones(2, 6), torch.ones(2, 1)
    compiled = upraise.compile(module, example, dynamic_shapes=[{0: rows}] * 2)
    compiled(*example)
    twin = copy.deepcopy(module)
    module.linear.weight.zero_()
    return twin, compiled, saved(compiled, tmp_path_factory)


def assert_counts(model, module, convert=lambda x: x):
    module = copy.deepcopy(module)
    for rows in (3, 1, 50):
        x, seen = torch.randn(rows, 6), torch.randn(rows, 1)
        ours = convert(seen.clone())
        y = model(convert(x), seen=ours)
        assert type(y) is type(ours)
        assert_close((y, ours), (convert(module(x, seen)), convert(seen)), atol=1e-4, rtol=1e-5)


def assert_same_results(actual, expected):
    assert actual.pop((1, 2)) == expected.pop((1, 2))
    boxes = actual["parts"].pop(1), expected["parts"].pop(1)
    assert_close(*(vars(box) for box in boxes))
    assert_close(actual, expected)
    types_in = lambda y, box: [*map(type, (y, box, y["output"], y["parts"], *y["parts"]))]  # noqa: E731
    assert types_in(actual, boxes[0]) == types_in(expected, boxes[1])


def test_arguments_bind_as_in_eager_and_results_nest_so(either):
    (x, pair, rest), kwargs = nested_arguments(5)
    batch = types.MappingProxyType(kwargs["batch"])
    for given in ({"shift": 0}, {"scale": 2.0}, {}):
        actual = either(x, pair, rest, batch=batch, **given, last=kwargs["last"])
        assert_same_results(actual, Nested()(x, pair, rest, **kwargs))


def test_what_went_by_name_may_go_by_position():
    a, b = torch.randn(2, 3)
    compiled = upraise.compile(lambda a, b=None, c=None: a - b, (a,), {"b": b})
    assert_close([compiled(a, b), compiled(b=b, a=a), compiled(a, b, None)], [a - b] * 3)
    with pytest.raises(ValueError, match=r"'c' was compiled as None, but is an array of the shape"):
        compiled(a, b, a)
    with pytest.raises(TypeError, match="'a' is given by position and by name"):
        compiled(a, b, a=a)
    with pytest.raises(TypeError, match=r"too many positional .* for the arguments \(a, b\)"):
        compiled(a, b, None, None)


ROW = torch.ones(3)


@pytest.mark.parametrize(
    ("position", "value", "error", "message"),
    [
        (0, torch.ones(2, 4), ValueError, r"'x' must have the shape \(rows, 3\), but has \(2, 4\); to let size 1 vary"),
        (0, torch.ones(10, 3), ValueError, r"size 0 of input 'x' \('rows'\) must be from 1 to 9, but is 10; compile with a Dim"),
        (1, Pair(ROW, Box(ROW.int())), TypeError, r"'pair.second.content' must be torch.float32, but is torch.int32; convert it"),
        (1, Pair(ROW, Box(ROW, "a")), ValueError, "'pair.second.label' was compiled as None, but is 'a'"),
        (1, [ROW, Box(ROW)], TypeError, "'pair' must be a Pair, as in the example, but is list"),
        (2, ROW.numpy(), TypeError, r"'rest\[0\]' must be a tensor, as the first input is, but is ndarray"),
        (2, {"a": ROW}, TypeError, r"but is dict; to pass its entries as keywords, write \*\* before it"),
        ("last", None, TypeError, "'last' must be a tensor, but is missing or None"),
        ("batch", {"bais": [ROW]}, TypeError, r"'batch' must have the keys \['bias'\], as in the example, but has \['bais'\]"),
        ("batch", {"bias": []}, TypeError, r"""'batch\["bias"\]' must have 1 element"""),
        ("shift", 1, ValueError, "'shift' was compiled as 0, but is 1; compile the model again"),
        ("other", ROW, TypeError, "'other' was not in the example"),
        ("x", ROW, TypeError, "'x' goes by position only"),
    ],
)  # fmt: skip
def test_a_wrong_call_is_told_in_the_users_names(either, position, value, error, message):
    args, kwargs = nested_arguments(2)
    args = list(args)
    (args if isinstance(position, int) else kwargs)[position] = value
    with pytest.raises(error, match=message):
        either(*args, **kwargs)


@pytest.mark.parametrize("rows", [(2, 3), (1, 3), (3, 1)])
def test_unequal_sizes_are_named(counting, rows):
    message = (
        rf"input 'seen' \('rows'\) must equal size 0 of input 'x' \('rows'\), which is {rows[0]}"
    )
    with pytest.raises(ValueError, match=message):
        upraise.load(counting[2])(torch.ones(rows[0], 6), torch.ones(rows[1], 1))


def test_a_condition_on_sizes_is_python_with_the_users_names():
    n = Dim("n", max=9)
    compiled = upraise.compile(
        lambda a, b, c: a.sum() + b + (c.sum() if c.shape[0] % 3 == 0 else 0),
        (torch.ones(2), torch.ones(4), torch.ones(6)),
        dynamic_shapes=[{0: n}, {0: 2 * n}, {0: Dim.AUTO}],
    )
    with pytest.raises((ValueError, RuntimeError), match=r"2 \* n, but .* 'b' has the shape \(8,"):
        compiled(torch.ones(3), torch.ones(8), torch.ones(6))
    with pytest.raises(RuntimeError, match=r"must satisfy c\.shape\[0\] % 3 == 0, but"):
        compiled(torch.ones(3), torch.ones(6), torch.ones(7))


def test_weights_state_writes_and_variants_are_kept(counting, tmp_path):
    module, compiled, folder = counting
    loaded = upraise.load(folder)
    assert loaded.report == compiled.report
    for rows in (1, 4):
        profile = loaded.profile(torch.ones(rows, 6), torch.ones(rows, 1))
        assert len(profile.seconds) == profile.report.calls
    loaded.save(tmp_path)
    assert read(tmp_path) == read(folder)
    assert_counts(loaded, module)
    loaded = upraise.load(tmp_path)
    (tmp_path / "model.weights").write_bytes(b"")
    assert_counts(loaded, module, lambda x: x.numpy())


def test_numpy_arrays_may_lie_in_any_way(counting):
    module, _, folder = counting
    assert_counts(upraise.load(folder), module, lambda x: x.numpy())
    x, seen = np.random.randn(6, 4).astype(">f4").T[::-1], np.ones((4, 3), "f")
    expected = copy.deepcopy(module)(torch.tensor(x.astype("f")), torch.ones(4, 1))
    loaded = upraise.load(folder)
    assert_close(loaded(x, seen[::-1, 1:2]), expected.numpy())
    assert seen.tolist() == [[1, 2, 1]] * 4
    with pytest.raises(ValueError, match="writes to an input that is read-only"):
        loaded(x, np.broadcast_to(np.float32(1), (4, 1)))
    with pytest.raises(ValueError, match="shares memory with another input"):
        loaded(x := np.ones((4, 6), "f"), x[::-1, :1])
    with pytest.raises(TypeError, match=r"'x' must be float32, but is float64; .*astype"):
        loaded(np.ones((4, 6)), seen[:, :1])


def test_float32_stands_for_bfloat16_in_numpy(tmp_path):
    module = Holding(lambda m, x: (x.neg_() + 0, m.sum.add_(1)), sum=torch.ones(()).bfloat16())
    edges = [float("nan"), float("inf"), 3.4e38, 1 + 2**-8, 1 + 3 * 2**-8, 1e-3, -7.7]
    x = torch.tensor(edges)
    compiled, expected = upraise.compile(module, x.bfloat16()), -x.bfloat16().float().numpy()
    assert compiled(x.numpy().copy())[1] == module.sum == 2
    compiled.save(tmp_path)
    loaded = upraise.load(tmp_path)
    for count, dtype in enumerate((np.float32, ml_dtypes.bfloat16), 3):
        y, total = loaded(given := x.numpy().astype(dtype))
        assert (y.dtype, total) == (dtype, count)
        np.testing.assert_array_equal(np.float32([y, given]), [expected] * 2)
    assert loaded(x.bfloat16())[1] == 5


WITHOUT_TORCH = """
import pickle, sys
sys.modules["torch"] = sys.modules["transformers"] = None
import numpy as np, upraise
from types import SimpleNamespace
model, row = upraise.load(sys.argv[1]), np.ones(3, "f")
model.save(sys.argv[2])
box = SimpleNamespace(content=row, label=None)
y = pickle.load(sys.stdin.buffer)(np.eye(3, dtype="f"), (row, box), row, batch={"bias": [row]}, last=row)
y = pickle.loads(pickle.dumps(y))
output, (pair, box, largest) = y["output"], y["parts"]
assert output.last_hidden_state is output[0] is output["last_hidden_state"] is output.to_tuple()[0]
print(output.attentions, pair.first[0], pair[1], box.content[0], largest.indices, y[1, 2])
"""


def test_numpy_alone_loads_calls_and_saves_with_plain_classes(nested, tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_TORCH, nested[1], tmp_path],
        input=pickle.dumps(nested[0]), env={"PYTHONPATH": str(Path(upraise.__file__).parents[1])}, capture_output=True, check=False,
    )  # fmt: skip
    printed = "None [5. 3. 3.] None [-5. -3. -3.] [0 1 2] (3, -inf, 'text')\n"
    assert (done.stderr.decode(), done.stdout.decode()) == ("", printed)
    assert read(tmp_path) == read(nested[1])


def through_torch_save(model):
    torch.save(model, file := io.BytesIO())
    return torch.load(io.BytesIO(file.getvalue()), weights_only=False)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, through_torch_save])
def test_a_copy_has_its_own_state(counting, duplicate):
    module, compiled, folder = counting
    for original in (compiled, upraise.load(folder)):
        for _ in range(2):
            assert_counts(duplicate(original), module)


def test_a_shallow_copy_shares_it(counting):
    first, x = upraise.load(counting[2]), torch.ones(2, 6)
    results = [model(x, torch.ones(2, 1)) for model in (copy.copy(first), first)]
    assert_close(results[1], results[0] + 2)


class Span:
    def __init__(self, low, high, unit="m"):
        self.low, self.high, self.unit = low, high, unit


class Bag:
    def __init__(self, things):
        self.things = list(things)


pytree.register_pytree_node(Span, lambda x: ([x.low, x.high], x.unit), lambda parts, unit: Span(*parts, unit), serialized_type_name="Span", flatten_with_keys_fn=lambda x: ([(pytree.GetAttrKey(k), vars(x)[k]) for k in ("low", "high")], x.unit))  # fmt: skip
pytree.register_pytree_node(Bag, lambda x: (x.things, None), lambda parts, _: Bag(parts))


def test_a_registered_class_is_saved_if_its_parts_are_attributes(tmp_path):
    upraise.compile(lambda x: Span(-x.high, -x.low, "s"), (Span(ROW, ROW),)).save(tmp_path)
    loaded = upraise.load(tmp_path)
    y = loaded(Span(ROW, 2 * ROW))
    assert (type(y), y.low[0], y.high[0], y.unit) == (Span, -2, -1, "s")
    with pytest.raises(ValueError, match=r"'x\.unit' was compiled as 'm', but is 's'"):
        loaded(y)
    compiled = upraise.compile(lambda x: Bag([-x]), ROW)
    assert compiled(ROW).things[0].equal(-ROW)
    with pytest.raises(upraise.CompileError, match="cannot be saved, since 'result' is a Bag"):
        compiled.save(tmp_path)


def test_a_callback_can_be_copied_but_not_stored(tmp_path):
    compiled = upraise.compile(lambda x: scaled(x, 2.0), ROW)
    assert_close(copy.deepcopy(compiled)(ROW), 2 * ROW)
    for store in (lambda: compiled.save(tmp_path / "m"), lambda: pickle.dumps(compiled)):
        with pytest.raises(upraise.CompileError, match=r"callback .* 'upraise_test\.scaled'"):
            store()
    assert not os.listdir(tmp_path)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="they are for x86-64")
@pytest.mark.parametrize("name", ["model-v1", "model-v2", "described-v1"])
def test_a_released_folder_loads(name):
    x, w = np.arange(30, dtype="f").reshape(5, 6) / 16, np.arange(18).reshape(3, 6) / 8 - 1
    model, expected = upraise.load(RELEASED / name), np.maximum(x @ w.T + [1, 0, -1], 0)
    if name == "described-v1":
        y = model(x=x)
        assert (y["y"].tolist(), y["calls"], y["rows"]) == (expected.tolist(), 1, 5)
        assert model(x[:1])["y"].tolist() == expected[0].tolist()
    else:
        assert pickle.loads(pickle.dumps(model))(x).tolist() == expected.tolist()
        with pytest.raises(AttributeError, match="a release that stored no report"):
            model.profile(x)


def with_last_entry(packed, holds):
    """The checksum is right."""

    def damage(data):
        place = 24 * struct.unpack_from("<I", data, 20)[0]
        entry = struct.pack(
            "<qQQ", holds, offset := struct.unpack_from("<Q", data, place + 8)[0], len(packed)
        )
        rest = data[16:place] + entry + data[place + 24 : offset] + packed
        return data[:12] + struct.pack("<I", zlib.crc32(rest)) + rest

    return damage


def described_as(text):
    return with_last_entry(zlib.compress(text), holds=-3)


def test_without_a_description_state_and_signs_are_still_known(tmp_path):
    module = Holding(lambda m, x: (x + 100, m.calls.add_(1) * 2), calls=torch.zeros(1))
    upraise.compile(module, torch.ones(2, dtype=torch.uint8)).save(tmp_path)
    path = tmp_path / "model.weights"
    path.write_bytes(with_last_entry(b"", holds=-4)(path.read_bytes()))
    loaded = upraise.load(tmp_path)
    for count in (2, 4):
        assert [y.tolist() for y in loaded(np.uint8([1, 100]))] == [[101, 200], [count]]
    (tmp_path / "model.h").write_text("")
    with pytest.raises(ValueError, match=r"model\.h is damaged, .* lacks input 0"):
        upraise.load(tmp_path)


def test_a_library_that_names_no_updates_keeps_its_state(tmp_path):
    """As the first release wrote it: the new state is one more output, and the header says so."""
    upraise.compile(lambda x, total: (x * total, total + x), (ROW, ROW)).save(tmp_path)
    path, first = tmp_path / "model.weights", np.float32([1, 2, 3]).tobytes()
    path.write_bytes(with_last_entry(first, holds=1)(path.read_bytes()))
    (tmp_path / "model.h").write_text(" *   output 1: the new value of input 1")
    loaded = upraise.load(tmp_path)
    assert loaded(2 * ROW).tolist() == [2, 4, 6]
    for model in (pickle.loads(pickle.dumps(loaded)), loaded):
        assert [model(ROW.numpy()).tolist() for _ in range(2)] == [[3, 4, 5], [4, 5, 6]]


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("model.weights", lambda data: data[:-1], "is damaged"),
        ("model.weights", lambda data: b"", "is not a weights file"),
        ("model.weights", lambda data: data[:8] + b"\x09" + data[9:], "has a version that this runtime cannot read"),
        ("model.weights", described_as(b'{"version": 2}'), "has a description of version 2"),
        ("model.weights", described_as(b'{"version": 1}'), "has a malformed description"),
        ("model.weights", described_as(b"{"), "has a malformed description"),
        ("model.so", lambda data: (RELEASED / "model-v2/model.so").read_bytes(), "is damaged, or belongs to other weights"),
    ],
)  # fmt: skip
def test_a_damaged_file_is_named(counting, tmp_path, name, damage, message):
    path = shutil.copytree(counting[2], tmp_path / "copy") / name
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ValueError, match=f"^{path} {message}"):
        upraise.load(path.parent)


def test_a_wrong_path_is_named(counting, tmp_path):
    for path, message in (
        (tmp_path / "none", "no such folder: '.*none'"),
        (tmp_path, r"No such file .*model\.weights'"),
        (counting[2] / "model.so", r"is a folder with .* this is a file: '.*model\.so'"),
    ):
        with pytest.raises(OSError, match=message):
            upraise.load(path)


def test_a_save_names_the_path_that_it_cannot_write(nested, tmp_path, monkeypatch):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(NotADirectoryError, match=r"as a folder, but this is a file: '.*/file'"):
        nested[0].save(tmp_path / "file")

    def refuse(path, *_):
        raise PermissionError(errno.EACCES, "Permission denied", path)

    monkeypatch.setattr(os, "mkdir", refuse)
    with pytest.raises(PermissionError, match=f"denied: '{tmp_path}'$"):
        nested[0].save(tmp_path)


def test_a_tilde_is_the_home_folder(nested, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    nested[0].save("~/my mödel")
    assert read(tmp_path / "my mödel") == read(nested[1])
    assert upraise.load(Path("~/my mödel")).report == nested[0].report


def read(folder):
    return [(folder / name).read_bytes() for name in FILES if (folder / name).exists()]


@pytest.mark.parametrize("is_final", [False, True], ids=["once", "as a kill"])
def test_an_interrupted_save_leaves_a_whole_folder(nested, counting, tmp_path, is_final):
    """After a kill, nothing gets to tidy up. So here each later change fails too."""
    old, new, folder = read(counting[2]), read(nested[1]), tmp_path / "model"
    (shutil.copytree(counting[2], folder) / "notes").write_text("mine")

    def failing(function):
        def call(*args, **kwargs):
            if (count := next(calls)) == stop or (is_final and count > stop):
                raise OSError(errno.ENOSPC, "No space left on device")
            return function(*args, **kwargs)

        return call

    for stop in itertools.count():
        calls, expected = itertools.count(), old
        with pytest.MonkeyPatch.context() as patch, contextlib.suppress(OSError):
            for name in ("fsync", "link", "symlink", "replace", "mkdir", "rmdir", "unlink"):
                patch.setattr(os, name, failing(getattr(os, name)))
            nested[0].save(folder)
            expected = new
        assert read(folder) == expected
        counting[1].save(folder)
        assert sorted(os.listdir(folder)) == [*FILES, "notes"]
        assert not any(path.is_symlink() for path in folder.iterdir())
        if next(calls) <= stop:
            break
    assert stop > 20


def test_a_save_keeps_the_folder_and_what_its_links_point_to(nested, tmp_path, monkeypatch):
    (folder := tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    (tmp_path / "blob").write_text("mine")
    (folder / "model.so").symlink_to("../blob")
    monkeypatch.chdir(folder)
    nested[0].save(tmp_path / "link")
    upraise.load(".").save(".")
    assert read(Path()) == read(nested[1])
    assert (tmp_path / "blob").read_text() == "mine" and (tmp_path / "link").is_symlink()


def test_a_file_system_may_lack_links_and_locks(nested, counting, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EOPNOTSUPP, "Operation not supported")

    for name in ("os.symlink", "os.link", "fcntl.flock"):
        monkeypatch.setattr(name, refuse)
    for model, folder in (nested, counting[1:]):
        model.save(tmp_path)
        assert read(tmp_path) == read(folder)


def test_savers_take_turns_while_others_load(nested, counting, tmp_path):
    models = nested[0], counting[1]
    models[0].save(tmp_path)

    def work(i):
        return models[i % 2].save(tmp_path) if i % 3 else upraise.load(tmp_path).report

    with ThreadPoolExecutor(3) as pool:
        reports = list(pool.map(work, range(18)))[::3]
    assert all(report in [model.report for model in models] for report in reports)
    assert read(tmp_path) in (read(nested[1]), read(counting[2]))
    assert sorted(os.listdir(tmp_path)) == FILES
