"""Runs the libFuzzer targets of the sanitizer build."""

import os
import subprocess
from pathlib import Path

from support.tools import BUILD

NAMES = ["rules", "npy", "manifest", "weights"]


def fuzz(name, seconds, output):
    """Whether it found a fault, and its last words. The corpus stays for the next run."""
    (corpus := output / name / "corpus").mkdir(parents=True, exist_ok=True)
    flags = [f"-max_total_time={seconds}", "-timeout=20", "-max_len=512", "-close_fd_mask=2"]
    # TableGen never frees a dag.
    flags += ["-rss_limit_mb=8192", f"-dict={Path(__file__).with_name('words.dict')}"]
    done = subprocess.run(
        [BUILD / f"sanitize/bin/upraise-fuzz-{name}", *flags, corpus.name],
        cwd=corpus.parent,
        env={**os.environ, "ASAN_OPTIONS": "allow_user_poisoning=0:detect_leaks=0"},
        capture_output=True,
        errors="replace",
        check=False,
    )
    lines = done.stderr.splitlines()[-80 if done.returncode else -1 :]
    return done.returncode != 0, f"{corpus.parent}: " + "\n".join(lines)
