#include "IR/Syntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

/// An integer, or a symbol such as s0.
static FailureOr<Poly> parseFactor(AsmParser &parser) {
  SMLoc start = parser.getCurrentLocation();
  int64_t number = 0;
  if (OptionalParseResult result = parser.parseOptionalInteger(number);
      result.has_value())
    return failed(*result) ? FailureOr<Poly>() : Poly(number);
  StringRef name;
  unsigned id = 0;
  if (parser.parseOptionalKeyword(&name) || !name.consume_front("s") ||
      name.getAsInteger(10, id) || id >= maxSymbols)
    return LogicalResult(
        parser.emitError(start, "expected an integer, or a symbol such as s0"));
  return Poly::variable(id);
}

FailureOr<Poly> compiler::parsePoly(AsmParser &parser) {
  Poly sum, term = 1;
  while (true) {
    FailureOr<Poly> factor = parseFactor(parser);
    if (failed(factor))
      return failure();
    term *= *factor;
    if (succeeded(parser.parseOptionalStar()))
      continue;
    sum += term;
    if (succeeded(parser.parseOptionalPlus()))
      term = 1;
    else if (succeeded(parser.parseOptionalMinus()))
      term = -1;
    else
      return sum;
  }
}

void compiler::printPoly(AsmPrinter &printer, const Poly &poly) {
  raw_ostream &os = printer.getStream();
  if (poly.terms().empty())
    os << 0;
  for (auto [i, term] : llvm::enumerate(llvm::reverse(poly.terms()))) {
    bool isSubtracted = i > 0 && term.factor < 0 && term.factor != INT64_MIN;
    int64_t factor = isSubtracted ? -term.factor : term.factor;
    os << (i == 0 ? "" : isSubtracted ? " - " : " + ");
    llvm::ListSeparator times(" * ");
    if (factor != 1 || term.variables.empty())
      os << times << factor;
    for (unsigned id : term.variables)
      os << times << 's' << id;
  }
}

FailureOr<Sizes> compiler::parseSizes(AsmParser &parser) {
  Sizes sizes;
  auto parseSize = [&]() -> ParseResult {
    FailureOr<Poly> size = parsePoly(parser);
    if (succeeded(size))
      sizes.push_back(*size);
    return LogicalResult(size);
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parseSize))
    return failure();
  return sizes;
}

void compiler::printSizes(AsmPrinter &printer, const Sizes &sizes) {
  printer << '[';
  llvm::interleaveComma(sizes, printer,
                        [&](const Poly &size) { printPoly(printer, size); });
  printer << ']';
}

/// A bound is a whole number, but that of a product may not fit in 64 bits.
FailureOr<Symbols::Range> compiler::parseRange(AsmParser &parser) {
  APInt low, high;
  if (parser.parseInteger(low) || parser.parseKeyword("to") ||
      parser.parseInteger(high))
    return failure();
  auto convert = [](const APInt &bound) {
    return std::strtold(llvm::toString(bound, 10, /*Signed=*/true).c_str(),
                        nullptr);
  };
  return Symbols::Range{convert(low), convert(high)};
}

void compiler::printRange(AsmPrinter &printer, const Symbols::Range &range) {
  // Adding zero drops the sign of -0.
  printer.getStream() << llvm::format("%.0Lf to %.0Lf", range.low + 0,
                                      range.high + 0);
}

namespace {
struct Function {
  Formula::Kind kind;
  StringLiteral name;
  unsigned numOperands;
};
} // namespace

static constexpr Function functions[] = {
    {Formula::Kind::Size, "size", 0},
    {Formula::Kind::Constant, "constant", 0},
    {Formula::Kind::Add, "add", 2},
    {Formula::Kind::Subtract, "subtract", 2},
    {Formula::Kind::Multiply, "multiply", 2},
    {Formula::Kind::Divide, "divide", 2},
    {Formula::Kind::Power, "power", 2},
    {Formula::Kind::Minimum, "minimum", 2},
    {Formula::Kind::Maximum, "maximum", 2},
    {Formula::Kind::SquareRoot, "square_root", 1},
    {Formula::Kind::Log2, "log2", 1},
    {Formula::Kind::Floor, "floor", 1},
    {Formula::Kind::Ceil, "ceil", 1},
    {Formula::Kind::Truncate, "truncate", 1},
    {Formula::Kind::RoundToEven, "round_to_even", 1},
};

FailureOr<Formula> compiler::parseFormula(AsmParser &parser) {
  SMLoc start = parser.getCurrentLocation();
  StringRef name;
  if (parser.parseKeyword(&name) || parser.parseLParen())
    return failure();
  const Function *function = llvm::find_if(
      functions, [&](const Function &each) { return each.name == name; });
  if (function == std::end(functions))
    return LogicalResult(
        parser.emitError(start, "a formula has no function '" + name + "'"));

  Formula formula{function->kind, {}};
  if (formula.kind == Formula::Kind::Constant &&
      parser.parseFloat(formula.constant))
    return failure();
  if (formula.kind == Formula::Kind::Size) {
    FailureOr<Poly> size = parsePoly(parser);
    if (failed(size))
      return failure();
    formula.size = *size;
  }
  for (unsigned i = 0; i < function->numOperands; ++i) {
    if (i > 0 && parser.parseComma())
      return failure();
    FailureOr<Formula> operand = parseFormula(parser);
    if (failed(operand))
      return failure();
    formula.operands.push_back(std::move(*operand));
  }
  if (parser.parseRParen())
    return failure();
  return formula;
}

void compiler::printFormula(AsmPrinter &printer, const Formula &formula) {
  auto isIt = [&](const Function &each) { return each.kind == formula.kind; };
  printer << llvm::find_if(functions, isIt)->name << '(';
  if (formula.kind == Formula::Kind::Constant)
    printer.printFloat(APFloat(formula.constant));
  if (formula.kind == Formula::Kind::Size)
    printPoly(printer, formula.size);
  llvm::interleaveComma(formula.operands, printer, [&](const Formula &operand) {
    printFormula(printer, operand);
  });
  printer << ')';
}

llvm::hash_code compiler::hash_value(const Poly &poly) {
  llvm::hash_code hash(0);
  for (const Poly::Term &term : poly.terms())
    hash = llvm::hash_combine(hash, term.factor, ArrayRef(term.variables));
  return hash;
}

llvm::hash_code compiler::hash_value(const Sizes &sizes) {
  return llvm::hash_combine_range(sizes);
}

llvm::hash_code compiler::hash_value(const Symbols::Range &range) {
  std::hash<long double> hash;
  return llvm::hash_combine(hash(range.low), hash(range.high));
}

llvm::hash_code compiler::hash_value(const Formula &formula) {
  return llvm::hash_combine(formula.kind, formula.size,
                            llvm::bit_cast<uint64_t>(formula.constant),
                            llvm::hash_combine_range(formula.operands));
}
