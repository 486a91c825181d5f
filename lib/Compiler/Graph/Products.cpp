#include "Graph/Products.h"
#include "Graph/Widen.h"
#include "IR/Anchor.h"
#include "IR/Weights.h"
#include "upraise/Match/Linalg.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

bool compiler::keepsItsMaps(SsaView &, const Term &op, Attribute maps) {
  return cast<linalg::LinalgOp>(op.op).getIndexingMaps() == maps;
}

bool compiler::fitsRegisters(SsaView &view, const Term &op) {
  auto isPlain = [](Value operand) {
    Type element = getElementTypeOrSelf(operand);
    return hasSizes(operand) && !element.isIndex() && !element.isInteger(1);
  };
  auto linalg = cast<linalg::LinalgOp>(op.op);
  SmallVector<AffineMap> maps = linalg.getIndexingMapsArray();
  return isEvaluable(view, op) && llvm::all_of(op.op->getOperands(), isPlain) &&
         maps[1].isProjectedPermutation() && maps[2].isProjectedPermutation() &&
         maps[2].getNumResults() == linalg.getNumParallelLoops();
}

bool compiler::hasRoomToSlide(SsaView &, const char *indexing, const Term &op) {
  auto linalg = cast<linalg::LinalgOp>(op.op);
  return op.op->getOperand(0) != op.op->getOperand(1) &&
         llvm::any_of(llvm::zip(lettersOf(linalg, indexing), loopSizes(linalg)),
                      [](auto loop) {
                        auto [letter, extent] = loop;
                        return llvm::toLower(letter) == 'h' && extent != 1;
                      });
}

Value compiler::buildWithRoles(OpBuilder &outer, Location loc,
                               ValueRange operands,
                               ArrayRef<Attribute> attributes) {
  auto root = cast<linalg::LinalgOp>(MapBuilder(outer, loc).root);
  std::string letters = lettersOf(root, cast<StringAttr>(attributes[0]));
  llvm::replace(letters, '\0', 'K');
  auto generic = linalg::GenericOp::create(
      outer, loc, root->getResultTypes(), root.getDpsInputs(),
      root.getDpsInits(), root.getIndexingMapsArray(),
      root.getIteratorTypesArray());
  IRMapping copies;
  root->getRegion(0).cloneInto(&generic.getRegion(), copies);
  generic->setAttr(rolesAttrName, RolesAttr::get(outer.getContext(), letters));
  setSizes(generic.getResult(0), sizesOf(root->getResult(0)));
  return generic.getResult(0);
}

static Value multiply(MapBuilder &builder, Value a, Value b) {
  if (a.getType().isFloat())
    return arith::MulFOp::create(builder, a, b);
  return arith::MulIOp::create(builder, a, b);
}

Value compiler::buildOnWidenings(OpBuilder &outer, Location loc,
                                 ValueRange operands,
                                 ArrayRef<Attribute> attributes) {
  MapBuilder builder(outer, loc);
  auto root = cast<linalg::LinalgOp>(builder.root);
  SmallVector<AffineMap> maps = root.getIndexingMapsArray();
  auto factor = [&](unsigned i) -> Indexed {
    Value bytes = root->getOperand(i);
    Widening widening{
        bytes,
        {},
        {},
        isa<arith::ExtUIOp>(*root.getBlock()->getArgument(i).user_begin()),
        8};
    if (!operands.empty())
      widening.zeroPoint = {
          operands[i],
          AffineMap::get(sizesOf(bytes).size(), 0, builder.getContext())};
    return {widening.simplified(builder).build(builder, builder.getI32Type()),
            maps[i]};
  };
  return builder
      .sum({factor(0), factor(1)}, {root.getDpsInits()[0], maps.back()},
           [&](ValueRange x) { return multiply(builder, x[0], x[1]); })
      .getResult(0);
}

namespace {

/// A root with roles, whose factors are both cpu.widen.
struct WidenedProduct {
  WidenedProduct(OpBuilder &outer, Location loc)
      : builder(outer, loc), roles(*Reduction::of(builder.root)),
        a(Widening::of(roles.lhs().get())), b(Widening::of(roles.rhs().get())),
        sizes(sizesOf(roles.init().get())) {}

  /// The root on other operands, which its body extends to the type of `init`.
  Value on(Value lhs, Value rhs, Value init, bool isLhsUnsigned = false);
  /// A zero point or a scale of `factor`, for an element of the result.
  Indexed atResult(const Indexed &x, OpOperand &factor) const {
    return x.after(roles.map(factor))
        .after(
            inverseAndBroadcastProjectedPermutation(roles.map(roles.init())));
  }
  /// The sum of `terms`, an i32 that stands in for `factor`, over what the root
  /// sums, for an element of the result.
  Indexed sumOf(Value terms, OpOperand &factor);

  MapBuilder builder;
  Reduction roles;
  Widening a, b;
  Sizes sizes;
};

} // namespace

Value WidenedProduct::on(Value lhs, Value rhs, Value init, bool isLhsUnsigned) {
  Type type = getElementTypeOrSelf(init);
  linalg::GenericOp op = builder.sum(
      {{lhs, roles.map(roles.lhs())}, {rhs, roles.map(roles.rhs())}},
      {init, roles.map(roles.init())}, [&](ValueRange x) {
        Value left = convert(builder, x[0], isLhsUnsigned, type);
        return multiply(builder, left, convert(builder, x[1], false, type));
      });
  op->setAttr(rolesAttrName, roles.op->getAttr(rolesAttrName));
  return op.getResult(0);
}

Indexed WidenedProduct::sumOf(Value terms, OpOperand &factor) {
  // Its loops are those that it keeps, and then the sums.
  AffineMap map = roles.map(factor);
  Loops loops =
      llvm::filter_to_vector(llvm::seq(map.getNumDims()), [&](unsigned loop) {
        return map.isFunctionOfDim(loop) &&
               !llvm::is_contained(roles.sums, loop);
      });
  size_t numKept = loops.size();
  loops.append(roles.sums);
  MLIRContext *context = builder.getContext();
  AffineMap own =
      AffineMap::getMultiDimMapWithTargets(map.getNumDims(), loops, context);
  AffineMap all = builder.getMultiDimIdentityMap(loops.size());
  AffineMap kept = all.getSliceMap(0, numKept);
  Type i32 = builder.getI32Type();
  // Only a dimension can say how long a window is.
  Indexed window{
      buildEmpty(builder, builder.getLoc(), roles.extentsOf(roles.sums), i32),
      all.getMinorSubMap(roles.sums.size())};
  markIfWeight(window.value.getDefiningOp());
  Value zeros =
      builder.zeros(roles.extentsOf(ArrayRef(loops).take_front(numKept)), i32);
  Value sums =
      builder
          .sum({{terms,
                 map.compose(inverseAndBroadcastProjectedPermutation(own))},
                window},
               {zeros, kept}, [](ValueRange x) { return x[0]; })
          .getResult(0);
  return Indexed{sums, kept.compose(own)}.after(
      inverseAndBroadcastProjectedPermutation(roles.map(roles.init())));
}

bool compiler::sumsAtOneScale(SsaView &, const Term &anchor) {
  Reduction roles = *Reduction::of(anchor.op);
  return llvm::all_of(
      std::array{&roles.lhs(), &roles.rhs()}, [&](OpOperand *factor) {
        Widening widening = Widening::of(factor->get());
        return llvm::none_of(roles.sums, [&](unsigned loop) {
          auto varies = [&](const Indexed &x) {
            return x.map.compose(roles.map(*factor)).isFunctionOfDim(loop);
          };
          return roles.extents[loop] != 1 &&
                 (varies(widening.zeroPoint) || varies(widening.scale));
        });
      });
}

bool compiler::sumsAtMost(SsaView &, int64_t terms, const Term &anchor) {
  Reduction roles = *Reduction::of(anchor.op);
  return roles.count(roles.sums).constant().value_or(terms + 1) <= terms;
}

bool compiler::hasByteStep(SsaView &, const Term &op) {
  return targetOf(op.op).byteStep();
}

Value compiler::buildOnNarrowFloats(OpBuilder &outer, Location loc,
                                    ValueRange operands,
                                    ArrayRef<Attribute> attributes) {
  WidenedProduct product(outer, loc);
  return product.on(product.a.input, product.b.input,
                    product.roles.init().get());
}

Value compiler::buildOnLevels(OpBuilder &outer, Location loc,
                              ValueRange operands,
                              ArrayRef<Attribute> attributes) {
  WidenedProduct product(outer, loc);
  auto &[builder, roles, a, b, sizes] = product;
  Type i32 = builder.getI32Type(), real = roles.sumType();
  SmallVector<Indexed> scales;
  for (auto [widening, factor] :
       {std::pair(&a, &roles.lhs()), {&b, &roles.rhs()}})
    if (Indexed scale = std::exchange(widening->scale, {}))
      scales.push_back(product.atResult(scale, *factor));
  Indexed scale = builder.compactMap(
      sizes, real, scales, [&builder = builder, real](ValueRange x) {
        Value all =
            arith::ConstantOp::create(builder, builder.getOneAttr(real));
        for (Value each : x)
          all = builder.createOrFold<arith::MulFOp>(all, each);
        return all;
      });
  Value lhs = a.build(builder, i32), rhs = b.build(builder, i32);
  Value sums = product.on(lhs, rhs, builder.zeros(sizes, i32));
  return builder.map(
      sizes, real,
      {Indexed::whole(sums), scale, Indexed::whole(roles.init().get())},
      [&builder = builder, real](ValueRange x) {
        constexpr auto fuses = arith::FastMathFlags::contract;
        Value sum = convert(builder, x[0], false, real);
        return arith::AddFOp::create(
            builder, arith::MulFOp::create(builder, sum, x[1], fuses), x[2],
            fuses);
      });
}

/// The same numbers as i32, from bytes that are read as `isUnsigned` says and
/// fill all their bits, less a zero point of that type.
static Widening onBytes(MapBuilder &builder, Widening from, bool isUnsigned) {
  Type i32 = builder.getI32Type();
  Sizes sizes = sizesOf(from.input);
  int64_t shift = (int64_t(isUnsigned) - int64_t(from.isUnsigned)) * 128;
  Widening to{from.input, {}, {}, isUnsigned, 8};
  if (from.zeroPoint || shift != 0)
    to.zeroPoint = builder.compactMap(
        sizes, i32,
        from.zeroPoint ? ArrayRef(from.zeroPoint) : ArrayRef<Indexed>(),
        [&](ValueRange x) -> Value {
          Value zero = arith::ConstantIntOp::create(builder, shift, 32);
          return x.empty() ? zero
                           : arith::AddIOp::create(
                                 builder, zero,
                                 convert(builder, x[0], from.isUnsigned, i32));
        });
  if (shift != 0 || from.bits != 8) {
    from.zeroPoint = {};
    to.input = builder.map(
        sizes, builder.getI8Type(), Indexed::whole(from.build(builder, i32)),
        [&](ValueRange x) {
          return arith::TruncIOp::create(
              builder, builder.getI8Type(),
              arith::AddIOp::create(
                  builder, x[0],
                  arith::ConstantIntOp::create(builder, shift, 32)));
        });
  }
  return to;
}

/// sum((a - y)(b - z)) = sum(ab) - y sum(b) - z sum(a - y)
Value compiler::buildOnBytes(OpBuilder &outer, Location loc,
                             ValueRange operands,
                             ArrayRef<Attribute> attributes) {
  WidenedProduct product(outer, loc);
  MapBuilder &builder = product.builder;
  const Reduction &roles = product.roles;
  Type i32 = builder.getI32Type();
  Widening a =
      onBytes(builder, product.a,
              targetOf(roles.op).byteStep()->left == Factor::Unsigned8);
  Widening b = onBytes(builder, product.b, /*isUnsigned=*/false);
  Value result = product.on(a.input, b.input, roles.init().get(), a.isUnsigned);
  auto subtract = [&](const Indexed &zeroPoint, const Indexed &sum) {
    Indexed excess = builder.compactMap(
        product.sizes, i32, {zeroPoint, sum},
        [&](ValueRange x) { return multiply(builder, x[0], x[1]); });
    result = builder.map(product.sizes, i32, {Indexed::whole(result), excess},
                         [&](ValueRange x) {
                           return arith::SubIOp::create(builder, x[0], x[1]);
                         });
  };
  if (Indexed z = std::exchange(b.zeroPoint, {}))
    subtract(product.atResult(z, roles.rhs()),
             product.sumOf(roles.lhs().get(), roles.lhs()));
  if (a.zeroPoint)
    subtract(product.atResult(a.zeroPoint, roles.lhs()),
             product.sumOf(b.build(builder, i32), roles.rhs()));
  return result;
}

Value compiler::buildOnHalfWords(OpBuilder &outer, Location loc,
                                 ValueRange operands,
                                 ArrayRef<Attribute> attributes) {
  WidenedProduct product(outer, loc);
  MapBuilder &builder = product.builder;
  Value lhs = product.a.build(builder, builder.getI16Type());
  return product.on(lhs, product.b.build(builder, builder.getI16Type()),
                    product.roles.init().get());
}
