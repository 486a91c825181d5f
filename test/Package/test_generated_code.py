"""Generated matchers with awkward rules, built as a plugin."""

PASS = "mlir-opt --load-pass-plugin=build/swish.so --pass-pipeline='builtin.module(swish)'"
# As TableGen and MLIR both write it.
NAME = r"a \"b\" */ ??/ {0} %s \\"


def function(name, lines):
    body = "\n".join(f"%v{i + 1} = {line} : i32" for i, line in enumerate(lines))
    return f"func.func @{name}(%v0: i32, %y: i32) -> i32 {{\n{body}\nreturn %v{len(lines)} : i32 }}"


def test_names_stay_text_and_a_search_ends(workshop):
    sums = "(Arith_AddIOp $_, $_)"
    for _ in range(6):
        sums = f"(Arith_AddIOp {sums}, {sums})"
    workshop.copy_example("plugin")
    (workshop.directory / "Swish.td").write_text(
        f"""include "upraise/Rules.td"
        def "{NAME}\\n#error" : Rule<(Math_AbsIOp (Arith_MulIOp $x, $x)), (group "{NAME}")>;
        def Endless : Rule<(where (Arith_SubIOp (Arith_SubIOp {sums}, $_), $a), (isConstant $a)),
                           (same 0)>;"""
    )
    workshop.build()

    square = function("f", ["arith.muli %v0, %v0", "math.absi %v1"])
    (workshop.directory / "square.mlir").write_text(square)
    assert r'up.group "a \22b\22 */ ??/ {0} %s \\"' in workshop.shell(f"{PASS} square.mlir")

    lines = ["arith.addi %v0, %v0", *(f"arith.addi %v{i + 1}, %v{i}" for i in range(19))]
    lines += ["arith.subi %v20, %y", "math.absi %y", "arith.subi %v21, %v22"]
    (workshop.directory / "sums.mlir").write_text(function("f", lines))
    refusal = workshop.shell(f"! {PASS} sums.mlir")
    assert "sums.mlir:24:8: error: a rule can be laid over these ops in more than" in refusal

    picture = workshop.shell("upraise-tblgen Swish.td --emit=dot")
    assert r'[label="a \"b\" */ ??/ \{0\} %s \\\n#error"' in picture
