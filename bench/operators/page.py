"""The outcomes of sweeps, as docs/operators.md."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence

import torch

from operators.check import CRASHED, MATCHES, NO_EXPORT, REFUSED, SKIPPED, WRONG, Outcome

DTYPES = [
    "float32", "float64", "float16", "bfloat16", "complex64", "complex128", "bool", "int8", "int16",
    "int32", "int64", "uint8", "uint16", "uint32", "uint64",
]  # fmt: skip

_INTRODUCTION = """\
# PyTorch operators

{headline}

Those figures are for f32 and static sizes. For each entry of the OpInfo database in torch {torch},
`./dev bench operators` draws samples with a fixed seed, compiles them with no callback, and runs
them. An entry exports if one of those samples does. It matches if each sample that exports gives
eager's results and leaves its inputs as eager does. An internal error counts as a crash.

Shapes, dtypes and integers must be equal. An f32 must be within 1e-4 of eager's, relatively,
plus a tenth of that times the median magnitude or 1, or else be at least as near as eager's to
eager's result in f64. The bound is 1e-7 for f64, 1e-2 for f16 and 5e-2 for bf16. The `empty` family
has only its shapes and dtypes compared, and `topk`, `kthvalue` and `mode` may point at any of
several equal elements. `matrix_exp` of 16-bit floats, where eager gives NaNs, is compared with f32.
The Bessel functions J and Y in f64, where eager is off by up to 1e-6, are compared with SymPy.

- `--dtype all` takes each dtype that eager has for the entry.
- `--dynamic` makes each size `Dim.AUTO`. The model is also called with sizes of 1 and with larger
  ones, where eager accepts them. It may refuse those, but must not answer wrongly.
- `--time` times one large sample of each entry instead, and compares its results too.
- `--json FILE` adds the outcomes to those in the file. With `--again`, only the entries that are
  wrong, crashed or missing there run.
- `--page docs/operators.md` writes this page from all of those outcomes.

| Dtype | Sizes | Samples drawn | Entries that export | Match | Refused | Wrong | Crashed |
|---|---|---|---|---|---|---|---|
"""
_SPEED = """
## Speed

`./dev bench operators --time` takes the largest sample of each entry that can grow. It scales as
many of the sample's sizes as eager accepts, until an input or a result has 262,144 elements, or
it takes 2^30 flops. It passes over one on which eager's own result differs from that in f64. The
compiled op and eager then take turns on one thread. A time includes the call, which is nearly all
of it where the result is small. Where eager returns a view of an input it includes a copy too,
since compiled code returns no views. These figures are for f32 and static sizes.

"""
# An op that takes more than this many times as long as eager is a cliff.
_CLIFF = 3
_SECTIONS = {
    WRONG: "Wrong",
    CRASHED: "Crashed",
    REFUSED: "Refused with an error, or in need of a callback",
    NO_EXPORT: "Not traced by `torch.export`",
    SKIPPED: "Skipped",
}


def headline(outcomes: Sequence[Outcome]) -> str:
    counts = Counter(outcome.status for outcome in outcomes)
    exported = len(outcomes) - counts[SKIPPED] - counts[NO_EXPORT]
    share = counts[MATCHES] / max(exported, 1)
    samples = sum(outcome.samples for outcome in outcomes)
    return (
        f"Of {len(outcomes)} OpInfo entries, {exported} export, and {counts[MATCHES]} of those "
        f"({share:.1%}) match eager.\n{samples} samples match; {counts[WRONG]} entries are wrong, "
        f"and {counts[CRASHED]} crash."
    )


def speed(outcomes: Sequence[Outcome]) -> str:
    """The share of the timed entries that are no cliff, and a table of the others."""
    timed = sorted((each for each in outcomes if each.seconds), key=lambda each: -each.slowdown)
    faults = sum(each.is_fault for each in outcomes)
    if not timed:
        return f"No entry was timed, and {faults} are wrong or crash.\n"
    rows = [
        f"| `{each.name}` | {each.shapes} | {each.seconds * 1e3:.2f} | "
        f"{each.eager_seconds * 1e3:.2f} | {each.slowdown:.1f} |\n"
        for each in timed
        if each.slowdown > _CLIFF
    ]
    within, median = len(timed) - len(rows), statistics.median(each.slowdown for each in timed)
    table = "\n| Entry | Inputs | ms | Eager, ms | Ratio |\n|---|---|---|---|---|\n"
    return (
        f"Of {len(timed)} entries that were timed, {within} ({within / len(timed):.1%}) take at "
        f"most {_CLIFF}x eager's time. The median is {median:.2f}x.\n"
        f"{faults} more are wrong or crash on a large input.\n"
    ) + "".join([table, *rows] if rows else [])


def _general(reason: str) -> str:
    """Without the op's own name, so that ops with one reason share a row."""
    reason = re.sub(
        r"^unimplemented operator '[\w.]+', which |^'[\w.]+' |, in '[\w.]+'", "", reason
    )
    reason = re.sub(r"input (\d+|'\w+')", "an input", reason.splitlines()[0])
    return re.sub(r"^unimplemented operator '[\w.]+'$", "has no lowering", reason).replace("|", "/")


def _figures(outcomes: Sequence[Outcome]) -> str:
    counts = Counter(outcome.status for outcome in outcomes)
    shown = [counts[status] for status in (MATCHES, REFUSED, WRONG, CRASHED)]
    first, drawn = outcomes[0], min(outcome.drawn for outcome in outcomes)
    cells = [first.dtype, "dynamic" if first.dynamic else "static", drawn, sum(shown), *shown]
    return f"| {' | '.join(map(str, cells))} |\n"


def _section(title: str, outcomes: Sequence[Outcome]) -> str:
    names = defaultdict(set)
    for outcome in outcomes:
        names[_general(outcome.reason)].add(f"`{outcome.name}`")
    rows = "".join(f"| {why} | {', '.join(sorted(names[why]))} |\n" for why in sorted(names))
    return f"\n## {title}\n\n| Reason | Entries |\n|---|---|\n{rows}" if rows else ""


def page(outcomes: Sequence[Outcome]) -> str:
    sweeps = defaultdict(list)
    for outcome in (each for each in outcomes if not each.timed):
        sweeps[outcome.dynamic, DTYPES.index(outcome.dtype)].append(outcome)
    plain = sweeps.get((False, 0), [])
    version = torch.__version__.partition("+")[0]
    text = _INTRODUCTION.format(headline=headline(plain), torch=version)
    text += "".join(_figures(sweeps[key]) for key in sorted(sweeps))
    for status, title in _SECTIONS.items():
        among = outcomes if status in (WRONG, CRASHED) else plain
        text += _section(title, [each for each in among if each.status == status])
    listed = {each.name for each in plain if each.status in (REFUSED, NO_EXPORT)}
    refused = [
        each
        for each in outcomes
        if each.status == REFUSED and each.name not in listed and not each.timed
    ]
    for title, dynamic in (("in other dtypes", False), ("with dynamic sizes", True)):
        text += _section(f"Refused {title}", [each for each in refused if each.dynamic == dynamic])
    timed = [each for each in outcomes if each.key[1:] == ("float32", False, True)]
    return text + _SPEED + speed(timed) if timed else text
