#include "Graph/Routing.h"
#include "Graph/Maps.h"
#include "IR/Anchor.h"
#include "IR/Gate.h"
#include "IR/Weights.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using linalg::GenericOp;

namespace {

/// A generic that gives table[key, i, j], where i and j are two of its loops.
struct Lookup {
  GenericOp op;
  tensor::ExtractOp read;
  std::array<unsigned, 2> matrix;

  static std::optional<Lookup> of(Operation *op);
};

/// For each dimension of a tensor, the axes that it joins, outermost first.
using Joined = SmallVector<Loops>;

/// The loops of a product, cut into axes so that the lookup's loops are the
/// first of those.
class Routing {
public:
  static std::optional<Routing> of(Operation *product, Value factor);
  Value build(MapBuilder &builder);

private:
  explicit Routing(Reduction roles) : roles(std::move(roles)) {}

  std::optional<Joined> follow(Value tensor);
  unsigned addAxis(const Poly &extent) {
    return extents.push_back(extent), extents.size() - 1;
  }
  Joined axesOf(OpOperand &operand);
  Sizes extentsOf(ArrayRef<unsigned> axes) const {
    return llvm::map_to_vector<4>(axes, [&](unsigned i) { return extents[i]; });
  }

  Value split(MapBuilder &builder, Value tensor, const Joined &axes) const;
  Value join(MapBuilder &builder, Value tensor, const Joined &axes) const;
  Value reorder(MapBuilder &builder, Value tensor, const Joined &from,
                const Joined &to) const;
  Value buildKeys(MapBuilder &builder);
  Value buildTable(MapBuilder &builder);

  Reduction roles;
  OpOperand *matrices = nullptr, *vectors = nullptr;
  Lookup lookup = {};
  /// Those between the lookup and the product, which the table takes instead.
  SmallVector<GenericOp, 1> casts;
  Sizes extents;
  /// For each loop of the product.
  Joined axesOfLoop;
  Loops rows;
  unsigned column = 0, depth = 0;
};

} // namespace

std::optional<Lookup> Lookup::of(Operation *op) {
  auto generic = dyn_cast<GenericOp>(op);
  if (!generic || generic.getNumResults() != 1 ||
      !generic.getIndexingMapsArray().back().isIdentity() ||
      !generic.getBody()->getArguments().back().use_empty())
    return std::nullopt;
  auto read = generic.getBody()
                  ->back()
                  .getOperand(0)
                  .getDefiningOp<tensor::ExtractOp>();
  if (!read || read->getParentOp() != op || !read->hasOneUse() ||
      read.getIndices().size() != 3 || !hasSizes(read.getTensor()))
    return std::nullopt;
  Lookup lookup{generic, read, {}};
  for (auto [i, loop] : llvm::enumerate(lookup.matrix)) {
    auto index = read.getIndices()[i + 1].getDefiningOp<linalg::IndexOp>();
    if (!index)
      return std::nullopt;
    loop = index.getDim();
    auto readsLoop = [&, loop = loop](OpOperand *input) {
      return generic.getMatchingIndexingMap(input).isFunctionOfDim(loop);
    };
    int64_t uses = 0;
    generic.walk([&, loop = loop](linalg::IndexOp each) {
      uses += each.getDim() == loop ? each.getResult().getNumUses() : 0;
    });
    if (uses != 1 || llvm::any_of(generic.getDpsInputOperands(), readsLoop) ||
        loopSizes(generic)[loop] != sizesOf(read.getTensor())[i + 1])
      return std::nullopt;
  }
  return lookup;
}

static Loops flattened(const Joined &axes) {
  Loops all;
  for (const Loops &each : axes)
    all.append(each);
  return all;
}

/// From the dimensions that `map` leads to, to its loops.
static std::optional<Joined> alongLoops(AffineMap map, const Joined &axes) {
  if (!map.isProjectedPermutation(/*allowZeroInResults=*/true))
    return std::nullopt;
  Joined loops(map.getNumDims());
  for (auto [index, own] : llvm::zip(map.getResults(), axes)) {
    if (auto loop = dyn_cast<AffineDimExpr>(index))
      loops[loop.getPosition()] = own;
    else if (!own.empty())
      return std::nullopt;
  }
  return loops;
}

/// Whether all that `op` does to the elements of its one input is to cast them.
static bool onlyCasts(GenericOp op) {
  Block &body = *op.getBody();
  return llvm::hasNItems(body, 2) && isa<CastOpInterface>(body.front()) &&
         body.front().getOperand(0) == body.getArgument(0) &&
         body.front().getResult(0) == body.back().getOperand(0) &&
         op.getIndexingMapsArray().back().isPermutation();
}

/// Back through moves to the lookup. It leaves out the axes of one element.
std::optional<Joined> Routing::follow(Value tensor) {
  Operation *op = tensor.getDefiningOp();
  SsaView view;
  if (!op || !isEvaluable(view, SsaView::root(op)))
    return std::nullopt;
  Joined axes;
  if (std::optional<Lookup> found = Lookup::of(op)) {
    lookup = *found;
    extents = sizesOf(tensor);
    for (auto [i, extent] : llvm::enumerate(extents))
      axes.push_back(extent == 1 ? Loops() : Loops{unsigned(i)});
    return axes;
  }
  auto move = dyn_cast<GenericOp>(op);
  bool isMove = move && move.getInputs().size() == 1 &&
                move.getBody()->getArgument(0).hasOneUse() &&
                (onlyMoves(move) || onlyCasts(move));
  std::optional<Joined> before =
      isMove || isReshape(op) ? follow(op->getOperand(0)) : std::nullopt;
  if (!before)
    return std::nullopt;
  if (isMove) {
    if (!onlyMoves(move))
      casts.push_back(move);
    SmallVector<AffineMap> maps = move.getIndexingMapsArray();
    std::optional<Joined> loops = alongLoops(maps[0], *before);
    if (!loops)
      return std::nullopt;
    for (unsigned i = 0; i < maps[1].getNumResults(); ++i)
      axes.push_back((*loops)[maps[1].getDimPosition(i)]);
    return axes;
  }
  Loops all = flattened(*before);
  ArrayRef<unsigned> rest = all;
  for (const Poly &size : sizesOf(tensor)) {
    Loops &own = axes.emplace_back();
    while (product(extentsOf(own)) != size) {
      if (rest.empty())
        return std::nullopt;
      own.push_back(rest.consume_front());
    }
  }
  return axes;
}

/// A dimension that no loop runs along gets an axis of its own.
Joined Routing::axesOf(OpOperand &operand) {
  return llvm::map_to_vector(
      roles.map(operand).getResults(), [&](AffineExpr index) {
        auto loop = dyn_cast<AffineDimExpr>(index);
        return loop ? axesOfLoop[loop.getPosition()] : Loops{addAxis(1)};
      });
}

std::optional<Routing> Routing::of(Operation *product, Value factor) {
  Routing routing(*Reduction::of(product));
  const Reduction &roles = routing.roles;
  routing.matrices = &roles.lhs();
  routing.vectors = &roles.rhs();
  if (factor != routing.matrices->get())
    std::swap(routing.matrices, routing.vectors);
  std::optional<Joined> axes = routing.follow(factor);
  if (axes)
    axes = alongLoops(roles.map(*routing.matrices), *axes);
  if (!axes || !roles.map(*routing.vectors).isProjectedPermutation(true) ||
      !(routing.casts.empty() || isWeight(routing.lookup.read.getTensor())))
    return std::nullopt;
  for (auto [own, extent] : llvm::zip(*axes, roles.extents)) {
    if (own.empty())
      own = {routing.addAxis(extent)};
    if (compiler::product(routing.extentsOf(own)) != extent)
      return std::nullopt;
  }
  routing.axesOfLoop = *axes;

  auto has = [&](OpOperand &operand, unsigned axis) {
    return llvm::is_contained(flattened(routing.axesOf(operand)), axis);
  };
  auto [column, depth] = routing.lookup.matrix;
  if (!has(roles.init(), column))
    std::swap(column, depth);
  routing.column = column;
  routing.depth = depth;
  routing.rows = flattened(routing.axesOf(roles.init()));
  llvm::erase(routing.rows, column);
  routing.rows.push_back(routing.addAxis(1));
  if (!has(roles.init(), column) || has(*routing.vectors, column) ||
      has(roles.init(), depth) || !has(*routing.vectors, depth) ||
      roles.count(roles.sums) != routing.extents[depth])
    return std::nullopt;
  return routing;
}

static SmallVector<ReassociationIndices> reassociation(const Joined &axes) {
  SmallVector<ReassociationIndices> groups;
  int64_t next = 0;
  for (const Loops &each : axes) {
    auto range = llvm::seq<int64_t>(next, next + int64_t(each.size()));
    groups.emplace_back(range.begin(), range.end());
    next += int64_t(each.size());
  }
  return groups;
}

static Value withType(MapBuilder &builder, Value tensor, Type type) {
  if (tensor.getType() == type)
    return tensor;
  Value cast = tensor::CastOp::create(builder, type, tensor);
  setSizes(cast, sizesOf(tensor));
  return cast;
}

/// With a dimension for each axis.
Value Routing::split(MapBuilder &builder, Value tensor,
                     const Joined &axes) const {
  Sizes sizes = extentsOf(flattened(axes));
  Type element = getElementTypeOrSelf(tensor);
  if (sizes.size() == axes.size())
    return tensor;
  auto shape = llvm::map_to_vector(sizes, [&](const Poly &size) {
    return getAsOpFoldResult(buildSize(builder, builder.getLoc(), size));
  });
  Value result = tensor::ExpandShapeOp::create(
      builder, tensorType(sizes, element),
      withType(builder, tensor, tensorType(sizesOf(tensor), element)),
      reassociation(axes), shape);
  setSizes(result, sizes);
  return result;
}

/// The reverse.
Value Routing::join(MapBuilder &builder, Value tensor,
                    const Joined &axes) const {
  if (sizesOf(tensor).size() == axes.size())
    return tensor;
  Value result =
      tensor::CollapseShapeOp::create(builder, tensor, reassociation(axes));
  setSizes(result, llvm::map_to_vector<4>(axes, [&](const Loops &each) {
             return product(extentsOf(each));
           }));
  return result;
}

/// An axis that `loops` lack has one element, or does not matter.
static AffineMap wayBetween(const Loops &loops, const Loops &axes,
                            MLIRContext *context) {
  auto indices = llvm::map_to_vector(axes, [&](unsigned axis) {
    const unsigned *found = llvm::find(loops, axis);
    return found == loops.end()
               ? getAffineConstantExpr(0, context)
               : getAffineDimExpr(found - loops.begin(), context);
  });
  return AffineMap::get(loops.size(), 0, indices, context);
}

Value Routing::reorder(MapBuilder &builder, Value tensor, const Joined &from,
                       const Joined &to) const {
  Loops loops = flattened(to);
  Indexed source{split(builder, tensor, from),
                 wayBetween(loops, flattened(from), builder.getContext())};
  return join(builder,
              builder.map(extentsOf(loops), getElementTypeOrSelf(tensor),
                          source, [](ValueRange x) { return x[0]; }),
              to);
}

/// The lookup's body for each row, up to where it reads the table.
Value Routing::buildKeys(MapBuilder &builder) {
  GenericOp op = lookup.op;
  AffineMap toLoops = wayBetween(
      rows, llvm::to_vector(llvm::seq(op.getNumLoops())), op.getContext());
  auto inputs =
      llvm::map_to_vector(op.getDpsInputOperands(), [&](OpOperand *input) {
        return Indexed{input->get(), op.getMatchingIndexingMap(input)}.after(
            toLoops);
      });
  auto keyOf = [&](ValueRange elements) -> Value {
    IRMapping copies;
    copies.map(op.getBody()->getArguments(), elements);
    for (Operation &scalar : op.getBody()->without_terminator()) {
      if (auto index = dyn_cast<linalg::IndexOp>(scalar)) {
        auto row = dyn_cast<AffineDimExpr>(toLoops.getResult(index.getDim()));
        copies.map(index.getResult(),
                   row ? linalg::IndexOp::create(builder, row.getPosition())
                       : buildSize(builder, builder.getLoc(), 0));
      } else if (&scalar != lookup.read) {
        builder.clone(scalar, copies);
      }
    }
    Value key = copies.lookupOrDefault(lookup.read.getIndices()[0]);
    Value count = buildSize(builder, builder.getLoc(),
                            sizesOf(lookup.read.getTensor())[0]);
    cf::AssertOp::create(
        builder, lookup.read.getLoc(),
        arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, key, count),
        "an index is out of range");
    return arith::IndexCastOp::create(builder, builder.getI64Type(), key);
  };
  return join(builder,
              builder.map(extentsOf(rows), builder.getI64Type(), inputs, keyOf),
              {rows});
}

Value Routing::buildTable(MapBuilder &builder) {
  Value table = lookup.read.getTensor();
  for (GenericOp op : casts) {
    Operation &cast = op.getBody()->front();
    table = builder.map(
        sizesOf(table), cast.getResult(0).getType(), Indexed::whole(table),
        [&](ValueRange x) {
          return clone(builder, &cast, cast.getResultTypes(), x)->getResult(0);
        });
    if (Attribute encoding = op->getAttr(encodingAttrName))
      table.getDefiningOp()->setAttr(encodingAttrName, encoding);
  }
  return table;
}

Value Routing::build(MapBuilder &builder) {
  enum : uint8_t { Row, Column, Key, Depth };
  auto along = [&](Value tensor, ArrayRef<unsigned> loops) -> Indexed {
    return {tensor, AffineMap::getMultiDimMapWithTargets(Depth + 1, loops,
                                                         builder.getContext())};
  };
  Joined given = axesOf(roles.init()), matrix{rows, {column}};
  Loops table{Key, Depth, Column};
  if (lookup.matrix[0] == column)
    std::swap(table[1], table[2]);
  Value lhs =
      reorder(builder, vectors->get(), axesOf(*vectors), {rows, {depth}});
  Value keys = buildKeys(builder);
  Value init = reorder(builder, roles.init().get(), given, matrix);

  auto addTerm = [&](ValueRange elements) -> Value {
    Block &body = roles.op->getRegion(0).front();
    IRMapping copies;
    copies.map(body.getArgument(vectors->getOperandNumber()), elements[0]);
    copies.map(body.getArgument(matrices->getOperandNumber()), elements[1]);
    copies.map(body.getArguments().back(), elements[3]);
    for (Operation &scalar : body.without_terminator())
      builder.clone(scalar, copies);
    Value key = arith::IndexCastOp::create(
        builder, builder.getI64Type(), linalg::IndexOp::create(builder, Key));
    return arith::SelectOp::create(
        builder,
        arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, elements[2],
                              key),
        copies.lookup(body.back().getOperand(0)), elements[3]);
  };
  GenericOp op =
      builder.generic({along(lhs, {Row, Depth}),
                       along(buildTable(builder), table), along(keys, Row)},
                      along(init, {Row, Column}), addTerm);
  op->setAttr(rolesAttrName, RolesAttr::get(builder.getContext(), "Mnek"));
  op->setAttr(gateAttrName, builder.getDenseI64ArrayAttr({Key, 2}));
  return withType(builder, reorder(builder, op.getResult(0), matrix, given),
                  roles.op->getResult(0).getType());
}

bool compiler::isLookedUpFor(SsaView &, const Term &factor,
                             const Term &product) {
  return Routing::of(product.op, factor.value).has_value();
}

Value compiler::buildRouted(OpBuilder &outer, Location loc, ValueRange operands,
                            ArrayRef<Attribute> attributes) {
  MapBuilder builder(outer, loc);
  return Routing::of(builder.root, operands[0])->build(builder);
}
