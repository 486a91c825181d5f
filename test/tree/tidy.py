"""clang-tidy on all C++ of a build: python -m tree.tidy BUILD.

Most of its time on a file goes into reading MLIR's headers, so it gets several files as one. What
it says of such a batch is only a hint: a file is faulty if it fails alone.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TIDY = ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
BATCH_SIZE = 16
# What a file declares without indenting it, and without naming a class or a namespace first.
DECLARED = re.compile(
    r"^(?:struct|class|enum class|enum|#define) (\w+)"
    r"|^(?!using |namespace |template |[\s#/}])[^=(;{\n]*?(?<![:\w])(\w+)(?: =|[(\[{;])",
    re.MULTILINE,
)


def flags_of(entry):
    words = shlex.split(entry["command"])
    return tuple(words[1 : words.index("-o")])


def names_in(file):
    """Each with its meaning. Only an alias can mean the same in two files."""
    text = file.read_text()
    names = {first or second: file for first, second in DECLARED.findall(text)}
    return names | dict(re.findall(r"^using (\w+) = (.*)", text, re.MULTILINE))


def must_be_last(file):
    """A use in a later file would hide that a using-declaration is idle."""
    return bool(re.search(r"^using [\w:]+;", file.read_text(), re.MULTILINE))


def batches_of(files):
    """Keeps apart the files that seem to clash."""
    batches = []
    for file in sorted(files, key=must_be_last):
        names = names_in(file)
        for members, taken in batches:
            has_room = len(members) < BATCH_SIZE and not must_be_last(members[-1])
            if has_room and all(taken.get(name, mine) == mine for name, mine in names.items()):
                members.append(file)
                taken.update(names)
                break
        else:
            batches.append(([file], names))
    return [members for members, _ in batches]


def check(files, flags):
    """What clang-tidy finds in `files`."""
    with tempfile.TemporaryDirectory() as directory:
        # Some checks pass over included files, so the text itself is joined.
        texts = [file.read_text() + "\n" for file in files]
        (joined := Path(directory, "Batch.cpp")).write_text("".join(texts))
        source = files[0] if len(files) == 1 else joined
        command = [*TIDY, source, "--", *flags, "-iquote", files[0].parent, "-ferror-limit=0"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 0:
        return ""
    if len(files) == 1:
        return f"{done.stdout}{done.stderr}{source}: clang-tidy has failed\n"

    owners = [
        file for file, text in zip(files, texts, strict=True) for _ in range(text.count("\n"))
    ]
    lines = re.findall(r"Batch\.cpp:(\d+):\d+: error", done.stdout)
    suspects = sorted({owners[int(line) - 1] for line in lines})
    if len(suspects) in (0, len(files)):
        suspects = files[: len(files) // 2]
    return check(suspects, flags) + check([file for file in files if file not in suspects], flags)


def main(build):
    groups = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        if file.suffix == ".cpp" and not file.is_relative_to(build):
            groups[file.parent, flags_of(entry)].append(file)
    jobs = [(batch, flags) for (_, flags), files in groups.items() for batch in batches_of(files)]
    jobs.sort(key=lambda job: -len(job[0]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        findings = "".join(pool.map(lambda job: check(*job), jobs))
    print(f"{findings}{sum(map(len, groups.values()))} files in {len(jobs)} batches")
    return 1 if findings or not jobs else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
