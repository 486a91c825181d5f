"""The outcomes of a sweep, as docs/operators.md."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import torch

from operators.check import CRASHED, MATCHES, NO_EXPORT, REFUSED, SKIPPED, WRONG, Outcome

_INTRODUCTION = """\
# PyTorch operators

{headline}

`./dev bench operators --page docs/operators.md` writes this page. For each entry of the OpInfo
database in torch {torch}, it draws up to {samples} of the f32 samples with a fixed seed, compiles
them with no callback, and runs them. An entry exports if one of those samples does. It matches
if each sample that exports gives eager's results and leaves its inputs as eager does.

Shapes, dtypes and integers must be equal. A float must be within 1e-4 of eager's, relatively,
plus 1e-5 of the median magnitude or of 1, or else be at least as near as eager's to eager's
result in f64. The `empty` family has only its shapes and dtypes compared.

| Outcome | Entries |
|---|---|
"""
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


def _general(reason: str) -> str:
    """Without the op's own name, so that ops with one reason share a row."""
    reason = re.sub(
        r"^unimplemented operator '[\w.]+', which |^'[\w.]+' |, in '[\w.]+'", "", reason
    )
    reason = re.sub(r"input (\d+|'\w+')", "an input", reason.splitlines()[0])
    return re.sub(r"^unimplemented operator '[\w.]+'$", "has no lowering", reason).replace("|", "/")


def page(outcomes: Sequence[Outcome], samples: int) -> str:
    version = torch.__version__.partition("+")[0]
    text = _INTRODUCTION.format(headline=headline(outcomes), torch=version, samples=samples)
    counts = Counter(outcome.status for outcome in outcomes)
    for status, title in {MATCHES: "Matches eager", **_SECTIONS}.items():
        text += f"| {title} | {counts[status]} |\n"
    for status, title in _SECTIONS.items():
        names = defaultdict(list)
        for outcome in outcomes:
            if outcome.status == status:
                names[_general(outcome.reason)].append(f"`{outcome.name}`")
        if names:
            text += f"\n## {title}\n\n| Reason | Entries |\n|---|---|\n"
            text += "".join(
                f"| {why} | {', '.join(sorted(names[why]))} |\n" for why in sorted(names)
            )
    return text
