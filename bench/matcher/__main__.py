"""Measures what matching costs, in a user's compiler and in a user's build."""

import argparse
import json
import platform
import re
import sys
from pathlib import Path

from matcher import compiling, drr, real, report, sweeps, tools

SWEEPS = [*sweeps.points(quick=True), "idioms", "compile", "models"]
HEADLINE = ["rules", "idioms", "compile", "models"]


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./dev bench matcher", description=__doc__)
    add = parser.add_argument
    add("--quick", action="store_true", help="fewer and smaller points, in under five minutes")
    add("--headline", action="store_true", help="only what the first table needs")
    add("--instructions", action="store_true", help="also count instructions, with callgrind")
    add("--sweep", action="append", choices=SWEEPS, help="only this sweep; may be repeated")
    add("--engine", action="append", choices=sweeps.ENGINES, help="only this engine; likewise")
    add("--input", action="append", type=Path, help="in place of the sweeps, your own .mlir file")
    add("--rules", type=Path, help="your own .td file, in place of the shipped rules")
    add("-I", dest="includes", action="append", type=Path, default=[], help="for its includes")
    add("--prelude", type=Path, help="if it has DRR, the C++ that its patterns need")
    add("--plugin", action="append", type=Path, default=[], help="a plugin with your dialect")
    add("--output", type=Path, default=tools.BUILD / "bench-matcher", help="a directory")
    arguments = parser.parse_args()
    for path in [arguments.rules, arguments.prelude, *arguments.plugin, *(arguments.input or [])]:
        if path and not path.is_file():
            sys.exit(f"{path}: error: no such file")
    return arguments


def machine() -> str:
    info = Path("/proc/cpuinfo").read_text()
    return next(iter(re.findall(r"model name\s*: (.*)", info)), platform.machine())


def _on_files(
    arguments: argparse.Namespace, files: dict[str, Path], settings: sweeps.Settings
) -> report.Results:
    rules, raising = arguments.rules, "up-raise"
    project = drr.Project(rules.resolve(), arguments.includes, arguments.prelude) if rules else None
    if project and (engines := project.engines()):
        built = {engine: project.build(engine, settings.directory / "own") for engine in engines}
        figures = {name: drr.measure(built, path, settings) for name, path in files.items()}
        return {
            "passes": {},
            "drr": {name: own for name, (own, _) in figures.items()},
            "rules": {name: alone for name, (_, alone) in figures.items()},
        }
    if rules:
        includes = "".join(f' include="{directory}"' for directory in arguments.includes)
        raising = f'up-raise{{shipped=false rules="{rules}"{includes}}}'
    rules = rules or tools.SOURCE / "patterns/raise/Raise.td"
    return {
        "passes": {name: sweeps.passes(path, raising, settings) for name, path in files.items()},
        "drr": {},
        "rules": {
            name: sweeps.each_rule(rules, arguments.includes, path, settings)
            for name, path in files.items()
            if not arguments.headline
        },
    }


def _measure(arguments: argparse.Namespace) -> report.Results:
    scratch = arguments.output.resolve() / "scratch"
    scratch.mkdir(parents=True, exist_ok=True)
    engines = arguments.engine or sweeps.ENGINES
    settings = sweeps.Settings(
        scratch, arguments.quick, arguments.instructions, engines, arguments.plugin
    )
    usual = HEADLINE if arguments.headline else SWEEPS
    chosen = arguments.sweep or (
        [] if arguments.input else ["models"] if arguments.rules else usual
    )
    files = {str(path): path for path in arguments.input or []}
    if "models" in chosen:
        files |= real.model_files(scratch)

    runner = sweeps.Runner(settings)

    def sweep(name: str) -> list[sweeps.Row]:
        return runner.headline() if arguments.headline and name == "rules" else runner.sweep(name)

    def compile_seconds() -> dict[str, float]:
        rounds = 1 if arguments.quick else 3
        return compiling.seconds(scratch / "compile", rounds, not arguments.headline)

    return {
        "format": 1,
        "machine": machine(),
        "shipped": not arguments.rules,
        **_on_files(arguments, files, settings),
        "sweeps": {name: sweep(name) for name in chosen if name in sweeps.points(quick=True)},
        "idioms": sweeps.real_shape(settings) if "idioms" in chosen else None,
        "compile": compile_seconds() if "compile" in chosen else {},
    }


def main() -> None:
    arguments = _arguments()
    try:
        results = _measure(arguments)
    except (tools.BenchError, OSError) as error:
        sys.exit(f"error: {error}")
    table = report.markdown(results)
    (arguments.output / "results.json").write_text(json.dumps(results, indent=1) + "\n")
    (arguments.output / "results.md").write_text(table)
    for name, rows in results["sweeps"].items():
        report.plot(name, rows, arguments.output / f"{name.replace(' ', '-')}.png")
    print(f"{table}\nThe JSON, the tables and the plots are in {arguments.output}")


if __name__ == "__main__":
    main()
