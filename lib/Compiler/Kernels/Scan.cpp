// The kernel for scans. Vectors run across lines that lie side by side, or else
// along one line. Floats are added and multiplied in order, as in eager.

#include "Kernels/Integer.h"
#include "Kernels/Lines.h"
#include "Kernels/Math.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using Values = Emitter::Values;

namespace {

/// Its state is a number, a complex one, or a number and its position.
class ScanBuilder {
public:
  explicit ScanBuilder(const Kernel &kernel);
  void build();

private:
  bool compares() const { return combiner >= Combiner::Max; }
  /// Sums and products of floats keep eager's bits that way, and products of
  /// integers are slow in vectors.
  bool goesInOrder() const {
    return combiner == Combiner::Sum ? wide.isFloat()
                                     : combiner <= Combiner::ComplexProduct;
  }
  bool findsPosition() const { return combiner >= Combiner::ArgMax; }
  bool findsLargest() const {
    return combiner == Combiner::Max || combiner == Combiner::ArgMax;
  }

  TypedAttr neutralNumber() const;
  Values neutral(int64_t lanes) const;
  Value overtakes(Value earlier, Value later) const;
  Values combine(ValueRange earlier, ValueRange later) const;
  Values read(const Indices &at, int64_t lanes) const;
  void write(const Indices &at, int64_t lanes, ValueRange state) const;

  Values lane(ValueRange vectors, int64_t number) const;
  Values spread(ValueRange scalars, int64_t lanes) const;
  Values scanInOrder(Values state, ValueRange vectors, int64_t lanes) const;
  Values scanByDoubling(Values vectors, int64_t lanes) const;
  Values scanRun(const Indices &at, int64_t lanes, ValueRange state) const;
  void scanAlong(ArrayRef<Indices> some) const;
  void scanInPairs() const;
  void scanAcross(unsigned dimension, int64_t width) const;

  const Kernel &kernel;
  Emitter &emit;
  Lines lines;
  Combiner combiner;
  bool isUnsigned;
  /// Of the input, and of the state.
  Type element, wide;
};

} // namespace

ScanBuilder::ScanBuilder(const Kernel &kernel)
    : kernel(kernel), emit(kernel.emit), lines(kernel),
      combiner(*combinerOf(cast<ScanOp>(lines.op))),
      isUnsigned(cast<ScanOp>(lines.op).getIsUnsigned()),
      element(getElementTypeOrSelf(lines.op->getOperand(0))), wide(element) {
  if (combiner == Combiner::LogSumExp || (element.isF32() && !compares()))
    wide = emit.builder.getF64Type();
  else if (element.isF16() || element.isBF16())
    wide = emit.builder.getF32Type();
}

TypedAttr ScanBuilder::neutralNumber() const {
  Builder &builder = emit.builder;
  if (combiner == Combiner::Sum)
    return builder.getZeroAttr(wide);
  if (combiner == Combiner::Product || combiner == Combiner::ComplexProduct)
    return builder.getOneAttr(wide);
  bool isLowest = findsLargest() || combiner == Combiner::LogSumExp;
  if (wide.isFloat())
    return builder.getFloatAttr(wide, isLowest ? -HUGE_VAL : HUGE_VAL);
  unsigned bits = wide.getIntOrFloatBitWidth();
  APInt lowest = isUnsigned ? APInt::getZero(bits) : APInt::getSignMask(bits);
  return builder.getIntegerAttr(wide, isLowest ? lowest : ~lowest);
}

Values ScanBuilder::neutral(int64_t lanes) const {
  Values state;
  auto add = [&](TypedAttr number) {
    state.push_back(
        emit.spread(arith::ConstantOp::create(emit.builder, number), lanes));
  };
  add(neutralNumber());
  if (findsPosition())
    add(emit.builder.getI64IntegerAttr(0));
  if (combiner == Combiner::ComplexProduct)
    add(emit.builder.getZeroAttr(wide));
  return state;
}

Value ScanBuilder::overtakes(Value earlier, Value later) const {
  Value high = findsLargest() ? later : earlier,
        low = findsLargest() ? earlier : later;
  if (!wide.isFloat())
    return arith::CmpIOp::create(emit.builder,
                                 isUnsigned ? arith::CmpIPredicate::uge
                                            : arith::CmpIPredicate::sge,
                                 high, low);
  Value isNan = arith::CmpFOp::create(emit.builder, arith::CmpFPredicate::UNO,
                                      later, later);
  return emit.either(isNan, arith::CmpFOp::create(emit.builder,
                                                  arith::CmpFPredicate::OGE,
                                                  high, low));
}

static Real logSumExp(const Real &a, const Real &b) {
  using Predicate = arith::CmpFPredicate;
  Real high = a.select(Predicate::OLT, b, b, a),
       low = a.select(Predicate::OLT, b, a, b);
  // Equal infinities have no difference.
  Real gap = low.select(Predicate::OEQ, high, low.like(0), low - high);
  Real share = gap.apply<math::ExpOp>(), sum = share + 1.0;
  // log1p has no vector form. The last term is what rounding took from the sum.
  return high + (sum.apply<math::LogOp>() + (share - (sum - 1.0)) / sum);
}

Values ScanBuilder::combine(ValueRange earlier, ValueRange later) const {
  ImplicitLocOpBuilder &builder = emit.builder;
  Value a = earlier[0], b = later[0];
  if (compares()) {
    Integer wins(emit, overtakes(a, b));
    Values state;
    for (auto [old, now] : llvm::zip(earlier, later))
      state.push_back(wins.select(now, old));
    return state;
  }
  if (!wide.isFloat())
    return {combiner == Combiner::Sum ? Integer(emit, a) + b
                                      : Integer(emit, a) * b};
  // Not a Real, which would fuse with a product before the scan.
  if (combiner == Combiner::Sum)
    return {arith::AddFOp::create(builder, a, b)};
  if (combiner == Combiner::Product)
    return {arith::MulFOp::create(builder, a, b)};
  Real re(builder, a);
  if (combiner == Combiner::LogSumExp)
    return {logSumExp(re, {builder, b})};
  Real im(builder, earlier[1]);
  return {re * b - im * later[1], re * later[1] + im * b};
}

Values ScanBuilder::read(const Indices &at, int64_t lanes) const {
  Values state = lines.read(at, lanes);
  for (Value &part : state)
    part = Real(emit.builder, part).as(wide);
  if (findsPosition()) {
    Integer position(emit,
                     kernel.evaluator().indexLanes(at[lines.axis], lanes));
    state.push_back(emit.spread(position.as(emit.builder.getI64Type()), lanes));
  }
  return state;
}

void ScanBuilder::write(const Indices &at, int64_t lanes,
                        ValueRange state) const {
  if (findsPosition())
    return lines.write(at, lanes, state[1]);
  lines.write(at, lanes, llvm::map_to_vector(state, [&](Value part) -> Value {
                return Real(emit.builder, part).as(element);
              }));
}

Values ScanBuilder::lane(ValueRange vectors, int64_t number) const {
  return llvm::map_to_vector(
      vectors, [&](Value part) { return emit.lane(part, number); });
}

Values ScanBuilder::spread(ValueRange scalars, int64_t lanes) const {
  return llvm::map_to_vector(
      scalars, [&](Value part) { return emit.spread(part, lanes); });
}

Values ScanBuilder::scanInOrder(Values state, ValueRange vectors,
                                int64_t lanes) const {
  SmallVector<Values> states;
  for (int64_t i = 0; i < lanes; ++i)
    states.push_back(state = combine(state, lane(vectors, i)));
  if (lanes > 1)
    for (size_t part = 0; part < state.size(); ++part)
      state[part] =
          emit.gather(lanes, [&](int64_t i) { return states[i][part]; });
  return state;
}

/// Each step doubles the number of lanes that a lane has taken in.
Values ScanBuilder::scanByDoubling(Values vectors, int64_t lanes) const {
  for (int64_t distance = 1; distance < lanes; distance *= 2) {
    auto order =
        llvm::to_vector(llvm::seq(lanes - distance, 2 * lanes - distance));
    Values shifted = neutral(lanes);
    for (auto [part, own] : llvm::zip(shifted, vectors))
      part = vector::ShuffleOp::create(emit.builder, part, own, order);
    vectors = combine(shifted, vectors);
  }
  return vectors;
}

/// Scans one vector along a line. All lanes of `state` are the same, unless it
/// goes in order and is a scalar.
Values ScanBuilder::scanRun(const Indices &at, int64_t lanes,
                            ValueRange state) const {
  Values vectors = read(at, lanes);
  if (goesInOrder()) {
    vectors = scanInOrder(state, vectors, lanes);
    write(at, lanes, vectors);
    return lane(vectors, lanes - 1);
  }
  auto scan = [&] {
    Values own = scanByDoubling(vectors, lanes);
    Values all = combine(state, own);
    write(at, lanes, all);
    // A cheap step is repeated, so that the next one waits for no shuffle.
    return combiner == Combiner::LogSumExp
               ? spread(lane(all, lanes - 1), lanes)
               : combine(state, spread(lane(own, lanes - 1), lanes));
  };
  if (!compares() || lanes < kernel.target.lanesOf(wide))
    return scan();
  // In most vectors no lane has a new extreme, or each has.
  auto order = llvm::to_vector(llvm::seq(lanes - 1, 2 * lanes - 1));
  auto unlessSteady = [&] {
    Value before =
        vector::ShuffleOp::create(emit.builder, state[0], vectors[0], order);
    return emit.choose(
        Integer(emit, overtakes(before, vectors[0]))
            .reduce(vector::CombiningKind::AND),
        [&] {
          return write(at, lanes, vectors),
                 spread(lane(vectors, lanes - 1), lanes);
        },
        scan);
  };
  return emit.choose(Integer(emit, overtakes(state[0], vectors[0]))
                         .reduce(vector::CombiningKind::OR),
                     unlessSteady,
                     [&] { return write(at, lanes, state), Values(state); });
}

void ScanBuilder::scanAlong(ArrayRef<Indices> some) const {
  Poly first = 0;
  Values states;
  for (size_t i = 0; i < some.size(); ++i)
    llvm::append_range(states, neutral(1));
  size_t parts = states.size() / some.size();
  auto scanRuns = [&](const Poly &count, int64_t lanes) {
    states = emit.loop(
        {0, count}, spread(states, goesInOrder() ? 1 : lanes),
        [&](const Poly &i, ValueRange sofar) {
          Index position = Lanes::from(first + i * lanes, lanes).index;
          Values next;
          for (const Indices &line : some)
            llvm::append_range(next, scanRun(lines.at(line, position), lanes,
                                             sofar.slice(next.size(), parts)));
          return next;
        });
    states = lane(states, 0);
    first += count * lanes;
  };
  int64_t width = kernel.target.lanesOf(goesInOrder() ? element : wide);
  // Its steps are so long that only several registers keep the CPU busy.
  if (combiner == Combiner::LogSumExp)
    width *= 4;
  auto [whole, rest] = emit.space.divide(lines.resultLength, width);
  scanRuns(whole, width);
  if (rest.constant() > 0)
    scanRuns(1, *rest.constant());
  else
    scanRuns(rest, 1);
}

/// While one line waits for its last sum, the other can go on.
void ScanBuilder::scanInPairs() const {
  Poly count = product(lines.counts);
  emit.shareOut(
      emit.ceilDiv(count, 2), 1, [&](const Poly &i, const Interval &) {
        scanAlong({emit.space.delinearize(2 * i, lines.counts),
                   emit.space.delinearize(emit.min(2 * i + 1, count - 1),
                                          lines.counts)});
      });
}

void ScanBuilder::scanAcross(unsigned dimension, int64_t width) const {
  Sizes others = lines.counts;
  Poly columns = std::exchange(others[dimension], 1);
  emit.shareOut(product(others), emit.ceilDiv(columns, width),
                [&](const Poly &number, const Interval &share) {
                  Indices line = emit.space.delinearize(number, others);
                  emit.runs(columns, width, share, [&](const Lanes &run) {
                    line[dimension] = run.index;
                    emit.loop({0, lines.resultLength}, neutral(run.count),
                              [&](const Poly &i, ValueRange sofar) {
                                Indices at = lines.at(line, {i});
                                Values state =
                                    combine(sofar, read(at, run.count));
                                write(at, run.count, state);
                                return state;
                              });
                  });
                });
}

void ScanBuilder::build() {
  lines.require(lines.inputLength, lines.resultLength, lines.resultLength,
                "a scan must keep the length of its lines");
  unsigned dimension = innermostDimension(lines.op);
  // Two vectors hide more latency, and fill a line of the cache.
  int64_t width = 2 * kernel.target.lanes;
  if (dimension != lines.axis && (lines.readsAlong(dimension, width) ||
                                  !lines.readsAlong(lines.axis, width)))
    return scanAcross(dimension, width);
  if (goesInOrder() && emit.typical(product(lines.counts)) >= width)
    return scanInPairs();
  lines.shareOut([&](const Indices &line) { scanAlong(line); });
}

const Descriptor compiler::scanKernel = describeLines<ScanOp>(
    [](const Kernel &kernel) { ScanBuilder(kernel).build(); });
