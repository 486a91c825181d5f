// Lays a DRR pattern over an op, in the order in which its C++ does.

#include "Drr/Pattern.h"
#include "WhyNot.h"

#include "mlir/IR/Matchers.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::interpreter;
namespace drr = tblgen::drr;
using drr::Expression;
using Kind = Expression::Kind;

template <typename T>
static std::string print(const T &printable) {
  std::string text;
  llvm::raw_string_ostream(text) << printable;
  return text;
}

static Expression ofType(Kind kind, Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  Expression result{
      kind, "", {}, print(shaped ? shaped.getElementType() : type)};
  result.shape = shaped ? print(type) : "";
  return result;
}

static Expression expressionFor(Value value) {
  Expression result = ofType(Kind::Value, value.getType());
  result.number = std::distance(value.use_begin(), value.use_end());
  return result;
}

static Expression expressionFor(Attribute attribute,
                                const tblgen::Enum *enumeration) {
  if (!attribute)
    return {Kind::Name, "nullptr"};
  auto integer = dyn_cast<IntegerAttr>(attribute);
  if (enumeration && integer)
    return drr::caseOf(*enumeration,
                       int64_t(integer.getValue().getLimitedValue()));
  if (enumeration) {
    std::string text = print(attribute);
    SmallVector<StringRef> words;
    SplitString(StringRef(text).split('<').second, words, " ,|<>");
    int64_t bits = 0;
    for (const tblgen::EnumCase &each : enumeration->cases)
      if (llvm::is_contained(words, each.keyword))
        bits |= each.value;
    return drr::caseOf(*enumeration, bits);
  }
  if (auto string = dyn_cast<StringAttr>(attribute))
    return {Kind::Attribute, string.str(), {}, "string"};
  if (isa<UnitAttr>(attribute))
    return {Kind::Attribute, "", {}, "unit"};
  auto typed = dyn_cast<TypedAttr>(attribute);
  Expression result = typed ? ofType(Kind::Attribute, typed.getType())
                            : Expression{Kind::Attribute};
  if (integer)
    result.bits = integer.getValue();
  else if (auto real = dyn_cast<FloatAttr>(attribute))
    result.bits = real.getValue().bitcastToAPInt();
  return result;
}

/// The operands that ODS has under the name of `argument`.
static OperandRange groupOf(Operation *op, const drr::OpInfo &info,
                            const drr::Argument &argument) {
  auto sizes = op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes");
  unsigned numGroups = 0, numVariadic = 0, start = 0;
  for (const drr::Argument &each : info.arguments) {
    numGroups += !each.isAttribute();
    numVariadic += !each.isAttribute() && each.arity != drr::Arity::One;
  }
  // The op may be another than the file defines.
  if ((sizes && sizes.size() != numGroups) ||
      op->getNumOperands() < numGroups - numVariadic)
    return op->getOperands().take_front(0);
  for (const drr::Argument &each : info.arguments) {
    if (each.isAttribute())
      continue;
    unsigned size = sizes ? sizes[each.group]
                    : each.arity == drr::Arity::One
                        ? 1
                        : (op->getNumOperands() - numGroups + numVariadic) /
                              std::max(numVariadic, 1U);
    if (&each == &argument)
      return op->getOperands()
          .drop_front(std::min(start, op->getNumOperands()))
          .take_front(size);
    start += size;
  }
  llvm_unreachable("it is an argument of this op");
}

namespace {

class Attempt {
public:
  Attempt(const drr::Pattern &pattern, Operation *root)
      : pattern(pattern), miss{&pattern.origin, pattern.numOps, root} {}

  Miss run();

private:
  bool fail(Location place, const Twine &reason);
  bool test(const drr::Constraint *constraint, Location place,
            const Twine &found, const Expression &self,
            ArrayRef<Expression> arguments = {});
  bool matchAttribute(const drr::Term &term, Attribute attribute,
                      Location place);
  bool matchOperand(const drr::Term &term, OperandRange range, Operation *user);
  bool matchOp(const drr::Term &term, Operation *op);
  bool matchConditions();
  Expression expressionOf(StringRef name) const;

  const drr::Pattern &pattern;
  Miss miss;
  unsigned ops = 0, tests = 0;
  std::map<std::string, ValueRange> values;
  std::map<std::string, Expression> attributes;
  /// The C++ that it has taken to hold.
  llvm::SetVector<StringRef> untested;
};

} // namespace

/// Of the two orders of an `either`, it keeps the one that got further.
bool Attempt::fail(Location place, const Twine &reason) {
  if (miss.reason.empty() ||
      std::tie(ops, tests) > std::tie(miss.ops, miss.tests)) {
    std::tie(miss.ops, miss.tests) = std::tie(ops, tests);
    miss.reason = ("expected " + reason).str();
    miss.place = place;
  }
  return false;
}

bool Attempt::test(const drr::Constraint *constraint, Location place,
                   const Twine &found, const Expression &self,
                   ArrayRef<Expression> arguments) {
  if (!constraint)
    return true;
  std::optional<bool> holds =
      drr::truthOf(drr::fold(constraint->expression, self, arguments));
  if (!holds)
    untested.insert(constraint->name);
  if (holds == false)
    return fail(place, constraint->name + found);
  ++tests;
  return true;
}

bool Attempt::matchAttribute(const drr::Term &term, Attribute attribute,
                             Location place) {
  const drr::Argument *argument = term.argument;
  Expression &given = attributes[term.symbol];
  given = expressionFor(attribute, argument ? argument->enumeration : nullptr);
  if (argument && argument->isProperty)
    given = {};
  else if (!attribute && !argument->defaultCode.empty())
    given = argument->defaultValue;
  if (given.isNull() && term.needsAttribute())
    return fail(place, "the attribute '" + argument->name + "'");
  std::string found = !attribute ? "none"
                      : given.is(Kind::Case) && isa<IntegerAttr>(attribute)
                          ? given.text
                          : print(attribute);
  return test(term.constraint, place, ", but found " + found, given);
}

bool Attempt::matchOperand(const drr::Term &term, OperandRange range,
                           Operation *user) {
  values[term.symbol] = range;
  if (term.is(drr::Term::Kind::Variadic)) {
    if (range.size() != term.children.size())
      return fail(user->getLoc(), Twine(term.children.size()) +
                                      " operand(s) in '" + term.argument->name +
                                      "', but found " + Twine(range.size()));
    return llvm::all_of(llvm::enumerate(term.children), [&](const auto &each) {
      return matchOperand(each.value(), range.slice(each.index(), 1), user);
    });
  }
  if (term.is(drr::Term::Kind::Leaf) && !term.constraint)
    return true;
  if (range.empty())
    return fail(user->getLoc(), "the operand '" + term.argument->name + "'");
  Value value = range[0];
  if (term.is(drr::Term::Kind::Leaf))
    return test(term.constraint, value.getLoc(),
                ", but found " + print(value.getType()),
                drr::typeOf(expressionFor(value)));
  Operation *op = value.getDefiningOp();
  Attribute constant;
  if (!op || (term.op && op->getName().getStringRef() != term.op->op->name) ||
      (term.matchesConstant() && !matchPattern(op, m_Constant(&constant))))
    return fail(value.getLoc(),
                (term.op                  ? "'" + term.op->op->name + "'"
                 : term.matchesConstant() ? "a constant"
                                          : "an op") +
                    ", but found " +
                    (op ? "'" + print(op->getName()) + "'"
                        : "a value of type " + print(value.getType())));
  if (term.op)
    return matchOp(term, op);
  if (constant)
    return matchAttribute(term.children[0], constant, op->getLoc());
  untested.insert(term.text);
  return true;
}

bool Attempt::matchOp(const drr::Term &term, Operation *op) {
  ++ops;
  values[term.symbol] = op->getResults();
  auto matchAs = [&](const drr::Term &operand, const drr::Term &standsFor) {
    return matchOperand(operand, groupOf(op, *term.op, *standsFor.argument),
                        op);
  };
  return llvm::all_of(term.children, [&](const drr::Term &child) {
    if (!child.is(drr::Term::Kind::Either))
      return child.argument->isAttribute()
                 ? matchAttribute(child, op->getAttr(child.argument->name),
                                  op->getLoc())
                 : matchAs(child, child);
    const drr::Term &left = child.children[0], &right = child.children[1];
    std::pair before(ops, tests);
    if (matchAs(left, left) && matchAs(right, right))
      return true;
    std::tie(ops, tests) = before;
    return matchAs(left, right) && matchAs(right, left);
  });
}

Expression Attempt::expressionOf(StringRef name) const {
  drr::Reference reference(name);
  if (name.empty())
    return {};
  if (auto found = attributes.find(reference.name); found != attributes.end())
    return found->second;
  auto found = values.find(reference.name);
  if (found == values.end() ||
      pattern.symbolOf(reference).arity != drr::Arity::One ||
      (reference.index ? *reference.index >= found->second.size()
                       : found->second.size() != 1))
    return {};
  return expressionFor(found->second[reference.index.value_or(0)]);
}

bool Attempt::matchConditions() {
  Location place = miss.root->getLoc();
  for (const auto &[first, later] : pattern.repeats)
    if (!llvm::equal(values[first].take_front(), values[later].take_front()))
      return fail(place, "each $" + first + " to be the same");
  return llvm::all_of(pattern.conditions, [&](const drr::Condition &condition) {
    SmallVector<Expression> arguments;
    for (const std::string &name : condition.names)
      arguments.push_back(expressionOf(name));
    return test(condition.constraint, place, " to hold",
                condition.constraint->on == drr::Constraint::On::Type
                    ? drr::typeOf(arguments[0])
                    : expressionOf(condition.self),
                arguments);
  });
}

Miss Attempt::run() {
  if (!matchOp(pattern.source, miss.root))
    return miss;
  miss.reason.clear();
  if (!matchConditions())
    return miss;
  miss.ops = ops;
  miss.isWhole = true;
  miss.reason = untested.empty()
                    ? "DRR is applied only in compiled code"
                    : "the C++ of '" + llvm::join(untested, "' and '") +
                          "' has not been run";
  return miss;
}

void interpreter::addMissesOfDrr(const LoadedRules &file, Operation *op,
                                 StringRef only, std::vector<Miss> &misses) {
  if (const drr::PatternSet *set = file.patterns())
    for (const drr::Pattern *pattern : set->ranked)
      if (pattern->root().name == op->getName().getStringRef() &&
          (only.empty() || pattern->origin.name == only))
        misses.push_back(Attempt(*pattern, op).run());
}

bool interpreter::hasPattern(ArrayRef<std::shared_ptr<LoadedRules>> files,
                             StringRef name) {
  return llvm::any_of(files, [&](const auto &file) {
    return file->patterns() &&
           llvm::any_of(file->patterns()->patterns,
                        [&](const drr::Pattern &pattern) {
                          return pattern.origin.name == name;
                        });
  });
}
