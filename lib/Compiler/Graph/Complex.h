// Kernels compute with real numbers, so complex tensors become pairs of those.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_COMPLEX_H
#define UPRAISE_LIB_COMPILER_GRAPH_COMPLEX_H

#include "IR/Program.h"
#include "upraise/Match/SsaView.h"

namespace upraise::compiler {

/// Lets each op that moves or maps complex numbers do that on pairs. The others
/// get and give theirs through a cpu.reinterpret.
mlir::LogicalResult splitComplexNumbers(Program &program);

/// Whether buffers can hold all tensors of `op`.
bool hasStorableTensors(SsaView &, const SsaView::Term &op);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_COMPLEX_H
