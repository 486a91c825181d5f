"""The tests are written in the syntax of MLIR 22. This gives their IR to MLIR 21."""

import re

import pytest

TOSA_CASE = re.compile(r"\b((?:nan_|rounding_)?mode = )(?:#tosa\.\w+<(\w+)>|([A-Z_]+\b))")
MAP_BODY = re.compile(
    r"(linalg\.map ins\(([^:]*):[^()]*\)\s*outs\([^()]*\)[^()]*\()(%[^()]*)(\) \{[^}]*\})"
)


def _without_output_argument(found):
    start, inputs, arguments, body = found.groups()
    if arguments.count("%") == inputs.count("%"):
        return found[0]
    kept, _, output = arguments.rpartition(",")
    if re.search(output.split(":")[0].strip() + r"\b", body):
        pytest.skip("a map cannot read its output in MLIR 21")
    return start + kept + body


def for_mlir_21(mlir):
    mlir = TOSA_CASE.sub(lambda found: f'{found[1]}"{found[2] or found[3]}"', mlir)
    return MAP_BODY.sub(_without_output_argument, mlir)
