"""Puts the native tools on the PATH: each of the package's scripts becomes the tool of its name."""

import functools
import os
import signal
import sys

from upraise._errors import CompileError
from upraise._native import built_file


def _become(name: str) -> None:
    # Python ignores these, and the tool would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        tool = built_file(f"bin/upraise-{name}")
        os.execv(tool, [str(tool), *sys.argv[1:]])
    except (CompileError, OSError) as error:
        sys.exit(f"error: {error}")


compile, opt, run, tblgen = (
    functools.partial(_become, name) for name in ("compile", "opt", "run", "tblgen")
)
