"""Compares random programs in stock MLIR's plain loops with what Upraise makes of them."""

import functools
import re
import subprocess
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from fuzz.samples import sample
from support.layers import CPUS
from support.runtime import Model
from support.stock import TOOLS, Stock, stock_of_each
from support.tools import SPLIT, opt_each
from support.values import BF16, assert_same_bits, convert, numbers

DRAWS = 4
ROUNDINGS = 32


def valid(samples):
    """A mutation may mix types up. Stock MLIR decides."""
    texts = [each.source.replace("@main", f"@sample{i}") for i, each in enumerate(samples)]
    command = [TOOLS / "mlir-opt", "--split-input-file"]
    done = subprocess.run(
        command, input=SPLIT.join(texts), capture_output=True, text=True, check=False
    )
    assert done.returncode in (0, 1), done.stderr
    return [samples[int(i)] for i in re.findall(r"@sample(\d+)", done.stdout)]


def _call(function, inputs):
    # A program on buffers writes to its arguments.
    return function(*(x.copy() for x in inputs))


def _defined_parts(actual, expected):
    """For each result: both sides, and where they have to agree."""
    masks = expected[len(actual) :] or [np.zeros(x.shape, bool) for x in actual]
    return zip(actual, expected[: len(actual)], (~mask for mask in masks), strict=True)


def _epsilon(array):
    return 2.0**-7 if array.dtype == BF16 else float(np.finfo(array.dtype).eps)


def _nudged(rng, array):
    if array.dtype.kind not in "fV":
        return array
    element = "bf16" if array.dtype == BF16 else f"f{8 * array.itemsize}"
    return convert(
        numbers(array) * (1 + _epsilon(array) * rng.choice([-2, 2], array.shape)), element
    )


def _in_wider_floats(program, inputs):
    """The results of an f16 program, with each float twice as wide."""
    source = re.sub(r"(?<!b)f(16|32)\b", lambda found: f"f{2 * int(found[1])}", program.source)
    return Stock(source)(*(x.astype(np.float32) for x in inputs))


def compare_bits(program, reference, subject):
    rng = np.random.default_rng(0)
    for draw in range(DRAWS):
        inputs = program.inputs(rng, is_special=draw > 0)
        for x, y, where in _defined_parts(_call(subject, inputs), _call(reference, inputs)):
            assert_same_bits(x[where], y[where])


def compare_closely(program, reference, subject):
    """A near miss may be ill-conditioned, so what a nudge of its inputs does is allowed too."""
    rng = np.random.default_rng(0)
    inputs = program.inputs(rng, is_special=False)
    nudged = [_call(reference, [_nudged(rng, x) for x in inputs]) for _ in range(8)]
    parts = _defined_parts(_call(subject, inputs), _call(reference, inputs))
    for i, (actual, expected, where) in enumerate(parts):
        x, y, *others = (
            numbers(each)[where] for each in (actual, expected, *(n[i] for n in nudged))
        )
        if actual.dtype.kind not in "fV":
            is_stable = np.all([other == y for other in others], axis=0)
            np.testing.assert_array_equal(x[is_stable], y[is_stable])
            continue
        with np.errstate(all="ignore"):
            x, y = x.astype(np.float64), y.astype(np.float64)
            spread = np.max([abs(other - y) for other in others], axis=0)
            epsilon = max(_epsilon(each) for each in (actual, *inputs) if each.dtype.kind in "fV")
            allowed = 8 * spread + ROUNDINGS * epsilon * np.maximum(abs(y), 1)
            wrong = np.isfinite(allowed) & ~(abs(x - y) <= allowed)
            # f16 may compute in f32, and so miss an overflow that the source has.
            if wrong.any() and all(each.dtype == np.float16 for each in inputs):
                wide = _in_wider_floats(program, inputs)[i][where]
                wrong &= ~np.isclose(x, wide, ROUNDINGS * epsilon, ROUNDINGS * epsilon)
        assert not wrong.any(), f"result {i} has {x[wrong][:4]} for {y[wrong][:4]}"


def _raising(samples):
    """Pairs of a sample and a function to compare it with, and how."""
    sources = [each.source for each in samples]
    known = {i: {text} for i, text in enumerate(opt_each(sources))}
    checks = []
    for fp, compare in [("exact", compare_bits), ("rounding", compare_closely)]:
        for i, text in enumerate(opt_each(sources, f"--up-raise=fp={fp}", "--up-expand")):
            if text not in known[i]:
                known[i].add(text)
                checks.append((samples[i], text, compare))
    functions = stock_of_each([text for _, text, _ in checks]) if checks else []
    return [(each, f, compare) for (each, _, compare), f in zip(checks, functions, strict=True)]


def _back_end(samples):
    def compiled(program, fp):
        cpu = CPUS[len(program.source) % len(CPUS)]
        return functools.partial(Model(program.source, (), f"--fp={fp}", f"--cpu={cpu}"), threads=2)

    return [
        (each, compiled(each, "exact"), compare_bits)
        if each.is_exact
        else (each, compiled(each, "rounding"), compare_closely)
        for each in samples
    ]


ROUTES = {"raising": _raising, "back-end": _back_end}


def _stock_compiles(program):
    try:
        return bool(stock_of_each([program.reference]))
    except AssertionError:
        return False


def faults(samples, route):
    """Each sample that changes its value or fails to compile, with the message."""
    try:
        checks = ROUTES[route](samples)
        texts = list(dict.fromkeys(each.reference for each, _, _ in checks))
        references = dict(zip(texts, stock_of_each(texts) if texts else [], strict=True))
    except AssertionError as error:
        if len(samples) == 1:
            return [(samples[0], str(error))] if _stock_compiles(samples[0]) else []
        return faults(samples[::2], route) + faults(samples[1::2], route)
    found = []
    for each, subject, compare in checks:
        try:
            compare(each, references[each.reference], subject)
        except (AssertionError, RuntimeError) as error:
            found.append((each, str(error)))
    return found


def shrink(program, message, find_faults):
    while True:
        candidates = valid([each for each in program.smaller() if each != program])
        batches = (candidates[i : i + 8] for i in range(0, len(candidates), 8))
        found = next(filter(None, map(find_faults, batches)), None)
        if not found:
            return program, message
        program, message = found[0]


@dataclass
class Findings:
    counts: Counter = field(default_factory=Counter)
    files: list = field(default_factory=list)
    """For each fault, a small program under a comment that describes it."""


def hunt(seeds, route):
    samples = valid([sample(seed) for seed in seeds])
    find_faults = functools.partial(faults, route=route)
    findings = Findings(Counter(programs=len(samples)))
    for fault in find_faults(samples):
        program, message = shrink(*fault, find_faults)
        comment = "".join(f"// {line}\n" for line in [repr(program), *message.splitlines()[:12]])
        findings.files.append(comment + program.source + "\n")
    return findings
