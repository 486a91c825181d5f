"""The examples and the manual, used as a newcomer would."""

import re

import numpy as np
import pytest

from support.tools import HAS_COMPILER, HAS_PROVER, IS_MLIR_21, SETTINGS, TESTS, run, run_tool

ROOT = TESTS.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def run_checks(workshop, name):
    workshop.copy_example(name)
    workshop.build()
    commands = re.findall(r"// RUN: (.*)", (workshop.directory / "input.mlir").read_text())
    assert commands
    for command in commands:
        workshop.shell(command.replace("%s", "input.mlir"))


def run_console(workshop, block):
    """A command has to fail just if the page shows an error."""
    for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, *expected = step.splitlines()
        if command.startswith("upraise-compile") and not HAS_COMPILER:
            continue
        # The manual is about Debian's MLIR, and this build's may need another compiler.
        command = command.removeprefix("CXX=clang++ ")
        output = workshop.shell(f"! {command}" if ": error: " in step else command)
        for line in expected:
            assert line.strip() == "..." or line.strip() in output, f"{command}\n{output}"


def apply_diff(workshop, block):
    for part in re.split(r"^--- ", block, flags=re.MULTILINE)[1:]:
        name, *lines = part.splitlines()
        old, new = (
            "".join(f"{line[1:]}\n" for line in lines if not line.startswith(sign)) for sign in "+-"
        )
        text = (workshop.directory / name).read_text()
        assert text.count(old) == 1, part
        (workshop.directory / name).write_text(text.replace(old, new))


@pytest.mark.skipif(not HAS_PROVER or IS_MLIR_21, reason="it proves patterns over MLIR 22's ops")
def test_coming_from_drr(workshop):
    workshop.copy_example("drr")
    page = (ROOT / "docs/drr.md").read_text()
    for kind, block in re.findall(r"^```(console|diff)\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        (run_console if kind == "console" else apply_diff)(workshop, block)

    # An included file is a dependency, and a false pattern in it fails the build.
    generate = "cmake --build build --target PeepholeIncGen"
    workshop.shell(f"""touch More.td && echo 'include "More.td"' >> Peephole.td && {generate}""")
    assert "no work to do" in workshop.shell(generate)
    (workshop.directory / "More.td").write_text(
        "def Wrong : Pat<(Arith_XOrIOp $x, $y), (replaceWithValue $x)>;"
    )
    assert "More.td:1:5: error: in 'Wrong': counterexample" in workshop.shell(f"! {generate}")


def test_a_rule_set_runs_the_drr_of_its_file(workshop):
    workshop.copy_example("ssa")
    rules = workshop.directory / "Simplify.td"
    # The pattern needs one rule to go first, and the other one needs the pattern.
    rules.write_text(
        rules.read_text()
        + """include "mlir/IR/PatternBase.td"
        def Middle : Pat<(Arith_MaxSIOp $a, $b),
                         (Arith_RemUIOp (Arith_MaxUIOp $a, $b),
                                        (Arith_ConstantOp ConstantAttr<I32Attr, "4">))>;"""
    )
    source = workshop.directory / "Simplify.cpp"
    source.write_text(
        source.read_text()
        .replace('Match/Driver.h"', 'Match/Driver.h"\n#include "upraise/Match/Patterns.h"')
        .replace(
            "    if (failed(",
            """RewritePatternSet patterns(&getContext());
            upraise::populatePatterns<SimplifyRules, SsaView>(patterns);
            for (const auto &pattern : patterns.getNativePatterns())
              llvm::errs() << pattern->getDebugName() << "\\n";
            if (failed(""",
        )
    )
    workshop.build()
    output = workshop.shell("build/simplify-opt --simplify input.mlir")
    assert "::Middle\n" in output
    assert re.findall(r"arith\.(\w+i) ", output) == ["maxui", "andi", "andi"]


def test_tutorial(workshop):
    workshop.copy_example("plugin")
    for block in blocks(ROOT / "docs/tutorial.md", "console"):
        run_console(workshop, block)

    # A rule file's includes are dependencies, and the language server knows the file.
    rules, included = workshop.directory / "Swish.td", workshop.directory / "more rules.td"
    assert str(rules) in (workshop.directory / "build/tablegen_compile_commands.yml").read_text()
    included.write_text("")
    rules.write_text(rules.read_text() + 'include "more rules.td"\n')
    assert "Building CXX" not in workshop.build()
    assert "no work to do" in workshop.build()
    included.write_text("def Broken : Rule<(Math_ExpOp $x), (same $y)>;")
    assert "more rules.td:1:42: error: in 'Broken'" in workshop.shell("! cmake --build build")


def test_a_pass_that_uses_only_the_headers(workshop):
    run_checks(workshop, "headers")
    assert "Upraise" not in workshop.shell("ldd build/libfind.so")


def test_a_pass_with_only_the_ssa_view_has_nothing_of_linalg(workshop):
    run_checks(workshop, "ssa")
    for listing, sign in [
        ("ninja -C build -t deps | grep '\\.h'", "mlir/Dialect/Arith"),
        ("ninja -C build -t commands", "libMLIRArithDialect"),
        ("nm --demangle build/simplify-opt", "mlir::arith::"),
    ]:
        text = workshop.shell(listing)
        assert sign in text
        assert not re.findall(r"/Linalg[./]|MLIRLinalg|mlir::linalg|libMLIR\.so", text)

    source = workshop.directory / "Simplify.cpp"
    source.write_text(source.read_text().replace("<SimplifyRules, SsaView>", "<SimplifyRules>"))
    assert "SSA_ONLY leaves out Linalg" in workshop.shell("! cmake --build build")


def shares_of_rows(keeps_sum):
    t = "tensor<2x3xf32>"
    return f"""func.func @main(%x: {t}, %zeros: {t}) -> ({t}, {t}) {{
      %e = math.exp %x : {t}
      %zero = arith.constant dense<0.0> : tensor<2xf32>
      %sums = linalg.reduce {{ arith.addf }} ins(%e : {t}) outs(%zero : tensor<2xf32>) dimensions = [1]
      %wide = linalg.broadcast ins(%sums : tensor<2xf32>) outs(%zeros : {t}) dimensions = [1]
      %r = arith.divf %e, %wide : {t}
      return %r, {"%wide" if keeps_sum else "%x"} : {t}, {t} }}"""


def test_a_dialect_of_ones_own(workshop):
    run_checks(workshop, "toy")
    lowered = (workshop.directory / "build/lowered.mlir").read_text()
    a, b = 53, 5
    expected = [2 * a, a + b + (2 * b + 7), a % b, a // b % b, a % b]
    assert not HAS_COMPILER or run(lowered, [np.int32(a), np.int32(b)], results=5) == expected

    # Its softmax is raised where ours is, and declined where ours is.
    (workshop.directory / "Ours.td").write_text(
        (workshop.directory / "Raise.td").read_text().replace("Toy_SoftmaxOp", "Up_SoftmaxOp")
    )
    for name, keeps_sum in [("alone", False), ("shared", True)]:
        (workshop.directory / "rows.mlir").write_text(shares_of_rows(keeps_sum))
        load = "--load-dialect-plugin=build/libtoy.so"
        ours, interpreted = (
            workshop.shell(f"upraise-opt {load} rows.mlir --up-raise='rules={rules} shipped=false'")
            for rules in ("Ours.td", "Raise.td")
        )
        compiled = workshop.shell(
            f"mlir-opt {load} --load-pass-plugin=build/libtoy.so rows.mlir --pass-pipeline='builtin.module(toy-raise)'"
        )
        assert ("up.softmax" in ours) != keeps_sum, name
        for raised in (interpreted, compiled):
            assert ('"toy.softmax"(%arg0) <{axes = array<i64: 1>}>' in raised) != keeps_sum, name


def test_add_subdirectory(workshop):
    workshop.copy_example("plugin")
    lists = workshop.directory / "CMakeLists.txt"
    embedded = f'add_subdirectory("{ROOT}" upraise EXCLUDE_FROM_ALL)'
    lists.write_text(lists.read_text().replace("find_package(Upraise REQUIRED)", embedded))
    configure = f"cmake -B build -DMLIR_DIR={SETTINGS['MLIR_DIR']}"
    if HAS_COMPILER:
        workshop.shell(configure)
    # As on a machine without Z3, which also spares this test a third of its work.
    assert "no --prove" in workshop.shell(
        f"{configure} -DUPRAISE_LIBRARY_ONLY=ON -DUPRAISE_z3_LIBRARY=OFF"
    )
    workshop.build()
    assert 'up.group "swish"' in workshop.shell(
        "mlir-opt --load-pass-plugin=build/swish.so --pass-pipeline='builtin.module(swish)' input.mlir"
    )
    assert "without Z3" in workshop.shell("! build/upraise/bin/upraise-tblgen Swish.td --prove")


def test_each_public_header_compiles_alone(workshop):
    workshop.shell(
        """find "$PREFIX/include" -name '*.h' -not -path '*/detail/*' -print0 |
           xargs -0 -n1 "$CXX" -std=c++17 -fsyntax-only -x c++ -DUPRAISE_MATCH_LIBRARY \
                 -I "$PREFIX/include" -I "$(llvm-config --includedir)" """
    )


def test_the_installed_tools_use_their_own_rule_files(workshop, prefix):
    workshop.copy_example("plugin")
    read = workshop.shell("upraise-tblgen Swish.td -o out.inc -d out.d && cat out.d")
    assert "upraise/Rules.td" in read
    assert str(ROOT / "include") not in read
    if HAS_COMPILER:
        workshop.shell("upraise-compile input.mlir -o model.so")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_code_in_the_manual(page, tmp_path):
    """Rules compile. C++, CMake and MLIR are excerpts of the examples and tests."""
    for block in blocks(page, "tablegen"):
        (tmp_path / "Block.td").write_text('include "upraise/Algebra.td"\n' + block)
        assert "struct BlockRules" in run_tool("upraise-tblgen", tmp_path / "Block.td")
    files = [
        *(ROOT / "examples").glob("*/*"),
        *(TESTS / "Match").glob("*"),
        *TESTS.glob("*/*.mlir"),
    ]
    sources = "".join("".join(file.read_text().split()) for file in files)
    for language in ("cpp", "cmake", "mlir"):
        for block in blocks(page, language):
            assert "".join(block.split()) in sources
