"""The ratios that have a target. A run shows those that it has measured."""

from typing import Any

from matcher import compiling

Results = dict[str, Any]
Row = list[object]
MODELS = {"BERT-base": 1.5, "ResNet-50": 3}


def _over(a: float | None, b: float | None) -> float | None:
    return a / b if a and b else None


def _engines(engines: Results, a: str, b: str) -> list[float | None]:
    """The cost of `a` over that of `b`, in time and in instructions."""
    figures = ("ns_per_op", "instructions_per_op")
    return [_over(*(engines.get(name, {}).get(key) for name in (a, b))) for key in figures]


def _at_least(name: str, ratios: list[float | None], target: float) -> Row:
    return [name, *ratios, f"at least {target}", "yes" if (ratios[0] or 0) >= target else "no"]


def _at_most(name: str, ratios: list[float | None], target: float) -> Row:
    return [name, *ratios, f"at most {target}", "yes" if (ratios[0] or 0) <= target else "no"]


def _raising(own: Results) -> list[float | None]:
    units = ("ms", "instructions")
    return [_over(own.get(f"raise_{unit}"), own.get(f"canonicalize_{unit}")) for unit in units]


def rows(results: Results) -> list[Row]:
    at = {row["x"]: row["engines"] for row in results["sweeps"].get("rules", [])}
    few, many = at.get(10, {}), at.get(1000, {})
    idioms = (results["idioms"] or {}).get("engines", {})
    passes = results["passes"] if results["shipped"] else {}
    seconds = results["compile"]
    ours = "dag-element"
    table = [
        _at_least("Speed against PDL, at 1,000 rules", _engines(many, "pdl", ours), 4),
        _at_least("Speed against DRR, at 10 rules", _engines(few, "drr", ours), 1.2),
        _at_least(
            "Speed against hand-written C++, on 20 idioms over generics",
            _engines(idioms, "handwritten", ours),
            1,
        ),
        *(
            _at_most(
                f"Time of `--up-raise` over `--canonicalize`, on {model}",
                _raising(passes.get(model, {})),
                target,
            )
            for model, target in MODELS.items()
        ),
        _at_least(
            "The interpreter's speed against PDL, at 1,000 rules",
            _engines(many, "pdl", "interpreter"),
            1,
        ),
        *(
            _at_most(
                f"Compile time over that of `mlir-tblgen`'s output: {unit.name}",
                [_over(seconds.get(unit.name), seconds.get(compiling.STOCK)), None],
                unit.target,
            )
            for unit in compiling.UNITS
            if unit.target
        ),
    ]
    for count, engines in [(10, few), (1000, many)]:
        name = f"Time over the SSA view's, outside linalg ops, at {count:,} rules"
        table.append([name, *_engines(engines, ours, "dag"), "about 1", None])
    return [row for row in table if row[1]]
