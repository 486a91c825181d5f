// As many lines as a vector has lanes, side by side in scratch memory.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_BUNDLE_H
#define UPRAISE_LIB_COMPILER_KERNELS_BUNDLE_H

#include "Kernels/Lines.h"

namespace upraise::compiler {

/// It has two halves, each a row of vectors that are called slots. Lines that
/// do not lie side by side in their tensor are transposed on the way.
class Bundle {
public:
  /// Lines take up to `slots`, whether they come or go.
  Bundle(const Kernel &kernel, const Lines &lines, const Poly &slots);

  mlir::Value load(const Poly &half, const Poly &slot) const;
  void store(mlir::Value value, const Poly &half, const Poly &slot) const;

  /// Runs `body` for each bundle in this thread's share.
  void shareOut(llvm::function_ref<void()> body);
  /// Into the first half. The parts of element i go to the slots from
  /// i * `spacing` on.
  void read(const Poly &spacing) const;
  void write(const Poly &half, const Poly &spacing,
             llvm::function_ref<mlir::Value(mlir::Value)> finish) const;

  Emitter &emit;
  const mlir::Type element;
  /// No more than a static number of lines needs.
  const int64_t lanes;

private:
  mlir::Value isFull() const;
  /// The start of each line, or of one.
  Indices allLines() const;
  Indices lineOf(const Poly &lane) const;
  /// Cuts a line into blocks of `lanes` elements, and visits some at a time.
  void forPieces(const Poly &length,
                 llvm::function_ref<void(const Interval &)> body) const;
  /// Where an element of such a piece waits in `rows`.
  Indices inRow(const Interval &piece, const Poly &part, const Poly &lane,
                const Index &position) const;
  int64_t partsOf(mlir::Value tensor) const {
    return 1 + holdsPairs(lines.op, tensor);
  }

  const Lines &lines;
  StoredTensor room, rows;
  /// The dimension that the lanes run along. Without one, they run through all.
  std::optional<unsigned> across;
  bool readsAcross = false, writesAcross = false;
  /// The sizes that the lanes run through, and the others.
  Sizes inner, outer;

  // Of the present bundle.
  Indices start;
  Poly first;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_BUNDLE_H
