// The kernel for matmuls and direct convolutions: blocks of rows, times panels.

#include "Kernels/Blocks.h"
#include "Kernels/Math.h"
#include "Kernels/Product.h"

using namespace mlir;
using namespace upraise::compiler;

namespace {

class ContractionBuilder {
public:
  explicit ContractionBuilder(const Kernel &kernel);
  void build();

private:
  void orderSums();
  int64_t wantedRows() const;
  Patch loopsOf(const Patch &block) const;
  Indices indicesOf(OpOperand &operand, ArrayRef<Index> loops, int64_t lanes) {
    // Only the column differs between lanes, and maps take it as it is.
    return *emit.space.apply(roles.map(operand), loops, lanes);
  }
  /// The loops at a row of the present block, and at the start of the others.
  Indices loopsAt(const Poly &row);
  Value asFactor(unsigned operand, Value element, int64_t lanes);
  void buildBlock(const Interval &panels);
  void buildPanel(const PanelPart &panel);
  void finishRow(const Poly &row, const Indices &sumsAt,
                 const PanelPart &panel);

  const Kernel &kernel;
  Emitter &emit;
  Reduction roles;
  const StoredTensor &packed;
  /// If not, each block of the left factor is computed into a buffer first.
  bool isInPlace;
  /// The inputs, and that buffer.
  Memory memory;
  /// The outermost sum is cut into `parts` of `partSize` iterations.
  Poly parts = 1, partSize;
  int64_t panelsPerGroup = 1;
  std::optional<Blocks> blocks;
  StoredTensor sums;
  Patch block;
};

} // namespace

ContractionBuilder::ContractionBuilder(const Kernel &kernel)
    : kernel(kernel), emit(kernel.emit), roles(Reduction::in(kernel.group)),
      packed(kernel.inputs.at(roles.rhs().get())),
      isInPlace(roles.stridesInPlace()), memory(kernel.inputs) {
  orderSums();
  // A long sum would push the rows out of the cache, and lose digits.
  constexpr int64_t partSteps = 768, maxSteps = partSteps * 3 / 2;
  partSize = roles.extents[roles.sums[0]];
  if (roles.count(roles.sums).constant().value_or(maxSteps + 1) > maxSteps) {
    int64_t limit = std::max<int64_t>(
        1, partSteps /
               emit.typical(roles.count(ArrayRef(roles.sums).drop_front())));
    Poly extent = partSize;
    partSize =
        extent.constant() ? evenStretch(*extent.constant(), limit) : limit;
    parts = emit.max(emit.ceilDiv(extent, partSize), 1);
  }

  // Rows that are read in place need not make up a box.
  Sizes extents = roles.extentsOf(roles.batches);
  extents.append(isInPlace ? Sizes{roles.count(roles.rows)}
                           : roles.extentsOf(roles.rows));
  blocks.emplace(emit, extents, wantedRows(), roles.batches.size());
  if (!isInPlace) {
    Patch largest = loopsOf({Sizes(extents.size()), blocks->largest()});
    memory[roles.lhs().get()] =
        emit.scratch(getElementTypeOrSelf(roles.lhs().get()),
                     largest.through(roles.map(roles.lhs()), emit.space).counts,
                     roles.stagedLayout());
  }

  int64_t width = packed.layout.panelWidth;
  Poly rows = maxTileRows;
  if (parts != 1) {
    rows += product(blocks->largest());
    panelsPerGroup = std::clamp<int64_t>(
        kernel.target.cacheBytes / (emit.typical(rows) * width * 4), 1,
        emit.typical(emit.ceilDiv(roles.extents[roles.column], width)));
  }
  sums = emit.scratch(roles.sumType(), {rows, panelsPerGroup * width});
}

/// In the order of the packed panel, and without those of one iteration.
void ContractionBuilder::orderSums() {
  auto depthOf = [&](unsigned loop) {
    return llvm::find_if(packed.layout.order, [&](int64_t dimension) {
      return roles.map(roles.rhs()).getDimPosition(dimension) == loop;
    });
  };
  llvm::stable_sort(roles.sums, [&](unsigned a, unsigned b) {
    return std::pair(roles.extents[a] == 1, depthOf(a)) <
           std::pair(roles.extents[b] == 1, depthOf(b));
  });
  while (roles.sums.size() > 1 && roles.extents[roles.sums.back()] == 1)
    roles.sums.pop_back();
}

int64_t ContractionBuilder::wantedRows() const {
  Value lhs = roles.lhs().get();
  int64_t bytes = elementBytes(getElementTypeOrSelf(lhs));
  int64_t depth = emit.typical(roles.count(roles.sums));
  int64_t columns = emit.typical(roles.extents[roles.column]);
  // Windows overlap, so a row may add fewer elements than it reads.
  int64_t perRow = std::clamp<int64_t>(
      emit.typical(product(sizesOf(lhs))) /
          emit.typical(roles.count(roles.rows) * roles.count(roles.batches)),
      1, depth);
  if (parts != 1 && roles.sums.size() == 1)
    perRow = std::min(perRow, *partSize.constant());
  int64_t cache = kernel.target.cacheBytes;
  // If all panels stay in the cache, short blocks write the result in order.
  constexpr int64_t minRows = 24, shortBlockBytes = 24 << 10;
  if (depth * columns * bytes <= cache / 2)
    return std::max(minRows, shortBlockBytes / ((perRow + columns) * bytes));
  // Otherwise each block reads all panels from memory, so there should be few.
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

Indices ContractionBuilder::loopsAt(const Poly &row) {
  Indices loops(roles.extents.size());
  for (auto [loop, first] : llvm::zip(roles.batches, block.first))
    loops[loop] = {first};
  size_t firstRow = roles.batches.size();
  Indices rows = isInPlace
                     ? emit.space.delinearize(block.first.back() + row,
                                              roles.extentsOf(roles.rows))
                     : emit.space.delinearize(
                           row, ArrayRef(blocks->largest()).slice(firstRow));
  for (auto [i, loop] : llvm::enumerate(roles.rows))
    loops[loop] = {rows[i].base + (isInPlace ? 0 : block.first[firstRow + i])};
  return loops;
}

/// With the cast that the op applies to its operand.
Value ContractionBuilder::asFactor(unsigned operand, Value element,
                                   int64_t lanes) {
  Operation *user = *roles.op.getBlock()->getArgument(operand).user_begin();
  if (user->getNumOperands() == 1)
    element = kernel.evaluator().onLanes(*user, {element}, lanes);
  if (roles.sumType().isFloat())
    return Real(emit.builder, element).as(roles.sumType());
  return element;
}

void ContractionBuilder::build() {
  Poly panels =
      emit.ceilDiv(roles.extents[roles.column], packed.layout.panelWidth);
  emit.shareOut(blocks->count(), panels,
                [&](const Poly &number, const Interval &share) {
                  block = blocks->at(number);
                  buildBlock(share);
                });
}

void ContractionBuilder::buildBlock(const Interval &panels) {
  if (!isInPlace) {
    Patch box = loopsOf(block).through(roles.map(roles.lhs()), emit.space);
    StoredTensor &staged = memory[roles.lhs().get()];
    staged.origin = box.first;
    kernel.stage(staged, box.counts, roles.lhs().get());
  }
  auto offsetAt = [&](unsigned loop, const Poly &index) {
    Indices loops = loopsAt(0);
    loops[loop] = {index};
    return emit.offset(packed, indicesOf(roles.rhs(), loops, 1), 1)->base;
  };
  int64_t width = packed.layout.panelWidth;
  Poly start = offsetAt(roles.column, 0);
  PanelSweep{roles.extents[roles.column],
             width,
             panelsPerGroup,
             parts,
             start,
             offsetAt(roles.column, width) - start,
             offsetAt(roles.sums[0], partSize) - start}
      .build(emit, panels, [&](const PanelPart &panel) { buildPanel(panel); });
}

void ContractionBuilder::buildPanel(const PanelPart &panel) {
  Poly firstStep = panel.part * partSize;
  auto loopsAtDepth = [&](const Poly &row, ArrayRef<Poly> depth) {
    Indices loops = loopsAt(row);
    for (auto [loop, index] : llvm::zip(roles.sums, depth))
      loops[loop] = {index};
    loops[roles.sums[0]].base += firstStep;
    return loops;
  };
  auto sumsAt = [&](const Poly &firstRow, const Poly &row) -> Indices {
    if (parts == 1)
      return {{row}, {0}};
    return {{firstRow + row}, {panel.inGroup}};
  };

  Product tiles;
  tiles.sumType = roles.sumType();
  tiles.rows = product(block.counts);
  tiles.rowCases = blocks->cases();
  tiles.columns = panel.columns;
  tiles.depths = roles.extentsOf(roles.sums);
  tiles.depths[0] = parts * partSize == tiles.depths[0]
                        ? partSize
                        : emit.min(tiles.depths[0] - firstStep, partSize);
  tiles.left = [&](const Poly &row, ArrayRef<Poly> depth) {
    Indices at = indicesOf(roles.lhs(), loopsAtDepth(row, depth), 1);
    return asFactor(
        0, Evaluator(emit, memory).element(roles.lhs().get(), at, 1), 1);
  };
  tiles.right = [&](const Lanes &columns, ArrayRef<Poly> depth) {
    Indices loops = loopsAtDepth(0, depth);
    loops[roles.column] = Index{panel.firstColumn} + columns.index;
    Indices at = indicesOf(roles.rhs(), loops, columns.count);
    return asFactor(1, emit.load(packed, at, columns.count), columns.count);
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
  tiles.nextMemory = packed.memory;
  tiles.nextOffset = panel.nextOffset;
  tiles.nextWidth = packed.layout.panelWidth;
  tiles.build(kernel);
}

void ContractionBuilder::finishRow(const Poly &row, const Indices &sumsAt,
                                   const PanelPart &panel) {
  auto finishRun = [&](const Lanes &run) {
    Indices loops = loopsAt(row);
    loops[roles.column] = Index{panel.firstColumn} + run.index;
    Indices at = indicesOf(roles.init(), loops, run.count);
    Value sum = emit.load(sums, {sumsAt[0], sumsAt[1] + run.index}, run.count);
    Value init = kernel.evaluator().element(roles.init().get(), at, run.count);
    Value total = roles.sumType().isFloat()
                      ? Value((Real(emit.builder, sum) + init)
                                  .as(getElementTypeOrSelf(init)))
                      : arith::AddIOp::create(emit.builder, sum,
                                              emit.spread(init, run.count));
    kernel.finish(at, run.count, total);
  };
  int64_t lanes = kernel.target.lanesOf(roles.sumType());
  if (!panel.validColumns.constant())
    return emit.runs(panel.validColumns, lanes, finishRun);
  for (int64_t first = 0; first < panel.columns; first += lanes)
    finishRun(Lanes::from(first, std::min(lanes, panel.columns - first)));
}

void upraise::compiler::buildTile(const Kernel &kernel) {
  ContractionBuilder(kernel).build();
}
