#include "Interpreter.h"
#include "Rule/Forms.h"

#include "mlir/AsmParser/AsmParser.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::interpreter;
using tblgen::AttributeSource;
using tblgen::Instruction;

/// Without its C++ class, an enum's own attribute can only be made from text.
static Attribute caseAttribute(const tblgen::Enum &enumeration, uint64_t value,
                               MLIRContext *context) {
  if (enumeration.mnemonic.empty())
    return IntegerAttr::get(IntegerType::get(context, enumeration.width),
                            int64_t(value));
  const std::string &keyword =
      llvm::find_if(enumeration.cases, [&](const auto &each) {
        return uint64_t(each.value) == value;
      })->keyword;
  ScopedDiagnosticHandler quiet(context, [](Diagnostic &) {});
  for (const char *format : {"#{0}.{1}<{2}>", "#{0}<{1} {2}>"})
    if (Attribute attribute =
            parseAttribute(llvm::formatv(format, enumeration.dialect,
                                         enumeration.mnemonic, keyword)
                               .str(),
                           context))
      return attribute;
  return {};
}

namespace {

struct ResultBuilder {
  const tblgen::NormalRule &rule;
  const Match &match;
  Replacement &r;
  SmallVector<const Expr *> values = {};

  Replacement::NewType type(const tblgen::TypeSource &source) const;
  Attribute numbers(const AttributeSource &source) const;
  Replacement::NewAttribute attribute(const AttributeSource &source) const;
  const Expr *build(const Instruction &instruction) const;
};

} // namespace

Replacement::NewType
ResultBuilder::type(const tblgen::TypeSource &source) const {
  using Change = tblgen::TypeSource::Change;
  if (!source.name.empty())
    return r.typeNamed(source.name, type({source.instruction}));
  const Expr *of = source.instruction ? values[*source.instruction] : nullptr;
  if (!of)
    return source.change == Change::Bool ? r.boolType() : r.likeRoot();
  return source.change == Change::Exactly       ? r.typeOf(of)
         : source.change == Change::TwiceAsWide ? r.twiceAsWide(of)
         : source.change == Change::AtLeastF32  ? r.atLeastF32(of)
                                                : r.like(of);
}

Attribute ResultBuilder::numbers(const AttributeSource &source) const {
  using Source = AttributeSource::Kind;
  StringRef format = source.argument->numberFormat;
  if (source.kind == Source::Bound)
    return match.attribute(rule.positionOf(source.index));
  if (source.kind == Source::Numbers)
    return r.numbers(format, llvm::map_to_vector(source.literals, toLiteral));
  if (source.kind == Source::Constant)
    return r.numbers(format, values[source.index]);
  return r.calculate(llvm::StringSwitch<Calculation>(source.text)
                         .Case("Sum", Calculation::Sum)
                         .Case("Difference", Calculation::Difference)
                         .Case("Product", Calculation::Product)
                         .Case("Permuted", Calculation::Permuted)
                         .Case("Inverse", Calculation::Inverse)
                         .Default(Calculation::Joined),
                     numbers(source.operands[0]), numbers(source.operands[1]));
}

Replacement::NewAttribute
ResultBuilder::attribute(const AttributeSource &source) const {
  using Source = AttributeSource::Kind;
  const tblgen::OpArgument &argument = *source.argument;
  StringRef name = argument.name;
  if (source.kind == Source::Numbers || source.kind == Source::Constant)
    return r.attribute(name, numbers(source));
  if (source.kind == Source::Calculated)
    return r.attribute(name,
                       r.calculated(argument.numberFormat, numbers(source)));
  bool isBound = source.kind == Source::Bound;
  unsigned position = isBound ? rule.positionOf(source.index) : 0;
  if (const tblgen::Enum *enumeration = argument.enumeration) {
    uint64_t value = isBound ? match.enumCase<uint64_t>(position)
                             : enumeration->find(source.text)->value;
    return r.attribute(name, caseAttribute(*enumeration, value, r.context()));
  }
  if (!isBound)
    return argument.isSymbol ? r.attribute(name, r.symbol(source.text))
                             : r.attribute(name, source.text.c_str());
  return argument.sort == tblgen::Sort::Axes
             ? r.attribute(name, match.axes(position))
             : r.attribute(name, match.attribute(position));
}

const Expr *ResultBuilder::build(const Instruction &i) const {
  using Kind = Instruction::Kind;
  auto operands =
      llvm::map_to_vector(i.operands, [&](unsigned n) { return values[n]; });
  auto position = [&] { return rule.positionOf(i.binding); };
  auto attributes = [&] {
    return llvm::map_to_vector(i.attributes, [&](const AttributeSource &each) {
      return each.argument->isProperty ? Replacement::property(attribute(each))
                                       : attribute(each);
    });
  };
  auto groupOps = [&]() -> Replacement::GroupOps {
    return {i.op->name.c_str(), i.op->terminator.c_str()};
  };
  switch (i.kind) {
  case Kind::Bound:
    return r.bound(match.term(position()));
  case Kind::Literal:
    return r.literal(toLiteral(i.literal), type(i.type));
  case Kind::Limit:
    return r.limit(toLimit(i.text), operands[0], type(i.type));
  case Kind::Count:
    return r.count(match.axes(position()), type(i.type));
  case Kind::Index:
    return r.index(match.axes(position()));
  case Kind::Constant:
    return r.constant(match.attribute(position()), type(i.type));
  case Kind::Op:
    return r.op(i.op->name, i.op->resultTypes.size(), type(i.type), operands,
                attributes(), i.extra ? values[*i.extra] : nullptr);
  case Kind::Call:
    return r.call(i.op->name, i.text, type(i.type), operands);
  case Kind::Results:
    return r.results(ArrayRef(operands).drop_back(i.binding),
                     ArrayRef(operands).take_back(i.binding));
  case Kind::Splice:
    return r.splice(toArrangement(i.text), match.axes(position()), operands,
                    i.extra ? match.term(rule.positionOf(*i.extra))
                            : Element());
  case Kind::Half:
    return r.half(toArrangement(i.text), tblgen::numberOfHalf(i.text),
                  operands[0], match.axes(position()));
  case Kind::Carried:
    return r.carried(i.extra.value_or(0), match.axes(position()));
  case Kind::Recurrence:
    return r.recurrence(match.axes(position()), operands);
  case Kind::Named:
    return r.named(i.op->name, match.attribute(position()), operands,
                   attributes());
  case Kind::List:
    return r.list(operands);
  case Kind::Range:
    return r.range(match.operands(position()));
  case Kind::Result:
    return r.result(operands[0], i.binding);
  case Kind::Reduce:
    return r.reduce(i.op->name, operands[0], match.axes(position()),
                    operands[1]);
  case Kind::Along:
    return r.along(match.axes(position()), operands[0]);
  case Kind::Group:
    return r.group(groupOps(), i.text.c_str(), operands);
  case Kind::Wrap:
    return r.wrap(groupOps(), i.text.c_str(), operands);
  case Kind::Stored:
    return r.stored();
  case Kind::Kernel:
    return r.kernel(
        i.text.c_str(),
        llvm::map_to_vector(i.integers, [](const std::string &text) {
          return int64_t(std::stoll(text));
        }));
  case Kind::Hook:
    break;
  }
  llvm_unreachable("a rule with a hook is refused when it is loaded");
}

const Expr *interpreter::buildResult(const tblgen::NormalRule &rule,
                                     const Match &match, Replacement &r) {
  ResultBuilder builder{rule, match, r};
  for (const Instruction &instruction : rule.result)
    builder.values.push_back(builder.build(instruction));
  return builder.values.back();
}
