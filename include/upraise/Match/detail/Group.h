// Builds a group. Its ops are made by name, so that nothing of their dialect
// has to be linked.

#ifndef UPRAISE_MATCH_DETAIL_GROUP_H
#define UPRAISE_MATCH_DETAIL_GROUP_H

#include "upraise/Match/detail/DeadCode.h"
#include "upraise/Match/detail/InPlace.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/IRMapping.h"

namespace upraise::detail {

/// Copies ops into a block whose arguments stand for what they use.
class GroupBuilder {
public:
  GroupBuilder(mlir::Block &block, mlir::MLIRContext *context)
      : block(block), builder(context) {
    builder.setInsertionPointToEnd(&block);
  }

  /// The contents of a group are copied in place of the group.
  void add(mlir::Operation *member) {
    member->walk([&](mlir::Operation *op) {
      for (mlir::Value operand : op->getOperands())
        if (!member->isAncestor(operand.getParentRegion()->getParentOp()))
          import(operand);
    });
    if (!isGroup(member)) {
      builder.clone(*member, copies);
      return;
    }
    mlir::Block &contents = member->getRegion(0).front();
    for (auto [argument, input] :
         llvm::zip(contents.getArguments(), member->getOperands()))
      copies.map(argument, copies.lookup(input));
    for (mlir::Operation &op : contents.without_terminator())
      builder.clone(op, copies);
    copies.map(member->getResult(0),
               copies.lookup(contents.getTerminator()->getOperand(0)));
  }

  void yield(llvm::StringRef terminator, mlir::Value value) {
    mlir::OperationState state(value.getLoc(), terminator);
    state.addOperands(copies.lookup(value));
    builder.create(state);
  }

  llvm::ArrayRef<mlir::Value> inputs() const { return imported; }

private:
  /// Values that hold no data are copied, so that a kernel can see them.
  static bool isFree(mlir::Operation *op) {
    mlir::Attribute value;
    if (matchPattern(op, mlir::m_Constant(&value)))
      return llvm::isa<mlir::SplatElementsAttr>(value) ||
             !llvm::isa<mlir::ElementsAttr>(value);
    if (llvm::isa<mlir::tensor::EmptyOp>(op))
      return llvm::all_of(op->getOperands(), [](mlir::Value size) {
        return size.getDefiningOp() && isFree(size.getDefiningOp());
      });
    return op->getNumOperands() == 0 && op->getNumRegions() == 0 &&
           !llvm::isa<mlir::linalg::IndexOp>(op) && mlir::isPure(op) &&
           op->getResult(0).getType().isIndex();
  }

  void import(mlir::Value value) {
    if (copies.contains(value))
      return;
    mlir::Operation *op = value.getDefiningOp();
    if (op && isFree(op)) {
      for (mlir::Value operand : op->getOperands())
        import(operand);
      builder.clone(*op, copies);
      return;
    }
    imported.push_back(value);
    copies.map(value, block.addArgument(value.getType(), value.getLoc()));
  }

  mlir::Block &block;
  mlir::OpBuilder builder;
  mlir::IRMapping copies;
  llvm::SmallVector<mlir::Value> imported;
};

/// Replaces the last member with a group. Others stay if they have other users.
inline void replaceWithGroup(mlir::RewriterBase &rewriter, const Expr &group,
                             DeadCode &dead) {
  mlir::Operation *root = group.members.back();
  mlir::OperationState state(root->getLoc(), group.name.value());
  GroupBuilder builder(state.addRegion()->emplaceBlock(), root->getContext());
  for (mlir::Operation *member : group.members)
    builder.add(member);
  builder.yield(group.terminator, root->getResult(0));
  state.addOperands(builder.inputs());
  state.addTypes(root->getResultTypes());
  state.addAttributes(group.attributes);
  // A group that only grows keeps its kernel.
  for (mlir::Operation *member : group.members)
    if (isGroup(member) &&
        member->getAttr("kind") == state.attributes.get("kind"))
      for (const char *name : {"kernel", "parameters"})
        if (mlir::Attribute choice = member->getAttr(name))
          state.attributes.set(name, choice);
  rewriter.setInsertionPoint(root);
  dead.replace(root, createWithContents(rewriter, state)->getResults());
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_GROUP_H
