"""Threads, timing, callbacks, loading and refusals of the C interface."""

import platform
import re
import shutil
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from support.layers import Network
from support.runtime import Model, load
from support.tools import BUILD, TESTS, run_tool

LOOKUP = """
#each = affine_map<(i) -> (i)>
func.func @main(%table: tensor<4xf32>, %at: tensor<999xi64>) -> tensor<999xf32> {
  %empty = tensor.empty() : tensor<999xf32>
  %r = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%at : tensor<999xi64>) outs(%empty : tensor<999xf32>) {
  ^bb0(%n: i64, %o: f32):
    %i = arith.index_cast %n : i64 to index
    %x = tensor.extract %table[%i] : tensor<4xf32>
    linalg.yield %x : f32
  } -> tensor<999xf32>
  %s = up.softmax %r along [0] : tensor<999xf32>
  %t = arith.addf %r, %s : tensor<999xf32>
  return %t : tensor<999xf32>
}"""

CALLBACK = """
!t = tensor<?xf32>
func.func private @double(!t) -> (!t {up.like = 0 : i64}) attributes {up.callback}
func.func @main(%x: !t) -> !t {
  %y = arith.negf %x : !t
  %z = call @double(%y) : (!t) -> !t
  %r = arith.subf %z, %x : !t
  return %r : !t
}"""


@pytest.fixture(scope="module")
def layers():
    net = Network()
    model = net.compile(net.softmax(net.linear(net.relu(net.linear(net.input(40, 64), 200)), 30)))
    return model, net.arrays()[0]


def test_concurrent_calls_do_not_disturb_each_other(layers):
    model, x = layers
    inputs = [x * np.float32(i / 100) for i in range(40)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda each: model(each, threads=2)[0], inputs))
    for each, result in zip(inputs, results, strict=True):
        np.testing.assert_array_equal(result, model(each)[0])


def test_each_step_gets_a_time_its_flops_and_its_places(layers):
    model, x = layers
    seconds = np.full(4, -1.0)
    model(x, seconds=seconds)
    assert (seconds >= 0).tolist() == [True, True, True, False]
    first = model.report["steps"][0]
    assert first["flops"] == 2 * 40 * 64 * 200
    assert "<stdin>:5" in first["locations"]


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("bad", [4, -1, np.iinfo(np.int64).min])
def test_a_check_that_fails_on_one_thread_ends_the_run(threads, bad):
    model, table, at = Model(LOOKUP), np.zeros(4, np.float32), np.zeros(999, np.int64)
    at[700] = bad
    with pytest.raises(RuntimeError, match="<stdin>:9:10: check failed: an index is out of range"):
        model(table, at, threads=threads)
    np.testing.assert_allclose(model(table, at * 0, threads=threads)[0], 1 / 999)


def test_callbacks():
    model, x = Model(CALLBACK), np.arange(5, dtype=np.float32)
    calls = []

    def double(name, operand, result):
        calls.append((name, threading.get_ident()))
        result[:] = operand * 2

    np.testing.assert_array_equal(model(x, callback=double, threads=2)[0], x * -3)
    assert calls == [("double", threading.get_ident())]
    with pytest.raises(RuntimeError, match="the callback 'double' failed"):
        model(x, callback=lambda *_: 1)
    with pytest.raises(RuntimeError, match="the model needs a callback for 'double'"):
        model(x)


def test_a_callback_has_its_own_step_in_the_times():
    model, seconds = Model(CALLBACK), np.zeros(3)
    model(np.ones(5, np.float32), callback=lambda *_: time.sleep(0.01), threads=2, seconds=seconds)
    assert seconds[model.kernels.index("callback")] >= 0.01


def times(factor, path):
    mlir = f"""func.func @main(%x: tensor<9999xf32>) -> tensor<9999xf32> {{
      %c = arith.constant dense<{factor}.0> : tensor<9999xf32>
      %r = arith.mulf %x, %c : tensor<9999xf32>
      return %r : tensor<9999xf32> }}"""
    run_tool("upraise-compile", "-", "-o", path, text=mlir)
    return path


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    directory = tmp_path_factory.mktemp("libraries")
    return [times(factor, directory / f"times{factor}.so") for factor in (2, 3)]


@pytest.fixture(scope="module")
def process(tmp_path_factory):
    program, source = (
        tmp_path_factory.mktemp("c") / "process",
        Path(__file__).with_name("process.c"),
    )
    flags = [f"-I{TESTS.parent}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib"]
    subprocess.run(["clang-22", source, *flags, "-lUpraiseRuntime", "-o", program], check=True)
    return program


def test_children_run_though_other_threads_were_running_at_the_fork(process, libraries):
    assert subprocess.check_output([process, "fork", libraries[0]], text=True) == "2 " * 40


@pytest.mark.parametrize("way", ["rename", "overwrite"])
def test_each_load_has_the_code_that_the_file_held_then(process, libraries, tmp_path, way):
    old, new = (shutil.copy(each, tmp_path) for each in libraries)
    assert subprocess.check_output([process, way, old, new], text=True) == "2 3 2 "


def in_own_mounts(command):
    """Skips the test where a user cannot have any."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*unshare, "true"], capture_output=True, check=False).returncode:
        pytest.skip("it needs a mount namespace")
    return subprocess.check_output([*unshare, "sh", "-ec", command], text=True)


def test_a_library_may_lie_where_nothing_can_be_executed(process, libraries, tmp_path):
    command = f"""mount -t tmpfs -o noexec none {tmp_path}; cd {tmp_path}
        cp {libraries[0]} old.so; cp {libraries[1]} new.so; {process} rename old.so new.so"""
    assert in_own_mounts(command) == "2 3 2 "


def test_loading_needs_no_proc(process, libraries, tmp_path):
    old, new = (shutil.copy(each, tmp_path) for each in libraries)
    assert in_own_mounts(f"mount -t tmpfs none /proc; {process} rename {old} {new}") == "2 3 2 "


def test_a_file_that_is_no_whole_library_is_refused(libraries, tmp_path):
    path, whole = tmp_path / "m.so", libraries[0].read_bytes()
    with pytest.raises(RuntimeError, match=r"cannot load \S+/m\.so: No such file"):
        load(path)
    for data, why in [(whole[:1000], "it is cut short"), (b"?" * 999, "invalid ELF header")]:
        path.write_bytes(data)
        with pytest.raises(RuntimeError, match=rf"cannot load \S+/m\.so: {why}$"):
            load(path)


def features(path, *flags):
    run_tool("upraise-compile", "-", "-o", path, *flags, text=LOOKUP)
    return set(re.search(rb"\nfeatures(.*)", path.read_bytes())[1].decode().split())


@pytest.mark.parametrize(
    ("cpu", "has", "lacks"),
    [
        ("x86-64-v3", "avx2 bmi2 f16c fma lzcnt movbe sse3", "avx512f xsave"),
        ("sierraforest", "avxifma avxneconvert avxvnni avxvnniint8", "avx512f uintr"),
        ("diamondrapids", "avx10.2 avx512fp16 avxvnniint16 egpr ndd", "amx-tile"),
        ("bdver2", "fma4 tbm xop", "avx2 lwp"),
        ("neoverse-v2", "bf16 dotprod fullfp16 i8mm sve sve2", "mte"),
    ],
)
def test_the_manifest_has_what_llvm_may_use_and_nothing_that_only_the_system_does(
    tmp_path, cpu, has, lacks
):
    assert features(tmp_path / "m.so", f"--cpu={cpu}") & {*has.split(), *lacks.split()} == set(
        has.split()
    )


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the names are x86's")
def test_the_runtime_finds_the_features_that_linux_does(tmp_path):
    flags = re.search(r"flags\s*:(.*)", Path("/proc/cpuinfo").read_text())[1]
    theirs = set(flags.replace("_", "").split())
    spelled = {"sse3": "pni", "pclmul": "pclmulqdq", "bmi": "bmi1", "lzcnt": "abm", "sahf": "lahflm", "crc32": "sse42"}  # fmt: skip
    path = tmp_path / "m.so"
    known = features(path, "--cpu=sapphirerapids") | features(path, "--cpu=bdver2")
    expected = {name for name in known if spelled.get(name, name.replace(".", "")) in theirs}
    assert features(path) & known == expected


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the CPU is an x86")
def test_a_library_for_another_cpu_is_refused(tmp_path):
    # No CPU since that one has had XOP.
    run_tool("upraise-compile", "-", "-o", tmp_path / "m.so", "--cpu=bdver1", text=LOOKUP)
    with pytest.raises(RuntimeError, match=r"m\.so: it was compiled for a CPU with \w+, which"):
        load(tmp_path / "m.so")
