#include "IR/RowTensors.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

namespace {

/// Follows what one element of the anchor's result reads, back to the inputs.
class RowReads {
public:
  explicit RowReads(const Reduction &roles);

  /// For each tensor, whether it has only been read at the row.
  llvm::DenseMap<Value, bool> isOfRow;

private:
  /// With no indices, it may be read anywhere.
  void read(Value tensor, const std::optional<Indices> &at);
  void readOperands(Operation *op, const std::optional<Indices> &at);

  IndexSpace space;
  Poly row, rows = 1;
  std::optional<Path> epilogue;
  llvm::DenseMap<Value, std::optional<Indices>> lastRead;
};

} // namespace

RowReads::RowReads(const Reduction &roles) {
  Indices loops = space.anywhere(roles.extents);
  for (unsigned loop :
       llvm::concat<const unsigned>(roles.batches, roles.rows)) {
    row = row * roles.extents[loop] + loops[loop].base;
    rows *= roles.extents[loop];
  }
  Indices written = *space.apply(roles.map(roles.init()), loops, 1);
  epilogue = followToResult(roles.op->getResult(0), written, space, 1);
  if (!epilogue)
    return;
  read(roles.lhs().get(), space.apply(roles.map(roles.lhs()), loops, 1));
  read(roles.rhs().get(), std::nullopt);
  read(roles.init().get(), written);
  for (const auto &[tensor, at] : epilogue->elements)
    if (tensor.getDefiningOp() != roles.op)
      readOperands(tensor.getDefiningOp(), at);
}

void RowReads::read(Value tensor, const std::optional<Indices> &at) {
  if (!hasSizes(tensor) || epilogue->elements.contains(tensor))
    return;
  auto [last, isFirst] = lastRead.try_emplace(tensor, at);
  if (!isFirst && (!last->second || last->second == at))
    return;
  Sizes sizes = sizesOf(tensor);
  isOfRow.try_emplace(tensor, true).first->second &=
      at && product(sizes) == rows &&
      space.reshape(*at, sizes, rows, 1)->front().base == row;
  // A second place counts as any, which keeps the walk linear.
  if (!isFirst)
    lastRead[tensor].reset();
  if (Operation *op = tensor.getDefiningOp())
    readOperands(op, isFirst ? at : std::nullopt);
}

void RowReads::readOperands(Operation *op, const std::optional<Indices> &at) {
  op->walk([&](tensor::ExtractOp lookUp) {
    read(lookUp.getTensor(), std::nullopt);
  });
  if (at && isReshape(op))
    return read(op->getOperand(0),
                space.reshape(*at, sizesOf(op->getResult(0)),
                              sizesOf(op->getOperand(0)), 1));
  auto generic = dyn_cast<linalg::GenericOp>(op);
  if (!at || !generic) {
    for (Value operand : op->getOperands())
      read(operand, std::nullopt);
    return;
  }
  Indices loops = loopsWriting(generic, *at);
  for (auto [loop, extent] : llvm::enumerate(loopSizes(generic)))
    if (!generic.getIndexingMapsArray().back().isFunctionOfDim(loop))
      loops[loop] = {space.addVariable(extent)};
  for (OpOperand &operand : op->getOpOperands())
    read(operand.get(),
         space.apply(generic.getMatchingIndexingMap(&operand), loops, 1));
}

llvm::DenseSet<Value> compiler::rowTensorsOf(const Reduction &roles) {
  llvm::DenseSet<Value> found;
  for (auto [tensor, isOfRow] : RowReads(roles).isOfRow)
    if (isOfRow)
      found.insert(tensor);
  return found;
}
