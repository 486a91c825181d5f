"""Batches hide no finding of clang-tidy, and invent none."""

import json
import shutil

import pytest

from tree import tidy

pytestmark = pytest.mark.skipif(not shutil.which(tidy.TIDY[0]), reason="needs clang-tidy")

# The second and the third clash in a way that only the compiler sees.
SOUND = [
    "namespace a {\nint one();\n} // namespace a\nint first() { return a::one(); }",
    "namespace {\n  int two = 2;\n} // namespace\nint second() { return two; }",
    "namespace {\n  int two = 2;\n} // namespace\nint third() { return two; }",
]


@pytest.mark.parametrize(
    ("text", "finding"),
    [
        ("int last();", None),
        ("\nint *last() { return 0; }", "0.cpp:2:22: error: use nullptr"),
        (
            "namespace a { int one(); }\nusing a::one;",
            "0.cpp:2:10: error: using decl 'one' is unused",
        ),
    ],
)
def test_a_finding_is_told_at_its_place(tmp_path, capsys, text, finding):
    entries = []
    for number, source in enumerate([text, *SOUND]):
        (file := tmp_path / f"{number}.cpp").write_text(source)
        entries.append({"file": str(file), "command": f"clang++ -std=c++17 -o out.o -c {file}"})
    (build := tmp_path / "build").mkdir()
    (build / "compile_commands.json").write_text(json.dumps(entries))

    assert tidy.main(build) == (1 if finding else 0)
    printed = capsys.readouterr().out
    assert "4 files in 1 batches" in printed
    assert printed.count("error:") == (1 if finding else 0)
    assert not finding or finding in printed
