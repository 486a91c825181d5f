"""Saturations become the CPU's own instructions, through our compiler and through stock LLVM."""

import platform
import re
import subprocess

import pytest

from support.stock import TOOLS, to_llvm
from support.tools import opt, run_tool

# The op, its source and result, and the instructions of SSE4, AVX2, AVX-512 and AArch64.
ARITHMETIC = [
    ("add_sat signed", "i8", "paddsb", "sqadd"),
    ("add_sat signed", "i16", "paddsw", "sqadd"),
    ("add_sat unsigned", "i8", "paddusb", "uqadd"),
    ("add_sat unsigned", "i16", "paddusw", "uqadd"),
    ("sub_sat signed", "i8", "psubsb", "sqsub"),
    ("sub_sat signed", "i16", "psubsw", "sqsub"),
    ("sub_sat unsigned", "i8", "psubusb", "uqsub"),
    ("sub_sat unsigned", "i16", "psubusw", "uqsub"),
]
CASES = [(op, type_, type_, [x86, f"v{x86}", f"v{x86}", arm]) for op, type_, x86, arm in ARITHMETIC]
CASES += [
    ("cast_sat signed to signed", "i16", "i8", ["packsswb", "vpacksswb", "vpmovswb|vpacksswb", "sqxtn"]),
    ("cast_sat signed to signed", "i32", "i16", ["packssdw", "vpackssdw", "vpmovsdw|vpackssdw", "sqxtn"]),
    ("cast_sat signed to signed", "i32", "i8", ["packssdw", "vpackssdw", "vpmovsdb|vpackssdw", "sqxtn|smin"]),
    ("cast_sat signed to unsigned", "i16", "i8", ["packuswb", "vpackuswb", "vpmovuswb|vpackuswb", "sqxtun"]),
    ("cast_sat signed to unsigned", "i32", "i16", ["packusdw", "vpackusdw", "vpmovusdw|vpackusdw", "sqxtun"]),
    ("cast_sat unsigned to unsigned", "i16", "i8", ["packuswb", "vpackuswb", "vpmovuswb|vpackuswb", "uqxtn"]),
    ("cast_sat float to signed", "f32", "i8", ["packsswb", "vpacksswb", "vpmovs?db", "fcvtzs"]),
]  # fmt: skip
CPUS = ["x86-64-v2", "x86-64-v3", "x86-64-v4"]


def apply(op, source, result):
    operands = ["%a"] if "cast" in op else ["%a", "%b"]
    return (
        f"%r = up.{op} {', '.join(operands)} : ({', '.join([source] * len(operands))}) -> {result}"
    )


def function(op, source, result):
    return f"""func.func @main(%a: {source}, %b: {source}) -> {result} {{
        {apply(op, source, result)}
        return %r : {result} }}"""


def on_tensors(op, source, result):
    return function(op, f"tensor<1024x{source}>", f"tensor<1024x{result}>")


def on_vectors(op, source, result):
    """A loop that a person has vectorized."""
    given, made = f"tensor<1024x{source}>", f"tensor<1024x{result}>"
    read = f"[%i], %pad {{in_bounds = [true]}} : {given}, vector<64x{source}>"
    return f"""func.func @main(%x: {given}, %y: {given}) -> {made} {{
        %begin = arith.constant 0 : index
        %end = arith.constant 1024 : index
        %step = arith.constant 64 : index
        %empty = tensor.empty() : {made}
        %all = scf.for %i = %begin to %end step %step iter_args(%t = %empty) -> {made} {{
          %pad = ub.poison : {source}
          %a = vector.transfer_read %x{read}
          %b = vector.transfer_read %y{read}
          {apply(op, f"vector<64x{source}>", f"vector<64x{result}>")}
          %u = vector.transfer_write %r, %t[%i] {{in_bounds = [true]}} : vector<64x{result}>, {made}
          scf.yield %u : {made}
        }}
        return %all : {made} }}"""


def disassemble(mlir, cpu, directory):
    library = directory / "model.so"
    run_tool("upraise-compile", "-", "-o", library, f"--cpu={cpu}", text=mlir)
    return subprocess.check_output([TOOLS / "llvm-objdump", "-d", library], text=True)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the compiler targets the host")
@pytest.mark.parametrize(("op", "source", "result", "instructions"), CASES)
def test_our_compiler(op, source, result, instructions, tmp_path):
    for cpu, register, expected in zip(CPUS, "xyz", instructions, strict=False):
        code = disassemble(on_tensors(op, source, result), cpu, tmp_path)
        assert re.search(rf"\t({expected})\t.*%{register}mm", code), cpu
    code = disassemble(on_vectors(op, source, result), CPUS[1], tmp_path)
    assert re.search(rf"\t({instructions[1]})\t", code)


@pytest.mark.parametrize(
    ("column", "target"), [(1, ["--target=x86_64", "-mavx2"]), (3, ["--target=aarch64"])]
)
def test_stock_llvm_on_the_expansion(column, target):
    functions = [
        function(op, f"vector<32x{source}>", f"vector<32x{result}>").replace("@main", f"@case{i}")
        for i, (op, source, result, _) in enumerate(CASES)
    ]
    llvm = to_llvm(opt("\n".join(functions), "--up-expand"))
    command = [TOOLS / "clang", *target, "-O2", "-w", "-S", "-x", "ir", "-", "-o", "-"]
    assembly = subprocess.check_output(command, input=llvm, text=True)
    for i, (op, source, _, instructions) in enumerate(CASES):
        code = re.search(rf"^case{i}:.*?\tret", assembly, re.DOTALL | re.MULTILINE)[0]
        assert re.search(rf"\t({instructions[column]})\t", code), (op, source)
