// The schedules while their buffers are still being placed.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_PLAN_H
#define UPRAISE_LIB_COMPILER_GRAPH_PLAN_H

#include "Graph/Recipe.h"
#include "IR/Program.h"

namespace upraise::compiler {

struct Plan {
  /// As in a cpu.buffer.
  struct Buffer {
    Place place;
    Poly position, bytes;
    /// If it has no memory of its own: the buffer that it is, or the operands
    /// of its cpu.flow.alternate.
    llvm::SmallVector<unsigned, 3> standsFor = {};
    bool isCounter = false;
  };

  struct Step {
    enum Kind { Work, Label, Jump };

    /// A call, a scatter, or null for a copy of the first buffer to the second.
    /// For a label or a jump, its loop or its branch.
    mlir::Operation *op;
    /// The inputs and then the outputs, as positions in `Plan::buffers`. A jump
    /// has what it tests, and the label that starts a loop has the counter and
    /// then the carried buffers.
    llvm::SmallVector<unsigned> buffers;
    Kind kind = Work;
    int64_t label = 0;
  };

  struct Schedule {
    std::vector<Step> steps;
    Poly arenaBytes;
  };

  struct Piece {
    int64_t bytes;
    Recipe recipe;
  };

  /// As in a cpu.update.
  struct Update {
    int64_t output, input;
    bool isInPlace;
  };

  /// The buffer that `id` is just another name for, or else itself.
  unsigned resolve(unsigned id) const;
  /// Gives each buffer in an arena its position.
  void placeInArenas(Symbols &symbols);
  /// Adds all of it to the cpu.program of `module`.
  void writeInto(mlir::ModuleOp module) const;

  std::vector<Buffer> buffers;
  Schedule prepare, run;
  std::vector<Piece> pieces;
  std::vector<Update> updates;
};

/// The size of the image that the pieces of `modules` make up.
int64_t preparedBytesOf(llvm::ArrayRef<mlir::ModuleOp> modules);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_PLAN_H
