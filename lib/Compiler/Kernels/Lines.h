// What the kernels for the ops of IR/Lines.td share.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_LINES_H
#define UPRAISE_LIB_COMPILER_KERNELS_LINES_H

#include "IR/Lines.h"
#include "Kernels/Descriptor.h"

namespace upraise::compiler {

/// Reads the lines of a kernel's anchor through the ops before it, and writes
/// them through those after it. Its indices leave out the dimension of pairs:
/// an element has one part, or else a real and an imaginary one.
class Lines {
public:
  explicit Lines(const Kernel &kernel);

  /// The element `position` of the line that starts at `line`.
  Indices at(Indices line, const Index &position) const;
  Emitter::Values read(const Indices &at, int64_t lanes) const;
  void write(const Indices &at, int64_t lanes, mlir::ValueRange parts) const;
  /// Whether whole vectors come from memory, or go there.
  bool readsAlong(unsigned dimension, int64_t lanes) const;
  bool writesAlong(unsigned dimension, int64_t lanes) const;

  /// Visits the start of each line in this thread's share.
  void shareOut(llvm::function_ref<void(const Indices &)> body) const;
  /// Fails the run unless `size` is in [least, most].
  void require(const Poly &size, const Poly &least, const Poly &most,
               llvm::StringRef message) const;

  mlir::Operation *const op;
  const unsigned axis;
  /// How many lines there are along each dimension, with one for the axis.
  Sizes counts;
  Poly inputLength, resultLength;

private:
  Indices withPart(Indices at, mlir::Value tensor, int64_t part) const;
  /// Where an element of the anchor ends up in the kernel's output.
  std::optional<Index> placeOf(const std::optional<Path> &path,
                               int64_t lanes) const;
  bool tryInterleaving(const Indices &at, int64_t lanes,
                       mlir::ValueRange parts) const;

  const Kernel &kernel;
  Emitter &emit;
  mlir::Value input, result;
};

/// The last dimension of the result that is longer than one, and no pair.
unsigned innermostDimension(mlir::Operation *op);

template <typename OpTy>
constexpr Descriptor describeLines(void (*build)(const Kernel &)) {
  return {[](up::GroupOp group) {
            return llvm::isa_and_present<OpTy>(anchorOf(group));
          },
          build, innermostDimension};
}

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_LINES_H
