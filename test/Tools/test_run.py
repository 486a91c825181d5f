"""upraise-run and upraise-compile on files, good and bad."""

import io
import re
import subprocess

import numpy as np
import pytest

from support.tools import BUILD, attempt, run

NEGATE = """func.func @main(
    %x: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %r = arith.negf %x : tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}"""
GOOD = np.arange(6, dtype=np.float32).reshape(2, 3)


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


@pytest.fixture
def run_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run_files(mlir, data, *flags):
        (tmp_path / "f.mlir").write_bytes(mlir if isinstance(mlir, bytes) else mlir.encode())
        (tmp_path / "x.npy").write_bytes(data)
        return attempt("upraise-run", "f.mlir", "--input", "x.npy", "--output", "y.npy", *flags)

    return run_files


def assert_refused(done, message, directory):
    assert done.returncode == 1
    assert message in done.stderr
    assert {path.name for path in directory.iterdir()} <= {"f.mlir", "x.npy"}


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("array", [GOOD, np.asfortranarray(GOOD), GOOD.astype(">f4"), GOOD[:0]])
def test_each_way_that_numpy_writes(run_files, array, version):
    assert run_files(NEGATE, npy(array, version)).returncode == 0
    np.testing.assert_array_equal(np.load("y.npy"), -array.astype(np.float32), strict=True)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "it is not a .npy file"),
        (b"1, 2, 3, 4, 5, 6\n", "it is not a .npy file"),
        (npy(GOOD)[:40], "it ends inside its header"),
        (npy(GOOD)[:-1], "its 23 bytes of data are not a whole 2x3xf32"),
        (npy(GOOD).replace(b"(2, 3)", b"(2,-3)"), "its shape has the size '-3'"),
        (npy(GOOD).replace(b"shape", b"sizes"), "its header lacks descr, fortran_order or shape"),
        (npy(GOOD).replace(b"Y\x01", b"Y\x09"), "it has the unknown version 9"),
        (npy(np.array(["text"])), "its dtype is not a plain number: '<U4'"),
    ],
)
def test_unreadable_array(run_files, tmp_path, data, message):
    assert_refused(run_files(NEGATE, data), f"x.npy: error: {message}", tmp_path)


@pytest.mark.parametrize(
    ("array", "held"),
    [(GOOD.T, "3x2xf32"), (GOOD[0], "3xf32"), (GOOD.astype(np.float64), "2x3xf64")],
)
def test_array_that_does_not_fit(run_files, tmp_path, array, held):
    message = f"f.mlir:2:5: error: argument 0 of @main is 'tensor<?x3xf32>', but x.npy holds {held}"
    assert_refused(run_files(NEGATE, npy(array)), message, tmp_path)


CHECKED = NEGATE.replace(
    "  %r =",
    """  %c0 = arith.constant 0 : index
  %first = tensor.extract %x[%c0, %c0] : tensor<?x3xf32>
  %ok = arith.cmpf ord, %first, %first : f32
  cf.assert %ok, "no NaN, please"
  %r =""",
)
EXTERNAL = NEGATE.replace("arith.negf %x :", "call @f(%x) : (tensor<?x3xf32>) ->")
EXTERNAL += "\nfunc.func private @f(tensor<?x3xf32>) -> tensor<?x3xf32>"


@pytest.mark.parametrize(
    ("mlir", "flags", "message"),
    [
        (
            NEGATE.replace("negf", "nope"),
            [],
            "f.mlir:3:8: error: custom op 'arith.nope' is unknown",
        ),
        (b"\xff\xfe\x00", [], "f.mlir:1:1: error: unexpected character"),
        (NEGATE.replace("main", "other"), [], "error: there is no function @main to compile"),
        (NEGATE, ["--input=x.npy"], "f.mlir:1:1: error: @main takes 1 argument(s), but is given 2"),
        (NEGATE, ["--output=z.npy"], "f.mlir:1:1: error: @main has 1 result(s), but is given 2"),
        (NEGATE, ["--input=gone.npy"], "gone.npy: error: cannot read it: No such file"),
        (NEGATE, ["--cpu=abacus"], "error: LLVM knows no CPU called 'abacus'"),
        (NEGATE, ["--print-after-stage=x"], "error: no stage is called 'x'; choose from normalize"),
        (EXTERNAL, [], "f.mlir:3:8: error: cannot inline this call"),
        (CHECKED, [], "f.mlir:6:3: check failed: no NaN, please"),
    ],
)
def test_program_that_cannot_run(run_files, tmp_path, mlir, flags, message):
    assert_refused(run_files(mlir, npy(GOOD * np.nan), *flags), message, tmp_path)


def test_unsigned_arrays_pass_as_signless():
    mlir = """func.func @main(%x: tensor<2xi8>) -> tensor<2xi8> {
      %r = up.add_sat unsigned %x, %x : tensor<2xi8>
      return %r : tensor<2xi8> }"""
    assert run(mlir, [np.array([100, 200], np.uint8)])[0].view(np.uint8).tolist() == [200, 255]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_each_way_that_an_editor_saves(run_files, tmp_path, encoding):
    saved = f"// café\n{NEGATE}".replace("\n", "\r\n").replace("  ", "\t").encode(encoding)
    assert run_files(saved, npy(GOOD)).returncode == 0
    np.testing.assert_array_equal(np.load("y.npy"), -GOOD)
    rule = 'include "upraise/Rules.td"\r\ndef R : Rule<(Arith_NegFOp $x), (Math_AbsFOp $x)>;'
    (tmp_path / "R.td").write_bytes(rule.encode(encoding))
    assert "math.absf" in attempt("upraise-opt", "f.mlir", "--up-raise=rules=R.td").stdout


def test_compile_errors(tmp_path):
    output = tmp_path / "model.so"
    done = attempt("upraise-compile", tmp_path / "gone.mlir", "-o", output)
    assert_refused(done, "gone.mlir: error: cannot read it", tmp_path)
    static = NEGATE.replace("?", "2")
    done = attempt("upraise-compile", "-", "-o", tmp_path / "no" / "m.so", text=static)
    assert_refused(done, "error: cannot write the library", tmp_path)


def test_paths_that_look_like_flags(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.so").write_text("--no-such-flag")
    assert attempt("upraise-compile", "-", "-o=@m.so", text=NEGATE).returncode == 0
    assert (tmp_path / "@m.so").read_bytes().startswith(b"\x7fELF")

    (tmp_path / "r.pdll").write_text("--no-such-flag")
    (tmp_path / "@r.pdll").write_text("Pattern => replace op<arith.negf>(x: Value) with x;")
    done = attempt("upraise-opt", "--up-raise=rules=@r.pdll include=@m.so", text=NEGATE)
    assert (done.returncode, "arith.negf" in done.stdout) == (0, False)


def test_the_runtime_needs_only_the_c_library():
    libraries = subprocess.check_output(["ldd", BUILD / "lib/libUpraiseRuntime.so"], text=True)
    assert set(re.findall(r"(lib\w+)\S* =>", libraries)) <= {"libc", "libm"}
