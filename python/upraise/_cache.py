"""The disk cache.

An entry is one file: the shared library, the facts about it, and a digest of both. It appears by
a rename, so no reader sees half of one, and a damaged entry counts as missing.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import platform
import re
import struct
import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from upraise._native import COMPILER, built_file, dependencies
from upraise._options import Options

_MAX_BYTES = 2**30
# A partial file of this age has lost its writer.
_ABANDONED_SECONDS = 24 * 3600
_OURS = re.compile(r"[0-9a-f]{64}\.(so|\w+\.partial)")
# The size of the library, and the digest of all that comes before.
_TRAILER = struct.Struct("<Q32s")


def _directory() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("UPRAISE_CACHE_DIR") or Path(caches) / "upraise").absolute()


@functools.cache
def _host() -> list[str]:
    first = Path("/proc/cpuinfo").read_text().split("\n\n")[0]
    wanted = r"^(?:vendor_id|cpu family|model|flags|Features|CPU implementer|CPU part)\s*:.*"
    return [platform.machine(), *re.findall(wanted, first, re.MULTILINE)]


@functools.cache
def _front_end_version() -> list[Any]:
    import torch  # Only a compile needs it.

    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
    return [hashlib.sha256(b"\0".join(sources)).hexdigest(), torch.__version__]


@functools.cache
def _binaries(compiler: Path, _search_path: str | None) -> list[Path]:
    return [compiler, *dependencies(Options())]


def _back_end_version() -> list[Any]:
    """Of the compiler, MLIR, LLVM and lld. A distribution's patch keeps their numbers."""
    binaries = _binaries(built_file(COMPILER), os.environ.get("LD_LIBRARY_PATH"))
    # The compiler says what to install if the linker is missing.
    return [
        (each.st_size, each.st_mtime_ns) for each in map(os.stat, filter(Path.exists, binaries))
    ]


def key_of(graph: str, options: Options) -> str:
    files = dependencies(options) if options.rules or options.link else []
    texts = [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
    text = repr([graph, options, texts, _host(), _front_end_version(), _back_end_version()])
    return hashlib.sha256(text.encode()).hexdigest()


def find(key: str) -> tuple[bytes, Any] | None:
    """The library and the facts."""
    path = _directory() / f"{key}.so"
    # Whatever goes wrong with an entry, compiling again mends it.
    with contextlib.suppress(Exception):
        data = path.read_bytes()
        body, (size, digest) = data[: -_TRAILER.size], _TRAILER.unpack(data[-_TRAILER.size :])
        if digest == _digest(key, size, body):
            with contextlib.suppress(OSError):
                os.utime(path)
            return body[:size], pickle.loads(body[size:])
    return None


def _digest(key: str, size: int, body: bytes) -> bytes:
    return hashlib.sha256(f"{key} {size} ".encode() + body).digest()


def store(key: str, library: bytes, facts: Any) -> None:
    body, directory = library + pickle.dumps(facts), _directory()
    try:
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, partial = tempfile.mkstemp(".partial", f"{key}.", directory)
        with open(descriptor, "wb") as file:
            file.write(body + _TRAILER.pack(len(library), _digest(key, len(library), body)))
        os.replace(partial, directory / f"{key}.so")
        _trim(directory)
    except OSError as error:
        warnings.warn(
            f"upraise cannot write to its cache in {directory}: {error.strerror}", stacklevel=1
        )


def _entries(directory: Path) -> Iterator[tuple[float, int, str]]:
    for entry in os.scandir(directory):
        if _OURS.fullmatch(entry.name):
            # Another process may be trimming too.
            with contextlib.suppress(FileNotFoundError):
                yield entry.stat().st_mtime, entry.stat().st_size, entry.path


def _trim(directory: Path) -> None:
    total = 0
    for used, size, path in sorted(_entries(directory), reverse=True):
        is_partial = path.endswith(".partial")
        total += 0 if is_partial else size
        if time.time() - used > _ABANDONED_SECONDS if is_partial else total > _MAX_BYTES:
            Path(path).unlink(missing_ok=True)
