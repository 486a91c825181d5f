// An op's attributes, regions and results, as rules test them.

#ifndef UPRAISE_MATCH_DETAIL_ARGUMENTS_H
#define UPRAISE_MATCH_DETAIL_ARGUMENTS_H

#include "upraise/Match/Constant.h"
#include "upraise/Match/detail/Access.h"
#include "upraise/Match/detail/Calculate.h"
#include "upraise/Match/detail/IndexWidth.h"

namespace upraise {

template <typename Term>
bool isResult(const Term &term, unsigned number) {
  mlir::Value value = term.source().value;
  // A root may have no results at all.
  if (!value)
    return term.op != nullptr;
  auto result = llvm::dyn_cast<mlir::OpResult>(value);
  return result && result.getResultNumber() == number;
}

template <typename View>
typename View::Term firstResult(View &view, const typename View::Term &term) {
  const Element &source = term.source();
  return view.resolve(
      {source.value.getDefiningOp()->getResult(0), source.access});
}

/// Whether the first region of `op` is one block that yields a value.
inline bool yieldsValue(mlir::Operation *op) {
  mlir::Region &region = op->getRegion(0);
  return region.hasOneBlock() && region.front().mightHaveTerminator() &&
         region.front().back().getNumOperands() > 0;
}

/// What such a region yields first.
template <typename View, typename Term>
Term yieldedBy(View &view, const Term &term) {
  return view.resolve(
      {term.op->getRegion(0).front().back().getOperand(0), Access()});
}

/// The first result of each other op in the block of `root` that uses `value`.
inline llvm::SmallVector<mlir::Value> siblingsOf(mlir::Operation *root,
                                                 mlir::Value value) {
  llvm::SmallVector<mlir::Value> siblings;
  for (mlir::Operation *user : value.getUsers())
    if (user != root && user->getBlock() == root->getBlock() &&
        user->getNumResults() == 1)
      siblings.push_back(user->getResult(0));
  return siblings;
}

/// An attribute of `op`, or a native property in the form of one.
inline mlir::Attribute attributeNamed(mlir::Operation *op,
                                      llvm::StringRef name) {
  if (mlir::Attribute attribute = op->getAttr(name))
    return attribute;
  auto properties = llvm::dyn_cast_if_present<mlir::DictionaryAttr>(
      op->getPropertiesAsAttribute());
  return properties ? properties.get(name) : nullptr;
}

/// Whether `attribute` is the string, or names the symbol, `text`.
inline bool holdsText(mlir::Attribute attribute, llvm::StringRef text) {
  if (auto symbol =
          llvm::dyn_cast_if_present<mlir::FlatSymbolRefAttr>(attribute))
    attribute = symbol.getAttr();
  auto string = llvm::dyn_cast_if_present<mlir::StringAttr>(attribute);
  return string && string == text;
}

/// False if `op` cannot take `given` for some of its native properties.
inline bool setProperties(mlir::Operation *op,
                          llvm::ArrayRef<mlir::NamedAttribute> given) {
  mlir::NamedAttrList all(llvm::dyn_cast_if_present<mlir::DictionaryAttr>(
      op->getPropertiesAsAttribute()));
  for (mlir::NamedAttribute property : given)
    all.set(property.getName(), property.getValue());
  return succeeded(op->setPropertiesFromAttribute(
      all.getDictionary(op->getContext()), [&] { return op->emitError(); }));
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
  mlir::Attribute given = attributeNamed(op, name);
  if (!given)
    return true;
  // Only creating an op runs the code that knows the defaults.
  mlir::Operation *blank = mlir::Operation::create(
      mlir::OperationState(op->getLoc(), op->getName()));
  bool isDefault = attributeNamed(blank, name) == given;
  blank->destroy();
  return isDefault;
}

/// Whether `attribute` is the one number, or the array of numbers, `expected`.
inline bool holdsNumbers(mlir::Attribute attribute,
                         llvm::ArrayRef<Literal> expected, bool isList) {
  auto dense = llvm::dyn_cast_if_present<mlir::DenseElementsAttr>(attribute);
  if (!attribute ||
      (dense && isList && dense.size() != int64_t(expected.size())))
    return false;
  llvm::SmallVector<mlir::Attribute> elements{attribute};
  if (bool holdsList = false; isList) {
    elements = detail::elementsIn(attribute, holdsList);
    if (!holdsList)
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
