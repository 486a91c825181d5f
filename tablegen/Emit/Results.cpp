// Writes each rule's result as calls on a Replacement. Instruction N is the
// local variable vN.

#include "Emit/Text.h"
#include "Rule/Forms.h"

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
  if (!source.name.empty())
    return formatv("r.typeNamed({0}, {1})", cppString(source.name),
                   type({source.instruction}));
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
    return source.kind == Source::Text ? cppString(source.text)
                                       : cppBinding(rule, source.index);
  if (source.kind == Source::Calculated)
    return formatv("r.calculate(Calculation::{0}, {1}, {2})", source.text,
                   attributeValue(rule, source.operands[0]),
                   attributeValue(rule, source.operands[1]));
  if (source.kind == Source::Text && source.argument->isSymbol)
    return "r.symbol(" + cppString(source.text) + ")";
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
  for (const AttributeSource &source : instruction.attributes) {
    const OpArgument *argument = source.argument;
    std::string text = attributeValue(rule, source);
    if (source.kind == AttributeSource::Kind::Calculated)
      text = formatv("r.calculated({0}, {1})",
                     cppString(argument->numberFormat), text);
    text = formatv("r.attribute({0}, {1})",
                   cppString(argument ? argument->name : "hook"), text);
    each.push_back(argument && argument->isProperty ? "r.property(" + text + ")"
                                                    : text);
  }
  return each.empty() && !instruction.extra ? ""
                                            : ", {" + join(each, ", ") + "}";
}

static std::string groupOps(const Instruction &group) {
  return formatv("{{{0}, {1}}", cppString(group.op->name),
                 cppString(group.op->terminator));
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
    return formatv("r.op({0}, {1}, {2}, {3}{4}{5})", cppString(i.op->name),
                   i.op->resultTypes.size(), type(i.type), values(i.operands),
                   attributes(rule, i), i.extra ? ", " + value(*i.extra) : "");
  case Kind::Call:
    return formatv("r.call({0}, {1}, {2}, {3})", cppString(i.op->name),
                   cppString(i.text), type(i.type), values(i.operands));
  case Kind::Results:
    return formatv("r.results({0}, {1})",
                   values(ArrayRef(i.operands).drop_back(i.binding)),
                   values(ArrayRef(i.operands).take_back(i.binding)));
  case Kind::Splice:
    return formatv("r.splice({0}, {1}, {2}{3})", cppArrangement(i.text),
                   cppBinding(rule, i.binding), values(i.operands),
                   i.extra ? ", " + cppBinding(rule, *i.extra) : "");
  case Kind::Half:
    return formatv("r.half({0}, {1}, {2}, {3})", cppArrangement(i.text),
                   numberOfHalf(i.text), value(i.operands[0]),
                   cppBinding(rule, i.binding));
  case Kind::Carried:
    return formatv("r.carried({0}, {1})", i.extra.value_or(0),
                   cppBinding(rule, i.binding));
  case Kind::Recurrence:
    return formatv("r.recurrence({0}, {1})", cppBinding(rule, i.binding),
                   values(i.operands));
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
    return formatv("r.wrap({0}, {1}, {2})", groupOps(i), cppString(i.text),
                   values(i.operands));
  case Kind::Reduce:
    return formatv("r.reduce({0}, {1}, {2}, {3})", cppString(i.op->name),
                   value(i.operands[0]), cppBinding(rule, i.binding),
                   value(i.operands[1]));
  case Kind::Along:
    return formatv("r.along({0}, {1})", cppBinding(rule, i.binding),
                   value(i.operands[0]));
  case Kind::Group:
    return formatv("r.group({0}, {1}, {2})", groupOps(i), cppString(i.text),
                   values(i.operands));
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

static void emitResult(const std::vector<NormalRule> &rules,
                       ArrayRef<unsigned> ranks, Code &code) {
  code.blank();
  for (unsigned rank : ranks) {
    const Rule &source = *rules[rank].source;
    code.comment(source.origin.name + ", " + source.origin.fileAndLine());
    code.comment(source.pattern.str());
    code.comment("-> " + source.result.str());
  }
  const NormalRule &rule = rules[ranks[0]];
  // It runs once for each rewrite, so its size matters more than its speed.
  code.open(formatv("[[gnu::cold]] static const Expr *{0}(const Match &match, "
                    "Replacement &r)",
                    functionFor(rule, ranks[0])));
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
    emitResult(rules, ranks, code);
}
