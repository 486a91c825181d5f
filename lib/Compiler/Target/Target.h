// The CPU that code is generated for.

#ifndef UPRAISE_LIB_COMPILER_TARGET_TARGET_H
#define UPRAISE_LIB_COMPILER_TARGET_TARGET_H

#include "Target/DotStep.h"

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

  /// The cache that one core has to itself.
  int64_t cacheBytes = 512 << 10;

  /// Whether it is an x86 CPU with `feature`, such as "avx2".
  bool has(llvm::StringRef feature) const;
  /// Null if it has none for these factors.
  const DotStep *stepFor(Factor left, Factor right) const;
  /// The one for signed bytes on the right, and any on the left, or null.
  const DotStep *byteStep() const;
  /// The intrinsic that picks from 16 floats by the low bits of each of 16
  /// lanes, or nothing.
  llvm::StringRef lookUpOfSixteen() const {
    return has("avx512f") ? "llvm.x86.avx512.permvar.sf.512" : "";
  }
  /// All that LLVM may use, beyond what each CPU of the architecture has.
  std::vector<std::string> requiredFeatures() const;
  bool hasHostArchitecture() const;
  int64_t lanesOf(mlir::Type sum) const;
  /// Cuts `columns` into panels of whole vectors, all about as wide, for a tile
  /// that is `stretch` times as wide as the usual one.
  int64_t panelWidth(mlir::Type sum, std::optional<int64_t> columns,
                     int64_t stretch = 1) const;

  /// `cpu` is LLVM's name for one, or empty for the host.
  static llvm::Expected<const Target &> get(llvm::StringRef cpu);
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_TARGET_TARGET_H
