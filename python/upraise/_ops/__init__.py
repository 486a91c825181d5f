"""How each ATen op lowers. An op with no entry here takes PyTorch's own decomposition."""

import importlib
import pkgutil

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
