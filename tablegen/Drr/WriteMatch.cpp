// One pattern's own tests, in the order in which DRR runs them.

#include "Drr/Writer.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::drr;
using Kind = Term::Kind;
using On = Constraint::On;

Writer::Writer(const Pattern &pattern, const TestNames &tests, Code &code)
    : pattern(pattern), tests(tests), code(code) {
  context.withBuilder("rewriter");
}

std::string Writer::local(StringRef what) {
  return ("tblgen_" + what + Twine(++numLocals)).str();
}

std::string Writer::fill(StringRef text, ArrayRef<std::string> with) {
  std::string filled = mlir::tblgen::tgfmt(text, &context, with);
  if (auto [before, after] = StringRef(filled).split("<no-subst-found>");
      before.size() < filled.size())
    (void)pattern.origin.error(before.substr(before.rfind('$')) +
                               " stands for nothing in '" + text.trim() + "'");
  return filled;
}

Writer::Strings Writer::valuesOf(StringRef written) const {
  Reference reference(written);
  const std::string &name = reference.name;
  const Symbol &symbol = pattern.symbolOf(reference);
  if (symbol.kind == Symbol::Kind::Operand && symbol.arity == Arity::One)
    return {"(*" + name + ".begin())"};
  if (symbol.kind == Symbol::Kind::Operand && symbol.arity == Arity::Optional)
    return {formatv("({0}.empty() ? ::mlir::Value() : *{0}.begin())", name)};
  if (symbol.kind == Symbol::Kind::Values)
    return {reference.index ? formatv("{0}[{1}]", name, *reference.index).str()
                            : formatv("{0}.begin(), {0}.end()", name).str()};
  if (!symbol.op || symbol.op->results.empty())
    return {name};
  Strings values;
  for (auto [index, arity] : enumerate(symbol.op->results))
    if (index == reference.index.value_or(index))
      values.push_back(formatv(arity == Arity::Variadic
                                   ? "{0}.getODSResults({1})"
                                   : "(*{0}.getODSResults({1}).begin())",
                               name, index));
  return values;
}

std::string Writer::use(StringRef name) const {
  return join(valuesOf(name), ", ");
}

void Writer::require(const Twine &condition, StringRef op,
                     const Twine &expected) {
  code.line("if (!(" + condition + "))");
  code.line("  return rewriter.notifyMatchFailure(" + op + ", " +
            cppString(("expected " + expected).str()) + ");");
}

void Writer::requireConstraint(const Term &term, StringRef op,
                               const Twine &subject) {
  if (const Constraint *constraint = term.constraint)
    require(tests.lookup(constraint) + "(rewriter, " + op + ", " + subject +
                ")",
            op, term.str());
}

void Writer::capture(const Term &term, const Twine &value) {
  if (!term.symbol.empty())
    code.line(term.symbol + " = " + value + ";");
}

static void remember(Code &code, const std::string &op) {
  if (!op.empty())
    code.line("tblgen_ops.push_back(" + op + ");");
}

/// Returns the variable of the op that `term` has matched, if it is a dag.
std::string Writer::matchOperand(const Term &term, StringRef op,
                                 const std::string &range) {
  if (term.is(Kind::Leaf)) {
    requireConstraint(term, op, range + "[0].getType()");
    capture(term, range);
    return "";
  }
  if (term.is(Kind::Variadic)) {
    std::string group = local("group");
    code.line("auto " + group + " = " + range + ";");
    require(group + ".size() == " + Twine(term.children.size()), op,
            Twine(term.children.size()) + " operand(s) in '" +
                term.argument->name + "'");
    capture(term, group);
    for (auto [index, element] : enumerate(term.children))
      remember(code, matchOperand(element, op,
                                  formatv("{0}.slice({1}, 1)", group, index)));
    return "";
  }
  std::string inner = local("op");
  code.line("::mlir::Operation *" + inner + " = " + range +
            "[0].getDefiningOp();");
  require(term.op ? inner + " && ::llvm::isa<" + term.op->op->cppClass + ">(" +
                        inner + ")"
                  : inner,
          op,
          "'" + term.argument->name + "' to come from " +
              (term.op ? "'" + term.op->op->name + "'" : "an op"));
  if (term.op)
    matchOp(term, inner);
  else
    matchCall(term, inner);
  return inner;
}

/// The first order that fits stands, whatever fails after it.
void Writer::matchEither(const Term &either, StringRef op,
                         const std::string &typed) {
  std::string inOrder = local("either");
  Strings sides = {local("left"), local("right")}, groups, matched;
  code.open(formatv("auto {0} = [&]([[maybe_unused]] ::mlir::OperandRange {1}, "
                    "[[maybe_unused]] ::mlir::OperandRange {2}) -> "
                    "::llvm::LogicalResult",
                    inOrder, sides[0], sides[1]));
  for (auto [side, range] : zip(either.children, sides)) {
    matched.push_back(matchOperand(side, op, range));
    groups.push_back(
        formatv("{0}.getODSOperands({1})", typed, side.argument->group));
  }
  for (const std::string &each : matched)
    remember(code, each);
  code.line("return ::mlir::success();");
  code.close(";");
  code.line(formatv("if (::mlir::failed({0}({1}, {2})) &&", inOrder, groups[0],
                    groups[1]));
  code.line(formatv("    ::mlir::failed({0}({2}, {1})))", inOrder, groups[0],
                    groups[1]));
  code.line("  return ::mlir::failure();");
}

void Writer::matchAttribute(const Term &term, const OpInfo &info, StringRef op,
                            const std::string &typed) {
  const Argument &argument = *term.argument;
  bool isRequired = !argument.isProperty && argument.arity == Arity::One &&
                    argument.defaultCode.empty();
  if (!isRequired && !term.constraint && term.symbol.empty())
    return;
  std::string value = local("attribute");
  code.line("auto " + value + " = " +
            (argument.isProperty || info.keepsAttributesInProperties
                 ? typed + ".getProperties()." + argument.getter + "();"
                 : formatv("{0}->getAttrOfType<{1}>({2});", op,
                           argument.cppType, cppString(argument.name))
                       .str()));
  if (!argument.defaultCode.empty()) {
    code.line("if (!" + value + ")");
    code.line("  " + value + " = " + argument.defaultCode + ";");
  }
  if (isRequired || term.needsAttribute())
    require(value, op, "the attribute '" + argument.name + "'");
  requireConstraint(term, op, value);
  capture(term, value);
}

void Writer::matchCall(const Term &call, const std::string &op) {
  Strings outputs;
  for (const Term &output : call.children) {
    On on = output.constraint ? output.constraint->on : On::Type;
    outputs.push_back(local("output"));
    code.line("[[maybe_unused]] " +
              (on == On::Type        ? "::mlir::Value"
               : on == On::Attribute ? "::mlir::Attribute"
                                     : output.constraint->cppType) +
              " " + outputs.back() + "{};");
  }
  context.withSelf(op);
  require("!::mlir::failed(" + fill(call.native->code, outputs) + ")", op,
          call.text);
  for (auto [output, variable] : zip(call.children, outputs))
    capture(output, variable);
  for (auto [output, variable] : zip(call.children, outputs))
    if (output.constraint)
      requireConstraint(
          output, op,
          variable + (output.constraint->on == On::Type ? ".getType()" : ""));
}

void Writer::matchOp(const Term &term, const std::string &op) {
  std::string typed = &term == &pattern.source ? "castedOp0" : local("typed");
  code.line(formatv("[[maybe_unused]] auto {0} = ::llvm::cast<{1}>({2});",
                    typed, term.op->op->cppClass, op));
  capture(term, typed);
  for (const Term &child : term.children) {
    if (child.is(Kind::Either))
      matchEither(child, op, typed);
    else if (child.argument->isAttribute())
      matchAttribute(child, *term.op, op, typed);
    else
      remember(code, matchOperand(child, op,
                                  formatv("{0}.getODSOperands({1})", typed,
                                          child.argument->group)));
  }
}

void Writer::matchConditions() {
  // Of two groups, DRR compares only the first operands.
  for (const auto &[first, later] : pattern.repeats) {
    bool areSingle = pattern.symbols.lookup(first).arity == Arity::One &&
                     pattern.symbols.lookup(later).arity == Arity::One;
    require(formatv(areSingle ? "{0}[0] == {1}[0]"
                              : "{0}.empty() || {1}.empty() ? {0}.size() == "
                                "{1}.size() : {0}[0] == {1}[0]",
                    first, later),
            "op0", "each $" + first + " to be the same");
  }
  for (const Condition &condition : pattern.conditions) {
    const Constraint &constraint = *condition.constraint;
    Strings values = map_to_vector(
        condition.names, [&](const std::string &name) { return use(name); });
    context.withSelf(constraint.on == On::Type ? "(" + values[0] + ".getType())"
                     : condition.self.empty()  ? ""
                                               : use(condition.self));
    require(fill(constraint.code, values), "op0", constraint.name);
  }
}

void Writer::writeMatch() {
  for (const auto &[name, symbol] : pattern.symbols)
    if (symbol.isInSource)
      code.line(
          "[[maybe_unused]] " + symbol.cppType + " " + name +
          (symbol.kind == Symbol::Kind::Operand ? "(nullptr, 0);" : "{};"));
  code.line("::llvm::SmallVector<::mlir::Operation *, 4> tblgen_ops;");
  remember(code, "op0");
  matchOp(pattern.source, "op0");
  matchConditions();
}
