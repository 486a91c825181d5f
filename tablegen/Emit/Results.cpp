// Writes each rule's result as calls on a Replacement. Instruction N is the
// local variable vN.

#include "Emit/Text.h"

#include "llvm/ADT/MapVector.h"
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

static std::string type(const TypeSource &source) {
  std::string of = source.instruction ? value(*source.instruction) : "";
  switch (source.change) {
  case TypeSource::Change::None:
    return source.instruction ? "r.like(" + of + ")" : "r.likeRoot()";
  case TypeSource::Change::Exactly:
    return "r.typeOf(" + of + ")";
  case TypeSource::Change::Bool:
    return "r.boolType()";
  case TypeSource::Change::TwiceAsWide:
    return "r.twiceAsWide(" + of + ")";
  case TypeSource::Change::AtLeastF32:
    return "r.atLeastF32(" + of + ")";
  }
  llvm_unreachable("unknown change");
}

static std::string attributeValue(const NormalRule &rule,
                                  const AttributeSource &source) {
  using Source = AttributeSource::Kind;
  if (!source.argument)
    return cppBinding(rule, source.index);
  if (source.kind == Source::Numbers || source.kind == Source::Constant)
    return formatv("r.numbers({0}, {1})",
                   cppString(source.argument->numberFormat),
                   source.kind == Source::Numbers ? cppLiterals(source.literals)
                                                  : value(source.index));
  const Enum *enumeration = source.argument->enumeration;
  std::string text = source.kind == Source::Bound
                         ? cppBinding(rule, source.index)
                     : enumeration ? enumeration->find(source.text)->cppName
                                   : cppString(source.text);
  if (!enumeration)
    return text;
  return formatv("{0}::get(r.context(), {1})", enumeration->cppAttribute, text);
}

static std::string attributes(const NormalRule &rule,
                              const Instruction &instruction) {
  SmallVector<std::string> each;
  for (const AttributeSource &source : instruction.attributes)
    each.push_back(
        formatv("r.attribute({0}, {1})",
                cppString(source.argument ? source.argument->name : "hook"),
                attributeValue(rule, source)));
  return each.empty() ? "" : ", {" + join(each, ", ") + "}";
}

static std::string expression(const NormalRule &rule, const Instruction &i) {
  switch (i.kind) {
  case Kind::Bound:
    return "r.bound(" + cppBinding(rule, i.binding) + ")";
  case Kind::Literal:
    return formatv("r.literal({0}, {1})", cppLiteral(i.literal), type(i.type));
  case Kind::Limit:
    return formatv("r.limit({0}, {1}, {2})", cppLimit(i.text),
                   value(i.operands[0]), type(i.type));
  case Kind::Count:
    return formatv("r.count({0}, {1})", cppBinding(rule, i.binding),
                   type(i.type));
  case Kind::Index:
    return "r.index(" + cppBinding(rule, i.binding) + ")";
  case Kind::Op:
    return formatv("r.op({0}, {1}, {2}, {3}{4})", cppString(i.op->name),
                   i.op->resultTypes.size(), type(i.type), values(i.operands),
                   attributes(rule, i));
  case Kind::Named:
    return formatv("r.named({0}, {1}, {2}{3})", cppString(i.op->name),
                   cppBinding(rule, i.binding), values(i.operands),
                   attributes(rule, i));
  case Kind::Hook:
    return formatv("r.hook({0}, {1}, {2}{3})", i.hook->function, type(i.type),
                   values(i.operands), attributes(rule, i));
  case Kind::List:
    return "r.list(" + values(i.operands) + ")";
  case Kind::Range:
    return "r.range(" + cppBinding(rule, i.binding) + ")";
  case Kind::Result:
    return formatv("r.result({0}, {1})", value(i.operands[0]), i.binding);
  case Kind::Constant:
    return formatv("r.constant({0}, {1})", cppBinding(rule, i.binding),
                   type(i.type));
  case Kind::Wrap:
    return formatv("r.wrap({0}, {1})", cppString(i.text), values(i.operands));
  case Kind::Reduce:
    return formatv("r.reduce({0}, {1}, {2}, {3})", cppString(i.op->name),
                   value(i.operands[0]), cppBinding(rule, i.binding),
                   value(i.operands[1]));
  case Kind::Along:
    return formatv("r.along({0}, {1})", cppBinding(rule, i.binding),
                   value(i.operands[0]));
  case Kind::Group:
    return formatv("r.group({0}, {1})", cppString(i.text), values(i.operands));
  case Kind::Stored:
    return "r.stored()";
  case Kind::Kernel:
    return "r.kernel(" + cppString(i.text) + ", {" + join(i.integers, ", ") +
           "})";
  }
  llvm_unreachable("unknown instruction");
}

static std::string functionFor(const NormalRule &rule, unsigned rank) {
  return formatv("build{0}_{1}", rank, cppIdentifier(rule.source->origin.name));
}

static SmallVector<std::string> statementsOf(const NormalRule &rule) {
  SmallVector<std::string> lines;
  for (auto [index, instruction] : enumerate(ArrayRef(rule.result).drop_back()))
    lines.push_back("const Expr *" + value(index) + " = " +
                    expression(rule, instruction) + ";");
  lines.push_back("return " + expression(rule, rule.result.back()) + ";");
  return lines;
}

static void emitResult(const NormalRule &rule, unsigned rank, Code &code) {
  const Rule &source = *rule.source;
  code.blank();
  code.comment(source.origin.name + ", " + source.origin.fileAndLine());
  code.comment(source.pattern.str());
  code.comment("-> " + source.result.str());
  // It runs once for each rewrite, so its size matters more than its speed.
  code.open(formatv(
      "[[clang::minsize]] static const Expr *{0}([[maybe_unused]] const Match "
      "&match, Replacement &r)",
      functionFor(rule, rank)));
  for (const std::string &line : statementsOf(rule))
    code.line(line);
  code.close();
}

void upraise::tblgen::emitResults(const std::vector<NormalRule> &rules,
                                  Code &code) {
  // Rules with equal results share the function of the first.
  MapVector<std::string, SmallVector<unsigned>, std::map<std::string, unsigned>>
      ranksByResult;
  for (auto [rank, rule] : enumerate(rules))
    if (!rule.source->isMatchOnly)
      ranksByResult[join(statementsOf(rule), "")].push_back(rank);

  code.comment("Describes what the rule of `match` puts in its root's place.");
  code.open("static const Expr *build(const Match &match, Replacement &r)");
  code.line("switch (match.rule()) {");
  code.line("default:");
  code.line("  return nullptr;");
  for (ArrayRef<unsigned> ranks : make_second_range(ranksByResult)) {
    for (unsigned rank : ranks)
      code.line(formatv("case {0}:", rank));
    code.line("  return " + functionFor(rules[ranks[0]], ranks[0]) +
              "(match, r);");
  }
  code.line("}");
  code.close();
  for (ArrayRef<unsigned> ranks : make_second_range(ranksByResult))
    emitResult(rules[ranks[0]], ranks[0], code);
}
