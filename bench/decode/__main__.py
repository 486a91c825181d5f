"""Times a language model's prompt and next token beside llama.cpp. The engines take turns."""

import argparse
import dataclasses
import json
import sys
import tempfile
from pathlib import Path

from decode import checkpoint, report, targets
from decode.measure import Settings, measure
from decode.result import Result
from decode.rows import ROWS
from matcher.__main__ import machine
from models.__main__ import positive


def write(results: list[Result], model: str, directory: Path) -> str:
    records = [dataclasses.asdict(result) for result in results]
    run = {"model": model, "cpu": machine(), "rows": records}
    (directory / "results.json").write_text(json.dumps(run, indent=1))
    text = f"## {model} on {run['cpu']}\n\n{report.tables(results)}"
    (directory / "results.md").write_text(text)
    report.plot(results, directory / "decode.png")
    return text


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench decode", description=__doc__)
    parser.add_argument(
        "--model",
        default="HuggingFaceTB/SmolLM2-135M-Instruct",
        metavar="NAME_OR_FOLDER",
        help="of the Llama architecture",
    )
    parser.add_argument(
        "--rows", nargs="+", choices=ROWS, default=list(ROWS), help="a8 has int8 activations"
    )
    parser.add_argument("--threads", nargs="+", type=positive, default=[1, 2])
    parser.add_argument("--rounds", type=positive, default=7, help="turns for each engine")
    parser.add_argument("--output", type=Path, default=Path("build/bench/decode"))
    options = parser.parse_args()
    try:
        checkpoint.require_llama(options.model)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    return options


def main() -> None:
    options = parse()
    options.output.mkdir(parents=True, exist_ok=True)
    results: list[Result] = []
    with tempfile.TemporaryDirectory(prefix="upraise-bench-") as directory:
        threads = sorted(set(options.threads))
        settings = Settings(options.model, threads, options.rounds, Path(directory))
        for row in dict.fromkeys(options.rows):
            try:
                results.append(measure(row, settings))
            except RuntimeError as error:
                sys.exit(f"error: {error}")
            # A whole run is long, so one that stops early keeps what it has.
            text = write(results, options.model, options.output)
    print(f"{text}\nThe JSON, these tables and the plot are in {options.output}")
    if wrong := [each.row for each in results if not all(c.holds for c in targets.errors(each))]:
        sys.exit(f"error: the logits are too far from eager's in {', '.join(wrong)}")


if __name__ == "__main__":
    main()
