"""Puts one fault into the shipped raising rules, and sees which check finds it."""

import functools
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from support.tools import BUILD, TESTS, attempt, run_tool

PATTERNS = TESTS.parent / "patterns"
FILES = sorted((PATTERNS / "raise").rglob("*.td"))
LIBRARY = "lib/libUpraiseTransforms.so"
OTHER_PREDICATE = {"lt": "le", "le": "lt", "gt": "ge", "ge": "gt", "eq": "ne", "ne": "eq"}
ORDERED_OPS = r"Arith_(Sub|Div|Sh|Cmp)\w+|SelectOp|Math_(CopySign|Pow)\w+|less\w*"
# By a rule file's name, the tests that execute its rules. The rest has test_bounds.py.
TESTED_BY = {
    "Attention": ["attention"],
    "Softmax|Norms|Reductions": ["reductions", "attention"],
    "Erf|Gelu|Reals|Rectifiers|Sigmoid|Softplus": ["activations"],
    "Bodies|Contractions|Convolutions|Elementwise|Moves|Pools": ["linalg"],
    "Sparse": ["sparse"],
}


@dataclass(frozen=True)
class Mutant:
    kind: str
    file: Path
    start: int
    end: int
    text: str

    def __str__(self):
        source = self.file.read_text()
        line, old = source.count("\n", 0, self.start) + 1, source[self.start : self.end]
        return f"{self.file.name}:{line}: {self.kind}: '{' '.join(old.split())}' -> '{' '.join(self.text.split())}'"


def _code(file):
    return re.sub(r"//.*", lambda comment: " " * len(comment[0]), file.read_text())


def _arguments(code, start):
    """The span of each argument, from `start` to the end of its dag."""
    spans, depth = [], 0
    for i in range(start, len(code)):
        if depth == 0 and code[i] in ",)":
            spans.append((start, i))
            start = i + 1
            if code[i] == ")":
                break
        depth += (code[i] in "([<") - (code[i] in ")]>")
    return spans


def _mutants_of(file):
    code = _code(file)
    for word in re.finditer(r'(?<=")([osu]?)(lt|le|gt|ge|eq|ne)(?=")', code):
        yield Mutant("predicate", file, *word.span(), word[1] + OTHER_PREDICATE[word[2]])
    for word in re.finditer(r"(?<=[\w$)>,] )-?\d+(?=[,)])", code):
        yield Mutant("constant", file, *word.span(), str(int(word[0]) + 1))
    for word in re.finditer(r'(?<=<")-?\d+\.\d+', code):
        yield Mutant("constant", file, *word.span(), f"{float(word[0]) * 1.1:g}")
    for op in re.finditer(rf"\((?:{ORDERED_OPS})(:\$\w+)? ", code):
        spans = [(i, j) for i, j in _arguments(code, op.end()) if "(attr" not in code[i : i + 7]]
        x, y = (code[i:j].strip() for i, j in [(0, 0), *spans][-2:])
        if x and x != y:
            yield Mutant("operand order", file, spans[-2][0], spans[-1][1], f" {y}, {x}")
    for op in re.finditer(r"\(where ", code):
        pattern, *guards = _arguments(code, op.end())
        for start, end in guards:
            if len(guards) > 1:
                yield Mutant("guard", file, start - 1, end, "")
            else:
                yield Mutant("guard", file, op.start(), end, f"(oneOf {code[slice(*pattern)]}")


@functools.cache
def every_mutant():
    """In a fixed random order, so that any first few are a fair sample."""
    mutants = [mutant for file in FILES for mutant in _mutants_of(file)]
    random.Random(0).shuffle(mutants)
    return mutants


@functools.cache
def _rule_places():
    catalogue = run_tool("upraise-tblgen", PATTERNS / "raise/Raise.td", "--emit=catalogue")
    return re.findall(r"^## (\S+)$.*?`(\w+\.td):(\d+)`", catalogue, re.DOTALL | re.MULTILINE)


def _rules_that_use(mutant):
    """Their names and files, the nearest first."""
    statement = re.compile(r"\b(?:defm?|(?:multi)?class|defvar) \"?(\w+)[^;]*;")
    statements = [(file, each) for file in FILES for each in statement.finditer(_code(file))]
    reached = [
        (f, s) for f, s in statements if f == mutant.file and s.start() <= mutant.start < s.end()
    ]
    for _, used in reached:
        mention = re.compile(rf"\b{used[1]}\b")
        reached += [
            each for each in statements if each not in reached and mention.search(each[1][0])
        ]
    return [
        (name, file)
        for file, each in reached
        for name, base, line in _rule_places()
        if base == file.name
        and each.string.count("\n", 0, each.start())
        < int(line)
        <= each.string.count("\n", 0, each.end()) + 1
    ]


def _tests_for(files):
    found = [
        next(
            (tests for names, tests in TESTED_BY.items() if re.fullmatch(names, file.stem)),
            ["bounds"],
        )
        for file in files
    ]
    names = [*dict.fromkeys(name for tests in found for name in tests), "front_ends"]
    return [TESTS / "Transforms" / f"test_{name}.py" for name in names]


@functools.cache
def _build_commands():
    """Those that compile the shipped rules and link their library."""
    lines = subprocess.check_output(["ninja", "-t", "commands", LIBRARY], cwd=BUILD, text=True)
    *_, compile_rules, link = (line for line in lines.splitlines() if "RaiseRules.cpp.o" in line)
    return shlex.split(compile_rules), [x for x in shlex.split(link) if x not in (":", "&&")]


def _build_library(directory):
    """With the RaiseRules.h.inc of `directory`. Loading rules for each test would be far slower."""
    compile_rules, link = _build_commands()
    original, changed = compile_rules[compile_rules.index("-o") + 1], directory / "rules.o"
    quickly = ["-O0", "-Xclang", "-fno-validate-pch"]
    outputs = ["-MF", os.devnull, "-o", changed]
    subprocess.run(
        [*compile_rules, *quickly, "-iquote", directory, *outputs],
        cwd=BUILD,
        env={**os.environ, "CCACHE_DISABLE": "1"},
        check=True,
    )
    # Coming last, it leaves the optimized copies of inline functions in use.
    objects = [*(word for word in link if word != original), changed]
    subprocess.run([*objects, "-o", directory / Path(LIBRARY).name], cwd=BUILD, check=True)


def _passes(tests, directory):
    # A comparison with the rules on disk would notice a mutant, but not a real fault.
    flags = ["--exitfirst", "-p", "no:cacheprovider", "-k", "not interpreted"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *flags, *tests],
        env={**os.environ, "LD_LIBRARY_PATH": str(directory)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode in (0, 1), done.stdout
    return done.returncode == 0


def judge(number):
    """The mutant, and what has caught it: "build", "prover", "test" or "nothing"."""
    mutant = every_mutant()[number]
    rules, source = _rules_that_use(mutant), mutant.file.read_text()
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        copy = shutil.copytree(PATTERNS, directory / "patterns")
        changed = source[: mutant.start] + mutant.text + source[mutant.end :]
        (copy / mutant.file.relative_to(PATTERNS)).write_text(changed)

        def objection(*flags):
            done = attempt("upraise-tblgen", copy / "raise/Raise.td", f"-I{copy}", *flags)
            assert done.returncode in (0, 1), f"{mutant}\n{done.stderr}"
            return done.returncode == 1

        def is_refuted(some):
            only = f"--only={','.join(name for name, _ in some)}"
            return bool(some) and objection("--prove", "--measure", only)

        if objection("-o", directory / "RaiseRules.h.inc"):
            return mutant, "build"
        # A fragment may be in a hundred rules, and the nearest mostly show its fault.
        if is_refuted(rules[:6]):
            return mutant, "prover"
        _build_library(directory)
        if not _passes(_tests_for([mutant.file, *(file for _, file in rules[:6])]), directory):
            return mutant, "test"
        return mutant, "prover" if is_refuted(rules[6:]) else "nothing"
