"""Compiles PyTorch models for the CPU."""

from upraise._errors import CompileError
from upraise._model import CompiledModel, compile
from upraise._report import Profile, Report

__all__ = ["CompileError", "CompiledModel", "Profile", "Report", "compile"]
