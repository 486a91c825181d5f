// The kernel for a few rows times a factor that is no weight. Packing that
// would take longer than the product, so it passes once, from where it lies.
//
// If it is in order along the sum, vectors run along that, and their lanes are
// added up at the end. Otherwise they run along the columns, as in any tile.

#include "Kernels/Blocks.h"
#include "Kernels/Descriptor.h"
#include "Kernels/Factors.h"
#include "Kernels/Math.h"
#include "Kernels/Product.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using Values = Emitter::Values;

/// The right factor passes once for each so many rows.
constexpr int64_t rowsAtOnce = 192;

namespace {

class DotsBuilder {
public:
  explicit DotsBuilder(const Kernel &kernel);
  void build();

private:
  /// Along which loop whole vectors of the right factor load.
  enum class Order { Depth, Columns, Neither };

  bool loadsVectorsAlong(unsigned loop);
  /// The loops at a row of the present block, and at a term of its sums.
  Indices loopsAt(const Poly &row, const Poly &line, const Index &term);
  /// The same in the present part, for the right factor.
  Indices loopsAt(const Index &term, const Index &column);
  Value factor(OpOperand &operand, const Indices &loops, int64_t count);
  Value left(const Poly &row, const Lanes &terms);

  void stageRows();
  void eachPart(const Interval &panels, int64_t size, Emitter::Body body);
  void eachTile(int64_t vectors,
                function_ref<void(const Poly &row, int64_t count)> body);
  void addDots(const Poly &firstRow, int64_t rows, const Index &columns);
  void addPanel(const Poly &firstColumn, bool isInPlace);
  void addInPlace(const Interval &panels);
  void addProducts(const Interval &panels);
  void buildStrip(const Interval &panels);

  const Kernel &kernel;
  Emitter &emit;
  Reduction roles;
  Type type;
  int64_t lanes;
  /// The longest of the sums. The others count its lines.
  unsigned depth;
  Loops lines;
  Order order;
  /// The columns of a panel, of a strip of panels at most, and of the part of a
  /// panel whose sums run along the depth.
  int64_t width, stripWidth, numDots;
  std::optional<Blocks> blocks;
  StoredTensor staged, panel, sums;
  Value zero;

  // Where the code being written is.
  Patch block;
  Poly line, firstTerm, numTerms;
};

} // namespace

DotsBuilder::DotsBuilder(const Kernel &kernel)
    : kernel(kernel), emit(kernel.emit), roles(Reduction::in(kernel.group)),
      type(roles.sumType()), lanes(kernel.target.lanesOf(type)),
      depth(*llvm::max_element(roles.sums,
                               [&](unsigned a, unsigned b) {
                                 return emit.typical(roles.extents[a]) <
                                        emit.typical(roles.extents[b]);
                               })),
      lines(roles.sums) {
  llvm::erase(lines, depth);
  const Poly &terms = roles.extents[depth],
             &columns = roles.extents[roles.column];
  order = columns != 1 && loadsVectorsAlong(roles.column) ? Order::Columns
          : type.isFloat() && emit.typical(terms) >= 2 * lanes &&
                  loadsVectorsAlong(depth)
              ? Order::Depth
              : Order::Neither;
  width = kernel.target.panelWidth(type, columns.constant());
  numDots = std::min<int64_t>(lanes, 4);
  stripWidth = llvm::alignTo(
      std::min<int64_t>(4096, columns.constant().value_or(INT64_MAX)), width);

  Sizes extents = roles.extentsOf(roles.batches);
  extents.push_back(roles.count(roles.rows));
  blocks.emplace(emit, extents, rowsAtOnce, roles.batches.size());
  // An odd number of lines keeps the rows of a tile out of one cache set.
  auto matrix = [&](const Poly &rows, const Poly &room) {
    int64_t unit = 64 / elementBytes(type);
    std::optional<int64_t> known = room.constant();
    return emit.scratch(
        type, {rows, known ? llvm::alignTo(*known, unit) | unit : room});
  };
  staged = matrix(blocks->capacity(), roles.count(roles.sums));
  sums = matrix(blocks->capacity(), stripWidth);
  panel = emit.scratch(type, {order == Order::Columns ? 64 : 256, width});
  // Adding to -0 changes nothing.
  zero = arith::ConstantOp::create(
      emit.builder, type.isFloat() ? emit.builder.getFloatAttr(type, -0.0)
                                   : emit.builder.getZeroAttr(type));
}

bool DotsBuilder::loadsVectorsAlong(unsigned loop) {
  return !emit.wouldGather(roles.extents, [&](Indices loops) {
    loops[loop] = Lanes::from(loops[loop].base * lanes, lanes).index;
    factor(roles.rhs(), loops, lanes);
  });
}

Indices DotsBuilder::loopsAt(const Poly &row, const Poly &line,
                             const Index &term) {
  Indices loops(roles.extents.size());
  for (auto [loop, first] : llvm::zip(roles.batches, block.first))
    loops[loop] = {first};
  auto spreadOver = [&](const Loops &some, const Poly &position) {
    for (auto [loop, index] : llvm::zip(
             some, emit.space.delinearize(position, roles.extentsOf(some))))
      loops[loop] = index;
  };
  spreadOver(roles.rows, block.first.back() + row);
  spreadOver(lines, line);
  loops[depth] = term;
  return loops;
}

Indices DotsBuilder::loopsAt(const Index &term, const Index &column) {
  Indices loops = loopsAt(0, line, Index{firstTerm} + term);
  loops[roles.column] = column;
  return loops;
}

/// In the type of the sums.
Value DotsBuilder::factor(OpOperand &operand, const Indices &loops,
                          int64_t count) {
  Evaluator evaluator = kernel.evaluator();
  Value element =
      evaluator.operandElement(operand.get(), roles.map(operand), loops, count);
  if (Operation *cast = roles.castOf(operand))
    element = evaluator.onLanes(*cast, {element}, count);
  return emit.spread(element, count);
}

Value DotsBuilder::left(const Poly &row, const Lanes &terms) {
  Index first{line * roles.extents[depth] + firstTerm};
  return emit.load(staged, {{row}, first + terms.index}, terms.count);
}

void DotsBuilder::stageRows() {
  const Poly &terms = roles.extents[depth];
  emit.loop(roles.count(lines), [&](const Poly &number) {
    auto elements = [&](const Indices &at, int64_t count) {
      Index term = at[1] + Index{0 - number * terms};
      return factor(roles.lhs(), loopsAt(at[0].base, number, term), count);
    };
    kernel.fill(staged, {0, number * terms}, {block.counts.back(), terms},
                [&](Evaluator &, const Indices &at, int64_t count) {
                  if (at[0].step == 0)
                    return elements(at, count);
                  return emit.gather(count, [&](int64_t i) {
                    return elements(laneOf(at, i), 1);
                  });
                });
  });
}

/// For each `size` terms in turn, visits all of `panels`.
void DotsBuilder::eachPart(const Interval &panels, int64_t size,
                           Emitter::Body body) {
  const Poly &terms = roles.extents[depth];
  size = std::min(size, terms.constant().value_or(size));
  emit.loop(roles.count(lines), [&](const Poly &number) {
    line = number;
    emit.loop(emit.ceilDiv(terms, size), [&](const Poly &part) {
      firstTerm = part * size;
      numTerms = terms.content() % size == 0
                     ? size
                     : emit.min(terms - firstTerm, size);
      emit.loop(panels, body);
    });
  });
}

/// The last few of a dynamic number of rows go in powers of two.
void DotsBuilder::eachTile(int64_t vectors,
                           function_ref<void(const Poly &, int64_t)> body) {
  const Target &target = kernel.target;
  int64_t height =
      std::min(target.tileRows * target.tileVectors / vectors, maxTileRows);
  const Poly &rows = block.counts.back();
  if (rows.constant())
    return emit.runs(rows, height, [&](const Lanes &tile) {
      body(tile.index.base, tile.count);
    });
  emit.loop(emit.space.divide(rows, height).first,
            [&](const Poly &i) { body(i * height, height); });
  Poly rest = emit.space.divide(rows, height).second;
  for (auto count = int64_t(llvm::bit_floor<uint64_t>(height - 1)); count > 0;
       count /= 2) {
    emit.when(emit.isAtMost(count, rest),
              [&] { body(emit.bind(emit.index(rows - rest), rows), count); });
    rest = emit.space.divide(rest, count).second;
  }
}

void DotsBuilder::addDots(const Poly &firstRow, int64_t rows,
                          const Index &columns) {
  ImplicitLocOpBuilder &builder = emit.builder;
  const Poly &total = roles.extents[roles.column];
  // The last column stands in for those beyond it.
  Sizes inside;
  for (int64_t i = 0; i < numDots; ++i) {
    Poly column = columns.base + columns.step * i;
    inside.push_back(
        total.content() % numDots == 0 ? column : emit.min(column, total - 1));
  }
  auto right = [&](int64_t column, const Lanes &terms) {
    return factor(roles.rhs(), loopsAt(terms.index, {inside[column]}),
                  terms.count);
  };
  auto addVector = [&](const Poly &i, ValueRange sofar) {
    Lanes terms = Lanes::from(i * lanes, lanes);
    Values inputs, next(sofar);
    for (int64_t row = 0; row < rows; ++row)
      inputs.push_back(left(firstRow + row, terms));
    for (int64_t column = 0; column < numDots; ++column) {
      Real weight(builder, right(column, terms));
      for (auto [row, input] : llvm::enumerate(inputs))
        next[row * numDots + column] =
            weight * input + next[row * numDots + column];
    }
    return next;
  };
  Poly vectors = emit.space.divide(numTerms, lanes).first;
  Values dots =
      emit.loop({0, vectors}, Values(rows * numDots, emit.spread(zero, lanes)),
                addVector);

  for (int64_t i = 0; i < rows; ++i) {
    Poly row = firstRow + i;
    Value own = acrossLanesOfEach(
        builder, ArrayRef(dots).slice(i * numDots, numDots),
        [&](Value a, Value b) -> Value { return Real(builder, a) + b; });
    auto addTerm = [&](const Poly &term, ValueRange sofar) {
      Value weights = emit.gather(
          numDots, [&](int64_t column) { return right(column, {{term}, 1}); });
      return Values{Real(builder, weights) * left(row, {{term}, 1}) + sofar[0]};
    };
    if (roles.extents[depth].content() % lanes != 0)
      own = emit.loop({vectors * lanes, numTerms}, own, addTerm)[0];
    Indices at{{row}, columns};
    emit.store(Real(builder, own) + emit.load(sums, at, numDots), sums, at,
               numDots);
  }
}

void DotsBuilder::addPanel(const Poly &firstColumn, bool isInPlace) {
  auto right = [&](const Index &term, const Index &column, int64_t count) {
    return factor(roles.rhs(), loopsAt(term, Index{firstColumn} + column),
                  count);
  };
  const Poly &total = roles.extents[roles.column];
  Poly count = total.content() % width == 0
                   ? width
                   : emit.min(total - firstColumn, width);
  if (!isInPlace)
    kernel.fill(panel, {numTerms, count},
                [&](Evaluator &, const Indices &at, int64_t run) {
                  return right(at[0], at[1], run);
                });

  eachTile(width / lanes, [&](const Poly &firstRow, int64_t rows) {
    Product tile;
    tile.sumType = type;
    tile.rows = rows;
    tile.columns = width;
    tile.depths = {numTerms};
    tile.left = [&](const Poly &row, ArrayRef<Poly> term) {
      return left(firstRow + row, {{term[0]}, 1});
    };
    tile.right = [&](const Lanes &columns, ArrayRef<Poly> term) {
      return isInPlace
                 ? right({term[0]}, columns.index, columns.count)
                 : emit.load(panel, {{term[0]}, columns.index}, columns.count);
    };
    tile.sums = sums;
    tile.sumsAt = [&](const Poly &first, int64_t row) -> Indices {
      return {{firstRow + first + row}, {firstColumn}};
    };
    tile.continues = emit.isAtMost(0, 0);
    tile.build(kernel);
  });
}

/// Memory is fastest with a few long streams.
void DotsBuilder::addInPlace(const Interval &panels) {
  if (order == Order::Columns) {
    // Each term of a part is a stream, unless there are few columns.
    int64_t shortRows = 4096 / emit.typical(roles.extents[roles.column]);
    int64_t size =
        std::clamp<int64_t>(llvm::bit_floor<uint64_t>(shortRows), 8, 256);
    return eachPart(panels, size,
                    [&](const Poly &i) { addPanel(i * width, true); });
  }
  // Each of the dots is in a stream, unless all together are short.
  constexpr int64_t longSum = 256, partTerms = 4096;
  bool isLong = emit.typical(roles.extents[depth]) >= longSum;
  Interval groups{panels.begin * (width / numDots),
                  emit.min(panels.end * (width / numDots),
                           emit.ceilDiv(roles.extents[roles.column], numDots))};
  eachPart(groups, partTerms, [&](const Poly &i) {
    Index columns = isLong ? Index{groups.begin * (numDots - 1) + i,
                                   groups.end - groups.begin}
                           : Index{i * numDots, 1};
    eachTile(numDots, [&](const Poly &row, int64_t rows) {
      addDots(row, rows, columns);
    });
  });
}

/// For more rows, it pays to copy each part of a panel. So it does for a panel
/// whose vectors would reach past the last column.
void DotsBuilder::addProducts(const Interval &panels) {
  const Poly &columns = roles.extents[roles.column];
  int64_t fewRows = order == Order::Depth ? 48 : 12;
  Value isFew = order == Order::Neither
                    ? emit.isAtMost(1, 0)
                    : emit.isAtMost(block.counts.back(), fewRows);
  auto addCopies = [&](const Poly &first) {
    eachPart({first, panels.end}, panel.sizes[0].constantTerm(),
             [&](const Poly &i) { addPanel(i * width, false); });
  };
  if (order != Order::Columns || columns.content() % width == 0)
    return emit.when(
        isFew, [&] { addInPlace(panels); }, [&] { addCopies(panels.begin); });
  Poly whole = emit.min(emit.space.divide(columns, width).first, panels.end);
  emit.when(isFew, [&] { addInPlace({panels.begin, whole}); });
  addCopies(emit.bind(emit.builder.createOrFold<arith::SelectOp>(
                          isFew, emit.index(whole), emit.index(panels.begin)),
                      panels.end + 1));
}

void DotsBuilder::buildStrip(const Interval &panels) {
  const Poly &rows = block.counts.back();
  Poly first = panels.begin * width;
  auto upTo = [&](const Poly &end) {
    return emit.bind(emit.index(end - first), stripWidth + 1);
  };
  sums.origin = {0, first};
  kernel.fill(sums, {rows, upTo(panels.end * width)},
              [&](Evaluator &, const Indices &, int64_t) { return zero; });
  addProducts(panels);

  Poly count = upTo(emit.min(panels.end * width, roles.extents[roles.column]));
  emit.loop(rows, [&](const Poly &row) {
    emit.runs(count, lanes, [&](const Lanes &run) {
      Indices loops = loopsAt(row, 0, {});
      Index column = loops[roles.column] = Index{first} + run.index;
      finishSum(kernel, roles, loops, run.count,
                emit.load(sums, {{row}, column}, run.count));
    });
  });
}

void DotsBuilder::build() {
  // A tile multiplies the padding of a panel too, and garbage can be slow.
  if (roles.extents[roles.column].content() % width != 0)
    kernel.clear(panel);
  auto buildBlock = [&](const Poly &number, const Interval &panels) {
    block = blocks->at(number);
    stageRows();
    // The sums of a strip stay in the cache.
    Poly fitting = emit.ceilDiv(kernel.target.cacheBytes / 2 /
                                    (width * elementBytes(type)),
                                block.counts.back());
    Poly size = emit.min(fitting, stripWidth / width);
    // A difference has no lower bound that a division could use.
    Poly count =
        emit.bind(emit.index(panels.end - panels.begin), panels.end + 1);
    emit.loop(emit.ceilDiv(count, size), [&](const Poly &strip) {
      Poly first = panels.begin + strip * size;
      buildStrip({first, emit.min(first + size, panels.end)});
    });
  };
  emit.shareOut(blocks->count(),
                emit.ceilDiv(roles.extents[roles.column], width), buildBlock);
}

static bool fitsDots(up::GroupOp group) {
  std::optional<Reduction> roles = Reduction::of(anchorOf(group));
  return roles && !roles->isWindow() && !Gate::of(roles->op) &&
         roles->sumType() == getElementTypeOrSelf(roles->init().get());
}

const Descriptor compiler::dotsKernel = {
    fitsDots, [](const Kernel &kernel) { DotsBuilder(kernel).build(); },
    columnDimension};
