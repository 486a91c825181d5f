// Chooses each group's kernel, and the layout of each tensor between kernels.

#include "Graph/Maps.h"
#include "Graph/Rules.h"
#include "IR/Flow.h"
#include "IR/Weights.h"
#include "Kernels/Descriptor.h"
#include "Kernels/Probe.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static Value inputFor(up::GroupOp group, Value argument) {
  return group.getInputs()[cast<BlockArgument>(argument).getArgNumber()];
}

static Value copyOf(MapBuilder &builder, Value tensor) {
  return builder.map(sizesOf(tensor), getElementTypeOrSelf(tensor),
                     Indexed::whole(tensor),
                     [](ValueRange elements) { return elements[0]; });
}

/// Gives `factor` an input of its own, from a copy that will pack it.
static void separate(up::GroupOp group, OpOperand &factor) {
  OpBuilder outer(group);
  MapBuilder builder(outer, factor.getOwner()->getLoc());
  Value old = factor.get();
  auto argument = dyn_cast<BlockArgument>(old);
  Value source;
  if (argument)
    source = inputFor(group, argument);
  else if (auto constant = old.getDefiningOp<arith::ConstantOp>())
    source = builder.clone(*constant)->getResult(0);
  else
    source = builder.zeros(sizesOf(old), getElementTypeOrSelf(old));
  Value copy = copyOf(builder, source);

  Block &contents = *group.getBody();
  group.getInputsMutable().append(copy);
  factor.set(contents.addArgument(copy.getType(), copy.getLoc()));
  if (argument && argument.use_empty()) {
    group.getInputsMutable().erase(argument.getArgNumber());
    contents.eraseArgument(argument.getArgNumber());
  }
}

static void setLayout(Value result, const Layout &layout) {
  if (Attribute attribute = layout.toAttribute(result.getContext()))
    result.getDefiningOp()->setDiscardableAttr(layoutAttrName, attribute);
}

/// Row-major, but with the dimension that the vectors end up along last.
static Layout anchoredLayout(up::GroupOp group, Operation *anchor) {
  IndexSpace space;
  Indices first(sizesOf(anchor->getResult(0)).size());
  first[descriptorOf(group)->vectorDimension(anchor)].step = 1;
  Layout layout = Layout::rowMajor(sizesOf(group).size());
  std::optional<Path> path =
      followToResult(anchor->getResult(0), first, space, 2);
  if (!path)
    return layout;
  const Indices &at =
      path->elements.at(group.getBody()->getTerminator()->getOperand(0));
  std::stable_partition(layout.order.begin(), layout.order.end(),
                        [&](int64_t i) { return at[i].step == 0; });
  return layout;
}

static bool looksUpRows(Operation *user) {
  auto read = dyn_cast<tensor::ExtractOp>(user);
  return read && !read.getIndices().empty() &&
         read.getIndices().back().getDefiningOp<linalg::IndexOp>();
}

/// Whether a group looks up whole rows in it, which should then be contiguous.
static bool isTableOfRows(Value tensor) {
  return llvm::any_of(tensor.getUses(), [](OpOperand &use) {
    auto group = dyn_cast<up::GroupOp>(use.getOwner());
    return group &&
           llvm::any_of(
               group.getBody()->getArgument(use.getOperandNumber()).getUsers(),
               looksUpRows);
  });
}

/// That of the largest input of the same rank, but with a dimension last along
/// which vectors load.
static Layout inheritedLayout(up::GroupOp group, const Symbols &symbols) {
  Layout layout = Layout::rowMajor(sizesOf(group).size());
  if (isTableOfRows(group))
    return layout;
  int64_t largest = 0;
  for (Value input : group.getInputs()) {
    int64_t size = symbols.typical(product(sizesOf(input)));
    if (sizesOf(input).size() == layout.order.size() && size > largest) {
      largest = size;
      layout = Layout::of(input);
    }
  }
  Sizes sizes = sizesOf(group);
  for (int64_t dimension : llvm::reverse(layout.order)) {
    if (sizes[dimension] != 1 &&
        loadsVectorsAlong(group.getBody()->back().getOperand(0), dimension,
                          symbols)) {
      std::stable_partition(layout.order.begin(), layout.order.end(),
                            [&](int64_t i) { return i != dimension; });
      break;
    }
  }
  return layout;
}

/// Callers, views, C functions and outlined ops take their tensors row-major.
static bool takesAnyLayout(Operation *user) {
  auto group = dyn_cast<up::GroupOp>(user);
  return group && !isView(group) && !descriptorOf(group)->isRowMajor;
}

static void packAsAsked(up::GroupOp group, OpOperand &operand,
                        const Symbols &symbols) {
  Packing packing = descriptorOf(group)->pack(group, operand, symbols);
  auto copy = inputFor(group, operand.get()).getDefiningOp<up::GroupOp>();
  copy->removeAttr(layoutAttrName);
  setLayout(copy, packing.layout);
  if (!packing.kernel.empty()) {
    copy.setKernel(packing.kernel);
    copy.setParameters(packing.parameters);
  }
}

/// If `copy` only orders the dimensions of its input anew, the way from an
/// element of that input to its own.
static AffineMap permutationOf(up::GroupOp copy) {
  Layout layout = Layout::of(copy);
  if (copy.getInputs().size() != 1 || layout.ownBytes ||
      (layout.hasWords() &&
       layout.groupSize * elementBytes(getElementTypeOrSelf(copy)) != 4))
    return {};
  Value input = copy.getInputs()[0],
        result = copy.getBody()->back().getOperand(0);
  IndexSpace space;
  Sizes sizes = sizesOf(input);
  Indices at = space.anywhere(sizes);
  Poly offset = space.offset(at, sizes, Layout::of(input), 1)->base;
  SmallVector<int64_t> order = Layout::rowMajor(sizes.size()).order;
  do
    if (ArrayRef(applyPermutation(sizes, order)) == ArrayRef(sizesOf(copy)) &&
        offsetInInput(result, applyPermutation(at, order), space) == offset)
      return AffineMap::getPermutationMap(order, copy.getContext());
  while (std::next_permutation(order.begin(), order.end()));
  return {};
}

static bool looksUp(Operation *user) {
  auto group = dyn_cast<up::GroupOp>(user);
  return takesAnyLayout(user) && !anchorOf(group) && !isWeight(group) &&
         group.walk([](tensor::ExtractOp) { return WalkResult::interrupt(); })
             .wasInterrupted();
}

/// A table that is also a matmul's weight is looked up in its packed copy, so
/// that it is stored once.
static void shareWithTables(up::GroupOp copy) {
  constexpr size_t maxRank = 3;
  if (copy.getInputs().empty() || !isa<BlockArgument>(copy.getInputs()[0]) ||
      !isWeight(copy) || sizesOf(copy.getInputs()[0]).size() > maxRank)
    return;
  Value table = copy.getInputs()[0];
  AffineMap order = permutationOf(copy);
  for (OpOperand &use : llvm::make_early_inc_range(table.getUses())) {
    if (!order || !looksUp(use.getOwner()))
      continue;
    copy->moveBefore(&table.getParentBlock()->front());
    Block &contents = use.getOwner()->getRegion(0).front();
    BlockArgument argument = contents.getArgument(use.getOperandNumber());
    auto readers =
        llvm::to_vector(llvm::make_pointer_range(argument.getUses()));
    use.set(copy);
    argument.setType(copy.getType());
    auto inner = OpBuilder::atBlockBegin(&contents);
    Value unpacked = MapBuilder(inner, use.getOwner()->getLoc())
                         .map(sizesOf(table), getElementTypeOrSelf(table),
                              Indexed{argument, order},
                              [](ValueRange elements) { return elements[0]; });
    for (OpOperand *reader : readers)
      reader->set(unpacked);
  }
}

/// A norm of an image whose channels lie last would pick each element of a row
/// from another cache line. A copy moves them in square blocks instead.
static void putRowsInOrder(up::GroupOp group, const Symbols &symbols) {
  Operation *anchor = anchorOf(group);
  if (!isa_and_present<up::SoftmaxOp, up::LogSoftmaxOp, up::LayerNormOp,
                       up::RmsNormOp>(anchor) ||
      !takesAnyLayout(group))
    return;
  Value rows = anchor->getOperand(0);
  Sizes sizes = sizesOf(rows);
  if (symbols.typical(sizes.back()) < targetOf(group).lanes ||
      loadsVectorsAlong(rows, int64_t(sizes.size()) - 1, symbols))
    return;
  OpBuilder outer(group);
  MapBuilder builder(outer, group.getLoc());
  for (OpOperand &input : group.getInputsMutable())
    if (!Layout::of(input.get()).isRowMajor())
      input.set(copyOf(builder, input.get()));
}

LogicalResult compiler::chooseKernels(Program &program) {
  auto groups = [&] { return graphOps<up::GroupOp>(program.main); };
  for (up::GroupOp group : groups())
    for (OpOperand *operand : packedOperandsOf(group))
      separate(group, *operand);
  if (failed(groupNewCopies(program)) || failed(fuseMoves(program)) ||
      failed(applyKernelRules(program)))
    return failure();

  for (up::GroupOp group : groups()) {
    Operation *anchor = anchorOf(group);
    if (takesAnyLayout(group) &&
        llvm::all_of(group->getUsers(), takesAnyLayout))
      setLayout(group, anchor ? anchoredLayout(group, anchor)
                              : inheritedLayout(group, program.symbols));
    for (OpOperand *operand : packedOperandsOf(group))
      packAsAsked(group, *operand, program.symbols);
  }
  for (up::GroupOp group : groups()) {
    if (Layout::of(group).hasPanels())
      shareWithTables(group);
    putRowsInOrder(group, program.symbols);
  }
  if (failed(groupNewCopies(program)) || failed(applyKernelRules(program)))
    return failure();
  // A factor that is the same in each trip is packed once.
  return hoistInvariants(program);
}
