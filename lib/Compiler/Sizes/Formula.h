// Sizes that a program works out in f64, such as a side times 0.7. How each
// step rounds decides the size, so no polynomial can stand for them.

#ifndef UPRAISE_LIB_COMPILER_SIZES_FORMULA_H
#define UPRAISE_LIB_COMPILER_SIZES_FORMULA_H

#include "Sizes/Poly.h"

#include <vector>

namespace llvm {
class IRBuilderBase;
class Value;
} // namespace llvm

namespace upraise::compiler {

struct Formula {
  enum class Kind {
    Size,
    Constant,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Minimum,
    Maximum,
    SquareRoot,
    Log2,
    Floor,
    Ceil,
    Truncate,
    RoundToEven
  };

  struct Bounds {
    double low, high;
  };

  static Formula ofSize(const Poly &size) { return {Kind::Size, {}, size}; }
  static Formula ofConstant(double value) {
    return {Kind::Constant, {}, 0, value};
  }

  /// Both are infinite if the value may be a NaN.
  Bounds bounds(llvm::function_ref<Bounds(const Poly &)> boundsOf) const;
  /// An f64. `valueOf` gives an i64.
  llvm::Value *
  build(llvm::IRBuilderBase &builder,
        llvm::function_ref<llvm::Value *(const Poly &)> valueOf) const;
  unsigned numSteps() const;

  bool operator==(const Formula &other) const;

  Kind kind;
  std::vector<Formula> operands;
  Poly size = 0;
  double constant = 0;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_SIZES_FORMULA_H
