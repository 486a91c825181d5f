// The CPU that code is generated for.

#ifndef UPRAISE_LIB_COMPILER_OBJECT_TARGET_H
#define UPRAISE_LIB_COMPILER_OBJECT_TARGET_H

#include <cstdint>
#include <string>

namespace upraise::compiler {

struct Target {
  std::string cpu;
  std::string features;

  /// The f32 numbers in a vector register.
  int64_t lanes;
  /// The register tile: as many sums as leave room for one row of weights and
  /// one broadcast.
  int64_t tileRows, tileVectors;

  static Target host();
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_OBJECT_TARGET_H
