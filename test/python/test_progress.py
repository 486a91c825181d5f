"""The line that a long compile shows. With no delay, every compile is a long one."""

import contextlib
import io
import os
import re
import runpy
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

import upraise
from upraise import _progress


@pytest.fixture(autouse=True)
def no_delay_and_no_hits(monkeypatch, tmp_path):
    monkeypatch.setenv("UPRAISE_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(_progress, "_DELAY_SECONDS", 0)


def drain(descriptor):
    parts = []
    with contextlib.suppress(OSError):
        while part := os.read(descriptor, 4096):
            parts.append(part)
    os.close(descriptor)
    return b"".join(parts).decode()


def on_terminal(action):
    """All that `action` writes to a pty."""
    ours, theirs = os.openpty()
    with ThreadPoolExecutor() as pool, open(theirs, "w") as stream:
        written = pool.submit(drain, ours)
        with contextlib.redirect_stdout(stream), contextlib.redirect_stderr(stream):
            action()
            assert sys.stdout is sys.stderr is stream
    return written.result()


def stages_in(written):
    return list(dict.fromkeys(re.findall(r"upraise: compiling, \d+ s: ([a-z -]*[a-z])", written)))


def screen(written):
    """What is left to see."""
    rows = []
    for row in written.split("\n"):
        rows.append("")
        for part in row.split("\r"):
            rows[-1] = part + rows[-1][len(part) :]
    return "\n".join(map(str.rstrip, rows))


def test_the_stages_show_and_only_other_output_stays():
    def chatty(x):
        print("hi")
        return x.sin() + 1

    written = on_terminal(lambda: upraise.compile(chatty, torch.ones(3)))
    wanted = ["export", "linalg", "llvm"]
    assert [name for name in stages_in(written) if name in wanted] == wanted
    assert screen(written) == "hi\n"


def test_the_ir_is_printed_on_clean_lines(capsys):
    def compile_it():
        upraise.compile(torch.neg, torch.ones(3), print_after=["linalg", "raise"])

    compile_it()
    piped = capsys.readouterr().err
    assert not stages_in(piped)
    assert screen(on_terminal(compile_it)) == screen(piped)


def test_a_short_compile_is_silent(monkeypatch):
    monkeypatch.setattr(_progress, "_DELAY_SECONDS", 3600)
    assert on_terminal(lambda: upraise.compile(torch.neg, torch.ones(3))) == ""


@pytest.mark.parametrize("kind", [KeyboardInterrupt, upraise.CompileError])
def test_a_failure_leaves_nothing(kind):
    def failing(x):
        raise kind

    def compile_it():
        with pytest.raises(kind):
            upraise.compile(failing, torch.ones(3))

    threads = threading.enumerate()
    written = on_terminal(compile_it)
    assert "export" in stages_in(written)
    assert screen(written) == ""
    assert threading.enumerate() == threads


def test_a_compile_needs_no_stderr():
    (closed := io.StringIO()).close()
    for stream in (closed, None):
        with contextlib.redirect_stderr(stream):
            assert upraise.compile(torch.neg, torch.ones(1))(torch.ones(1)) == -1


def test_torch_compile_and_the_command_show_stages(tmp_path, monkeypatch):
    written = on_terminal(
        lambda: torch.compile(lambda x: x.cos(), backend="upraise")(torch.ones(3))
    )
    assert "llvm" in stages_in(written)
    assert screen(written) == ""
    torch.export.save(torch.export.export(torch.nn.ReLU(), (torch.ones(3),)), tmp_path / "m.pt2")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["upraise", "compile", "m.pt2", "-o", "out"])
    written = on_terminal(lambda: runpy.run_module("upraise", run_name="__main__"))
    assert "llvm" in stages_in(written)
    assert screen(written).startswith("1 calls of 1 kernels")


def test_a_notebook_sees_a_stage_while_it_lasts():
    renamed, names = threading.Event(), ["first"]

    class OutStream(io.StringIO):
        __module__ = "ipykernel.iostream"

        def flush(self):
            if "second" in self.getvalue():
                renamed.set()

    with contextlib.redirect_stderr(OutStream()) as cell, _progress.stage(lambda: names[-1]):
        names.append("second")
        assert renamed.wait(60)
    assert stages_in(cell.getvalue()) == names
    assert screen(cell.getvalue()) == ""


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_another_thread_and_a_forked_child_leave_the_line_alone():
    def others():
        with _progress.stage("ours"):
            with ThreadPoolExecutor() as pool:
                pool.submit(_progress.stage("theirs")(list)).result()
            if (child := os.fork()) == 0:
                os._exit(_progress.is_shown())
            assert os.waitpid(child, 0)[1] == 0

    written = on_terminal(others)
    assert stages_in(written) == ["ours"]
    assert screen(written) == ""
