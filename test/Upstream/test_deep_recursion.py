"""The stack that stock LLVM needs grows with the length of a chain of ops."""

import resource
import signal
import subprocess

from support.stock import TOOLS

STACK_BYTES = 256 << 10


def status_for(rounds):
    chain = "".join(
        f"%s{i} = fmul float %v{i}, %v{i}\n%v{i + 1} = fsub float %s{i}, %v0\n"
        for i in range(rounds)
    )
    source = f"""define void @map(ptr %x) {{
    entry:
      br label %loop
    loop:
      %i = phi i64 [ 0, %entry ], [ %next, %loop ]
      %address = getelementptr float, ptr %x, i64 %i
      %v0 = load float, ptr %address
      {chain}
      store float %v{rounds}, ptr %address
      %next = add i64 %i, 1
      %done = icmp eq i64 %next, 64
      br i1 %done, label %exit, label %loop
    exit:
      ret void }}"""
    return subprocess.run(
        [TOOLS / "opt", "-O2", "-mtriple=x86_64", "-disable-output", "-disable-symbolication"],
        input=source,
        text=True,
        capture_output=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, (STACK_BYTES, STACK_BYTES)),
    ).returncode


def test_a_long_chain_overflows_a_stack_that_a_short_one_fits():
    assert status_for(10) == 0
    assert status_for(3000) == -signal.SIGSEGV
