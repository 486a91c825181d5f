// The kernel for matmuls and direct convolutions: blocks of rows, times panels.

#include "IR/RowTensors.h"
#include "Kernels/Blocks.h"
#include "Kernels/Decode.h"
#include "Kernels/Factors.h"
#include "Kernels/Math.h"
#include "Kernels/Product.h"
#include "Kernels/Routes.h"
#include "Kernels/TilePlan.h"
#include "Kernels/Words.h"
#include "upraise/Match/Traits.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

namespace {

class ContractionBuilder {
public:
  explicit ContractionBuilder(const Kernel &kernel);
  void build();

private:
  void cutIntoParts();
  int64_t wantedRows() const;
  Patch loopsOf(const Patch &block) const;
  /// The loops of one part of a panel.
  Patch loopsOf(const PanelPart &panel, const Poly &partExtent);
  Indices indicesOf(OpOperand &operand, ArrayRef<Index> loops, int64_t lanes) {
    // Lanes differ along one loop, and maps take that as it is.
    return *emit.space.apply(roles.map(operand), loops, lanes);
  }
  /// The loops at a row of the present block, and at the start of the others.
  Indices loopsAt(const Poly &row);
  /// With a gate, blocks count the rows in the order of their keys. This gives
  /// the true row for the first of `at`.
  Indices unsorted(Indices at) const {
    if (routes)
      at[0] = {routes->rowAt(at[0].base)};
    return at;
  }
  /// The iterations of `loop` that one step takes.
  int64_t strideOf(unsigned loop) const {
    return loop == roles.sums.back() ? plan.depth : 1;
  }
  Value factor(Evaluator &evaluator, OpOperand &operand, const Indices &at,
               int64_t lanes);
  void copy(OpOperand &operand, const Patch &loops, StoredTensor &to);
  Value left(Indices loops);
  Value right(const Indices &loops, int64_t lanes);
  void computeRowTensors();
  void buildBlock(const Interval &panels);
  void buildPanel(const PanelPart &panel);
  void finishRow(const Poly &row, const Indices &sumsAt,
                 const PanelPart &panel);

  /// Its inputs grow by the tensors that have a number for each row.
  Kernel kernel;
  Emitter &emit;
  TilePlan plan;
  const Reduction &roles;
  /// The right factor as it is stored.
  StoredTensor packed;
  std::optional<Dequantized> weights;
  /// The sums that take more than one step, or one that does not, and their
  /// steps. The first is cut into `parts` of `partSize` steps.
  Loops depthLoops;
  Sizes steps;
  Poly parts = 1, partSize;
  int64_t panelsPerGroup = 1;
  std::optional<Blocks> blocks;
  std::optional<Routes> routes;
  StoredTensor staged, decoded, sums;
  Patch block;
};

} // namespace

ContractionBuilder::ContractionBuilder(const Kernel &kernel)
    : kernel(kernel), emit(kernel.emit), plan(kernel.group, emit.symbols),
      roles(plan.roles),
      packed(kernel.inputs.at(roles.packedOperands().front()->get())),
      weights(Dequantized::of(roles.decoder())) {
  cutIntoParts();
  // Rows that are read in place need not make up a box.
  Sizes extents = roles.extentsOf(roles.batches);
  extents.append(plan.isInPlace ? Sizes{roles.count(roles.rows)}
                                : roles.extentsOf(roles.rows));
  blocks.emplace(emit, extents, wantedRows(), roles.batches.size());
  block = {Sizes(extents.size()), blocks->largest()};
  auto roomFor = [&](OpOperand &operand, const Patch &loops, Layout layout) {
    return emit.scratch(plan.typeOf(operand),
                        loops.through(roles.map(operand), emit.space).counts,
                        layout);
  };
  int64_t width = plan.panelWidth;
  if (!plan.isInPlace)
    staged = roomFor(roles.lhs(), loopsOf(block), plan.staged());
  if (plan.decodesPanels)
    decoded = roomFor(
        roles.rhs(),
        loopsOf({0, width, width, 0, 0, 0}, partSize * strideOf(depthLoops[0])),
        plan.decoded());

  Poly rows = maxTileRows;
  if (parts != 1) {
    rows += blocks->capacity();
    // A stream goes through the panels in the order of their memory.
    if (!plan.streams)
      panelsPerGroup = std::clamp<int64_t>(
          kernel.target.cacheBytes / (emit.typical(rows) * width * 4), 1,
          emit.typical(emit.ceilDiv(roles.extents[roles.column], width)));
  }
  sums = emit.scratch(roles.sumType(), {rows, panelsPerGroup * width});
}

void ContractionBuilder::cutIntoParts() {
  for (unsigned loop : roles.sums) {
    Poly count = emit.ceilDiv(roles.extents[loop], strideOf(loop));
    if (count != 1 || (depthLoops.empty() && loop == roles.sums.back())) {
      depthLoops.push_back(loop);
      steps.push_back(count);
    }
  }
  // A long sum would push the rows out of the cache, and lose digits.
  constexpr int64_t partSteps = 768, maxSteps = partSteps * 3 / 2;
  partSize = steps[0];
  if (product(steps).constant().value_or(maxSteps + 1) <= maxSteps)
    return;
  int64_t limit = std::max<int64_t>(
      1, partSteps / emit.typical(product(ArrayRef(steps).drop_front())));
  // A decoder is cheapest where parts do not cut its words and its groups.
  int64_t grain = roles.decoder() && steps.size() == 1 ? 32 : 1;
  partSize = limit;
  if (std::optional<int64_t> count = steps[0].constant())
    partSize = grain * evenStretch(llvm::divideCeilSigned(*count, grain),
                                   limit / grain);
  parts = emit.max(emit.ceilDiv(steps[0], partSize), 1);
}

int64_t ContractionBuilder::wantedRows() const {
  Value lhs = roles.lhs().get();
  int64_t bytes = elementBytes(plan.typeOf(roles.lhs()));
  int64_t depth = emit.typical(roles.count(roles.sums));
  int64_t columns = emit.typical(roles.extents[roles.column]);
  // Windows overlap, so a row may add fewer elements than it reads.
  int64_t perRow = std::clamp<int64_t>(
      emit.typical(product(sizesOf(lhs))) /
          emit.typical(roles.count(roles.rows) * roles.count(roles.batches)),
      1, depth);
  if (Gate::of(roles.op))
    perRow = depth;
  if (parts != 1 && steps.size() == 1)
    perRow = std::min(perRow, *partSize.constant() * plan.depth);
  int64_t cache = kernel.target.cacheBytes;
  // If all panels stay in the cache, short blocks write the result in order.
  constexpr int64_t minRows = 24, shortBlockBytes = 24 << 10;
  if (depth * columns * bytes <= cache / 2 && !plan.decodesPanels)
    return std::max(minRows, shortBlockBytes / ((perRow + columns) * bytes));
  // Otherwise each block reads or decodes all panels, so there should be few.
  return std::max(2 * minRows, cache * 3 / 4 / (perRow * bytes));
}

/// For staged rows.
Patch ContractionBuilder::loopsOf(const Patch &patch) const {
  Patch loops{Sizes(roles.extents.size()), roles.extents};
  for (auto [loop, first, count] :
       llvm::zip(llvm::concat<const unsigned>(roles.batches, roles.rows),
                 patch.first, patch.counts)) {
    loops.first[loop] = first;
    loops.counts[loop] = count;
  }
  return loops;
}

Patch ContractionBuilder::loopsOf(const PanelPart &panel,
                                  const Poly &partExtent) {
  Patch loops{Sizes(roles.extents.size()), roles.extents};
  for (auto [loop, first] : llvm::zip(roles.batches, block.first)) {
    loops.first[loop] = first;
    loops.counts[loop] = 1;
  }
  loops.first[roles.column] = panel.firstColumn;
  loops.counts[roles.column] =
      llvm::alignTo(panel.columns, kernel.target.lanesOf(roles.sumType()));
  loops.first[depthLoops[0]] = panel.part * partSize * strideOf(depthLoops[0]);
  loops.counts[depthLoops[0]] = partExtent;
  return loops;
}

Indices ContractionBuilder::loopsAt(const Poly &row) {
  Indices loops(roles.extents.size());
  for (auto [loop, first] : llvm::zip(roles.batches, block.first))
    loops[loop] = {first};
  size_t firstRow = roles.batches.size();
  Indices rows =
      plan.isInPlace
          ? emit.space.delinearize(block.first.back() + row,
                                   roles.extentsOf(roles.rows))
          : emit.space.delinearize(row, ArrayRef(block.counts).slice(firstRow));
  for (auto [i, loop] : llvm::enumerate(roles.rows))
    loops[loop] = {rows[i].base +
                   (plan.isInPlace ? 0 : block.first[firstRow + i])};
  return loops;
}

/// In the type that the tile multiplies in.
Value ContractionBuilder::factor(Evaluator &evaluator, OpOperand &operand,
                                 const Indices &at, int64_t lanes) {
  Value element;
  if (weights && &operand == &roles.rhs() &&
      (lanes == 1 || at[packed.layout.grouped].step == 0 ||
       weights->bits == 8)) {
    Real real = decode(kernel, *weights, at, lanes);
    if (!plan.step && kernel.skipsRoundings)
      return real;
    element = real.as(getElementTypeOrSelf(operand.get()));
    element = plan.step ? kernel.withCheapRounding(element) : element;
  } else {
    element = evaluator.element(operand.get(), at, lanes);
  }
  if (plan.step)
    return element;
  if (Operation *cast = roles.castOf(operand))
    element = evaluator.onLanes(*cast, {element}, lanes);
  if (roles.sumType().isFloat())
    return Real(emit.builder, element).as(roles.sumType());
  return element;
}

/// Computes what `loops` read of a factor into a buffer.
void ContractionBuilder::copy(OpOperand &operand, const Patch &loops,
                              StoredTensor &to) {
  Patch box = loops.through(roles.map(operand), emit.space);
  to.origin = box.first;
  auto elements = [&](Evaluator &evaluator, const Indices &at, int64_t lanes) {
    if (!routes || &operand != &roles.lhs())
      return factor(evaluator, operand, at, lanes);
    if (lanes == 1 || at[0].step == 0)
      return factor(evaluator, operand, unsorted(at), lanes);
    return emit.gather(lanes, [&](int64_t i) {
      return factor(evaluator, operand, unsorted(laneOf(at, i)), 1);
    });
  };
  kernel.fill(to, box.counts, elements);
}

Value ContractionBuilder::left(Indices loops) {
  if (!plan.isInPlace) {
    Indices at = indicesOf(roles.lhs(), loops, 1);
    return plan.step ? emit.loadWords(staged, at, 1) : emit.load(staged, at, 1);
  }
  loops = unsorted(loops);
  loops[roles.sums.back()].step = plan.depth > 1;
  Evaluator evaluator = kernel.evaluator();
  Value value = factor(evaluator, roles.lhs(),
                       indicesOf(roles.lhs(), loops, plan.depth), plan.depth);
  return plan.step ? asWords(emit.builder, value) : value;
}

Value ContractionBuilder::right(const Indices &loops, int64_t lanes) {
  Indices at = indicesOf(roles.rhs(), loops, lanes);
  if (plan.step)
    return emit.loadWords(plan.decodesPanels ? decoded : packed, at, lanes);
  Evaluator evaluator = kernel.evaluator();
  return plan.decodesPanels ? emit.load(decoded, at, lanes)
                            : factor(evaluator, roles.rhs(), at, lanes);
}

void ContractionBuilder::build() {
  for (Operation &op : *roles.op->getBlock())
    if (isNamedOp(&op)) {
      StoredTensor normalized = kernel.computeRows(&op);
      kernel.inputs[op.getResult(0)] = normalized;
    }
  Poly panels = emit.ceilDiv(roles.extents[roles.column], plan.panelWidth);
  if (std::optional<Gate> gate = Gate::of(roles.op)) {
    routes.emplace(kernel, *gate);
    return routes->shareOut(panels, blocks->largest().back(),
                            [&](const Patch &rows, const Interval &share) {
                              block = rows;
                              buildBlock(share);
                            });
  }
  emit.shareOut(blocks->count(), panels,
                [&](const Poly &number, const Interval &share) {
                  block = blocks->at(number);
                  buildBlock(share);
                });
}

/// For the rows of the block.
void ContractionBuilder::computeRowTensors() {
  if (!roles.slides().empty() || routes)
    return;
  auto numberOf = [&](const Poly &row) {
    Poly number;
    Indices loops = loopsAt(row);
    for (unsigned loop :
         llvm::concat<const unsigned>(roles.batches, roles.rows))
      number = number * roles.extents[loop] + loops[loop].base;
    return number;
  };
  llvm::DenseSet<Value> ofRows = rowTensorsOf(roles);
  for (auto op : roles.op->getBlock()->getOps<linalg::GenericOp>()) {
    Value tensor = op.getResult(0);
    if (!ofRows.contains(tensor) || onlyMoves(op))
      continue;
    StoredTensor stored =
        emit.scratch(getElementTypeOrSelf(tensor), sizesOf(tensor));
    emit.loop(product(block.counts), [&](const Poly &row) {
      Indices at = emit.space.delinearize(numberOf(row), stored.sizes);
      Evaluator evaluator(emit, kernel.inputs, 4 * kernel.target.lanes);
      emit.store(evaluator.element(tensor, at, 1), stored, at, 1);
    });
    kernel.inputs[tensor] = stored;
  }
}

void ContractionBuilder::buildBlock(const Interval &panels) {
  computeRowTensors();
  if (!plan.isInPlace)
    copy(roles.lhs(), loopsOf(block), staged);
  auto offsetAt = [&](unsigned loop, const Poly &index) {
    Indices loops = loopsAt(0);
    loops[loop] = {index};
    return emit.offset(packed, indicesOf(roles.rhs(), loops, 1), 1)->base;
  };
  Poly start = offsetAt(roles.column, 0);
  PanelSweep{roles.extents[roles.column],
             plan.panelWidth,
             panelsPerGroup,
             parts,
             start,
             offsetAt(roles.column, plan.panelWidth) - start,
             offsetAt(depthLoops[0], partSize * strideOf(depthLoops[0])) -
                 start}
      .build(emit, panels, [&](const PanelPart &panel) { buildPanel(panel); });
}

void ContractionBuilder::buildPanel(const PanelPart &panel) {
  Poly firstStep = panel.part * partSize;
  auto loopsAtDepth = [&](const Poly &row, ArrayRef<Poly> depth) {
    Indices loops = loopsAt(row);
    for (auto [loop, index] : llvm::zip(depthLoops, depth))
      loops[loop] = {(index + (loop == depthLoops[0] ? firstStep : 0)) *
                     strideOf(loop)};
    return loops;
  };
  auto sumsAt = [&](const Poly &firstRow, const Poly &row) -> Indices {
    if (parts == 1)
      return {{row}, {0}};
    return {{firstRow + row}, {panel.inGroup}};
  };
  // What this part has of `total`, where each has `stride` for a step.
  auto ownShare = [&](const Poly &total, int64_t stride) {
    if (parts == 1 || parts * partSize * stride == total)
      return parts == 1 ? total : partSize * stride;
    return emit.min(total - firstStep * stride, partSize * stride);
  };
  if (plan.decodesPanels)
    copy(roles.rhs(),
         loopsOf(panel, ownShare(roles.extents[depthLoops[0]],
                                 strideOf(depthLoops[0]))),
         decoded);

  Product tiles;
  tiles.sumType = roles.sumType();
  tiles.step = plan.step;
  if (!plan.step && !plan.decodesPanels)
    tiles.stepsAtOnce = packed.layout.groupSize;
  tiles.rows = blocks->sizeOf(block);
  if (!routes)
    tiles.rowCases = blocks->cases();
  // Where keys have few rows each, many have one.
  tiles.typicalRows = routes && plan.streams ? 1 : plan.typicalRows;
  tiles.columns = panel.columns;
  tiles.depths = steps;
  tiles.depths[0] = ownShare(steps[0], 1);
  tiles.left = [&](const Poly &row, ArrayRef<Poly> depth) {
    return left(loopsAtDepth(row, depth));
  };
  tiles.right = [&](const Lanes &columns, ArrayRef<Poly> depth) {
    Indices loops = loopsAtDepth(0, depth);
    loops[roles.column] = Index{panel.firstColumn} + columns.index;
    auto load = [&] { return right(loops, columns.count); };
    return plan.streams ? emit.streaming(load) : load();
  };
  tiles.sums = sums;
  tiles.sumsAt = sumsAt;
  tiles.continues = emit.isAtMost(1, panel.part);
  tiles.afterTile = [&](const Poly &firstRow, const Poly &count) {
    emit.when(emit.isAtMost(parts - 1, panel.part), [&] {
      emit.loop(count, [&](const Poly &row) {
        finishRow(firstRow + row, sumsAt(firstRow, row), panel);
      });
    });
  };
  tiles.nextMemory = plan.streams ? Value() : packed.memory;
  tiles.nextOffset = panel.nextOffset;
  tiles.nextWidth = plan.panelWidth * plan.depth / packed.layout.groupSize;
  tiles.build(kernel);
}

void ContractionBuilder::finishRow(const Poly &row, const Indices &sumsAt,
                                   const PanelPart &panel) {
  Indices loops = unsorted(loopsAt(row));
  auto finishRun = [&](const Lanes &run) {
    loops[roles.column] = Index{panel.firstColumn} + run.index;
    finishSum(kernel, roles, loops, run.count,
              emit.load(sums, {sumsAt[0], sumsAt[1] + run.index}, run.count));
  };
  int64_t lanes = kernel.target.lanesOf(roles.sumType());
  if (!panel.validColumns.constant())
    return emit.runs(panel.validColumns, lanes, finishRun);
  // Short registers are narrowed in pairs, by one instruction.
  if (kernel.target.lanes < 16 &&
      elementBytes(getElementTypeOrSelf(kernel.result())) < 4)
    lanes *= 2;
  for (int64_t first = 0; first < panel.columns; first += lanes)
    finishRun(Lanes::from(first, std::min(lanes, panel.columns - first)));
}

static bool fitsTile(up::GroupOp group) {
  constexpr int64_t maxStretch = 4;
  std::optional<Reduction> roles = Reduction::of(anchorOf(group));
  int64_t stretch = group.getParametersAttr()[0];
  return roles && !roles->isWindow() && stretch >= 1 && stretch <= maxStretch;
}

const Descriptor compiler::tileKernel = {
    fitsTile,
    [](const Kernel &kernel) { ContractionBuilder(kernel).build(); },
    columnDimension,
    /*numStaged=*/1,
    [](up::GroupOp group, OpOperand &operand, const Symbols &symbols) {
      return Packing{TilePlan(group, symbols).packed(operand)};
    },
    /*decodes=*/true,
    /*computesRows=*/true};
