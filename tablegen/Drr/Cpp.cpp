#include "Drr/Cpp.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::drr;
using Kind = Expression::Kind;

constexpr unsigned maxNesting = 200;

StringRef drr::withoutNamespace(StringRef name) {
  name.consume_front("::");
  if (!name.consume_front("mlir::"))
    name.consume_front("llvm::");
  return name;
}

/// C++ takes a leading 0 for octal, and so does this.
std::optional<int64_t> drr::integerIn(const Expression &number) {
  int64_t value = 0;
  if (!number.is(Kind::Number) || StringRef(number.text).getAsInteger(0, value))
    return std::nullopt;
  return value;
}

/// "F32", as in isF32 and getF32Type, is "f32".
static std::string typeCalled(StringRef word) {
  static const Regex scalar("^(I[0-9]+|F(16|32|64|80|128)|BF16|TF32|Index)$");
  return scalar.match(word) ? word.lower() : "";
}

static Expression numberOfType(const Expression &number, StringRef type) {
  Expression result{Kind::Attribute, number.text, {}, type.str()};
  std::optional<int64_t> integer = integerIn(number);
  unsigned width = 64;
  if (type == "index" || !type.ltrim("sui").getAsInteger(10, width)) {
    // Of a wider one, the builder may extend the sign or not.
    if (!integer || width == 0 || (width > 64 && *integer < 0))
      return {};
    result.bits = APInt(64, *integer).sextOrTrunc(width);
    result.text = toString(*result.bits, 10, width > 1 && type[0] != 'u');
    return result;
  }
  const fltSemantics *format = type == "f64"    ? &APFloat::IEEEdouble()
                               : type == "f32"  ? &APFloat::IEEEsingle()
                               : type == "f16"  ? &APFloat::IEEEhalf()
                               : type == "bf16" ? &APFloat::BFloat()
                                                : nullptr;
  StringRef digits = number.text;
  bool isSingle = !integer && digits.consume_back_insensitive("f");
  double value = integer.value_or(0);
  float single = 0;
  if (!format || !number.is(Kind::Number) ||
      (!integer &&
       !(isSingle ? to_float(digits, single) : to_float(digits, value))))
    return {};
  APFloat rounded(isSingle ? double(single) : value);
  bool losesInfo = false;
  rounded.convert(*format, APFloat::rmNearestTiesToEven, &losesInfo);
  result.bits = rounded.bitcastToAPInt();
  SmallString<32> text;
  APFloat(rounded.convertToDouble()).toString(text);
  result.text = text.str();
  return result;
}

/// A call of a builder's method with constant `arguments`, as a constant.
static Expression build(StringRef method, ArrayRef<Expression> arguments) {
  if (!method.consume_front(".get"))
    return {};
  if (method == "IntegerType" && !arguments.empty()) {
    std::optional<int64_t> width = integerIn(arguments[0]);
    std::optional<int64_t> isSigned = integerIn(arguments.back());
    if (!width || !isSigned || *width < 1 || *width > 4096)
      return {};
    const char *prefix = arguments.size() == 1 ? "i" : *isSigned ? "si" : "ui";
    return {Kind::Type, prefix + std::to_string(*width)};
  }
  if (method.consume_back("Type"))
    return arguments.empty() && !typeCalled(method).empty()
               ? Expression{Kind::Type, typeCalled(method)}
               : Expression{};
  if (!method.consume_back("Attr"))
    return {};
  if (arguments.empty())
    return method == "Unit" ? Expression{Kind::Attribute, "", {}, "unit"}
                            : Expression{};
  if (arguments.size() == 2)
    return (method == "Integer" || method == "Float") &&
                   arguments[0].is(Kind::Type)
               ? numberOfType(arguments[1], arguments[0].text)
               : Expression{};
  if (method == "String" && arguments[0].is(Kind::String))
    return {Kind::Attribute, arguments[0].text, {}, "string"};
  if (std::optional<int64_t> truth = integerIn(arguments[0]);
      truth && method == "Bool")
    return numberOfType({Kind::Number, *truth ? "1" : "0"}, "i1");
  // That one rounds twice.
  if (method == "F16Float")
    return {};
  if (!method.consume_back("Integer"))
    method.consume_back("Float");
  return typeCalled(method).empty()
             ? Expression{}
             : numberOfType(arguments[0], typeCalled(method));
}

Expression drr::caseOf(const Enum &enumeration, int64_t value) {
  Expression result{Kind::Case, std::to_string(value), {}, "", &enumeration};
  result.number = value;
  for (const EnumCase &each : enumeration.cases)
    if (each.value == value)
      result.text = each.keyword;
  if (enumeration.dialect.empty()) {
    result.type = "i" + std::to_string(enumeration.width);
    result.bits = APInt(64, value).zextOrTrunc(enumeration.width);
  }
  return result;
}

static void substitute(Expression &body, StringRef name,
                       const Expression &value) {
  if (body.is(Kind::Name) && body.text == name)
    body = value;
  else
    for (Expression &operand : body.operands)
      substitute(operand, name, value);
}

namespace {

class Parser {
public:
  Parser(StringRef text, ArrayRef<const Enum *> enums)
      : rest(text), enums(enums) {}

  Expression whole() {
    Expression result = conditional();
    skipSpace();
    return hasFailed || !rest.empty() ? Expression{} : result;
  }

private:
  void skipSpace();
  bool take(StringRef token) {
    skipSpace();
    return !hasFailed && rest.consume_front(token);
  }
  void expect(StringRef token) { hasFailed |= !take(token); }
  std::string name();
  std::vector<Expression> arguments(std::vector<Expression> given = {});
  Expression call(std::string function, std::vector<Expression> operands) const;
  Expression named(const std::string &text) const;
  Expression lambda();
  Expression primary();
  Expression unary();
  Expression binary(unsigned level);
  Expression conditional();

  StringRef rest;
  ArrayRef<const Enum *> enums;
  unsigned nesting = 0;
  bool hasFailed = false;
};

} // namespace

void Parser::skipSpace() {
  while ((rest = rest.ltrim()).starts_with("/*"))
    rest = rest.split("*/").second;
}

/// With its template arguments, where it is known to have some.
std::string Parser::name() {
  skipSpace();
  StringRef word = rest.take_while(
      [](char c) { return isAlnum(c) || c == '_' || c == ':'; });
  rest = rest.drop_front(word.size());
  hasFailed |= word.empty() || nesting > maxNesting;
  std::string text = withoutNamespace(word).str();
  if (!is_contained({"isa", "cast", "static_cast", "hasTrait"},
                    StringRef(text)) ||
      !take("<"))
    return text;
  SaveAndRestore outer(nesting, nesting + 1);
  text += "<" + name();
  while (take(","))
    text += "," + name();
  expect(">");
  return text + ">";
}

std::vector<Expression> Parser::arguments(std::vector<Expression> given) {
  if (take(")"))
    return given;
  do
    given.push_back(conditional());
  while (take(","));
  expect(")");
  return given;
}

static bool isBuilder(const Expression &object) {
  return (object.is(Kind::Placeholder) && object.text == "_builder") ||
         (object.is(Kind::Name) && object.text == "rewriter");
}

Expression Parser::call(std::string function,
                        std::vector<Expression> operands) const {
  // The builder does the same.
  if ((function == "IntegerAttr::get" || function == "FloatAttr::get") &&
      operands.size() == 2) {
    function = ".get" + function.substr(0, function.find(':'));
    operands.insert(operands.begin(), {Kind::Placeholder, "_builder"});
  }
  StringRef callee = function;
  if (callee.starts_with(".") && isBuilder(operands[0]))
    if (Expression constant = build(callee, ArrayRef(operands).drop_front());
        !constant.is(Kind::Unknown))
      return constant;
  // The way in which ODS passes a case to a builder of integers.
  if (operands.size() == 1 && operands[0].enumeration &&
      operands[0].is(Kind::Number) &&
      callee.ends_with(
          ("int" + Twine(operands[0].enumeration->width) + "_t>").str()))
    return operands[0];
  if (operands.size() == 2 && operands[1].is(Kind::Number) &&
      operands[1].enumeration && operands[0].calls(".getContext") &&
      callee.consume_back("::get"))
    for (const Enum *enumeration : enums)
      if (withoutNamespace(enumeration->cppAttribute) == callee)
        return caseOf(*enumeration, integerIn(operands[1]).value_or(0));
  if (callee == "|" && operands[0].enumeration && operands[1].enumeration)
    if (auto a = integerIn(operands[0]), b = integerIn(operands[1]); a && b)
      return {Kind::Number,
              std::to_string(*a | *b),
              {},
              "",
              operands[0].enumeration};
  // ODS tests for a case of an integer attribute in this way.
  if (callee == ".eq" && operands.size() == 2 && operands[1].calls("APInt") &&
      operands[1].operands.size() == 2 && operands[0].calls(".getValue") &&
      operands[0].operands[0].calls("cast<IntegerAttr>") &&
      operands[0].operands[0].operands.size() == 1)
    return call("==", {operands[0].operands[0].operands[0],
                       numberOfType(operands[1].operands[1],
                                    "i" + operands[1].operands[0].text)});
  return {Kind::Call, std::move(function), std::move(operands)};
}

Expression Parser::named(const std::string &text) const {
  if (text == "true" || text == "false")
    return {Kind::Number, text == "true" ? "1" : "0"};
  for (const Enum *enumeration : enums)
    for (const EnumCase &each : enumeration->cases)
      if (withoutNamespace(each.cppName) == text && each.value >= 0)
        return {Kind::Number, std::to_string(each.value), {}, "", enumeration};
  return {Kind::Name, text};
}

/// ODS tests the elements of a container with `[](Type x) { return f; }(y)`.
Expression Parser::lambda() {
  expect("(");
  hasFailed |= name() != "Type";
  std::string parameter = name();
  for (StringRef token : {")", "{", "return"})
    expect(token);
  Expression body = conditional();
  for (StringRef token : {";", "}", "("})
    expect(token);
  substitute(body, parameter, conditional());
  expect(")");
  return body;
}

Expression Parser::primary() {
  if (take("(")) {
    Expression inner = conditional();
    expect(")");
    return inner;
  }
  if (take("[]"))
    return lambda();
  if (take("$"))
    return {Kind::Placeholder, name()};
  if (take("\"")) {
    auto [text, after] = rest.split('"');
    hasFailed |= text.contains('\\');
    rest = after;
    return {Kind::String, text.str()};
  }
  static const Regex number("^-?(0[xX][0-9a-fA-F]+|[0-9]+(\\.[0-9]*)?([eE][-+]?"
                            "[0-9]+)?[fF]?)");
  if (SmallVector<StringRef> found; number.match(rest.take_front(64), &found)) {
    rest = rest.drop_front(found[0].size());
    return {Kind::Number, found[0].str()};
  }
  std::string text = name();
  return take("(") ? call(text, arguments()) : named(text);
}

Expression Parser::unary() {
  SaveAndRestore outer(nesting, nesting + 1);
  hasFailed |= nesting > maxNesting;
  if (hasFailed)
    return {};
  if (take("!"))
    return call("!", {unary()});
  Expression object = primary();
  for (; take("."); ++nesting) {
    std::string method = "." + name();
    expect("(");
    object = call(method, arguments({std::move(object)}));
  }
  return object;
}

Expression Parser::binary(unsigned level) {
  static const std::vector<StringRef> levels[] = {{"||"},
                                                  {"&&"},
                                                  {"|"},
                                                  {"^"},
                                                  {"&"},
                                                  {"==", "!="},
                                                  {"<=", ">=", "<", ">"},
                                                  {"+", "-"},
                                                  {"*"}};
  if (level == std::size(levels))
    return unary();
  SaveAndRestore outer(nesting);
  for (Expression left = binary(level + 1);; ++nesting) {
    skipSpace();
    auto found = find_if(levels[level], [&](StringRef op) {
      // The first half of || is no |.
      return (op.size() > 1 ||
              !rest.drop_front(!rest.empty()).starts_with(op)) &&
             take(op);
    });
    if (found == levels[level].end())
      return left;
    left = call(found->str(), {std::move(left), binary(level + 1)});
  }
}

/// ODS builds a unit attribute with a choice on a constant.
Expression Parser::conditional() {
  Expression test = binary(0);
  if (!take("?"))
    return test;
  SaveAndRestore outer(nesting, nesting + 1);
  Expression chosen = conditional();
  expect(":");
  Expression other = conditional();
  std::optional<int64_t> holds = integerIn(test);
  return !holds ? Expression{} : *holds ? chosen : other;
}

Expression drr::parseCpp(StringRef text, ArrayRef<const Enum *> enums) {
  return Parser(text, enums).whole();
}

Expression drr::typeOf(const Expression &subject) {
  size_t count = subject.operands.size();
  if (((count == 2 &&
        (subject.calls(".getZeroAttr") || subject.calls(".getOneAttr"))) ||
       (count == 3 && (subject.calls(".getIntegerAttr") ||
                       subject.calls(".getFloatAttr")))) &&
      isBuilder(subject.operands[0]) && subject.operands[1].is(Kind::Type))
    return subject.operands[1];
  if (subject.type.empty())
    return {};
  Expression type{Kind::Type, subject.type};
  type.shape = subject.shape;
  return type;
}

const Expression *drr::requiredConstant(const Expression &condition) {
  if (!condition.calls("==") || !condition.operands[0].isSelf())
    return nullptr;
  const Expression &other = condition.operands[1];
  return other.is(Kind::Attribute) || other.is(Kind::Case) ? &other : nullptr;
}

std::string drr::testedType(const Expression &test) {
  StringRef function = test.text;
  if (!test.is(Kind::Call))
    return "";
  if (test.operands.size() == 2) {
    std::optional<int64_t> width = integerIn(test.operands[1]);
    const char *prefix = function == ".isSignlessInteger"   ? "i"
                         : function == ".isSignedInteger"   ? "si"
                         : function == ".isUnsignedInteger" ? "ui"
                                                            : nullptr;
    return width && prefix ? prefix + std::to_string(*width) : "";
  }
  if (test.operands.size() != 1)
    return "";
  if (function == "isa<IndexType>")
    return "index";
  if (function == "isa<BFloat16Type>")
    return "bf16";
  if (function.consume_front("isa<Float") && function.consume_back("Type>"))
    return typeCalled(("F" + function).str());
  return function.consume_front(".is") ? typeCalled(function) : "";
}
