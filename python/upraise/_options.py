"""The choices that every way of compiling shares."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

File = str | os.PathLike[str]


@dataclass(frozen=True)
class Options:
    fallback: bool = False
    rules: tuple[str, ...] = ()
    fp: str = "rounding"
    winograd: bool = True
    print_after: tuple[str, ...] = ()
    cpu: str = ""
    """LLVM's name for the CPU to compile for. Empty is the host."""

    @staticmethod
    def of(
        rules: File | Sequence[File] = (), print_after: str | Sequence[str] = (), **others: Any
    ) -> "Options":
        known = [each.name for each in fields(Options)]
        if unknown := [name for name in others if name not in known]:
            raise TypeError(f"there is no option '{unknown[0]}'; choose from {', '.join(known)}")
        if others.get("fp", "rounding") not in ("rounding", "exact"):
            raise ValueError(f"fp must be 'rounding' or 'exact', but is {others['fp']!r}")
        files = [rules] if isinstance(rules, str | os.PathLike) else rules
        stages = [print_after] if isinstance(print_after, str) else print_after
        return Options(
            rules=tuple(os.path.abspath(file) for file in files),
            print_after=tuple(stages),
            **others,
        )
