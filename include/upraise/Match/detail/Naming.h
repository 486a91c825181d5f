// Builds the result `asNamed`: the root, a linalg op, under another name.
//
// The new op is drafted outside the IR, and takes the root's place only if it
// verifies and runs the same loops over the same elements.

#ifndef UPRAISE_MATCH_DETAIL_NAMING_H
#define UPRAISE_MATCH_DETAIL_NAMING_H

#include "upraise/Match/Fidelity.h"
#include "upraise/Match/Linalg.h"
#include "upraise/Match/detail/DeadCode.h"
#include "upraise/Match/detail/Host.h"
#include "upraise/Match/detail/InPlace.h"
#include "upraise/Match/detail/Quiet.h"
#include "upraise/Match/detail/StructuredSteps.h"
#include "upraise/Match/detail/UnitDims.h"
#include "upraise/Match/detail/Worklist.h"

namespace upraise::detail {

/// The discardable attributes of a linalg op, without its cache.
inline mlir::NamedAttrList annotationsOf(mlir::Operation *op) {
  mlir::NamedAttrList attributes(op->getDiscardableAttrDictionary());
  attributes.erase(mlir::linalg::LinalgDialect::kMemoizedIndexingMapsAttrName);
  return attributes;
}

/// Whether two bodies do the same, op by op.
inline bool haveSameOps(mlir::Block &first, mlir::Block &second) {
  llvm::SmallDenseMap<mlir::Value, mlir::Value, 8> twins;
  auto pair = [&](mlir::Value a, mlir::Value b) {
    twins.try_emplace(a, b);
    return a.getType() == b.getType();
  };
  auto areTwins = [&](mlir::Value a, mlir::Value b) {
    return a == b || twins.lookup(a) == b;
  };
  auto areAlike = [&](mlir::Operation &a, mlir::Operation &b) {
    return a.getName() == b.getName() && a.getNumRegions() == 0 &&
           a.getRawDictionaryAttrs() == b.getRawDictionaryAttrs() &&
           a.getName().compareOpProperties(a.getPropertiesStorage(),
                                           b.getPropertiesStorage()) &&
           llvm::equal(a.getOperands(), b.getOperands(), areTwins) &&
           llvm::equal(a.getResults(), b.getResults(), pair);
  };
  return llvm::equal(first.getArguments(), second.getArguments(), pair) &&
         llvm::equal(first, second, areAlike);
}

/// A named op outside the IR. The block's arguments stand in for its operands.
struct Draft {
  mlir::Block block;
  llvm::SmallVector<UnitDims, 3> unitDims;
};

class Naming {
public:
  Naming(mlir::Operation *root, const Expr &named)
      : root(llvm::cast<mlir::linalg::LinalgOp>(root)), named(named),
        builder(root->getContext()) {}

  Naming(const Naming &) = delete;
  Naming &operator=(const Naming &) = delete;

  /// Why the rewrite is declined, or null. `known` is for one fidelity.
  const char *objection(Fidelity fidelity, Drafts *known = nullptr) {
    if (root->getName() == named.name &&
        llvm::all_of(named.operands, [&](const Expr *operand) {
          return operand->constant ||
                 llvm::is_contained(root->getOperands(),
                                    operand->element.value);
        }))
      return "the op has its name already";
    if (root->hasAttr("library_call"))
      return "the op stands for a library call";
    if (!llvm::all_of(bodyOf(root), [](mlir::Operation &op) {
          return isMemoryEffectFree(&op);
        }))
      return "the body has side effects";
    if (!known || !computesOnNumbers())
      return objectionToDraft(fidelity);
    auto words = key();
    std::shared_ptr<Draft> &passed = (*known)[llvm::StringRef(
        reinterpret_cast<const char *>(words.data()), words.size_in_bytes())];
    scratch = passed;
    if (scratch)
      return nullptr;
    const char *why = objectionToDraft(fidelity);
    // A body that the name does not imply is the root's own.
    if (!why && draft.getRegionBuilder())
      passed = scratch;
    return why;
  }

  /// Only after `objection` has found none.
  void replaceRoot(mlir::RewriterBase &rewriter, DeadCode &dead,
                   Worklist *worklist) {
    mlir::Location loc = root.getLoc();
    rewriter.setInsertionPoint(root);
    llvm::SmallVector<mlir::Value, 4> operands;
    for (auto [operand, dims] : llvm::zip(named.operands, scratch->unitDims))
      operands.push_back(
          operand->constant
              ? buildConstant(rewriter, loc, *operand, operand->type)
              : dims.dropFrom(rewriter, loc, operand->element.value));

    // The draft may be an earlier root's, with other sizes.
    mlir::Operation *model = &scratch->block.front();
    mlir::Operation *op = rewriter.insert(mlir::Operation::create(
        loc, model->getName(),
        mlir::ValueRange(operands).take_back(model->getNumResults()), operands,
        model->getRawDictionaryAttrs(), model->getPropertiesStorage(),
        /*successors=*/{}, /*numRegions=*/1));
    mlir::Region &body = op->getRegion(0);
    if (keepsBody(model)) {
      rewriter.inlineRegionBefore(root->getRegion(0), body, body.end());
      if (worklist)
        worklist->beginRenaming(root, op);
    } else {
      rewriter.cloneRegionBefore(model->getRegion(0), body, body.end());
    }
    // A body that the name implies is not printed, so it has no place of its
    // own. A copied one may use values of the IR.
    if (!draft || draft.getRegionBuilder())
      moveTo(loc, body);
    else
      draft->erase();
    for (mlir::NamedAttribute attribute : annotationsOf(root))
      op->setDiscardableAttr(attribute.getName(), attribute.getValue());
    llvm::SmallVector<mlir::Value, 1> results;
    for (auto [result, type] :
         llvm::zip(op->getResults(), root->getResultTypes()))
      results.push_back(
          scratch->unitDims.back().restore(rewriter, result, type));
    dead.replace(root, results);
  }

private:
  static void moveTo(mlir::Location loc, mlir::Region &body) {
    for (mlir::Operation &op : body.front())
      op.setLoc(loc);
    for (mlir::BlockArgument argument : body.getArguments())
      argument.setLoc(loc);
  }

  /// Whether `model` reads the root's operands in their order, and has its
  /// body.
  bool keepsBody(mlir::Operation *model) {
    auto isOperand = [](const Expr *operand, mlir::Value value) {
      return !operand->constant && operand->element.value == value;
    };
    return llvm::equal(named.operands, root->getOperands(), isOperand) &&
           haveSameOps(bodyOf(root), bodyOf(model));
  }

  llvm::SmallVector<uint64_t, 12> key() {
    llvm::SmallVector<uint64_t, 12> words;
    auto add = [&](const void *handle) { words.push_back(uintptr_t(handle)); };
    add(named.name->getAsOpaquePointer());
    add(named.maps.getAsOpaquePointer());
    add(named.attributes.getDictionary(builder.getContext())
            .getAsOpaquePointer());
    // Static sizes agree as the maps say, or the root would not have verified.
    // Linalg's own ops ask no more of them.
    bool areSizesFree =
        llvm::isa<mlir::linalg::LinalgDialect>(named.name->getDialect()) &&
        llvm::all_of(root->getOperands(), [](mlir::Value operand) {
          return !isShaped(operand.getType()) ||
                 llvm::all_of(shapeOf(operand),
                              [](int64_t size) { return size > 0; });
        });
    for (const Expr *operand : named.operands) {
      mlir::Value value = operand->element.value;
      mlir::Type type = operand->constant ? operand->type : value.getType();
      if (!areSizesFree || !isPlainTensor(type) ||
          !llvm::is_contained(root->getOperands(), value)) {
        add(type.getAsOpaquePointer());
        continue;
      }
      uint64_t units = 1;
      for (int64_t size : shapeOf(value))
        units = units << 1 | uint64_t(size == 1);
      words.push_back(units);
      add(getElementTypeOrSelf(type).getAsOpaquePointer());
    }
    return words;
  }

  const char *objectionToDraft(Fidelity fidelity) {
    scratch = std::make_shared<Draft>();
    for (auto map : named.maps.getAsValueRange<mlir::AffineMapAttr>()) {
      scratch->unitDims.emplace_back(map);
      maps.push_back(map.dropZeroResults());
    }
    maps = mlir::compressUnusedDims(maps);
    if (!makeDraft())
      return "the named op does not take these types, shapes or this body";
    if (!pairLoops())
      return "the named op cannot have this indexing";
    if (keepsReductionOrder())
      return nullptr;
    mlir::Operation *combiner = combinerOfDraft();
    if (!combiner)
      return "the named op would reduce in another order";
    bool isOrderFree =
        combiner->getResult(0).getType().isIntOrIndex() ||
        llvm::isa<mlir::arith::MaximumFOp, mlir::arith::MinimumFOp>(combiner);
    return isOrderFree || fidelity != Fidelity::Exact
               ? nullptr
               : "the named op would reduce in another order, and fp=exact";
  }

  bool takes(llvm::StringRef attribute) const {
    return llvm::is_contained(named.name->getAttributeNames(), attribute);
  }
  unsigned numLoops() const { return maps.back().getNumDims(); }

  /// `maps`, with the output's loops in order at the places in `parallel`, and
  /// the other loops at the other places, in the order of `others`.
  mlir::ArrayAttr renumberedMaps(const llvm::SmallBitVector &parallel,
                                 mlir::AffineMap others) {
    llvm::SmallVector<mlir::AffineExpr> places(numLoops());
    auto place = [&](mlir::AffineMap map, const llvm::SmallBitVector &free) {
      int next = free.find_first();
      for (mlir::AffineExpr index : map.getResults()) {
        auto dim = llvm::dyn_cast<mlir::AffineDimExpr>(index);
        if (!dim || places[dim.getPosition()] || next < 0)
          continue;
        places[dim.getPosition()] = builder.getAffineDimExpr(next);
        next = free.find_next(next);
      }
    };
    place(maps.back(), parallel);
    place(others, ~parallel);
    if (llvm::is_contained(places, nullptr))
      return builder.getAffineMapArrayAttr(maps);
    return builder.getAffineMapArrayAttr(
        llvm::map_to_vector(maps, [&](mlir::AffineMap map) {
          return map.replaceDimsAndSymbols(places, {}, numLoops(), 0);
        }));
  }

  /// Says the indexing in each way that the named op has an attribute for.
  void addIndexing(mlir::NamedAttrList &attributes) {
    mlir::AffineMap input = maps.front(), output = maps.back();
    llvm::SmallVector<int64_t> strides, dilations, permutation, dimensions;
    for (mlir::AffineExpr index : input.getResults())
      if (Subscript window = subscriptOf(index); window.size() == 2)
        for (auto [loop, scale] : window)
          (output.isFunctionOfDim(loop) ? strides : dilations).push_back(scale);
    for (mlir::AffineExpr index : output.getResults())
      permutation.push_back(input.getResultPosition(index).value_or(0));
    auto [wide, narrow] = input.getNumResults() > output.getNumResults()
                              ? std::pair(input, output)
                              : std::pair(output, input);
    for (auto [dimension, index] : llvm::enumerate(wide.getResults()))
      if (!narrow.getResultPosition(index))
        dimensions.push_back(dimension);
    llvm::SmallBitVector parallel(numLoops());
    parallel.set(0, std::min(numLoops(), output.getNumResults()));

    const std::pair<llvm::StringRef, mlir::Attribute> ways[] = {
        {"indexing_maps",
         renumberedMaps(parallel, builder.getMultiDimIdentityMap(numLoops()))},
        {"strides", builder.getI64TensorAttr(strides)},
        {"dilations", builder.getI64TensorAttr(dilations)},
        {"permutation", builder.getDenseI64ArrayAttr(permutation)},
        {"dimensions", builder.getDenseI64ArrayAttr(dimensions)}};
    for (auto [name, value] : ways)
      if (takes(name))
        attributes.set(name, value);
  }

  /// An op with maps of its own may still insist on a reduction before its
  /// parallel loops. Its first input then says which.
  void fitMapsToIterators() {
    llvm::SmallBitVector parallel(numLoops());
    for (auto [loop, kind] :
         llvm::zip(llvm::seq(numLoops()), draft.getIteratorTypesArray()))
      parallel[loop] = kind == mlir::utils::IteratorType::parallel;
    if (parallel.any() && !parallel[0])
      draft->setAttr("indexing_maps", renumberedMaps(parallel, maps.front()));
  }

  bool makeDraft() {
    mlir::Location loc = root.getLoc();
    Quiet quiet(builder.getContext());
    auto complain = [&] { return mlir::emitError(loc); };

    mlir::OperationState state(loc, *named.name);
    for (auto [operand, dims] : llvm::zip(named.operands, scratch->unitDims)) {
      mlir::Type type = operand->constant
                            ? operand->type
                            : dims.dropFrom(operand->element.value.getType());
      // Linalg's builders take a vector for a container, and not for its
      // element.
      if (!type || llvm::isa<mlir::VectorType>(type))
        return false;
      state.addOperands(scratch->block.addArgument(type, loc));
    }
    if (root->getNumResults() > 0)
      state.addTypes(state.operands.back().getType());
    state.attributes = named.attributes;
    addIndexing(state.attributes);
    if (takes("operandSegmentSizes"))
      state.addAttribute(
          "operandSegmentSizes",
          builder.getDenseI32ArrayAttr({int32_t(maps.size() - 1), 1}));
    if (failed(state.name.verifyInherentAttrs(state.attributes, complain)))
      return false;
    state.addRegion();
    builder.setInsertionPointToEnd(&scratch->block);
    draft = llvm::dyn_cast<mlir::linalg::LinalgOp>(builder.create(state));
    if (draft && takes("indexing_maps"))
      fitMapsToIterators();
    if (!draft || draft.getIndexingMaps().size() != maps.size())
      return false;

    mlir::Block *body = builder.createBlock(&draft->getRegion(0));
    for (mlir::Type type : draft->getOperandTypes())
      body->addArgument(getElementTypeOrSelf(type), loc);
    mlir::ImplicitLocOpBuilder inBody(loc, builder);
    auto buildBody = draft.getRegionBuilder();
    if (buildBody ? !computesOnNumbers() : !copyBody(*body))
      return false;
    if (buildBody)
      buildBody(inBody, *body, state.attributes.getAttrs(), complain);
    return !quiet.hasHeardAny() &&
           succeeded(state.name.verifyInvariants(draft)) &&
           succeeded(state.name.verifyRegionInvariants(draft));
  }

  /// Some of linalg's builders crash on other types, such as index.
  bool computesOnNumbers() {
    mlir::Value yielded = bodyOf(root).getTerminator()->getOperand(0);
    return yielded.getType().isIntOrFloat() || !isComputedIn(root, yielded);
  }

  /// For an op whose name does not imply its body.
  bool copyBody(mlir::Block &body) {
    mlir::IRMapping copies;
    if (bodyOf(root).getNumArguments() == root->getNumOperands())
      copies.map(bodyOf(root).getArguments().back(),
                 body.getArguments().back());
    llvm::SmallVector<mlir::Value> inputs = root.getDpsInputs();
    for (auto [input, argument] :
         llvm::zip(inputs, bodyOf(root).getArguments())) {
      for (auto [operand, copy] :
           llvm::zip(named.operands, body.getArguments().drop_back()))
        if (operand->element.value == input && llvm::count(inputs, input) == 1)
          copies.map(argument, copy);
      if (!argument.use_empty() && !copies.contains(argument))
        return false;
    }
    for (mlir::Operation &op : bodyOf(root))
      builder.clone(op, copies);
    return !body.walk([](mlir::linalg::IndexOp) {
                  return mlir::WalkResult::interrupt();
                })
                .wasInterrupted();
  }

  /// Finds the draft's loop for each of the root's, if they index alike.
  bool pairLoops() {
    llvm::SmallVector<mlir::AffineMap> drafted = draft.getIndexingMapsArray();
    partners.assign(numLoops(), nullptr);
    for (auto [map, other] : llvm::zip(maps, drafted))
      for (auto [index, twin] : llvm::zip(map.getResults(), other.getResults()))
        if (auto dim = llvm::dyn_cast<mlir::AffineDimExpr>(index))
          partners[dim.getPosition()] = twin;
    if (draft.getNumLoops() != numLoops() ||
        llvm::is_contained(partners, nullptr) ||
        !mlir::AffineMap::get(numLoops(), 0, partners, builder.getContext())
             .isPermutation())
      return false;
    auto agree = [&](mlir::AffineExpr index, mlir::AffineExpr twin) {
      mlir::AffineExpr own = index.replaceDims(partners);
      return own == twin ||
             isZero(mlir::simplifyAffineExpr(own - twin, numLoops(), 0));
    };
    return llvm::equal(
        maps, drafted, [&](mlir::AffineMap a, mlir::AffineMap b) {
          return llvm::equal(a.getResults(), b.getResults(), agree);
        });
  }

  bool keepsReductionOrder() {
    llvm::SmallBitVector units = unitLoopsOf(Nest::of(draft));
    llvm::SmallVector<unsigned> order;
    for (auto [loop, partner] : llvm::enumerate(partners))
      if (unsigned own = llvm::cast<mlir::AffineDimExpr>(partner).getPosition();
          !maps.back().isFunctionOfDim(loop) && !units[own])
        order.push_back(own);
    return llvm::is_sorted(order);
  }

  /// The op that accumulates, if it is associative up to rounding.
  mlir::Operation *combinerOfDraft() {
    mlir::Block &body = bodyOf(draft);
    mlir::Operation *op = body.getTerminator()->getOperand(0).getDefiningOp();
    mlir::Value total = body.getArguments().back();
    bool isCombiner =
        op &&
        llvm::isa_and_present<mlir::arith::ArithDialect>(op->getDialect()) &&
        op->hasTrait<mlir::OpTrait::IsCommutative>() &&
        op->getNumResults() == 1 && total.hasOneUse() &&
        *total.user_begin() == op;
    return isCombiner ? op : nullptr;
  }

  mlir::linalg::LinalgOp root;
  const Expr &named;
  mlir::OpBuilder builder;
  /// Without the unit dimensions, and the loops that only those have.
  llvm::SmallVector<mlir::AffineMap> maps;
  llvm::SmallVector<mlir::AffineExpr> partners;

  std::shared_ptr<Draft> scratch;
  /// The op in it, if it has been drafted for this root.
  mlir::linalg::LinalgOp draft;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_NAMING_H
