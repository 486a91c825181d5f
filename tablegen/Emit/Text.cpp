#include "Emit/Text.h"
#include "Rule/Forms.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

#include <charconv>
#include <cmath>

using namespace llvm;
using namespace upraise::tblgen;

void Code::line(const Twine &text) { os.indent(2 * depth) << text << '\n'; }

void Code::comment(StringRef text) {
  constexpr size_t width = 76;
  SmallVector<StringRef> words;
  SplitString(text, words);
  std::string current = "//";
  for (StringRef word : words) {
    if (current.size() > 2 && current.size() + word.size() >= width) {
      line(current);
      current = "//  ";
    }
    current += ' ';
    // A backslash at the end of a line would swallow the next one.
    for (char c : word)
      current += isPrint(c) && c != '\\' ? c : '?';
  }
  line(current);
}

void Code::open(const Twine &head) {
  line(head.isTriviallyEmpty() ? Twine("{") : head + " {");
  ++depth;
}

void Code::close(StringRef after) {
  --depth;
  line("}" + after);
}

void Code::reopen(const Twine &head) {
  --depth;
  open("} " + head);
}

std::string upraise::tblgen::cppString(StringRef text) {
  std::string result;
  raw_string_ostream os(result);
  os << '"';
  os.write_escaped(text) << '"';
  return result;
}

std::string upraise::tblgen::cppIdentifier(StringRef text) {
  std::string result = text.empty() || isDigit(text[0]) ? "_" : "";
  for (char c : text)
    result += isAlnum(c) ? c : '_';
  return result;
}

static std::string cppDouble(double value) {
  if (std::isnan(value))
    return "Literal::nan";
  if (std::isinf(value))
    return value < 0 ? "-Literal::infinity" : "Literal::infinity";
  char buffer[32];
  std::string text(buffer, std::to_chars(buffer, std::end(buffer), value).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string upraise::tblgen::cppLiteral(const Literal &literal) {
  if (literal.isInteger)
    return literal.text == std::to_string(INT64_MIN)
               ? "Literal::integer(INT64_MIN)"
               : "Literal::integer(" + literal.text + ")";
  double value = std::strtod(literal.text.c_str(), nullptr);
  return "Literal::real(" + cppDouble(value) +
         (literal.tolerance > 0 ? ", " + cppDouble(literal.tolerance) : "") +
         ")";
}

std::string upraise::tblgen::cppLimit(StringRef name) {
  return ("Limit::" + Twine(toUpper(name[0])) + name.drop_front()).str();
}

std::string upraise::tblgen::cppArrangement(StringRef form) {
  return ("Arrangement::" + arrangementOf(form)).str();
}

std::string upraise::tblgen::cppLiterals(ArrayRef<Literal> literals) {
  return (literals.empty() ? "::llvm::ArrayRef<Literal>{" : "{") +
         join(map_to_vector(literals, cppLiteral), ", ") + "}";
}

std::string upraise::tblgen::cppBinding(const NormalRule &rule,
                                        unsigned index) {
  const Binding &bound = rule.bindings[index];
  std::string accessor = bound.sort == Sort::Value      ? "term"
                         : bound.sort == Sort::Operands ? "operands"
                         : bound.sort == Sort::Axes     ? "axes"
                         : bound.sort == Sort::Attribute
                             ? "attribute"
                             : "enumCase<" + bound.enumeration->cppType + ">";
  return formatv("match.{0}({1})", accessor, rule.positionOf(index));
}
