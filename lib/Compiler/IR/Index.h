// Arithmetic on tensor indices that may differ from one vector lane to the
// next.

#ifndef UPRAISE_LIB_COMPILER_IR_INDEX_H
#define UPRAISE_LIB_COMPILER_IR_INDEX_H

#include "IR/Layout.h"
#include "Sizes/Symbols.h"

namespace upraise::compiler {

/// Lane i has the index base + i * step.
struct Index {
  Poly base;
  Poly step = 0;

  Index operator+(const Index &other) const {
    return {base + other.base, step + other.step};
  }
  Index operator*(const Poly &factor) const {
    return {base * factor, step * factor};
  }
  bool operator==(const Index &other) const {
    return base == other.base && step == other.step;
  }
};
using Indices = llvm::SmallVector<Index, 0>;

/// The indices of one lane.
Indices laneOf(llvm::ArrayRef<Index> at, const Poly &lane);

/// Variables with known ranges. Its functions return nothing where the lanes of
/// the answer would not be evenly spaced.
class IndexSpace {
public:
  struct Variable {
    enum class Kind { Free, Quotient, Remainder };
    /// In symbols alone.
    Poly highest;
    Kind kind = Kind::Free;
    Poly dividend = 0, divisor = 0;
  };

  /// A new variable in [0, extent), or zero if that is its only value.
  Poly addVariable(const Poly &extent);
  /// One for each dimension.
  Indices anywhere(llvm::ArrayRef<Poly> sizes);
  const Variable &variable(unsigned id) const {
    return variables[id - maxSymbols];
  }
  /// Whether `index` changes with `free`, a result of addVariable.
  bool dependsOn(const Poly &index, const Poly &free) const;

  /// A bound in symbols alone.
  Poly highest(const Poly &index) const;
  /// False if that is not known.
  bool isNonNegative(const Poly &index) const;

  /// The quotient, rounded down, and the remainder. `index` is not negative.
  std::pair<Poly, Poly> divide(const Poly &index, const Poly &divisor);
  std::optional<Indices> apply(mlir::AffineMap map, llvm::ArrayRef<Index> loops,
                               int64_t lanes);
  /// The same position in row-major order, in another shape.
  std::optional<Indices> reshape(llvm::ArrayRef<Index> indices,
                                 llvm::ArrayRef<Poly> from,
                                 llvm::ArrayRef<Poly> to, int64_t lanes);
  /// The indices of the element at `position` in row-major order.
  Indices delinearize(const Poly &position, llvm::ArrayRef<Poly> sizes);
  /// In elements.
  std::optional<Index> offset(llvm::ArrayRef<Index> indices,
                              llvm::ArrayRef<Poly> sizes, const Layout &layout,
                              int64_t lanes);

private:
  Poly intern(const Variable &variable);
  /// Puts quotients and their remainders together again.
  Poly recombine(Poly index) const;
  std::optional<Index> apply(mlir::AffineExpr expr, llvm::ArrayRef<Index> loops,
                             int64_t lanes);
  std::optional<std::pair<Index, Index>>
  divide(const Index &index, const Poly &divisor, int64_t lanes);

  std::vector<Variable> variables;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_INDEX_H
