// A variadic group of operands.

#ifndef UPRAISE_MATCH_DETAIL_OPERANDGROUP_H
#define UPRAISE_MATCH_DETAIL_OPERANDGROUP_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/OpDefinition.h"

namespace upraise {

/// The operands that ODS lists under one name.
struct OperandGroup {
  mlir::Operation *op = nullptr;
  unsigned begin = 0, size = 0;

  /// `variadic` has a bit for each of the op's groups whose size is not one.
  static OperandGroup of(mlir::Operation *op, unsigned group,
                         unsigned numGroups, unsigned variadic) {
    auto sizes =
        op->hasTrait<mlir::OpTrait::AttrSizedOperandSegments>()
            ? op->getAttrOfType<mlir::DenseI32ArrayAttr>("operandSegmentSizes")
            : nullptr;
    unsigned numVariadic = llvm::popcount(variadic);
    unsigned shared =
        (op->getNumOperands() + numVariadic - numGroups) / numVariadic;
    OperandGroup result{op};
    for (unsigned i = 0; i <= group; ++i) {
      result.begin += result.size;
      result.size = sizes ? sizes[i] : variadic >> i & 1 ? shared : 1;
    }
    return result;
  }

  mlir::ValueRange values() const {
    return op->getOperands().slice(begin, size);
  }
  bool operator==(const OperandGroup &other) const {
    return llvm::equal(values(), other.values());
  }
};

} // namespace upraise

#endif // UPRAISE_MATCH_DETAIL_OPERANDGROUP_H
