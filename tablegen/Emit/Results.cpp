// Writes each rule's result as calls on a Replacement. Instruction N is the
// local variable vN.

#include "Emit/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Instruction::Kind;

static std::string value(unsigned instruction) {
  return "v" + std::to_string(instruction);
}

static std::string values(ArrayRef<unsigned> instructions) {
  return "{" + join(to_vector(map_range(instructions, value)), ", ") + "}";
}

/// A match keeps its terms, and its other bindings, in a list each.
static std::string binding(const NormalRule &rule, unsigned index) {
  const Binding &bound = rule.bindings[index];
  unsigned position =
      count_if(ArrayRef(rule.bindings).take_front(index), [&](const auto &b) {
        return (b.sort == Sort::Value) == (bound.sort == Sort::Value);
      });
  std::string accessor = bound.sort == Sort::Value  ? "term"
                         : bound.sort == Sort::Axes ? "axes"
                         : bound.sort == Sort::Attribute
                             ? "attribute"
                             : "enumCase<" + bound.enumeration->cppType + ">";
  return formatv("match.{0}({1})", accessor, position);
}

static std::string type(const TypeSource &source) {
  std::string base = source.instruction ? value(*source.instruction) + "->type"
                                        : "r.rootType()";
  switch (source.change) {
  case TypeSource::Change::None:
    return base;
  case TypeSource::Change::Bool:
    return "r.boolType()";
  case TypeSource::Change::TwiceAsWide:
    return "r.twiceAsWide(" + base + ")";
  case TypeSource::Change::AtLeastF32:
    return "r.atLeastF32(" + base + ")";
  }
  llvm_unreachable("unknown change");
}

static std::string attribute(const NormalRule &rule,
                             const AttributeSource &source) {
  const Enum *enumeration = source.argument->enumeration;
  std::string text = source.binding ? binding(rule, *source.binding)
                     : enumeration  ? enumeration->find(source.text)->cppName
                                    : cppString(source.text);
  if (enumeration)
    text =
        formatv("{0}::get(r.context(), {1})", enumeration->cppAttribute, text);
  return formatv("r.attribute({0}, {1})", cppString(source.argument->name),
                 text);
}

static std::string expression(const NormalRule &rule, const Instruction &i) {
  switch (i.kind) {
  case Kind::Bound:
    return "r.bound(" + binding(rule, i.binding) + ")";
  case Kind::Literal:
    return formatv("r.literal({0}, {1})", cppLiteral(i.literal), type(i.type));
  case Kind::Limit:
    return formatv("r.limit({0}, {1}, {2})", cppLimit(i.text),
                   value(i.operands[0]), type(i.type));
  case Kind::Count:
    return formatv("r.count({0}, {1})", binding(rule, i.binding), type(i.type));
  case Kind::Op: {
    SmallVector<std::string> attributes;
    for (const AttributeSource &source : i.attributes)
      attributes.push_back(attribute(rule, source));
    return formatv("r.op<{0}>({1}, {2}{3})", i.op->cppClass, type(i.type),
                   values(i.operands),
                   attributes.empty() ? ""
                                      : ", {" + join(attributes, ", ") + "}");
  }
  case Kind::Reduce:
    return formatv("r.reduce<{0}>({1}, {2}, {3})", i.op->cppClass,
                   value(i.operands[0]), binding(rule, i.binding),
                   value(i.operands[1]));
  case Kind::Along:
    return formatv("r.along({0}, {1})", binding(rule, i.binding),
                   value(i.operands[0]));
  case Kind::Group:
    return formatv("r.group({0}, {1})", cppString(i.text), values(i.operands));
  case Kind::Kernel:
    return "r.kernel(" + cppString(i.text) + ", {" + join(i.integers, ", ") +
           "})";
  }
  llvm_unreachable("unknown instruction");
}

static std::string functionFor(const NormalRule &rule, unsigned rank) {
  return formatv("build{0}_{1}", rank, cppIdentifier(rule.source->origin.name));
}

static void emitResult(const NormalRule &rule, unsigned rank, Code &code) {
  const Rule &source = *rule.source;
  code.blank();
  code.comment(source.origin.name + ", " + source.origin.fileAndLine());
  code.comment(source.pattern.str());
  code.comment("-> " + source.result.str());
  code.open(formatv("static const Expr *{0}([[maybe_unused]] const Match "
                    "&match, Replacement &r)",
                    functionFor(rule, rank)));
  for (auto [index, instruction] : enumerate(ArrayRef(rule.result).drop_back()))
    code.line("const Expr *" + value(index) + " = " +
              expression(rule, instruction) + ";");
  code.line("return " + expression(rule, rule.result.back()) + ";");
  code.close();
}

void upraise::tblgen::emitResults(const std::vector<NormalRule> &rules,
                                  Code &code) {
  code.comment("Describes what the rule of `match` puts in its root's place.");
  code.open("static const Expr *build(const Match &match, Replacement &r)");
  code.line("switch (match.rule()) {");
  for (auto [rank, rule] : enumerate(rules)) {
    code.line(formatv("case {0}:", rank));
    code.line("  return " + functionFor(rule, rank) + "(match, r);");
  }
  code.line("}");
  code.line("return nullptr;");
  code.close();
  for (auto [rank, rule] : enumerate(rules))
    emitResult(rule, rank, code);
}
