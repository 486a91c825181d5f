// The CPU that code is generated for.

#ifndef UPRAISE_LIB_COMPILER_OBJECT_TARGET_H
#define UPRAISE_LIB_COMPILER_OBJECT_TARGET_H

#include "llvm/Support/Error.h"
#include "llvm/Target/TargetMachine.h"

namespace upraise::compiler {

struct Target {
  std::shared_ptr<llvm::TargetMachine> machine;

  /// The f32 numbers in a vector register.
  int64_t lanes;
  /// The register tile: as many sums as leave room for one row of weights and
  /// one broadcast.
  int64_t tileRows, tileVectors;

  /// `cpu` is LLVM's name for one, or empty for the host.
  static llvm::Expected<Target> get(llvm::StringRef cpu);
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_OBJECT_TARGET_H
