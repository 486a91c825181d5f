"""On random rules and random IR, the generated DAG, the interpreter, and trying the rules one by
one give the same answer.

A term is a tuple (op, operands...), an int, or a name. Each rule is rooted at a ctpop, and gives
(its operand, shifted by each binding) / (1000 + its number), so that the output tells what matched.
"""

import random
import re

from support.tools import attempt

RECORDS = {"addi": "AddI", "muli": "MulI", "xori": "XOrI", "subi": "SubI", "remui": "RemUI"}
COMMUTATIVE = {"addi", "muli", "xori"}
NAMES = ["x", "y", "z"]


def random_pattern(rng, depth):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice([*NAMES, *NAMES, 2, 3])
    operands = [random_pattern(rng, rng.randrange(depth)) for _ in range(2)]
    first = (rng.choice(list(RECORDS)), *operands)
    if rng.random() > 0.25:
        return first
    # Both alternatives bind the same names.
    return ("oneOf", first, (rng.choice(list(RECORDS)), *reversed(operands)))


def names_in(pattern):
    if isinstance(pattern, tuple):
        return sorted({name for part in pattern[1:] for name in names_in(part)})
    return [pattern] if isinstance(pattern, str) else []


def dag(pattern):
    if not isinstance(pattern, tuple):
        return f"${pattern}" if isinstance(pattern, str) else str(pattern)
    head = f"Arith_{RECORDS[pattern[0]]}Op" if pattern[0] in RECORDS else pattern[0]
    return f"({head} {', '.join(map(dag, pattern[1:]))})"


def rule(number, pattern):
    result = "$all"
    for name in names_in(pattern):
        result = f"(Arith_ShLIOp {result}, ${name})"
    return (
        f"let priority = {-number} in def R{number} : "
        f"Rule<(Math_CtPopOp {dag(pattern)}:$all), (Arith_DivUIOp {result}, {1000 + number})>;"
    )


def matches(pattern, term, bound):
    """Each way in which `pattern` fits."""
    if isinstance(pattern, str):
        if bound.get(pattern, term) == term:
            yield {**bound, pattern: term}
    elif isinstance(pattern, int):
        if pattern == term:
            yield bound
    elif pattern[0] == "oneOf":
        for alternative in pattern[1:]:
            yield from matches(alternative, term, bound)
    elif isinstance(term, tuple) and term[0] == pattern[0]:
        for left, right in [term[1:], term[:0:-1]][: 1 + (term[0] in COMMUTATIVE)]:
            for partial in matches(pattern[1], left, bound):
                yield from matches(pattern[2], right, partial)


def answers(rules, term):
    """What the first rule that fits may give."""
    for number, pattern in rules.items():
        results = []
        for bound in matches(pattern, term, {}):
            result = term
            for name in names_in(pattern):
                result = ("shli", result, bound[name])
            results.append(("divui", result, 1000 + number))
        if results:
            return results
    return [("ctpop", term)]


def instance(rng, pattern, values):
    """A term that fits `pattern`, or nearly."""
    if rng.random() < 0.04:
        return rng.choice(["arg0", "arg1", 2])
    if not isinstance(pattern, tuple):
        return values.get(pattern, pattern)
    if pattern[0] == "oneOf":
        return instance(rng, rng.choice(pattern[1:]), values)
    operands = [instance(rng, part, values) for part in pattern[1:]]
    if pattern[0] in COMMUTATIVE or rng.random() < 0.05:
        rng.shuffle(operands)
    return (pattern[0], *operands)


def random_term(rng, rules):
    leaves = {name: rng.choice(["arg0", "arg1", "arg2", 3]) for name in NAMES}
    values = {name: instance(rng, random_pattern(rng, rng.randrange(2)), leaves) for name in NAMES}
    return instance(rng, rng.choice(list(rules.values())), values)


def function(number, term):
    lines, known = [], {}

    def emit(part):
        if isinstance(part, str):
            return f"%{part}"
        if part not in known:
            if isinstance(part, int):
                text = f"arith.constant {part}"
            else:
                text = f"arith.{part[0]} {emit(part[1])}, {emit(part[2])}"
            known[part] = f"%v{len(lines)}"
            lines.append(f"{known[part]} = {text} : i32")
        return known[part]

    root = emit(term)
    body = "\n".join([*lines, f"%r = math.ctpop {root} : i32", "return %r : i32"])
    return f"func.func @f{number}(%arg0: i32, %arg1: i32, %arg2: i32) -> i32 {{\n{body}\n}}\n"


def results_in(mlir):
    values = {}
    for line in mlir.splitlines():
        operands = [values.get(name, name) for name in re.findall(r"%(\w+)", line.split("=")[-1])]
        if line.strip().startswith("return"):
            yield operands[0]
        elif found := re.match(r"\s*%(\w+) = \w+\.(\w+) (\d+)?", line):
            values[found[1]] = int(found[3]) if found[3] else (found[2], *operands)


def test_the_three_agree(workshop):
    rng = random.Random(1)
    rules = {number: random_pattern(rng, 4 if number < 200 else 2) for number in range(250)}
    rules = {number: p for number, p in rules.items() if isinstance(p, tuple)}
    path = workshop.directory / "Random.td"

    def write_rules():
        path.write_text(
            "\n".join(['include "upraise/Rules.td"', *(rule(*r) for r in rules.items())])
        )

    write_rules()
    refused = re.findall(
        r"error: in 'R(\d+)': it is (?:shadowed|a dup)", attempt("upraise-tblgen", path).stderr
    )
    all_rules = dict(rules)
    for number in refused:
        del rules[int(number)]
    write_rules()
    terms = [random_term(rng, all_rules) for _ in range(3000)]
    (workshop.directory / "in.mlir").write_text(
        "".join(function(*each) for each in enumerate(terms))
    )
    (workshop.directory / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(R CXX)\nfind_package(Upraise REQUIRED)\n"
        "upraise_add_plugin(random RULES Random.td)\n"
    )
    workshop.build()

    generated = workshop.shell(
        "mlir-opt --load-pass-plugin=build/random.so --pass-pipeline='builtin.module(random)' in.mlir"
    )
    assert generated == workshop.shell(
        "upraise-opt --up-raise='rules=Random.td shipped=false' in.mlir"
    )
    results = list(results_in(generated))
    # With the refused rules too: if they are truly shadowed, none of them ever wins.
    for term, result in zip(terms, results, strict=True):
        assert result in answers(all_rules, term)
    assert refused
    assert len({result[-1] for result in results if result[0] == "divui"}) > 50
    assert any(result[0] == "ctpop" for result in results)
