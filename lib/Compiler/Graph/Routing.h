// The guard and the hook by which a product with matrices that are looked up in
// a table becomes one with a gate, on the table itself.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_ROUTING_H
#define UPRAISE_LIB_COMPILER_GRAPH_ROUTING_H

#include "Graph/Guards.h"

namespace upraise::compiler {

/// Whether `factor` is whole matrices from a table, in any shape and order, and
/// the op with roles `product` sums along one of their two dimensions.
bool isLookedUpFor(SsaView &, const Term &factor, const Term &product);

/// For such a factor of the root, the root as
/// out[m, n] += key[m] == e ? x[m, k] table[e, k, n] : nothing.
mlir::Value buildRouted(mlir::OpBuilder &, mlir::Location, mlir::ValueRange,
                        llvm::ArrayRef<mlir::Attribute>);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_ROUTING_H
