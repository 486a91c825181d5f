"""Compiles PyTorch models for the CPU."""

from upraise._decoder.decoder import Decoder, compile_decoder
from upraise._errors import CompileError
from upraise._model import CompiledModel, compile
from upraise._report import Profile, Report

__all__ = [
    "CompileError",
    "CompiledModel",
    "Decoder",
    "Profile",
    "Report",
    "compile",
    "compile_decoder",
]
