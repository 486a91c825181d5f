// The instructions that multiply narrow numbers and add up the products.
//
// Each lane of a step takes 32 bits of either factor, and adds their products
// to one sum of 32 bits. One register tile therefore serves all of them.

#ifndef UPRAISE_LIB_COMPILER_TARGET_DOTSTEP_H
#define UPRAISE_LIB_COMPILER_TARGET_DOTSTEP_H

#include "mlir/IR/Builders.h"
#include "llvm/TargetParser/Triple.h"

namespace upraise::compiler {

enum class Factor { Signed8, Unsigned8, Signed16, BFloat16 };

/// Nothing for numbers that no step takes.
std::optional<Factor> factorOf(mlir::Type element, bool isUnsigned);

struct DotStep {
  llvm::Triple::ArchType architecture;
  /// LLVM's name for the extension, and the sums in one of its registers.
  llvm::StringLiteral feature;
  int64_t lanes;
  Factor left, right;
  /// For a whole register, and for half of one.
  llvm::StringLiteral intrinsic, halfIntrinsic;
  /// If not, the instruction only gives the products' sum.
  bool accumulates = true;

  /// How many numbers of each factor go into a lane.
  int64_t depth() const;
  /// `a` and `b` are vectors of i32, which hold those numbers.
  mlir::Value emit(mlir::ImplicitLocOpBuilder &builder, mlir::Value sum,
                   mlir::Value a, mlir::Value b) const;

  /// Of two that take the same factors, the earlier is the faster.
  static llvm::ArrayRef<DotStep> all();
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_TARGET_DOTSTEP_H
