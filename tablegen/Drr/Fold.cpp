// What MLIR's own functions give for known types and attributes. Whatever is
// not known stays as it is.

#include "Drr/Cpp.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::drr;
using Kind = Expression::Kind;
using Answer = std::optional<int64_t>;

static Expression number(int64_t value) {
  return {Kind::Number, std::to_string(value)};
}

static bool isAttribute(const Expression &each) {
  return each.is(Kind::Attribute) || each.is(Kind::Case) ||
         each.is(Kind::Variable);
}

bool drr::isStatic(StringRef shape) {
  return shape.find_first_of("?*") == StringRef::npos;
}

std::optional<bool> drr::truthOf(const Expression &condition) {
  if (Answer value = integerIn(condition))
    return *value != 0;
  if (condition.isNull() || isAttribute(condition))
    return !condition.isNull();
  return std::nullopt;
}

/// The width in "i32", for the prefix "i".
static Answer widthAfter(StringRef prefix, StringRef type) {
  int64_t width = 0;
  return type.consume_front(prefix) && !type.getAsInteger(10, width)
             ? Answer(width)
             : std::nullopt;
}

static Answer floatWidth(StringRef type) {
  static const Regex name("^b?f([0-9]+)(E[0-9A-Z]+)?$");
  if (SmallVector<StringRef> parts; name.match(type, &parts))
    return widthAfter("", parts[1]);
  return type == "tf32" ? Answer(19) : std::nullopt;
}

static Answer integerWidth(StringRef type) {
  if (!type.consume_front("s"))
    type.consume_front("u");
  return widthAfter("i", type);
}

static Answer isOfClass(const Expression &type, StringRef name) {
  StringRef shape = type.shape, scalar;
  if (shape.empty())
    scalar = type.text;
  // A dialect's type may be a float, or have a shape.
  if (scalar.starts_with("!"))
    return std::nullopt;
  bool isTensor = shape.starts_with("tensor<");
  if (std::string one =
          testedType({Kind::Call, ("isa<" + name + ">").str(), {type}});
      !one.empty())
    return scalar == one;
  return StringSwitch<Answer>(name)
      .Case("IntegerType", integerWidth(scalar).has_value())
      .Case("FloatType", floatWidth(scalar).has_value())
      .Case("ComplexType", scalar.starts_with("complex<"))
      .Case("ShapedType", !shape.empty())
      .Case("VectorType", shape.starts_with("vector<"))
      .Case("TensorType", isTensor)
      .Case("RankedTensorType", isTensor && !shape.contains("<*"))
      .Case("UnrankedTensorType", shape.starts_with("tensor<*"))
      .Case("BaseMemRefType", shape.starts_with("memref<"))
      .Case("MemRefType", shape.starts_with("memref<") && !shape.contains("<*"))
      .Default(std::nullopt);
}

static Answer isAttributeOfClass(const Expression &attribute, StringRef name) {
  if (const Enum *its = attribute.enumeration) {
    if (withoutNamespace(its->cppAttribute) == name)
      return true;
    if (!its->dialect.empty())
      return std::nullopt;
  }
  StringRef type = attribute.type, scalar;
  if (attribute.shape.empty())
    scalar = type;
  if (type.empty())
    return std::nullopt;
  return StringSwitch<Answer>(name)
      .Case("IntegerAttr", integerWidth(scalar) || scalar == "index")
      .Case("BoolAttr", scalar == "i1")
      .Case("FloatAttr", floatWidth(scalar).has_value())
      .Case("ElementsAttr", !attribute.shape.empty())
      .Case("StringAttr", type == "string")
      .Case("UnitAttr", type == "unit")
      .Case("TypedAttr", type != "unit")
      .Default(std::nullopt);
}

static Answer isAnyOf(const Expression &subject, StringRef classes) {
  Answer answer = false;
  for (StringRef name : split(classes, ',')) {
    Answer one = subject.is(Kind::Type) ? isOfClass(subject, name)
                 : isAttribute(subject) ? isAttributeOfClass(subject, name)
                                        : std::nullopt;
    if (one == 1)
      return true;
    if (!one)
      answer = std::nullopt;
  }
  return answer;
}

static Answer askType(const Expression &call) {
  const Expression &type = call.operands[0];
  StringRef method = call.text, shape = type.shape, scalar;
  if (shape.empty())
    scalar = type.text;
  if (scalar.starts_with("!"))
    return std::nullopt;
  if (std::string one = testedType(call); !one.empty())
    return scalar == one;
  Answer anyWidth =
      integerWidth(type.text) ? integerWidth(type.text) : floatWidth(type.text);
  bool isInteger = integerWidth(scalar).has_value(),
       isIndex = scalar == "index",
       isSignless = widthAfter("i", scalar).has_value(),
       isFloat = floatWidth(scalar).has_value();
  if (call.operands.size() == 2 && method == ".isInteger")
    if (Answer width = integerIn(call.operands[1]))
      return integerWidth(scalar) == width;
  if (call.operands.size() != 1)
    return std::nullopt;
  return StringSwitch<Answer>(method)
      .Case(".isInteger", isInteger)
      .Case(".isFloat", isFloat)
      .Case(".isSignlessInteger", isSignless)
      .Case(".isSignedInteger", isInteger && scalar[0] == 's')
      .Case(".isUnsignedInteger", isInteger && scalar[0] == 'u')
      .Case(".isIntOrIndex", isInteger || isIndex)
      .Case(".isIntOrFloat", isInteger || isFloat)
      .Case(".isIntOrIndexOrFloat", isInteger || isIndex || isFloat)
      .Case(".isSignlessIntOrIndex", isSignless || isIndex)
      .Case(".isSignlessIntOrFloat", isSignless || isFloat)
      .Case(".isSignlessIntOrIndexOrFloat", isSignless || isIndex || isFloat)
      .Case(".getWidth", shape.empty() ? anyWidth : std::nullopt)
      .Case(".getIntOrFloatBitWidth", shape.empty() ? anyWidth : std::nullopt)
      .Case(".getElementTypeBitWidth", anyWidth)
      .Case(".hasRank", !shape.contains("<*"))
      .Case(".hasStaticShape", isStatic(shape))
      .Case(".hasTrait<ValueSemantics>",
            shape.starts_with("vector<") || shape.starts_with("tensor<"))
      .Default(std::nullopt);
}

static Answer calculate(StringRef op, int64_t a, int64_t b) {
  // Widths are unsigned, so a sum that is not small could have wrapped.
  auto ifSmall = [&](auto function) -> Answer {
    if (!isUInt<15>(a) || !isUInt<15>(b) || function(a, b) < 0)
      return std::nullopt;
    return function(a, b);
  };
  return StringSwitch<Answer>(op)
      .Case("==", a == b)
      .Case("<", a < b)
      .Case("<=", a <= b)
      .Case(">", a > b)
      .Case(">=", a >= b)
      .Case("+", ifSmall(std::plus<>()))
      .Case("-", ifSmall(std::minus<>()))
      .Case("*", ifSmall(std::multiplies<>()))
      .Default(std::nullopt);
}

static Answer areEqual(const Expression &a, const Expression &b) {
  if (a.is(Kind::Type) && b.is(Kind::Type))
    return a.text == b.text && a.shape == b.shape;
  if ((a.isNull() || b.isNull()) && !a.is(Kind::Number) && !b.is(Kind::Number))
    return truthOf(a) && truthOf(b) ? Answer(a.isNull() == b.isNull())
                                    : std::nullopt;
  if (!isAttribute(a) || !isAttribute(b))
    return std::nullopt;
  if (!a.type.empty() && !b.type.empty() &&
      (a.type != b.type || a.shape != b.shape))
    return false;
  if (a.is(Kind::Variable) || b.is(Kind::Variable))
    return std::nullopt;
  if (a.bits && b.bits)
    return APInt::isSameValue(*a.bits, *b.bits);
  if (a.enumeration && b.enumeration)
    return a.enumeration->cppType == b.enumeration->cppType &&
           a.number == b.number;
  return a.type == b.type && (a.type == "string" || a.type == "unit")
             ? Answer(a.text == b.text)
             : std::nullopt;
}

static bool isInteger(const Expression &attribute) {
  return isAttribute(attribute) && attribute.shape.empty() &&
         (widthAfter("i", attribute.type) || attribute.type == "index");
}

const Expression *drr::apIntOf(const Expression &value) {
  return value.calls(".getValue") && value.operands.size() == 1 &&
                 isInteger(value.operands[0])
             ? value.operands.data()
             : nullptr;
}

static Expression call(StringRef function, std::vector<Expression> operands);

/// Each test of an APInt becomes a comparison of `.getInt` or `.getZExtValue`.
static std::optional<Expression> askInteger(StringRef method,
                                            const Expression &attribute) {
  Expression value = call(".getInt", {attribute});
  if (method == ".getSExtValue")
    return value;
  if (method == ".getZExtValue")
    return call(method, {attribute});
  if (method == ".isOne")
    return call("==", {call(".getZExtValue", {attribute}), number(1)});
  auto [op, other] = StringSwitch<std::pair<StringRef, int>>(method)
                         .Case(".isZero", {"==", 0})
                         .Case(".isAllOnes", {"==", -1})
                         .Case(".isNegative", {"<", 0})
                         .Case(".isNonNegative", {">=", 0})
                         .Case(".isStrictlyPositive", {">", 0})
                         .Default({"", 0});
  if (op.empty())
    return std::nullopt;
  return call(op, {value, number(other)});
}

static std::optional<Expression> callOnOne(StringRef function,
                                           const Expression &subject) {
  bool hasType = (subject.is(Kind::Value) || isAttribute(subject)) &&
                 !subject.type.empty();
  if (function.starts_with("cast<") || function.starts_with(".cast<"))
    return subject;
  if (hasType && function == ".getType")
    return typeOf(subject);
  if ((subject.is(Kind::Type) && function == ".getElementType" &&
       !subject.shape.empty()) ||
      (function == "getElementTypeOrSelf" &&
       (hasType || subject.is(Kind::Type))))
    return Expression{Kind::Type, hasType ? subject.type : subject.text};
  if (function == "!" && truthOf(subject))
    return number(truthOf(subject) == false);
  if (subject.is(Kind::Case) && function == ".getValue")
    return Expression{Kind::Number,
                      std::to_string(subject.number),
                      {},
                      "",
                      subject.enumeration};
  if (isInteger(subject) && subject.bits &&
      subject.bits->getActiveBits() < 64 && function == ".getZExtValue")
    return number(int64_t(subject.bits->getZExtValue()));
  if (isInteger(subject) && subject.bits && subject.bits->isSignedIntN(64) &&
      function == ".getInt")
    return number(subject.bits->getSExtValue());
  if (const Expression *attribute = apIntOf(subject))
    return askInteger(function, *attribute);
  if (function == ".empty" &&
      (subject.calls(".getUses") || subject.calls(".getUsers")))
    return call(".use_empty", subject.operands);
  if (subject.is(Kind::Value) && subject.number >= 0 &&
      (function == ".use_empty" || function == ".hasOneUse"))
    return number(subject.number == (function == ".hasOneUse"));
  if (StringRef classes = function.ltrim('.');
      classes.consume_front("isa<") && classes.consume_back(">"))
    if (Answer answer = isAnyOf(subject, classes))
      return number(*answer);
  return std::nullopt;
}

static std::optional<Expression>
callOnTwo(StringRef function, const Expression &a, const Expression &b) {
  if (function == "!=")
    return call("!", {call("==", {a, b})});
  if (function == "&&" || function == "||") {
    bool decides = function == "||";
    if (truthOf(a) == decides || truthOf(b) == decides)
      return number(decides);
    if (truthOf(a) && truthOf(b))
      return number(!decides);
    return truthOf(a)   ? std::optional(b)
           : truthOf(b) ? std::optional(a)
                        : std::nullopt;
  }
  Answer left = integerIn(a), right = integerIn(b);
  // C++ converts the number to an unsigned one.
  if (function == "==" && apIntOf(a) && right >= 0)
    return call("==", {call(".getZExtValue", {*apIntOf(a)}), b});
  Answer answer = left && right      ? calculate(function, *left, *right)
                  : function == "==" ? areEqual(a, b)
                                     : std::nullopt;
  return answer ? std::optional(number(*answer)) : std::nullopt;
}

static Expression call(StringRef function, std::vector<Expression> operands) {
  std::optional<Expression> known;
  if (operands.size() == 1)
    known = callOnOne(function, operands[0]);
  else if (operands.size() == 2)
    known = callOnTwo(function, operands[0], operands[1]);
  if (known)
    return *known;
  Expression whole{Kind::Call, function.str(), std::move(operands)};
  Answer answer = !whole.operands.empty() && whole.operands[0].is(Kind::Type)
                      ? askType(whole)
                      : std::nullopt;
  return answer ? number(*answer) : whole;
}

Expression drr::fold(const Expression &code, const Expression &self,
                     ArrayRef<Expression> arguments) {
  if (code.isSelf())
    return self;
  if (unsigned index = 0; code.is(Kind::Placeholder) &&
                          !StringRef(code.text).getAsInteger(10, index))
    return index < arguments.size() ? arguments[index] : Expression{};
  if (!code.is(Kind::Call))
    return code;
  std::vector<Expression> operands;
  for (const Expression &operand : code.operands) {
    operands.push_back(fold(operand, self, arguments));
    // The long tests of ODS are mostly settled by their first part.
    if ((code.calls("&&") || code.calls("||")) &&
        truthOf(operands[0]) == code.calls("||"))
      return number(code.calls("||"));
  }
  return call(code.text, std::move(operands));
}
