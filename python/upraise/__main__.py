"""python -m upraise compile MODEL -o DIR"""

import argparse
import sys
from pathlib import Path

from upraise._deploy.command import deploy, deploy_decoder
from upraise._errors import CompileError
from upraise._files import read
from upraise._options import Options
from upraise._torch import import_export


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m upraise")
    about = "write a shared library, a C header and the weights"
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    add = commands.add_parser("compile", help=about, description=about).add_argument
    add("model", type=Path, help="a .pt2 archive that you trust, or a torch-dialect .mlir file")
    add(
        "--max-length",
        type=int,
        metavar="N",
        help="MODEL names a causal model of transformers; deploy its decoder, for N tokens",
    )
    add("-o", "--output", type=Path, required=True, metavar="DIR")
    add("--cpu", default="", help="compile for this CPU, such as x86-64-v3, not the host")
    add("--rules", action="append", default=[], metavar="FILE.td", help="your own rules")
    add("--link", action="append", default=[], metavar="FILE.c", help="C code that they call")
    add(
        "--fp", choices=["rounding", "exact"], default="rounding", help="how far results may change"
    )
    add("--no-winograd", dest="winograd", action="store_false", help="direct convolutions only")
    add("--print-after", action="append", default=[], metavar="STAGE", help="show the IR, or 'all'")
    return parser


def main() -> None:
    given = vars(_parser().parse_args())
    model, directory = given.pop("model"), given.pop("output")
    max_length = given.pop("max_length")
    options = Options.of(**given)
    import_export()
    try:
        if max_length is None:
            print(deploy(read(model, None), options, directory))
        else:
            print(deploy_decoder(str(model), max_length, options, directory))
    except (CompileError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
