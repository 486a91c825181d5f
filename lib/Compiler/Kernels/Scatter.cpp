// The kernel for a generic whose gate scatters. Each thread starts a part of
// the result, and then applies the terms that land there, in their order.

#include "IR/Gate.h"
#include "Kernels/Blocks.h"
#include "Kernels/Descriptor.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using Values = Emitter::Values;

namespace {

class ScatterBuilder {
public:
  explicit ScatterBuilder(const Kernel &kernel);
  void build();

private:
  /// Whether `key` is in `range`.
  Value isIn(Value key, const Interval &range);
  Value asIndex(Value key);
  /// Runs `body` in loops over the dimensions between the keyed one and `last`.
  void betweenKeyAndLast(function_ref<void()> body);
  void update(Evaluator &evaluator, ArrayRef<Index> at, int64_t lanes,
              ValueRange inputs = {});
  void applyRows(const Interval &owned);
  void applyElements(unsigned along, const Lanes &run);

  const Kernel &kernel;
  Emitter &emit;
  Gate gate;
  Sizes extents;
  /// The loop over the terms, which follows those of the result.
  unsigned terms;
  /// The innermost dimension after the keyed one that has several elements.
  std::optional<unsigned> last;
  /// Whether all elements along the dimensions after the keyed one share a key.
  bool movesRows = true;
  /// Where the code being written is.
  Indices loops;
};

} // namespace

ScatterBuilder::ScatterBuilder(const Kernel &kernel)
    : kernel(kernel), emit(kernel.emit),
      gate(*Gate::of(anchorOf(kernel.group))), extents(loopSizes(gate.op)),
      terms(extents.size() - 1), loops(extents.size()) {
  for (unsigned i = gate.loop + 1; i < terms; ++i) {
    if (extents[i] == 1)
      continue;
    last = i;
    movesRows &= !gate.map(gate.begin).isFunctionOfDim(i);
  }
  movesRows &= last.has_value();
}

Value ScatterBuilder::asIndex(Value key) {
  return arith::IndexCastOp::create(emit.builder, emit.builder.getIndexType(),
                                    key);
}

Value ScatterBuilder::isIn(Value key, const Interval &range) {
  return arith::CmpIOp::create(
      emit.builder, arith::CmpIPredicate::ult,
      arith::SubIOp::create(emit.builder, key, emit.index(range.begin)),
      emit.index(range.end - range.begin));
}

void ScatterBuilder::betweenKeyAndLast(function_ref<void()> body) {
  ArrayRef<Poly> sizes =
      ArrayRef(extents).take_front(*last).drop_front(gate.loop + 1);
  emit.loop(product(sizes), [&](const Poly &i) {
    llvm::copy(emit.space.delinearize(i, sizes), &loops[gate.loop + 1]);
    body();
  });
}

void ScatterBuilder::update(Evaluator &evaluator, ArrayRef<Index> at,
                            int64_t lanes, ValueRange inputs) {
  ArrayRef<Index> element = at.drop_back();
  Value sofar = emit.load(kernel.output, element, lanes);
  emit.store(evaluator.iteration(gate.op, at, sofar, lanes, inputs),
             kernel.output, element, lanes);
}

/// Lists a batch of this thread's terms first, since a branch for each would be
/// mispredicted, and the rows could not be fetched at the same time.
void ScatterBuilder::applyRows(const Interval &owned) {
  constexpr int64_t batch = 256;
  ImplicitLocOpBuilder &builder = emit.builder;
  StoredTensor list = emit.scratch(builder.getIndexType(), {batch, 2});
  auto note = [&](const Poly &term, ValueRange count) -> Values {
    loops[terms] = {term};
    Value key = asIndex(kernel.evaluator().operandElement(
        gate.begin->get(), gate.map(gate.begin), loops, 1));
    Index place{emit.bind(count[0], batch)};
    emit.store(emit.index(term), list, {place, {0}}, 1);
    emit.store(key, list, {place, {1}}, 1);
    return {
        arith::AddIOp::create(builder, count[0],
                              arith::IndexCastUIOp::create(
                                  builder, key.getType(), isIn(key, owned)))};
  };
  // What is left of a dynamic size goes one by one, so it has to be short.
  int64_t width = kernel.target.lanes * (extents[*last].constant() ? 4 : 1);
  auto apply = [&](const Poly &place) {
    for (auto [i, loop] : llvm::enumerate(std::array{terms, gate.loop}))
      loops[loop] = {emit.bind(emit.load(list, {{place}, {int64_t(i)}}, 1),
                               extents[loop])};
    betweenKeyAndLast([&] {
      emit.runs(extents[*last], width, [&](const Lanes &run) {
        loops[*last] = run.index;
        Evaluator evaluator = kernel.evaluator();
        update(evaluator, loops, run.count);
      });
    });
  };
  emit.loop(emit.ceilDiv(extents[terms], batch), [&](const Poly &i) {
    Interval range{i * batch, emit.min((i + 1) * batch, extents[terms])};
    emit.loop(emit.bind(emit.loop(range, emit.index(0), note)[0], batch + 1),
              apply);
  });
}

/// Computes keys and terms as vectors. Lanes may have equal keys, so they are
/// applied in turn.
void ScatterBuilder::applyElements(unsigned along, const Lanes &run) {
  loops[along] = run.index;
  Evaluator evaluator = kernel.evaluator();
  Values inputs =
      llvm::map_to_vector(gate.op.getDpsInputOperands(), [&](OpOperand *input) {
        return evaluator.operandElement(input->get(), gate.map(input), loops,
                                        run.count);
      });
  for (int64_t lane = 0; lane < run.count; ++lane) {
    Values own = llvm::map_to_vector(
        inputs, [&](Value input) { return emit.lane(input, lane); });
    Value key = asIndex(own[gate.begin->getOperandNumber()]);
    emit.when(isIn(key, {0, extents[gate.loop]}), [&] {
      Indices at = laneOf(loops, lane);
      at[gate.loop] = {emit.bind(key, extents[gate.loop])};
      update(evaluator, at, 1, own);
    });
  }
}

void ScatterBuilder::build() {
  constexpr int64_t lanes = 8, minSharedRow = 16;
  Sizes sizes = kernel.output.sizes;
  ArrayRef<Poly> outer = ArrayRef(sizes).take_front(gate.loop);
  // Threads share the rows or the columns, in parts of `grain`.
  unsigned cut = movesRows ? gate.loop : last.value_or(gate.loop);
  int64_t row = emit.typical(product(ArrayRef(sizes).drop_front(cut + 1)));
  bool isCut = movesRows ? row >= minSharedRow : last.has_value();
  int64_t grain = movesRows ? 1 : lanes;

  auto buildPart = [&](const Poly &block, const Interval &share) {
    Patch part{Sizes(sizes.size()), sizes};
    for (auto [i, index] :
         llvm::enumerate(emit.space.delinearize(block, outer))) {
      loops[i] = index;
      part.first[i] = index.base;
      part.counts[i] = 1;
    }
    Interval owned{0, sizes[cut]};
    if (isCut) {
      owned = {share.begin * grain, emit.min(share.end * grain, sizes[cut])};
      part.first[cut] = owned.begin;
      part.counts[cut] =
          emit.bind(emit.index(owned.end - owned.begin), sizes[cut] + 1);
    }
    kernel.fill(kernel.output, part.first, part.counts,
                [&](Evaluator &evaluator, const Indices &at, int64_t count) {
                  return evaluator.element(gate.op.getOutputs()[0], at, count);
                });
    if (movesRows)
      return applyRows(owned);
    if (!last)
      return emit.runs(extents[terms], lanes,
                       [&](const Lanes &run) { applyElements(terms, run); });
    emit.loop(extents[terms], [&](const Poly &term) {
      loops[terms] = {term};
      betweenKeyAndLast([&] {
        emit.runs(sizes[cut], lanes, share,
                  [&](const Lanes &run) { applyElements(cut, run); });
      });
    });
  };
  emit.shareOut(product(outer), isCut ? emit.ceilDiv(sizes[cut], grain) : 1,
                buildPart);
}

static bool fitsScatter(up::GroupOp group) {
  Operation *anchor = anchorOf(group);
  return isScatter(anchor) &&
         anchor->getResult(0) == group.getBody()->back().getOperand(0);
}

const Descriptor compiler::scatterKernel = {
    fitsScatter,
    [](const Kernel &kernel) { ScatterBuilder(kernel).build(); },
    /*vectorDimension=*/nullptr,
    /*numStaged=*/3,
    /*pack=*/nullptr,
    /*decodes=*/false,
    /*computesRows=*/false,
    /*isRowMajor=*/true};
