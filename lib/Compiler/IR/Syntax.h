// How sizes are written in the attributes of the cpu dialect.

#ifndef UPRAISE_LIB_COMPILER_IR_SYNTAX_H
#define UPRAISE_LIB_COMPILER_IR_SYNTAX_H

#include "Sizes/Symbols.h"

#include "mlir/IR/OpImplementation.h"

namespace upraise::compiler {

mlir::FailureOr<Poly> parsePoly(mlir::AsmParser &parser);
void printPoly(mlir::AsmPrinter &printer, const Poly &poly);

mlir::FailureOr<Sizes> parseSizes(mlir::AsmParser &parser);
void printSizes(mlir::AsmPrinter &printer, const Sizes &sizes);

mlir::FailureOr<Symbols::Range> parseRange(mlir::AsmParser &parser);
void printRange(mlir::AsmPrinter &printer, const Symbols::Range &range);

mlir::FailureOr<Formula> parseFormula(mlir::AsmParser &parser);
void printFormula(mlir::AsmPrinter &printer, const Formula &formula);

// MLIR finds equal attributes by these.
// NOLINTBEGIN(readability-identifier-naming)
llvm::hash_code hash_value(const Poly &poly);
llvm::hash_code hash_value(const Sizes &sizes);
llvm::hash_code hash_value(const Symbols::Range &range);
llvm::hash_code hash_value(const Formula &formula);
// NOLINTEND(readability-identifier-naming)

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_SYNTAX_H
