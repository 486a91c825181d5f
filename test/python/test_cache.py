"""The disk cache."""

import os
import random
import signal
import subprocess
import sys
import time

import pytest
import torch
from eager import assert_agree, scaled
from torch import nn

import upraise
from upraise import _build, _cache
from upraise._options import Options


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("UPRAISE_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def is_hit(model, rows=2, **options):
    x = torch.randn(rows, 4)
    compiled = upraise.compile(model, (x,), **options)
    assert_agree(compiled, model, x)
    return compiled.report.cached


def test_a_hit_skips_all_compilation_and_takes_the_new_weights(monkeypatch):
    assert not is_hit(nn.Linear(4, 3))
    monkeypatch.delattr(_build, "trace")
    monkeypatch.delattr(subprocess, "Popen")
    assert is_hit(nn.Linear(4, 3))


def test_the_key_has_the_graph_the_options_the_cpu_and_the_version(monkeypatch):
    assert not is_hit(nn.LeakyReLU(0.1))
    assert not is_hit(nn.LeakyReLU(0.1000001))
    assert not is_hit(nn.LeakyReLU(0.1), rows=3)
    assert not is_hit(nn.LeakyReLU(0.1), fp="exact")
    for fact in ("_host", "_front_end_version"):
        with monkeypatch.context() as patch:
            patch.setattr(_cache, fact, lambda: ["another"])
            assert not is_hit(nn.LeakyReLU(0.1))
    assert is_hit(nn.LeakyReLU(0.1))


@pytest.mark.parametrize("name", ["libLLVM", "libMLIR", "ld.lld"])
def test_the_key_has_the_versions_of_llvm_and_lld(name, monkeypatch):
    def key():
        return _cache.key_of("graph", Options())

    def upgraded(path, stat=os.stat, **options):
        return stat(__file__ if name in str(path) else path, **options)

    before = key()
    assert key() == before
    monkeypatch.setattr(os, "stat", upgraded)
    assert key() != before


def test_the_key_has_the_text_of_the_rules_and_of_their_includes(tmp_path, monkeypatch):
    def times(factor):
        return f'include "upraise/Rules.td"\ndef R : Rule<(Math_SinOp $x), (Arith_MulFOp $x, {factor})>;'

    (rules := tmp_path / "Mine.td").write_text('include /* not\n"That.td" */ "Part.td"\n', "utf-16")
    (here := tmp_path / "here").mkdir()
    monkeypatch.chdir(here)
    # TableGen looks in the working directory first.
    for folder, factor, hits in [
        (tmp_path, 2, False),
        (tmp_path, 2, True),
        (tmp_path, 3, False),
        (here, 4, False),
    ]:
        (folder / "Part.td").write_text(times(factor))
        compiled = upraise.compile(torch.sin, (torch.ones(1),), rules=rules)
        assert (compiled(torch.ones(1)), compiled.report.cached) == (factor, hits)


def test_nothing_is_stored_if_the_rules_change_while_they_are_compiled(
    tmp_path, cache, monkeypatch
):
    def edit_first(*arguments, compile_library=_build.compile_library):
        rules.write_text('include "upraise/Rules.td" // Edited.\n')
        return compile_library(*arguments)

    (rules := tmp_path / "Mine.td").write_text('include "upraise/Rules.td"\n')
    monkeypatch.setattr(_build, "compile_library", edit_first)
    assert not is_hit(nn.ReLU(), rules=rules)
    assert not cache.exists()


def test_a_hit_has_its_own_callbacks():
    def times(factor):
        return lambda x: scaled(x, factor) + 1

    assert not is_hit(times(2.0))
    assert is_hit(times(3.0))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:999] + b"?" + data[1000:],
    ],
)
def test_a_damaged_entry_is_replaced(cache, damage):
    assert not is_hit(nn.Tanh())
    (entry,) = cache.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert not is_hit(nn.Tanh())
    assert is_hit(nn.Tanh())


def test_no_change_to_an_entry_is_read(cache):
    _cache.store("key", b"library", {"facts": 1})
    (entry,) = cache.iterdir()
    whole, rng = entry.read_bytes(), random.Random(0)
    assert _cache.find("key") == (b"library", {"facts": 1})
    for _ in range(2000):
        start = rng.randrange(len(whole))
        end = start + rng.choice([0, 1, 1, 8, len(whole)])
        entry.write_bytes(data := whole[:start] + rng.randbytes(rng.randrange(3)) + whole[end:])
        assert data == whole or _cache.find("key") is None


def test_facts_that_cannot_be_loaded_count_as_missing(cache, monkeypatch):
    monkeypatch.setattr(_cache.pickle, "dumps", lambda _: b"no pickle")
    _cache.store("key", b"library", {})
    assert len(list(cache.iterdir())) == 1
    assert _cache.find("key") is None


def test_a_cache_that_cannot_be_written_only_warns(cache):
    cache.write_text("a file in the way")
    with pytest.warns(UserWarning, match="cannot write to its cache"):
        assert not is_hit(nn.Tanh())


def test_old_entries_and_abandoned_files_go(cache, monkeypatch):
    assert not is_hit(nn.Tanh())
    (old,) = cache.iterdir()
    abandoned, foreign = old.with_suffix(".x.partial"), cache / "theirs.so"
    for path in (abandoned, foreign):
        path.write_text("")
        os.utime(path, (time.time() - 2 * 24 * 3600,) * 2)
    monkeypatch.setattr(_cache, "_MAX_BYTES", old.stat().st_size * 3 // 2)
    assert not is_hit(nn.Sigmoid())
    assert [path.exists() for path in (old, abandoned, foreign)] == [False, False, True]
    assert is_hit(nn.Sigmoid())


# It forks, so that the children race from one moment, and share the time of the imports.
RACE = """
import os, resource, signal, torch, upraise
from upraise import _cache

def child(is_killed):
    if pid := os.fork():
        return pid
    if is_killed:
        store = _cache.store
        def store_until_killed(*entry):
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
            store(*entry)
        _cache.store = store_until_killed
    x = torch.randn(2, 4)
    os._exit(not torch.allclose(upraise.compile(torch.nn.Tanh(), (x,))(x), x.tanh(), atol=1e-6))

torch.set_num_threads(1)
torch.export.export(torch.nn.Tanh(), (torch.ones(1),))
for group in ([True], [False, False]):
    for pid in [child(is_killed) for is_killed in group]:
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
"""


def test_a_kill_in_mid_write_and_two_writers(cache):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", RACE], env=environment, timeout=300)
    assert list(map(int, printed.split())) == [-signal.SIGXFSZ, 0, 0]
    assert [path.stat().st_size for path in cache.glob("*.partial")] == [500]
    assert len(list(cache.glob("*.so"))) == 1
    assert is_hit(nn.Tanh())
