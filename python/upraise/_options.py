"""The choices that every way of compiling shares."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

File = str | os.PathLike[str]


def _paths(files: File | Sequence[File]) -> tuple[str, ...]:
    return tuple(map(os.path.abspath, [files] if isinstance(files, str | os.PathLike) else files))


@dataclass(frozen=True)
class Options:
    fallback: bool = False
    rules: tuple[str, ...] = ()
    link: tuple[str, ...] = ()
    fp: str = "rounding"
    winograd: bool = True
    print_after: tuple[str, ...] = ()
    cpu: str = ""
    """LLVM's name for the CPU to compile for. Empty is the host."""

    @staticmethod
    def of(
        rules: File | Sequence[File] = (),
        print_after: str | Sequence[str] = (),
        link: File | Sequence[File] = (),
        **others: Any,
    ) -> "Options":
        known = [each.name for each in fields(Options)]
        if unknown := [name for name in others if name not in known]:
            raise TypeError(f"there is no option '{unknown[0]}'; choose from {', '.join(known)}")
        if others.get("fp", "rounding") not in ("rounding", "exact"):
            raise ValueError(f"fp must be 'rounding' or 'exact', but is {others['fp']!r}")
        stages = (print_after,) if isinstance(print_after, str) else tuple(print_after)
        return Options(rules=_paths(rules), link=_paths(link), print_after=stages, **others)
