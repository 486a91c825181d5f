// Runs the instructions of a result, and declines where the matcher would.

#include "Prove/Builder.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using Why = Obstacle::Kind;

namespace {

class ResultRunner {
public:
  ResultRunner(Builder &builder, const NormalRule &rule, const Meanings &names,
               Type rootType, bool mustConvert)
      : builder(builder), terms(builder.terms), rule(rule), names(names),
        rootType(rootType), mustConvert(mustConvert) {}

  std::vector<const Term *> run();

private:
  const Meaning &bound(unsigned binding) const {
    return names.at(rule.bindings[binding].name);
  }
  const Term *operand(const Instruction &instruction, unsigned index) const {
    return values[instruction.operands[index]].terms[0];
  }
  std::optional<Type> typeOf(const TypeSource &source) const;
  const Term *convert(const Term *number, Type type);
  const Term *runOp(const Instruction &instruction, Type type);
  const Term *runValue(const Instruction &instruction);
  const Term *runRecurrence(const Instruction &instruction);
  std::optional<Meaning> passOverAbsent(const Instruction &instruction) const;

  Builder &builder;
  Terms &terms;
  const NormalRule &rule;
  const Meanings &names;
  Type rootType;
  bool mustConvert;
  std::vector<Meaning> values;
};

} // namespace

std::optional<Type> ResultRunner::typeOf(const TypeSource &source) const {
  if (!source.name.empty())
    return Type::parse(source.name);
  Type type = rootType;
  if (source.instruction && !values[*source.instruction].terms.empty())
    type = values[*source.instruction].terms[0]->type;
  switch (source.change) {
  case TypeSource::Change::None:
  case TypeSource::Change::Exactly:
    return type;
  case TypeSource::Change::Bool:
    return Type::integer(1);
  case TypeSource::Change::TwiceAsWide:
    return type.isInteger() ? std::optional(Type::integer(2 * type.width))
                            : std::nullopt;
  case TypeSource::Change::AtLeastF32:
    return type.isFloat() && type.width < 32 ? Type::f32() : type;
  }
  return std::nullopt;
}

/// A number between an attribute and a constant.
const Term *ResultRunner::convert(const Term *number, Type type) {
  Type from = number->type;
  if (from == type)
    return number;
  if (from.isFloat())
    return type.isFloat()
               ? terms.op(from.width < type.width ? "extf" : "truncf", type,
                          number)
               : builder.fail(Why::Declined);
  if (type.isFloat() || from.width < type.width)
    return terms.op(type.isFloat() ? "sitofp" : "extsi", type, number);
  if (from.width == type.width)
    return terms.op("index_cast", type, number);
  // The matcher declines unless it fits, as a signed or an unsigned number.
  const Term *narrow = terms.op("trunci", type, number);
  auto isWidened = [&](StringRef widen) {
    Term compare{Term::Kind::Op,
                 Type::integer(1),
                 "cmpi",
                 {terms.op(widen, from, narrow), number},
                 "eq"};
    return terms.get(compare);
  };
  Type boolean = Type::integer(1);
  const Term *fits =
      terms.op("ori", boolean, {isWidened("extsi"), isWidened("extui")});
  builder.assumptions.push_back(
      terms.get({Term::Kind::Same,
                 boolean,
                 "",
                 {fits, terms.integer(APInt(1, 1), boolean)}}));
  return narrow;
}

const Term *ResultRunner::runOp(const Instruction &instruction, Type type) {
  const Op &op = *instruction.op;
  if (op.isCast && operand(instruction, 0)->is(Term::Kind::Index) &&
      !builder.carried.empty())
    return builder.position(type);
  if (op.isCast) {
    Type from = operand(instruction, 0)->type;
    // A truncf only undoes the widening of a definition, if there was any.
    bool mustStay = mustConvert && &instruction == &rule.result.back() &&
                    op.name != "arith.truncf";
    if (from == type && !mustStay)
      return operand(instruction, 0);
    if (!canCast(op.name, from, type))
      return builder.fail(Why::Declined);
  }
  Meanings arguments;
  for (const OpArgument &argument : op.arguments)
    if (!argument.isAttribute())
      arguments[argument.name] = values[instruction.operands[argument.group]];
  for (const AttributeSource &source : instruction.attributes) {
    using Kind = AttributeSource::Kind;
    const OpArgument &argument = *source.argument;
    std::optional<Meaning> meaning;
    if (source.kind == Kind::Calculated)
      return builder.fail(Why::Unknown, "a calculation on attributes");
    if ((source.kind == Kind::Bound && bound(source.index).isAbsent) ||
        (source.kind == Kind::Constant && values[source.index].isAbsent))
      continue;
    if (source.kind == Kind::Bound)
      meaning = bound(source.index);
    else if (source.kind != Kind::Constant)
      meaning = builder.attribute(
          argument, type, source.text,
          source.literals.empty() ? nullptr : source.literals.data());
    else if (const Term *number = convert(values[source.index].terms[0],
                                          typeOfAttribute(argument, type)))
      meaning = Meaning{{number}};
    if (!meaning)
      return nullptr;
    arguments[argument.name] = *meaning;
  }
  // As an operand, an op that can infer its type does so.
  if (op.name == "math.fpowi")
    type = operand(instruction, 0)->type;
  return builder.apply(op, arguments, type);
}

const Term *ResultRunner::runRecurrence(const Instruction &instruction) {
  SmallVector<const Term *> sides;
  unsigned count = instruction.operands.size() / 2;
  for (auto [each, value] : zip(rule.result, values))
    if (each.kind == Instruction::Kind::Carried && each.extra)
      sides.append({value.terms[0], operand(instruction, *each.extra),
                    operand(instruction, count + *each.extra)});
  return builder.recurrence(sides);
}

const Term *ResultRunner::runValue(const Instruction &instruction) {
  using Kind = Instruction::Kind;
  std::optional<Type> type = typeOf(instruction.type);
  auto ifHeld = [&](const Term *constant) {
    return constant ? constant : builder.fail(Why::Declined);
  };
  if (!type)
    return builder.fail(Why::Declined);
  switch (instruction.kind) {
  case Kind::Bound:
    return bound(instruction.binding).terms[0];
  case Kind::Literal:
    return ifHeld(terms.literal(instruction.literal, *type));
  case Kind::Limit:
    return ifHeld(
        terms.limit(instruction.text, operand(instruction, 0)->type, *type));
  case Kind::Constant:
    return convert(bound(instruction.binding).terms[0], *type);
  case Kind::Count:
    return builder.alongAxes(Term::Kind::Count, bound(instruction.binding).axes,
                             *type);
  case Kind::Index:
    return builder.alongAxes(Term::Kind::Index, bound(instruction.binding).axes,
                             Type::index());
  case Kind::Op:
    return runOp(instruction, *type);
  case Kind::Reduce:
    return builder.reduce(*instruction.op, operand(instruction, 0),
                          operand(instruction, 1),
                          bound(instruction.binding).axes);
  case Kind::Splice:
    return builder.spliced(instruction.text, bound(instruction.binding).axes,
                           operand(instruction, 0), operand(instruction, 1));
  case Kind::Half:
    return builder.halfOf(instruction.text, bound(instruction.binding).axes,
                          operand(instruction, 0));
  case Kind::Carried:
    if (auto known = builder.carried.find(instruction.text);
        known != builder.carried.end())
      return known->second;
    return builder.fail(Why::Unknown, "a recurrence that carries " +
                                          instruction.text +
                                          ", which the pattern does not");
  case Kind::Recurrence:
    return runRecurrence(instruction);
  case Kind::Along:
    return operand(instruction, 0);
  case Kind::Result:
    return builder.otherResult(operand(instruction, 0), instruction.binding);
  default:
    return builder.fail(Why::Unknown,
                        "a form in the result of " + rule.source->origin.name);
  }
}

/// What `instruction` is if a name or an operand that it has is absent.
std::optional<Meaning>
ResultRunner::passOverAbsent(const Instruction &instruction) const {
  using Kind = Instruction::Kind;
  if ((instruction.kind == Kind::Bound || instruction.kind == Kind::Constant) &&
      bound(instruction.binding).isAbsent)
    return bound(instruction.binding);
  const std::vector<unsigned> &operands = instruction.operands;
  if (instruction.kind == Kind::Op)
    for (auto [side, operand] : enumerate(operands))
      if (values[operand].isAbsent)
        return values[instruction.op->isCommutative && operands.size() == 2
                          ? operands[1 - side]
                          : operand];
  return std::nullopt;
}

std::vector<const Term *> ResultRunner::run() {
  for (const Instruction &instruction : rule.result) {
    Meaning value;
    if (std::optional<Meaning> passed = passOverAbsent(instruction)) {
      value = *passed;
    } else if (instruction.kind == Instruction::Kind::Range) {
      value = bound(instruction.binding);
    } else if (instruction.kind == Instruction::Kind::List ||
               instruction.kind == Instruction::Kind::Results) {
      for (unsigned element : instruction.operands)
        append_range(value.terms, values[element].terms);
    } else if (const Term *term = runValue(instruction)) {
      value.terms = {term};
    } else {
      return {};
    }
    values.push_back(std::move(value));
  }
  std::vector<const Term *> results(values.back().terms.begin(),
                                    values.back().terms.end());
  if (results.empty() || results[0]->type != rootType) {
    builder.fail(Why::Declined);
    return {};
  }
  const Instruction &last = rule.result.back();
  if (last.kind == Instruction::Kind::Recurrence)
    results.assign(builder.recurring.begin(), builder.recurring.end());
  if (last.kind == Instruction::Kind::Op)
    for (unsigned i = 1; i < last.op->resultTypes.size(); ++i)
      results.push_back(builder.otherResult(results[0], i));
  return results;
}

std::vector<const Term *> Builder::result(const NormalRule &rule,
                                          const Meanings &names, Type rootType,
                                          bool mustConvert) {
  if (std::string form = findUnknownForm(rule.inlined.result); !form.empty()) {
    fail(Why::Unknown, form);
    return {};
  }
  return ResultRunner(*this, rule, names, rootType, mustConvert).run();
}
