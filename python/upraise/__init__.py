"""Compiles PyTorch models for the host CPU."""

from upraise._errors import CompileError
from upraise._model import CompiledModel, compile
from upraise._report import Report

__all__ = ["CompileError", "CompiledModel", "Report", "compile"]
