// What the C++ in a DRR pattern means, as terms.
//
// A constraint that cannot be read is an unknown condition. So a proof never
// rests on it, and no counterexample does either.

#include "Prove/DrrInstance.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using drr::Expression;
using Kind = Expression::Kind;

/// A value is called by its place, and the root's second result is "#0__1".
Expression DrrTerms::expressionFor(StringRef name) const {
  drr::Reference reference(name);
  auto found = symbols.find(reference.name);
  if (name.empty() || found == symbols.end())
    return {};
  Expression result = found->second;
  const drr::OpInfo *op = pattern.symbolOf(reference).op;
  if (op && op->results.size() > 1 && !reference.index)
    return {};
  if (op && reference.index == 1U) {
    result.text += "__1";
    if (op->op->name == "arith.addui_extended")
      result.type = "i1";
  }
  return result;
}

/// A target has one width of index.
std::optional<Type> DrrTerms::typeCalled(StringRef name) const {
  for (Type type : typing)
    if (type.isIndex && name == "index")
      return type;
  return Type::parse(name);
}

/// The place of a Value or a Variable, if it has one.
static std::optional<unsigned> placeOf(const Expression &each) {
  unsigned place = 0;
  StringRef text = each.text;
  if ((each.is(Kind::Value) || each.is(Kind::Variable)) &&
      text.consume_front("#") && !text.getAsInteger(10, place))
    return place;
  return std::nullopt;
}

/// Null unless the source says nothing of where `value` comes from.
const Term *DrrTerms::inputCalled(const Expression &value) {
  std::optional<unsigned> place = placeOf(value);
  return place && value.is(Kind::Value) &&
                 source.written[*place][0]->is(drr::Term::Kind::Leaf)
             ? valueAt(*place)
             : nullptr;
}

/// An element of `attribute`, or null.
const Term *DrrTerms::number(const Expression &attribute) {
  if (std::optional<unsigned> place = placeOf(attribute))
    return attribute.is(Kind::Variable) ? valueAt(*place) : nullptr;
  std::optional<Type> type = typeCalled(drr::typeOf(attribute).text);
  if (!type)
    return nullptr;
  if (attribute.bits)
    return type->isFloat()
               ? terms.real(type->toDouble(*attribute.bits), *type)
               : terms.integer(attribute.bits->trunc(type->width), *type);
  if (!attribute.is(Kind::Call))
    return nullptr;
  StringRef method = attribute.text;
  if (attribute.operands.size() == 2) {
    bool isOne = method == ".getOneAttr";
    return type->isFloat() ? terms.real(isOne, *type)
                           : terms.integer(APInt(type->width, isOne), *type);
  }
  const Expression &given = attribute.operands[2];
  std::optional<int64_t> whole = drr::integerIn(given);
  if (!attribute.operands[1].shape.empty() ||
      type->isFloat() != (method == ".getFloatAttr"))
    return nullptr;
  if (double real = double(whole.value_or(0)); type->isFloat())
    return given.is(Kind::Number) && (whole || to_float(given.text, real))
               ? terms.real(real, *type)
               : nullptr;
  // MLIR does not extend the sign into a signless integer.
  if (whole)
    return terms.integer(APInt(64, *whole).zextOrTrunc(type->width), *type);
  const Term *value = integer(given);
  return value && value->type == *type ? value : nullptr;
}

/// An APInt, or null.
const Term *DrrTerms::integer(const Expression &value) {
  if (const Expression *attribute = drr::apIntOf(value))
    return number(*attribute);
  StringRef op = StringSwitch<StringRef>(value.text)
                     .Case("+", "addi")
                     .Case("-", "subi")
                     .Case("*", "muli")
                     .Case("&", "andi")
                     .Case("|", "ori")
                     .Case("^", "xori")
                     .Default("");
  if (!value.is(Kind::Call) || op.empty())
    return nullptr;
  const Term *a = integer(value.operands[0]), *b = integer(value.operands[1]);
  return a && b && a->type == b->type ? terms.op(op, a->type, {a, b}) : nullptr;
}

/// The names of the single bits in a set of flags.
static std::string namesOfFlags(const Expression &set) {
  int64_t bits =
      set.is(Kind::Case) ? set.number : drr::integerIn(set).value_or(0);
  std::string names;
  for (const EnumCase &each : set.enumeration->cases)
    if (isPowerOf2_64(each.value) && (each.value & bits))
      names += each.keyword + ",";
  return names;
}

static const Term *constantFlags(const Expression &set, Terms &terms) {
  return terms.integer(APInt(8, parseFlags(namesOfFlags(set))),
                       Type::integer(8));
}

/// Those that have no meaning here, and yet let later passes change a result.
static std::set<std::string> libertiesIn(const Expression &set) {
  std::set<std::string> liberties;
  std::string names = namesOfFlags(set);
  for (StringRef name : split(names, ','))
    if (!name.empty() && !parseFlags(name))
      liberties.insert(name.str());
  return liberties;
}

/// A set of the flags of `argument`, as an attribute or as its bits, or null.
const Term *DrrTerms::flags(const Expression &set,
                            const drr::Argument &argument) {
  Type byte = Type::integer(8);
  const Enum &enumeration = *argument.enumeration;
  if (set.calls(".getValue"))
    return flags(set.operands[0], argument);
  if (set.calls(
          (drr::withoutNamespace(enumeration.cppAttribute) + "::get").str()) &&
      set.operands.size() == 2)
    return flags(set.operands[1], argument);
  if (set.calls("&") || set.calls("|")) {
    const Term *a = flags(set.operands[0], argument),
               *b = flags(set.operands[1], argument);
    return a && b ? terms.op(set.calls("&") ? "andi" : "ori", byte, {a, b})
                  : nullptr;
  }
  if (!set.enumeration || set.enumeration->cppType != enumeration.cppType)
    return nullptr;
  if (!set.is(Kind::Variable)) {
    for (const std::string &name : libertiesIn(set))
      if (!liberties.count(name))
        giveUp("its result has the flag '" + name +
               "', which its source need not have");
    return constantFlags(set, terms);
  }
  Term term{Term::Kind::Flags, byte, set.text};
  term.number = flagsIn(argument.name);
  return leaves.try_emplace(set.text, terms.get(term)).first->second;
}

/// A test of constants as an i1, or null.
const Term *DrrTerms::bit(const Expression &condition) {
  Type boolean = Type::integer(1);
  StringRef op = condition.text;
  if (condition.calls("!"))
    if (const Term *inner = bit(condition.operands[0]))
      return terms.op("xori", boolean,
                      {inner, terms.integer(APInt(1, 1), boolean)});
  if (!condition.is(Kind::Call) || condition.operands.size() != 2)
    return nullptr;
  const Expression &left = condition.operands[0],
                   &right = condition.operands[1];
  if (op == "&&" || op == "||") {
    const Term *a = bit(left), *b = bit(right);
    return a && b ? terms.op(op == "&&" ? "andi" : "ori", boolean, {a, b})
                  : nullptr;
  }
  std::string predicate = StringSwitch<std::string>(op)
                              .Case("==", "eq")
                              .Case("<", "slt")
                              .Case("<=", "sle")
                              .Case(">", "sgt")
                              .Case(">=", "sge")
                              .Default("");
  auto compare = [&](const Term *a, const Term *b) -> const Term * {
    if (predicate.empty() || !a || !b || a->type != b->type ||
        a->type.isFloat())
      return nullptr;
    return terms.get({Term::Kind::Op, boolean, "cmpi", {a, b}, predicate});
  };
  bool isSigned = left.calls(".getInt");
  std::optional<int64_t> limit = drr::integerIn(right);
  if (limit && (isSigned || (left.calls(".getZExtValue") && *limit >= 0))) {
    const Term *value = number(left.operands[0]);
    if (!value || value->type.isFloat())
      return nullptr;
    Type wide = Type::integer(std::max(value->type.width, 64U) + 1);
    return compare(terms.op(isSigned ? "extsi" : "extui", wide, value),
                   terms.integer(APInt(64, *limit).sext(wide.width), wide));
  }
  if (op != "==")
    return nullptr;
  if (const Term *same = compare(integer(left), integer(right)))
    return same;
  // Two tensors may be equal in one element, and yet differ.
  return drr::typeOf(left).shape.empty() && drr::typeOf(right).shape.empty()
             ? compare(number(left), number(right))
             : nullptr;
}

/// If `condition` leaves a constant or a set of flags only one value, makes
/// that its term, which is far quicker to prove than an assumption.
bool DrrTerms::pin(const Expression &condition) {
  bool matches = condition.calls("matchPattern");
  if ((!matches && !condition.calls("==")) || condition.operands.size() != 2)
    return false;
  const Expression &subject = condition.operands[0],
                   &other = condition.operands[1];
  if (subject.is(Kind::Variable) && subject.enumeration) {
    if (!other.is(Kind::Case) ||
        other.enumeration->cppType != subject.enumeration->cppType)
      return false;
    liberties.merge(libertiesIn(other));
    // A flag without a meaning here may well allow the rewrite.
    return leaves.try_emplace(subject.text, constantFlags(other, terms))
               .second &&
           libertiesIn(other).empty();
  }
  bool readsInteger =
      subject.calls(".getInt") || subject.calls(".getZExtValue");
  std::optional<unsigned> place =
      placeOf(readsInteger ? subject.operands[0] : subject);
  if (!place || values[*place])
    return false;
  const drr::OpInfo *op = source.written[*place][0]->op;
  if (op && op->op->name != "arith.constant")
    return false;
  Type type = typing[*place];
  const Term *&value = values[*place];
  if (matches) {
    StringRef matcher = other.is(Kind::Call) ? StringRef(other.text) : "";
    if (!type.isFloat() && (matcher == "m_Zero" || matcher == "m_One"))
      value = terms.integer(APInt(type.width, matcher == "m_One"), type);
    if (type.isFloat() &&
        (matcher == "m_PosZeroFloat" || matcher == "m_OneFloat"))
      value = terms.real(matcher == "m_OneFloat", type);
    if (type.isFloat() && type.hasMinusZero() && matcher == "m_NegZeroFloat")
      value = terms.real(-0.0, type);
  } else if (std::optional<int64_t> whole = drr::integerIn(other);
             readsInteger) {
    if (whole && !type.isFloat() &&
        (subject.calls(".getInt") ? isIntN(type.width, *whole)
                                  : *whole >= 0 && isUIntN(type.width, *whole)))
      value = terms.integer(APInt(64, *whole).sextOrTrunc(type.width), type);
  } else if (subject.is(Kind::Variable) && !other.is(Kind::Variable) &&
             drr::typeOf(other).shape == subject.shape) {
    const Term *constant = number(other);
    if (constant && constant->is(Term::Kind::Constant) &&
        constant->type == type)
      value = constant;
  }
  return value != nullptr;
}

/// Whether `condition` asks a value to be a constant that its type cannot hold.
static bool asksForOtherType(const Expression &condition) {
  if (!condition.calls("matchPattern") || condition.operands.size() != 2)
    return false;
  std::optional<Type> type = Type::parse(condition.operands[0].type);
  StringRef matcher = condition.operands[1].text;
  bool asksInteger = is_contained({"m_Zero", "m_One"}, matcher),
       asksFloat = is_contained(
           {"m_PosZeroFloat", "m_NegZeroFloat", "m_OneFloat"}, matcher);
  return type && (asksInteger || asksFloat) &&
         (type->isFloat() != asksFloat ||
          !drr::isStatic(condition.operands[0].shape));
}

bool DrrTerms::assume(const Expression &condition,
                      const drr::Snippet &snippet) {
  if (std::optional<bool> holds = drr::truthOf(condition))
    return *holds;
  if (condition.calls("&&"))
    return assume(condition.operands[0], snippet) &&
           assume(condition.operands[1], snippet);
  if (asksForOtherType(condition))
    return false;
  if (condition.calls(".use_empty") && condition.operands[0].is(Kind::Value)) {
    StringRef value = condition.operands[0].text;
    unusedResults.insert(value.ends_with("__1"));
    // The source itself uses all values but the root's.
    return value == "#0" || value == "#0__1";
  }
  if (condition.calls(".hasOneUse"))
    if (std::optional<unsigned> place = placeOf(condition.operands[0]);
        place && source.written[*place].size() == 1)
      return true;
  if (pin(condition))
    return true;
  Type boolean = Type::integer(1);
  auto equate = [&](const Term *a, const Term *b) {
    instance.conditions.push_back(
        terms.get({Term::Kind::Same, boolean, "", {a, b}}));
    return a->type == b->type;
  };
  bool isNegated = condition.calls("!");
  if (const Expression &test = isNegated ? condition.operands[0] : condition;
      test.calls("==")) {
    const Expression &a = test.operands[0], &b = test.operands[1];
    // Two values that are not the same may still hold any numbers.
    if (const Term *left = inputCalled(a), *right = inputCalled(b);
        left && right)
      return isNegated ? a.text != b.text
                       : a.shape == b.shape && equate(left, right);
  }
  if (const Term *holds = bit(condition))
    return equate(holds, terms.integer(APInt(1, 1), boolean));
  unreadConditions.push_back(&snippet);
  instance.conditions.push_back(
      terms.get({Term::Kind::Opaque, boolean, snippet.name}));
  return true;
}
