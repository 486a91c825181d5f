"""Stock llc takes far longer for one long block than for the same ops in short ones.

Only a clock shows that, so the test fails on any version that has not been measured. To measure,
run `PYTHONPATH=test python test/Upstream/test_quadratic_scheduler.py`.
"""

import resource
import subprocess

from support.stock import TOOLS

ROUNDS = 4000
MEASURED = ["22.1"]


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


def test_this_version_is_known_to_need_short_blocks():
    version = subprocess.check_output([TOOLS / "llc", "--version"], text=True)
    assert any(f"version {each}." in version for each in MEASURED)


if __name__ == "__main__":
    print(f"One block takes {seconds_for(ROUNDS) / seconds_for(250):.1f} times as long.")
