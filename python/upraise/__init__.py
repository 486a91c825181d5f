"""Compiles PyTorch models for the CPU.

Each name is imported at its first use, so that to load and call a model needs no PyTorch.
"""

import importlib
from typing import TYPE_CHECKING

__all__ = [
    "CompileError",
    "CompiledModel",
    "Decoder",
    "Profile",
    "Report",
    "compile",
    "compile_decoder",
    "load",
]

if TYPE_CHECKING:
    from upraise._compiled import CompiledModel
    from upraise._decoder.compiling import compile_decoder
    from upraise._decoder.decoder import Decoder
    from upraise._deploy.loading import load
    from upraise._errors import CompileError
    from upraise._model import compile
    from upraise._report import Profile, Report
else:
    _MODULES = {
        "CompileError": "_errors",
        "CompiledModel": "_compiled",
        "Decoder": "_decoder.decoder",
        "Profile": "_report",
        "Report": "_report",
        "compile": "_model",
        "compile_decoder": "_decoder.compiling",
        "load": "_deploy.loading",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'upraise' has no attribute '{name}'")
        globals()[name] = getattr(importlib.import_module(f"upraise.{_MODULES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
