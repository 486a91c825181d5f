// Chooses each group's kernel, and the layout of each tensor between kernels.

#include "Graph/Contraction.h"
#include "Graph/Rules.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static Value inputFor(up::GroupOp group, Value argument) {
  return group.getInputs()[cast<BlockArgument>(argument).getArgNumber()];
}

/// Gives each factor of the contraction in `group` an input of its own. The
/// right one comes from a copy, which will pack it.
static void separateFactors(up::GroupOp group) {
  OpBuilder builder(group);
  Location loc = group.getLoc();
  Block &contents = *group.getBody();
  Contraction contraction = Contraction::in(contents);
  for (OpOperand *factor : {&contraction.lhs(), &contraction.rhs()}) {
    Value old = factor->get();
    auto argument = dyn_cast<BlockArgument>(old);
    if (argument && factor == &contraction.lhs())
      continue;
    Value source = argument ? inputFor(group, argument)
                            : builder.clone(*old.getDefiningOp())->getResult(0);
    Value empty =
        tensor::EmptyOp::create(builder, loc, old.getType(), ValueRange());
    SmallVector<AffineMap> maps(
        2, builder.getMultiDimIdentityMap(shapeOf(old).size()));
    SmallVector<utils::IteratorType> loops(shapeOf(old).size(),
                                           utils::IteratorType::parallel);
    auto copy = linalg::GenericOp::create(
        builder, loc, old.getType(), source, empty, maps, loops,
        [](OpBuilder &nested, Location at, ValueRange elements) {
          linalg::YieldOp::create(nested, at, elements[0]);
        });
    group.getInputsMutable().append(copy.getResult(0));
    factor->set(contents.addArgument(old.getType(), loc));
    if (argument && argument.use_empty()) {
      group.getInputsMutable().erase(argument.getArgNumber());
      contents.eraseArgument(argument.getArgNumber());
    }
  }
}

static void setLayout(Value result, const Layout &layout) {
  if (Attribute attribute = layout.toAttribute(result.getContext()))
    result.getDefiningOp()->setDiscardableAttr(layoutAttrName, attribute);
}

/// Panels of columns, each laid out in the order in which the tile sums: that
/// in which it meets the left factor's elements in memory.
static Layout packedLayout(const Contraction &contraction, const Layout &left,
                           int64_t panelWidth) {
  AffineMap lhs = contraction.map(contraction.lhs());
  AffineMap rhs = contraction.map(contraction.rhs());
  auto depthOf = [&](unsigned loop) {
    return llvm::find_if(left.order, [&](int64_t dimension) {
      return lhs.getResult(dimension).isFunctionOfDim(loop);
    });
  };
  SmallVector<unsigned> sums = contraction.sums;
  llvm::stable_sort(
      sums, [&](unsigned a, unsigned b) { return depthOf(a) < depthOf(b); });
  SmallVector<unsigned> loops = contraction.batches;
  loops.push_back(contraction.column);
  loops.append(sums);

  Layout layout{{}, 0, panelWidth};
  for (unsigned loop : loops) {
    std::optional<unsigned> dimension =
        rhs.getResultPosition(getAffineDimExpr(loop, rhs.getContext()));
    if (dimension)
      layout.order.push_back(*dimension);
    if (dimension && loop == contraction.column)
      layout.panelled = *dimension;
  }
  return layout;
}

/// Row-major, but with the dimension that the tile's vectors run along last.
static Layout tileResultLayout(up::GroupOp group,
                               const Contraction &contraction) {
  IndexSpace space(group.getContext());
  Indices loops(contraction.extents.size(), space.constant(0));
  loops[contraction.column].step = 1;
  std::optional<Indices> sums =
      space.apply(contraction.map(contraction.init()), loops, 2);
  std::optional<Path> path =
      sums ? followToResult(*group.getBody(), contraction.op->getResult(0),
                            *sums, space, 2)
           : std::nullopt;
  Layout layout = Layout::rowMajor(shapeOf(group).size());
  if (!path)
    return layout;
  const Indices &at = path->at(group.getBody()->getTerminator()->getOperand(0));
  std::stable_partition(layout.order.begin(), layout.order.end(),
                        [&](int64_t i) { return at[i].step == 0; });
  return layout;
}

/// That of the largest input of the same rank, so that vectors load and store.
static Layout inheritedLayout(up::GroupOp group) {
  Layout layout = Layout::rowMajor(shapeOf(group).size());
  int64_t largest = 0;
  for (Value input : group.getInputs()) {
    int64_t size = llvm::product_of(shapeOf(input));
    if (shapeOf(input).size() == layout.order.size() && size > largest) {
      largest = size;
      layout = Layout::of(input);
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
    if (group.getKind() == "contraction")
      separateFactors(group);
  // Each copy takes in the transposes and broadcasts before it.
  if (failed(startAndFuseGroups(program)) || failed(applyKernelRules(program)))
    return failure();

  const Target &target = program.target;
  for (up::GroupOp group : groups()) {
    bool isFree = llvm::all_of(group->getUsers(), takesAnyLayout);
    if (group.getKernel() == "loops" && isFree)
      setLayout(group, inheritedLayout(group));
    if (group.getKernel() != "tile")
      continue;
    Contraction contraction = Contraction::in(*group.getBody());
    if (isFree)
      setLayout(group, tileResultLayout(group, contraction));
    int64_t vectors =
        std::min(target.tileVectors * group.getParametersAttr()[0],
                 llvm::divideCeilSigned(contraction.extents[contraction.column],
                                        target.lanes));
    setLayout(inputFor(group, contraction.rhs().get()),
              packedLayout(contraction,
                           Layout::of(inputFor(group, contraction.lhs().get())),
                           vectors * target.lanes));
  }
  return success();
}
