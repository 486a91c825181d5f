"""A list of rules, written out for each engine. Each rule's result is its first name."""

from collections import Counter

from matcher.workload import CONSTANTS, Apply, Name, Term, first_name, orders, size


def _root(term: Term) -> Apply:
    assert isinstance(term, Apply)
    return term


def upraise_rules(rules: list[Term]) -> str:
    def dag(term: Term) -> str:
        if isinstance(term, Apply):
            return f"({term.op.record} {', '.join(map(dag, term.operands))})"
        return f"$x{term.number}" if isinstance(term, Name) else f'Real<"{term}">'

    return 'include "upraise/Rules.td"\n' + "".join(
        f"let priority = {len(rules) - i} in "
        f"def R{i} : Rule<{dag(rule)}, (same {dag(first_name(rule))})>;\n"
        for i, rule in enumerate(rules)
    )


def upraise_source(name: str, view: str) -> str:
    return f"""#include "{name}Rules.h.inc"
extern "C" Engine *makeEngine(mlir::MLIRContext *) {{
  return new DagEngine<upraise::{name}Rules, upraise::{view}>;
}}
"""


def combinators_source(rules: list[Term]) -> str:
    def pattern(term: Term) -> str:
        if isinstance(term, Apply):
            return f"m::op<{term.op.cpp}>({', '.join(map(pattern, term.operands))})"
        if isinstance(term, Name):
            return f"e.names[{term.number}]"
        return f"m::constant(upraise::Literal::real({term}))"

    # A function for each keeps the compiler's time linear.
    functions = "".join(
        f"[[gnu::noinline]] static void add{i}(CombinatorEngine &e) "
        f"{{ e.add({pattern(rule)}, {i}); }}\n"
        for i, rule in enumerate(rules)
    )
    calls = "".join(f"  add{i}(*engine);\n" for i in range(len(rules)))
    return f"""namespace m = upraise::m;
{functions}extern "C" Engine *makeEngine(mlir::MLIRContext *) {{
  auto *engine = new CombinatorEngine;
{calls}  return engine;
}}
"""


def _patterns_source(prelude: str, populate: str) -> str:
    values = ", ".join(map(str, CONSTANTS))
    return f"""// Comparing attributes by address is the fastest test of a constant.
static mlir::Attribute constants[{len(CONSTANTS)}];
{prelude}
extern "C" Engine *makeEngine(mlir::MLIRContext *context) {{
  for (auto [i, value] : llvm::enumerate(llvm::ArrayRef<double>{{{values}}}))
    constants[i] = mlir::Builder(context).getF32FloatAttr(value);
  mlir::RewritePatternSet patterns(context);
  {populate}
  return makePatternEngine(std::move(patterns));
}}
"""


DRR_SOURCE = _patterns_source('#include "Drr.inc"', "populateWithGenerated(patterns);")


def drr_rules(rules: list[Term]) -> str:
    """DRR loses a name that a pattern repeats, so each use has its own, and a constraint."""
    uses: Counter[int] = Counter()

    def dag(term: Term) -> str:
        if isinstance(term, Apply):
            return f"({term.op.record} {', '.join(map(dag, term.operands))}, $_)"
        if isinstance(term, Name):
            uses[term.number] += 1
            return f"$x{term.number}_{uses[term.number]}"
        return f"(Arith_ConstantOp Is<{CONSTANTS.index(term)}>)"

    lines = [
        'include "mlir/Dialect/Arith/IR/ArithOps.td"',
        'include "mlir/Dialect/Math/IR/MathOps.td"',
        'include "mlir/IR/PatternBase.td"',
        'class Is<int i> : AttrConstraint<CPred<"$_self == constants[" # i # "]">>;',
        'def Same : Constraint<CPred<"$0 == $1">>;',
    ]
    for i, rule in enumerate(rules):
        for order in orders(rule):
            uses.clear()
            source = dag(order)
            same = [f"(Same $x{x}_1, $x{x}_{k + 1})" for x, n in uses.items() for k in range(1, n)]
            result = f'(NativeCodeCall<"found({i}, $0)"> $x{first_name(rule).number}_1)'
            benefit = f"(addBenefit {len(rules) + 100 - i - size(rule)})"
            lines.append(f"def : Pat<{source}, {result}, [{', '.join(same)}], [], {benefit}>;")
    return "\n".join(lines) + "\n"


def _checks(term: Apply) -> list[str]:
    lines: list[str] = []
    names: dict[Name, str] = {}

    def check(part: Apply, op: str) -> None:
        # Constants and names fail soonest.
        for i, operand in sorted(enumerate(part.operands), key=lambda p: isinstance(p[1], Apply)):
            value, inner = f"{op}->getOperand({i})", f"{op}{i}"
            if isinstance(operand, Name):
                if names.setdefault(operand, value) != value:
                    lines.append(f"if ({value} != {names[operand]})")
            elif isinstance(operand, Apply):
                lines.append(
                    f"auto {inner} = {value}.getDefiningOp<{operand.op.cpp}>(); if (!{inner})"
                )
                check(operand, inner)
            else:
                lines.append(
                    f"auto {inner} = {value}.getDefiningOp<mlir::arith::ConstantOp>(); "
                    f"if (!{inner} || {inner}.getValue() != constants[{CONSTANTS.index(operand)}])"
                )

    check(term, "op")
    return [f"{line} return mlir::failure();" for line in lines]


def handwritten_source(rules: list[Term]) -> str:
    classes, additions = [], []
    for i, rule in enumerate(rules):
        for k, order in enumerate(map(_root, orders(rule))):
            body = "\n    ".join(_checks(order))
            classes.append(f"""struct P{i}_{k} : mlir::OpRewritePattern<{order.op.cpp}> {{
  using OpRewritePattern::OpRewritePattern;
  mlir::LogicalResult matchAndRewrite({order.op.cpp} op, mlir::PatternRewriter &) const override {{
    {body}
    found({i}, op);
    return mlir::success();
  }}
}};""")
            additions.append(f"patterns.add<P{i}_{k}>(context, {len(rules) - i});")
    return _patterns_source("\n".join(["namespace {", *classes, "}"]), "\n  ".join(additions))


def _pdl_pattern(term: Term, number: int, benefit: int) -> list[str]:
    body: list[str] = []
    names: dict[Name, str] = {}

    def add(text: str) -> str:
        body.append(f"  %{len(body)} = {text}")
        return f"%{len(body) - 1}"

    def value(part: Term) -> str:
        if not isinstance(part, Name):
            return add(f"result 0 of {operation(part)}")
        if part not in names:
            names[part] = add("operand")
        return names[part]

    def operation(part: Term) -> str:
        if isinstance(part, Apply):
            types = ", ".join(["!pdl.value"] * part.op.arity)
            head = f'"{part.op.name}"({", ".join(map(value, part.operands))} : {types})'
        else:
            head = f'"arith.constant" {{"value" = {add(f"attribute = {part} : f32")}}}'
        return add(f"operation {head} -> ({add('type')} : !pdl.type)")

    root = operation(term)
    return [
        f"pdl.pattern : benefit({benefit}) {{",
        *body,
        f"  rewrite {root} {{",
        f"    %rule = attribute = {number} : i32",
        '    apply_native_rewrite "found"(%rule : !pdl.attribute) } }',
    ]


def pdl_rules(rules: list[Term]) -> str:
    return "".join(
        f"{line}\n"
        for i, rule in enumerate(rules)
        for order in orders(rule)
        for line in _pdl_pattern(order, i, len(rules) - i)
    )
