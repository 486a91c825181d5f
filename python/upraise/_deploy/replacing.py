"""Replaces several files of a folder in one step, and leaves the folder and its other files alone.

A rename replaces only one file. So each name first becomes a symbolic link to its old contents, by
way of one link that all of them share. To rename that link switches them all, and then each file
takes the place of its link. Wherever this stops, the names give only old or only new contents.
"""

import contextlib
import errno
import fcntl
import os
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

_WORK = ".upraise-saving"
# What a file system says that has no symbolic links, or no locks.
_UNSUPPORTED = (errno.EPERM, errno.EOPNOTSUPP, errno.ENOSYS, errno.ENOLCK)


def _lock(descriptor: int, operation: int) -> None:
    try:
        fcntl.flock(descriptor, operation)
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise


@contextlib.contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        _lock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        # A child that was forked meanwhile would keep the lock.
        _lock(descriptor, fcntl.LOCK_UN)
        os.close(descriptor)


def _link_to(name: str) -> str:
    return f"{_WORK}/current/{name}"


def _settle(folder: Path, names: Collection[str]) -> None:
    """Ends the work wherever it has stopped, and keeps what the names give."""
    for name in names:
        path, target = folder / name, folder / _link_to(name)
        if path.is_symlink() and os.readlink(path) == _link_to(name):
            if os.path.lexists(target):
                os.replace(target, path)
            else:
                path.unlink()
    if (folder / _WORK).exists():
        shutil.rmtree(folder / _WORK)


def _write(path: Path, parts: Sequence[Any]) -> None:
    with open(path, "wb") as file:
        file.writelines(parts)
        file.flush()
        os.fsync(file.fileno())


def _keep(path: Path, kept: Path) -> None:
    if path.is_symlink():
        kept.symlink_to(os.path.realpath(path))
    elif path.exists():
        try:
            os.link(path, kept)
        except OSError:  # It is another user's file, or the file system has no such links.
            shutil.copy2(path, kept)


def _switch(folder: Path, names: Collection[str]) -> None:
    work = folder / _WORK
    try:
        (work / "current").symlink_to("old")
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise
        # Without links, the checksums at least tell a mix of old and new files.
        for name in names:
            os.replace(work / "new" / name, folder / name)
        return
    (work / "old").mkdir()
    for name in names:
        _keep(folder / name, work / "old" / name)
        (work / "link").symlink_to(_link_to(name))
        os.replace(work / "link", folder / name)
    (work / "link").symlink_to("new")
    os.replace(work / "link", work / "current")


def replace_files(folder: Path, files: Mapping[str, Sequence[Any]]) -> None:
    """Each file comes as a list of buffers. A program that has an old one open can go on."""
    folder = Path(os.path.realpath(folder))
    is_new = not folder.exists()
    if not is_new and not folder.is_dir():
        raise NotADirectoryError(
            errno.ENOTDIR, "A model is saved as a folder, but this is a file", str(folder)
        )
    folder.mkdir(parents=True, exist_ok=True)
    with _alone_in(folder):
        _settle(folder, files)
        try:
            (folder / _WORK / "new").mkdir(parents=True)
            for name, parts in files.items():
                _write(folder / _WORK / "new" / name, parts)
            _switch(folder, files)
        except OSError as error:
            # The user knows nothing of the files in the work folder.
            raise OSError(error.errno, error.strerror, str(folder)) from None
        finally:
            # The folder is whole as it is, and the next save clears what this leaves.
            with contextlib.suppress(OSError):
                _settle(folder, files)
                if is_new and not any(folder.iterdir()):
                    folder.rmdir()
