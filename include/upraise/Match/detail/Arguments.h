// An op's attributes, variadic operands and results, as rules test them.

#ifndef UPRAISE_MATCH_DETAIL_ARGUMENTS_H
#define UPRAISE_MATCH_DETAIL_ARGUMENTS_H

#include "upraise/Match/Constant.h"
#include "upraise/Match/detail/Access.h"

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

template <typename Term>
bool isResult(const Term &term, unsigned number) {
  mlir::Value value = term.source().value;
  // A root may have no results at all.
  return term.op &&
         (!value ||
          llvm::cast<mlir::OpResult>(value).getResultNumber() == number);
}

template <typename View>
typename View::Term firstResult(View &view, const typename View::Term &term) {
  return view.resolve({term.op->getResult(0), term.source().access});
}

/// What an ODS getter returns, for an attribute that is known to be there.
template <typename T>
T present(T value) {
  return value;
}
template <typename T>
T present(std::optional<T> value) {
  return *value;
}

/// What an ODS getter returns, for an attribute that names dimensions.
inline llvm::SmallVector<int64_t> dimensionsIn(llvm::ArrayRef<int64_t> list) {
  return llvm::to_vector(list);
}
inline llvm::SmallVector<int64_t> dimensionsIn(uint64_t dimension) {
  return {int64_t(dimension)};
}

/// Whether the attribute `name` of `op` is absent, or is what ODS would fill
/// in.
inline bool hasDefault(mlir::Operation *op, llvm::StringRef name) {
  mlir::Attribute given = op->getAttr(name);
  if (!given)
    return true;
  // Only creating an op runs the code that knows the defaults.
  mlir::Operation *blank = mlir::Operation::create(
      mlir::OperationState(op->getLoc(), op->getName()));
  bool isDefault = blank->getAttr(name) == given;
  blank->destroy();
  return isDefault;
}

/// Whether `attribute` is the one number, or the array of numbers, `expected`.
inline bool holdsNumbers(mlir::Attribute attribute,
                         llvm::ArrayRef<Literal> expected, bool isList) {
  llvm::SmallVector<mlir::Attribute> elements;
  if (!attribute)
    return false;
  mlir::Builder builder(attribute.getContext());
  if (!isList) {
    elements.push_back(attribute);
  } else if (auto array = llvm::dyn_cast<mlir::ArrayAttr>(attribute)) {
    llvm::append_range(elements, array);
  } else if (auto dense = llvm::dyn_cast<mlir::DenseElementsAttr>(attribute)) {
    if (dense.size() != int64_t(expected.size()))
      return false;
    llvm::append_range(elements, dense.getValues<mlir::Attribute>());
  } else if (auto wide = llvm::dyn_cast<mlir::DenseI64ArrayAttr>(attribute)) {
    llvm::append_range(elements, builder.getI64ArrayAttr(wide));
  } else if (auto narrow = llvm::dyn_cast<mlir::DenseI32ArrayAttr>(attribute)) {
    llvm::append_range(elements, builder.getI32ArrayAttr(narrow));
  } else {
    return false;
  }
  return llvm::equal(
      elements, expected, [](mlir::Attribute element, const Literal &literal) {
        std::optional<Constant> constant = detail::readConstant(element);
        return constant && literal.matches(*constant);
      });
}

} // namespace upraise

#endif // UPRAISE_MATCH_DETAIL_ARGUMENTS_H
