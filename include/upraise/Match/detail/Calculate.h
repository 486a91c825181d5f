// Arithmetic on attributes that hold integers.

#ifndef UPRAISE_MATCH_DETAIL_CALCULATE_H
#define UPRAISE_MATCH_DETAIL_CALCULATE_H

#include "upraise/Match/Replacement.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace upraise::detail {

/// What an array attribute holds, or else the attribute itself.
inline llvm::SmallVector<mlir::Attribute> elementsIn(mlir::Attribute attribute,
                                                     bool &isList) {
  mlir::Builder builder(attribute.getContext());
  isList = true;
  if (auto array = llvm::dyn_cast<mlir::ArrayAttr>(attribute))
    return llvm::to_vector(array);
  if (auto dense = llvm::dyn_cast<mlir::DenseElementsAttr>(attribute))
    return llvm::to_vector(dense.getValues<mlir::Attribute>());
  if (auto wide = llvm::dyn_cast<mlir::DenseI64ArrayAttr>(attribute))
    return llvm::to_vector(builder.getI64ArrayAttr(wide));
  if (auto narrow = llvm::dyn_cast<mlir::DenseI32ArrayAttr>(attribute))
    return llvm::to_vector(builder.getI32ArrayAttr(narrow));
  isList = false;
  return {attribute};
}

struct Integers {
  llvm::SmallVector<int64_t> values;
  bool isList = true;

  /// Nothing if it holds anything else, such as the mark of a dynamic size.
  static std::optional<Integers> in(mlir::Attribute attribute) {
    if (!attribute)
      return std::nullopt;
    Integers integers;
    for (mlir::Attribute each : elementsIn(attribute, integers.isList)) {
      auto integer = llvm::dyn_cast<mlir::IntegerAttr>(each);
      if (!integer)
        return std::nullopt;
      llvm::APInt bits = integer.getValue();
      if (integer.getType().isUnsignedInteger())
        bits = bits.zext(bits.getBitWidth() + 1);
      int64_t value = bits.trySExtValue().value_or(mlir::ShapedType::kDynamic);
      if (mlir::ShapedType::isDynamic(value))
        return std::nullopt;
      integers.values.push_back(value);
    }
    return integers;
  }

  /// One number stands for each element of a list.
  int64_t operator[](size_t index) const { return values[isList ? index : 0]; }
  bool hasIndex(int64_t index) const { return size_t(index) < values.size(); }
};

/// `Inverse` gets its one operand twice.
inline std::optional<Integers> calculate(Calculation what, const Integers &a,
                                         const Integers &b) {
  Integers result;
  if (what == Calculation::Joined) {
    result.values = a.values;
    result.values.append(b.values);
  } else if (what == Calculation::Permuted) {
    result.isList = b.isList;
    for (int64_t index : b.values) {
      if (!a.hasIndex(index))
        return std::nullopt;
      result.values.push_back(a.values[index]);
    }
  } else if (what == Calculation::Inverse) {
    for (int64_t value : llvm::seq<int64_t>(a.values.size()))
      if (!a.hasIndex(result.values.emplace_back(llvm::find(a.values, value) -
                                                 a.values.begin())))
        return std::nullopt;
  } else {
    result.isList = a.isList || b.isList;
    if (a.isList && b.isList && a.values.size() != b.values.size())
      return std::nullopt;
    for (size_t i : llvm::seq((a.isList ? a : b).values.size())) {
      std::optional<int64_t> value =
          what == Calculation::Sum       ? llvm::checkedAdd(a[i], b[i])
          : what == Calculation::Product ? llvm::checkedMul(a[i], b[i])
                                         : llvm::checkedSub(a[i], b[i]);
      if (!value)
        return std::nullopt;
      result.values.push_back(*value);
    }
  }
  return result;
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_CALCULATE_H
