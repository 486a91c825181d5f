"""The runtime that goes with a library. For another architecture, it is built from its sources."""

import hashlib
import shutil
import subprocess
import tempfile
from pathlib import Path

from upraise import _cache
from upraise._errors import CompileError
from upraise._native import RUNTIME, built_file, source_tree

_COMPILER = "clang++-22"
# By ELF's number for the machine: its name in a target triple, and in Debian.
_ARCHITECTURES = {62: ("x86_64", "amd64"), 183: ("aarch64", "arm64")}
# As in lib/Runtime/CMakeLists.txt.
_FLAGS = (
    "-std=c++17", "-O2", "-DNDEBUG", "-fPIC", "-shared", "-s", "-fuse-ld=lld", "-static-libstdc++",
    "-static-libgcc", "-Wl,--as-needed,--gc-sections,--no-undefined", "-Iinclude", "-Ilib",
    f"-Wl,--version-script=lib/Runtime/exports.map,-soname={Path(RUNTIME).name}",
)  # fmt: skip


def _machine(library: bytes) -> int:
    return int.from_bytes(library[18:20], "little")


def _cross_compile(machine: int, sources: list[Path]) -> bytes:
    name, debians = _ARCHITECTURES[machine]
    packages = f"clang-22 libstdc++-12-dev-{debians}-cross lld-22"
    advice = f"To deploy for {name}: sudo apt-get install {packages}"
    if not shutil.which(_COMPILER):
        raise CompileError(f"cannot build the runtime: {_COMPILER} is missing\n    {advice}")
    with tempfile.TemporaryDirectory(prefix="upraise-") as directory:
        output = Path(directory) / "runtime.so"
        command = [_COMPILER, f"--target={name}-linux-gnu", *_FLAGS, "-o", str(output)]
        command += [str(file) for file in sources if file.suffix == ".cpp"]
        done = subprocess.run(
            command, cwd=source_tree(), capture_output=True, text=True, errors="replace"
        )
        if done.returncode != 0:
            errors = (line for line in done.stderr.splitlines() if "error" in line)
            why = next(errors, f"{_COMPILER} ended with the status {done.returncode}")
            raise CompileError(f"cannot build the runtime: {why}\n    {advice}")
        return output.read_bytes()


def runtime_for(library: bytes) -> bytes:
    own, machine = built_file(RUNTIME).read_bytes(), _machine(library)
    if _machine(own) == machine:
        return own
    folders = (source_tree() / each for each in ("include/upraise/Runtime", "lib/Runtime"))
    sources = sorted(file for folder in folders for file in folder.rglob("*") if file.is_file())
    key = hashlib.sha256(
        repr([machine, _FLAGS, *map(Path.read_bytes, sources)]).encode()
    ).hexdigest()
    if entry := _cache.find(key):
        return entry[0]
    runtime = _cross_compile(machine, sources)
    _cache.store(key, runtime, None)
    return runtime
