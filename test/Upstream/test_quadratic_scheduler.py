"""Stock llc takes far longer for one long block than for the same ops in short ones."""

import resource
import subprocess

from support.stock import TOOLS

ROUNDS = 4000


def seconds_for(rounds_in_block):
    lines = ["define float @chain(float %v0) {"]
    for i in range(ROUNDS):
        if i > 0 and i % rounds_in_block == 0:
            lines += [f'callbr void asm sideeffect "", ""() to label %b{i} []', f"b{i}:"]
        lines += [f"%s{i} = fmul float %v{i}, %v{i}", f"%v{i + 1} = fsub float %s{i}, %v0"]
    source = "\n".join([*lines, f"ret float %v{ROUNDS} }}"])
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    command = [TOOLS / "llc", "-mtriple=x86_64", "-filetype=null"]
    subprocess.run(command, input=source, text=True, check=True)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def test_one_block_takes_over_twice_the_time():
    assert seconds_for(ROUNDS) > 2 * seconds_for(250)
