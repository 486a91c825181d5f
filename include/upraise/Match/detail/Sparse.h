// Tells the sparsifier that an op keeps zero at zero.

#ifndef UPRAISE_MATCH_DETAIL_SPARSE_H
#define UPRAISE_MATCH_DETAIL_SPARSE_H

#include "upraise/Match/detail/DeadCode.h"
#include "upraise/Match/detail/Elements.h"

#include "mlir/IR/IRMapping.h"

namespace upraise::detail {

/// Puts an elementwise op of one or two operands that are not constants into a
/// sparse_tensor.unary or binary, which runs it on stored entries only.
class StoredBuilder {
public:
  StoredBuilder(const Elements &view, mlir::Operation *root) : root(root) {
    Elements::Term term = view.rootTerm(root);
    for (auto [index, operand] : llvm::enumerate(root->getOperands())) {
      Elements::Term own = view.operand(term, index);
      if (std::optional<Constant> constant = constantOf(view, own))
        constants[operand] = toAttribute(*constant, own.type());
      else if (!llvm::is_contained(inputs, operand))
        inputs.push_back(operand);
    }
  }

  bool isPossible() const {
    return isElementwise(root) && root->getNumResults() == 1 &&
           !inputs.empty() && inputs.size() <= 2 &&
           llvm::all_of(inputs, [&](mlir::Value input) {
             return isOnTensors()
                        ? llvm::isa<mlir::RankedTensorType>(input.getType())
                        : input.getType().isIntOrIndexOrFloat();
           });
  }

  void replaceRoot(mlir::RewriterBase &rewriter, DeadCode &dead) {
    dead.replace(root, isOnTensors() ? buildGeneric(rewriter)
                                     : buildScalar(rewriter, inputs));
  }

private:
  bool isOnTensors() const {
    return llvm::isa<mlir::RankedTensorType>(root->getResult(0).getType());
  }

  mlir::Value buildGeneric(mlir::OpBuilder &builder) {
    auto type =
        llvm::cast<mlir::RankedTensorType>(root->getResult(0).getType());
    mlir::Location loc = root->getLoc();
    mlir::Value init = mlir::tensor::EmptyOp::create(
        builder, loc, mlir::tensor::getMixedSizes(builder, loc, inputs[0]),
        type.getElementType(), type.getEncoding());
    llvm::SmallVector<mlir::AffineMap> maps(
        inputs.size() + 1, builder.getMultiDimIdentityMap(type.getRank()));
    llvm::SmallVector<mlir::utils::IteratorType> iterators(
        type.getRank(), mlir::utils::IteratorType::parallel);
    auto body = [&](mlir::OpBuilder &inner, mlir::Location,
                    mlir::ValueRange elements) {
      mlir::linalg::YieldOp::create(inner, loc,
                                    buildScalar(inner, elements.drop_back()));
    };
    return mlir::linalg::GenericOp::create(builder, loc, init.getType(), inputs,
                                           init, maps, iterators, body)
        .getResult(0);
  }

  mlir::Value buildScalar(mlir::OpBuilder &builder, mlir::ValueRange elements) {
    bool isUnary = elements.size() == 1;
    mlir::OperationState state(root->getLoc(), isUnary
                                                   ? "sparse_tensor.unary"
                                                   : "sparse_tensor.binary");
    state.addOperands(elements);
    state.addTypes(getElementTypeOrSelf(root->getResult(0)));
    for (unsigned region = 0; region < (isUnary ? 2U : 3U); ++region)
      state.addRegion();
    mlir::Operation *op = builder.create(state);
    fill(builder, op->getRegion(0), inputs);
    if (!isUnary)
      for (unsigned side : {0, 1})
        fill(builder, op->getRegion(1 + side), inputs[side]);
    return op->getResult(0);
  }

  /// The root on the `stored` inputs, and on zero for the other.
  void fill(mlir::OpBuilder &builder, mlir::Region &region,
            llvm::ArrayRef<mlir::Value> stored) {
    mlir::OpBuilder::InsertionGuard guard(builder);
    mlir::Location loc = root->getLoc();
    mlir::Block *block = builder.createBlock(&region);
    mlir::IRMapping elements;
    for (mlir::Value input : stored)
      elements.map(input, block->addArgument(getElementTypeOrSelf(input), loc));
    auto operands = llvm::map_to_vector(
        root->getOperands(), [&](mlir::Value operand) -> mlir::Value {
          if (elements.contains(operand))
            return elements.lookup(operand);
          mlir::TypedAttr value = constants.lookup(operand);
          return mlir::arith::ConstantOp::create(
              builder, loc,
              value ? value
                    : builder.getZeroAttr(getElementTypeOrSelf(operand)));
        });
    mlir::Operation *copy = builder.create(
        loc, root->getName().getIdentifier(), operands,
        getElementTypeOrSelf(root->getResult(0)), root->getAttrs());
    builder.create(loc, builder.getStringAttr("sparse_tensor.yield"),
                   copy->getResults());
  }

  mlir::Operation *root;
  llvm::SmallVector<mlir::Value, 2> inputs;
  llvm::SmallDenseMap<mlir::Value, mlir::TypedAttr> constants;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_SPARSE_H
