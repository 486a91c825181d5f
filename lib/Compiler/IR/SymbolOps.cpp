#include "IR/SymbolOps.h"
#include "IR/Program.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using Symbol = Symbols::Symbol;

template <typename OpTy>
static Symbol symbolOf(OpTy op, Symbol::Kind kind, Sizes operands = {}) {
  Symbol symbol{kind, std::move(operands), 0, op.getRange().getValue(),
                int64_t(op.getTypical())};
  if constexpr (std::is_same_v<OpTy, GivenOp>)
    symbol.name = op.getLabel();
  else
    symbol.bias = op.getBias();
  if constexpr (std::is_same_v<OpTy, ComputedOp>)
    symbol.formula = op.getFormula().getValue();
  return symbol;
}

Symbols compiler::symbolsOf(ModuleOp module) {
  ProgramOp program = programIn(module);
  if (!program)
    return {};
  std::vector<Symbol> all;
  for (Operation &op : *program.getBody()) {
    if (auto given = dyn_cast<GivenOp>(op))
      all.push_back(symbolOf(given, Symbol::Kind::Given));
    else if (auto quotient = dyn_cast<QuotientOp>(op))
      all.push_back(symbolOf(quotient, Symbol::Kind::Quotient,
                             {quotient.getDividend(), quotient.getDivisor()}));
    else if (auto choice = dyn_cast<ChoiceOp>(op))
      all.push_back(symbolOf(
          choice, Symbol::Kind::Choice,
          {choice.getTest(), choice.getIfNonNegative(), choice.getOther()}));
    else if (auto computed = dyn_cast<ComputedOp>(op))
      all.push_back(symbolOf(computed, Symbol::Kind::Computed));
  }
  return Symbols(std::move(all));
}

void compiler::declareSymbol(ImplicitLocOpBuilder &builder, unsigned id,
                             const Symbol &symbol) {
  Poly own = Poly::variable(id);
  auto range = builder.getAttr<RangeAttr>(symbol.range);
  const Sizes &x = symbol.operands;
  switch (symbol.kind) {
  case Symbol::Kind::Given:
    GivenOp::create(builder, own, range, symbol.typical, symbol.name);
    break;
  case Symbol::Kind::Quotient:
    QuotientOp::create(builder, own, range, symbol.typical, x[0], x[1],
                       symbol.bias);
    break;
  case Symbol::Kind::Choice:
    ChoiceOp::create(builder, own, range, symbol.typical, x[0], x[1], x[2],
                     symbol.bias);
    break;
  case Symbol::Kind::Computed:
    ComputedOp::create(builder, own, range, symbol.typical,
                       builder.getAttr<FormulaAttr>(*symbol.formula),
                       symbol.bias);
    break;
  }
}
