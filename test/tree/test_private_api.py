"""Only `_torch.py` uses the private API of PyTorch, and nothing patches PyTorch."""

import ast
import re

import pytest

from support.tools import TESTS

PACKAGE = TESTS.parent / "python/upraise"
TREES = {file: ast.parse(file.read_text()) for file in PACKAGE.rglob("*.py")}
PRIVATE_PATH = re.compile(r"torch\b.*\.(_[^_]|experimental\b)|unittest\.mock")
OF_PYTHON = {"_asdict", "_at_fork_reinit", "_exit", "_fields", "_getframe", "_is_owned", "_replace"}


def defined_in(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            yield node.name
        elif isinstance(node, ast.Attribute | ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.attr if isinstance(node, ast.Attribute) else node.id


def private_uses(tree, ours):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from filter(PRIVATE_PATH.match, (prefix + each.name for each in node.names))
        elif isinstance(node, ast.Attribute) and not re.search(
            r"\baten\.", text := ast.unparse(node)
        ):
            is_foreign = re.match("_[^_]", node.attr) and node.attr not in ours | OF_PYTHON
            is_patch = text.startswith("torch.") and not isinstance(node.ctx, ast.Load)
            if (
                is_foreign
                or is_patch
                or PRIVATE_PATH.match(text)
                or re.search(r"\.node\.\w+$", text)
            ):
                yield text


def test_one_file_has_all_private_api():
    others = {file: tree for file, tree in TREES.items() if file != PACKAGE / "_torch.py"}
    ours = {name for tree in others.values() for name in defined_in(tree)}
    assert [
        f"{file.name}: {use}" for file, tree in others.items() for use in private_uses(tree, ours)
    ] == []


@pytest.mark.parametrize(
    "line",
    [
        "import torch._dynamo",
        "from torch.utils import _pytree",
        "from torch.fx.experimental.symbolic_shapes import ShapeEnv",
        "from unittest import mock",
        "torch._C.DispatchKey",
        "op._schema",
        "size.node.expr",
        "torch.SymInt.__eq__ = compare",
    ],
)
def test_a_private_use_is_found(line):
    assert list(private_uses(ast.parse(line), set()))
