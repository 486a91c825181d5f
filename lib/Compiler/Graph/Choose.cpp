// Chooses each group's kernel, and the layout of each tensor between kernels.

#include "Graph/Rules.h"
#include "IR/Roles.h"
#include "Kernels/Probe.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static Value inputFor(up::GroupOp group, Value argument) {
  return group.getInputs()[cast<BlockArgument>(argument).getArgNumber()];
}

/// Gives `factor` an input of its own, from a copy that will pack it.
static void separate(up::GroupOp group, OpOperand &factor) {
  OpBuilder builder(group);
  Location loc = factor.getOwner()->getLoc();
  Value old = factor.get();
  Sizes sizes = sizesOf(old);
  Value empty = buildEmpty(builder, loc, sizes, getElementTypeOrSelf(old));
  auto argument = dyn_cast<BlockArgument>(old);
  Value source = empty;
  if (argument)
    source = inputFor(group, argument);
  else if (auto constant = old.getDefiningOp<arith::ConstantOp>())
    source = builder.clone(*constant)->getResult(0);
  auto copy = linalg::GenericOp::create(
      builder, loc, empty.getType(), source, empty,
      SmallVector(2, builder.getMultiDimIdentityMap(sizes.size())),
      SmallVector(sizes.size(), utils::IteratorType::parallel),
      [](OpBuilder &nested, Location at, ValueRange elements) {
        linalg::YieldOp::create(nested, at, elements[0]);
      });
  setSizes(copy.getResult(0), sizes);

  Block &contents = *group.getBody();
  group.getInputsMutable().append(copy.getResult(0));
  factor.set(contents.addArgument(empty.getType(), loc));
  if (argument && argument.use_empty()) {
    group.getInputsMutable().erase(argument.getArgNumber());
    contents.eraseArgument(argument.getArgNumber());
  }
}

static void setLayout(Value result, const Layout &layout) {
  if (Attribute attribute = layout.toAttribute(result.getContext()))
    result.getDefiningOp()->setDiscardableAttr(layoutAttrName, attribute);
}

/// The order in which a tile meets the left factor's elements in memory.
static Loops sumsInMemoryOrder(const Reduction &roles, const Symbols &symbols) {
  std::optional<Sizes> strides = roles.stridesInPlace();
  Layout staged = roles.stagedLayout();
  auto depthOf = [&](unsigned loop) -> int64_t {
    if (strides)
      return -symbols.typical(
          (*strides)[llvm::find(roles.sums, loop) - roles.sums.begin()]);
    auto isAlong = [&](int64_t dimension) {
      return roles.map(roles.lhs()).getResult(dimension).isFunctionOfDim(loop);
    };
    return llvm::find_if(staged.order, isAlong) - staged.order.begin();
  };
  Loops sums = roles.sums;
  llvm::stable_sort(
      sums, [&](unsigned a, unsigned b) { return depthOf(a) < depthOf(b); });
  return sums;
}

/// Panels of columns, each laid out in the order in which it is summed.
static Layout packedLayout(up::GroupOp group, const Program &program) {
  Reduction roles = Reduction::in(group);
  std::optional<int64_t> columns = roles.extents[roles.column].constant();
  Loops loops = roles.batches;
  loops.push_back(roles.column);
  Layout layout;
  if (group.getKernel() == "window") {
    loops.append(roles.sums);
    layout.panelWidth = program.target.lanes;
  } else if (group.getKernel() == "winograd") {
    loops.append({roles.slides()[0].sum, roles.slides()[1].sum});
    for (unsigned loop : roles.sums)
      if (!llvm::is_contained(loops, loop))
        loops.push_back(loop);
    layout.panelWidth = program.target.panelWidth(roles.sumType(), columns);
    layout.winograd = group.getParametersAttr()[0];
  } else {
    loops.append(sumsInMemoryOrder(roles, program.symbols));
    layout.panelWidth = program.target.panelWidth(roles.sumType(), columns,
                                                  group.getParametersAttr()[0]);
  }
  for (unsigned loop : loops) {
    std::optional<unsigned> dimension =
        roles.map(roles.rhs())
            .getResultPosition(getAffineDimExpr(loop, group.getContext()));
    if (dimension)
      layout.order.push_back(*dimension);
    if (dimension && loop == roles.column)
      layout.panelled = *dimension;
  }
  return layout;
}

/// The dimension of the anchor's result that the kernel's vectors run along.
static unsigned vectorDimension(up::GroupOp group, Operation *anchor) {
  if (auto attention = dyn_cast<up::AttentionOp>(anchor))
    return AttentionRoles::of(attention)->column;
  if (group.getKernel() == "rows")
    return sizesOf(anchor->getResult(0)).size() - 1;
  Reduction roles = Reduction::in(group);
  return *roles.map(roles.init())
              .getResultPosition(
                  getAffineDimExpr(roles.column, group.getContext()));
}

/// Row-major, but with the dimension that the vectors end up along last.
static Layout anchoredLayout(up::GroupOp group, Operation *anchor) {
  IndexSpace space;
  Indices first(sizesOf(anchor->getResult(0)).size());
  first[vectorDimension(group, anchor)].step = 1;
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

/// That of the largest input of the same rank, but with a dimension last along
/// which vectors load.
static Layout inheritedLayout(up::GroupOp group, const Symbols &symbols) {
  Layout layout = Layout::rowMajor(sizesOf(group).size());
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
    if (sizes[dimension] != 1 && loadsVectorsAlong(group, dimension, symbols)) {
      std::stable_partition(layout.order.begin(), layout.order.end(),
                            [&](int64_t i) { return i != dimension; });
      break;
    }
  }
  return layout;
}

/// Callers, views and outlined ops take their tensors row-major.
static bool takesAnyLayout(Operation *user) {
  auto group = dyn_cast<up::GroupOp>(user);
  return group && group.getKernel() != "view";
}

LogicalResult compiler::chooseKernels(Program &program) {
  auto groups = [&] {
    return llvm::to_vector(program.main.getOps<up::GroupOp>());
  };
  for (up::GroupOp group : groups())
    if (OpOperand *factor = packedFactorOf(group))
      separate(group, *factor);
  if (failed(groupNewCopies(program)) || failed(applyKernelRules(program)))
    return failure();

  for (up::GroupOp group : groups()) {
    Operation *anchor = anchorOf(group);
    if (group.getKernel() != "view" &&
        llvm::all_of(group->getUsers(), takesAnyLayout))
      setLayout(group, anchor ? anchoredLayout(group, anchor)
                              : inheritedLayout(group, program.symbols));
    if (OpOperand *factor = packedFactorOf(group))
      setLayout(inputFor(group, factor->get()), packedLayout(group, program));
  }
  return success();
}
