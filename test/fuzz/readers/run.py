"""Runs the libFuzzer targets: those of the sanitizer build, and one in Python through Atheris."""

import os
import subprocess
import sys
from pathlib import Path

from support.tools import BUILD

NAMES = ["rules", "npy", "manifest", "weights", "cache"]


def _command(name):
    script = Path(__file__).with_name(f"{name}.py")
    if script.exists():
        return [sys.executable, script]
    return [BUILD / f"sanitize/bin/upraise-fuzz-{name}"]


def fuzz(name, seconds, output):
    """Whether it found a fault, and its last words. The corpus stays for the next run."""
    (corpus := output / name / "corpus").mkdir(parents=True, exist_ok=True)
    flags = [f"-max_total_time={seconds}", "-timeout=20", "-max_len=512", "-close_fd_mask=2"]
    # TableGen never frees a dag.
    flags += ["-rss_limit_mb=8192", f"-dict={Path(__file__).with_name('words.dict')}"]
    done = subprocess.run(
        [*_command(name), *flags, corpus.name],
        cwd=corpus.parent,
        env={**os.environ, "ASAN_OPTIONS": "allow_user_poisoning=0:detect_leaks=0"},
        capture_output=True,
        errors="replace",
        check=False,
    )
    lines = done.stderr.splitlines()[-80 if done.returncode else -1 :]
    return done.returncode != 0, f"{corpus.parent}: " + "\n".join(lines)
