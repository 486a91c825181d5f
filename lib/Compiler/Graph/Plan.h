// The schedules while their buffers are still being placed.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_PLAN_H
#define UPRAISE_LIB_COMPILER_GRAPH_PLAN_H

#include "IR/Program.h"

namespace upraise::compiler {

struct Plan {
  /// As in a cpu.buffer.
  struct Buffer {
    Place place;
    Poly position, bytes;
  };

  struct Step {
    /// Null for a copy of the first buffer to the second.
    mlir::func::CallOp call;
    /// The inputs and then the outputs, as positions in `Plan::buffers`.
    llvm::SmallVector<unsigned> buffers;
  };

  struct Schedule {
    std::vector<Step> steps;
    Poly arenaBytes;
  };

  /// Adds both schedules to the cpu.program of `module`.
  void writeInto(mlir::ModuleOp module) const;

  std::vector<Buffer> buffers;
  Schedule prepare, run;
  int64_t preparedBytes = 0;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_PLAN_H
