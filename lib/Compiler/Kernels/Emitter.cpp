#include "Kernels/Emitter.h"
#include "Runtime/Manifest.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace upraise::compiler;
using Values = Emitter::Values;

/// An i1 takes a byte in memory, but a vector of them would be packed.
Type upraise::compiler::storedType(Type element) {
  return element.isInteger(1) ? IntegerType::get(element.getContext(), 8)
                              : element;
}

Type upraise::compiler::shapedLike(Value value, Type element) {
  auto vector = dyn_cast<VectorType>(value.getType());
  return vector ? vector.clone(element) : element;
}

MemRefType upraise::compiler::flatMemory(Type element) {
  return MemRefType::get({int64_t(1) << 44}, element);
}

static MemRefType memoryOf(const StoredTensor &tensor) {
  if (tensor.layout.ownBytes)
    return flatMemory(IntegerType::get(tensor.element.getContext(), 8));
  return flatMemory(storedType(tensor.words().element));
}

StoredTensor StoredTensor::addTo(Block &body, Value tensor) {
  StoredTensor stored{
      {}, getElementTypeOrSelf(tensor), sizesOf(tensor), Layout::of(tensor)};
  stored.memory = body.addArgument(memoryOf(stored), tensor.getLoc());
  return stored;
}

StoredTensor StoredTensor::words() const {
  if (!layout.hasWords())
    return *this;
  StoredTensor words{memory, IntegerType::get(element.getContext(), 32),
                     layout.inWords(sizes), layout, origin};
  if (!origin.empty())
    words.origin[layout.grouped] =
        origin[layout.grouped].split(layout.groupSize).first;
  words.layout.groupSize = 1;
  return words;
}

Emitter::Emitter(Block &body, Location loc, const Symbols &symbols)
    : builder(ImplicitLocOpBuilder::atBlockEnd(loc, &body)), symbols(symbols) {
  Type index = builder.getIndexType();
  scratchMemory = body.addArgument(flatMemory(builder.getI8Type()), loc);
  symbolValues = body.addArgument(flatMemory(index), loc);
  thread = body.addArgument(index, loc);
  threads = body.addArgument(index, loc);
}

bool Emitter::canUse(Value value) const {
  return value.getParentRegion()->isAncestor(builder.getBlock()->getParent());
}

Poly Emitter::bind(Value value, const Poly &extent) {
  Poly variable = space.addVariable(extent);
  if (variable != 0)
    variables[variable.terms()[0].variables[0]] = value;
  return variable;
}

Value Emitter::valueOf(unsigned id) {
  if (id < maxSymbols)
    return memref::LoadOp::create(builder, symbolValues, index(id));
  using Kind = IndexSpace::Variable::Kind;
  IndexSpace::Variable variable = space.variable(id);
  if (variable.kind == Kind::Free)
    return variables.at(id);
  Value dividend = index(variable.dividend), divisor = index(variable.divisor);
  // An empty tensor has no element to ask for, but must not trap.
  if (!variable.divisor.constant())
    divisor = arith::MaxUIOp::create(builder, divisor, index(1));
  if (variable.kind == Kind::Quotient)
    return arith::DivUIOp::create(builder, dividend, divisor);
  return arith::RemUIOp::create(builder, dividend, divisor);
}

unsigned Emitter::depthOf(const Poly &number) const {
  unsigned deepest = 0;
  for (const Poly::Term &term : number.terms())
    for (unsigned id : term.variables)
      deepest = std::max(deepest, id < maxSymbols || variables.contains(id)
                                      ? id
                                      : depthOf(space.variable(id).dividend));
  return deepest;
}

/// Adds the terms of outer loops first, so that LLVM hoists their sum, and the
/// constant last, so that it becomes part of an address.
Value Emitter::compute(const Poly &number) {
  if (std::optional<int64_t> constant = number.constant())
    return arith::ConstantIndexOp::create(builder, *constant);
  constexpr auto nsw = arith::IntegerOverflowFlags::nsw;
  if (number.terms().size() > 1) {
    Poly last = number.constantTerm();
    if (last == 0)
      last = Poly(*llvm::max_element(number.terms(), [&](auto &a, auto &b) {
        return depthOf(Poly(a)) < depthOf(Poly(b));
      }));
    Value others = index(number - last);
    return arith::AddIOp::create(builder, others, index(last), nsw);
  }
  Poly::Term term = number.terms()[0];
  unsigned last = term.variables.pop_back_val();
  if (Poly(term) == 1)
    return valueOf(last);
  Value others = index(Poly(term));
  return arith::MulIOp::create(builder, index(Poly::variable(last)), others,
                               nsw);
}

Value Emitter::index(const Poly &number) {
  Value &value = numbers[number];
  if (!value || !canUse(value))
    value = compute(number);
  return value;
}

Poly Emitter::min(const Poly &a, const Poly &b) {
  if (space.isNonNegative(b - a))
    return a;
  if (space.isNonNegative(a - b))
    return b;
  return bind(arith::MinSIOp::create(builder, index(a), index(b)), b + 1);
}

Poly Emitter::max(const Poly &a, const Poly &b) {
  if (space.isNonNegative(b - a))
    return b;
  if (space.isNonNegative(a - b))
    return a;
  return bind(arith::MaxSIOp::create(builder, index(a), index(b)),
              envelope(space.highest(a), space.highest(b)) + 1);
}

Poly Emitter::ceilDiv(const Poly &number, const Poly &divisor) {
  return space.divide(number + divisor - 1, divisor).first;
}

Value Emitter::isAtMost(const Poly &a, const Poly &b) {
  bool isTrue = space.isNonNegative(b - a);
  if (isTrue || space.isNonNegative(a - b - 1))
    return arith::ConstantOp::create(builder, builder.getBoolAttr(isTrue));
  return arith::CmpIOp::create(builder, arith::CmpIPredicate::sle, index(a),
                               index(b));
}

Value Emitter::both(Value a, Value b) {
  return builder.createOrFold<arith::AndIOp>(a, b);
}

Value Emitter::either(Value a, Value b) {
  return builder.createOrFold<arith::OrIOp>(a, b);
}

Value Emitter::isWithin(ArrayRef<Bound> bounds, int64_t lanes) {
  Value all = isAtMost(0, 0);
  for (const auto &[at, size] : bounds)
    for (int64_t lane : {int64_t(0), lanes - 1})
      all = both(all, both(isAtMost(0, at.base + at.step * lane),
                           isAtMost(at.base + at.step * lane, size - 1)));
  return all;
}

Values Emitter::choose(Value condition, function_ref<Values()> ifTrue,
                       function_ref<Values()> ifFalse) {
  if (matchPattern(condition, m_One()))
    return ifTrue();
  if (matchPattern(condition, m_Zero()))
    return ifFalse();
  // The types of the results are known only after a branch.
  auto draft = scf::IfOp::create(builder, TypeRange(), condition, false, false);
  Values results;
  for (auto [region, code] :
       llvm::zip(draft->getRegions(), std::array{ifTrue, ifFalse})) {
    OpBuilder::InsertionGuard guard(builder);
    builder.createBlock(&region);
    results = code();
    scf::YieldOp::create(builder, results);
  }
  auto choice = scf::IfOp::create(builder, ValueRange(results).getTypes(),
                                  condition, false, false);
  for (auto [to, from] : llvm::zip(choice->getRegions(), draft->getRegions()))
    to.takeBody(from);
  draft.erase();
  return choice.getResults();
}

void Emitter::when(Value condition, function_ref<void()> ifTrue,
                   function_ref<void()> ifFalse) {
  choose(
      condition, [&] { return ifTrue(), Values(); },
      [&] { return ifFalse ? ifFalse() : void(), Values(); });
}

Values Emitter::loop(const Interval &range, ValueRange carried,
                     CarryingBody body) {
  if (space.isNonNegative(range.begin - range.end))
    return carried;
  if (range.end - range.begin == 1)
    return body(range.begin, carried);
  auto op = scf::ForOp::create(builder, index(range.begin), index(range.end),
                               index(1), carried,
                               [](OpBuilder &, Location, Value, ValueRange) {});
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(op.getBody());
  scf::YieldOp::create(builder, body(bind(op.getInductionVar(), range.end),
                                     op.getRegionIterArgs()));
  return op.getResults();
}

void Emitter::loop(const Interval &range, Body body) {
  loop(range, {}, [&](const Poly &i, ValueRange) { return body(i), Values(); });
}

Poly Emitter::find(const Interval &range,
                   function_ref<Value(const Poly &)> test) {
  Value end = index(range.end), yes = isAtMost(0, 0);
  auto op = scf::WhileOp::create(builder, end.getType(), index(range.begin),
                                 nullptr, nullptr);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(op.getBeforeBody());
  Value at = op.getBeforeArguments()[0];
  Value stops = choose(
      arith::CmpIOp::create(builder, arith::CmpIPredicate::slt, at, end),
      [&] { return Values{test(bind(at, range.end))}; },
      [&] { return Values{yes}; })[0];
  scf::ConditionOp::create(builder, arith::XOrIOp::create(builder, stops, yes),
                           at);
  builder.setInsertionPointToEnd(op.getAfterBody());
  Value next =
      arith::AddIOp::create(builder, op.getAfterArguments()[0], index(1));
  scf::YieldOp::create(builder, next);
  return bind(op.getResult(0), range.end + 1);
}

void Emitter::runs(const Poly &extent, int64_t width, const Interval &which,
                   function_ref<void(const Lanes &)> body) {
  Poly whole, rest;
  std::tie(whole, rest) = space.divide(extent, width);
  loop({which.begin, rest == 0 ? which.end : min(which.end, whole)},
       [&](const Poly &i) { body(Lanes::from(i * width, width)); });
  if (rest == 0)
    return;
  when(both(isAtMost(which.begin, whole), isAtMost(whole + 1, which.end)), [&] {
    if (std::optional<int64_t> count = rest.constant())
      return body(Lanes::from(whole * width, *count));
    loop({whole * width, extent}, [&](const Poly &i) { body({{i}, 1}); });
  });
}

void Emitter::runs(const Poly &extent, int64_t width,
                   function_ref<void(const Lanes &)> body) {
  auto [whole, rest] = space.divide(extent, width);
  runs(extent, width, {0, whole + (rest != 0)}, body);
}

void Emitter::shareOut(
    const Poly &blocks, const Poly &parts,
    function_ref<void(const Poly &, const Interval &)> body) {
  Poly tasks = blocks * parts;
  auto startOf = [&](Value who) {
    Value scaled = arith::MulIOp::create(builder, index(tasks), who);
    return bind(arith::DivUIOp::create(builder, scaled, threads), tasks + 1);
  };
  Poly first = startOf(thread);
  Poly last = startOf(arith::AddIOp::create(builder, thread, index(1)));
  if (parts == 1)
    return loop({first, last}, [&](const Poly &block) { body(block, {0, 1}); });
  when(isAtMost(first + 1, last), [&] {
    if (blocks == 1)
      return body(0, {first, last});
    Interval range{space.divide(first, parts).first,
                   bind(index(ceilDiv(last, parts)), blocks + 1)};
    loop(range, [&](const Poly &block) {
      body(block,
           {max(first - block * parts, 0), min(last - block * parts, parts)});
    });
  });
}

Value Emitter::spread(Value value, int64_t lanes) {
  if (lanes == 1 || isa<VectorType>(value.getType()))
    return value;
  return vector::BroadcastOp::create(
      builder, VectorType::get({lanes}, value.getType()), value);
}

Value Emitter::lane(Value value, const Poly &lane) {
  if (!isa<VectorType>(value.getType()))
    return value;
  return vector::ExtractOp::create(builder, value,
                                   getAsOpFoldResult(index(lane)));
}

Value Emitter::gather(int64_t lanes, function_ref<Value(int64_t)> scalarAt) {
  ++gathers;
  Values scalars = llvm::map_to_vector(llvm::seq(lanes), scalarAt);
  return vector::FromElementsOp::create(
      builder, VectorType::get({lanes}, scalars[0].getType()), scalars);
}

bool Emitter::wouldGather(ArrayRef<Poly> sizes,
                          function_ref<void(Indices)> code) {
  unsigned before = gathers;
  std::map<Poly, Value> known = numbers;
  auto draft = scf::ExecuteRegionOp::create(builder, TypeRange());
  {
    OpBuilder::InsertionGuard guard(builder);
    builder.createBlock(&draft.getRegion());
    code(llvm::map_to_vector<0>(
        sizes, [&](const Poly &size) { return Index{bind(thread, size)}; }));
  }
  draft.erase();
  numbers = std::move(known);
  return std::exchange(gathers, before) != before;
}

Value Emitter::scratch(MemRefType type, const Poly &bytes) {
  Value memory = memref::ViewOp::create(builder, type, scratchMemory,
                                        index(scratchBytes), ValueRange());
  scratchBytes += space.highest(bytes).roundedUp(runtime::bufferAlignment);
  return memory;
}

StoredTensor Emitter::scratch(Type element, const Sizes &sizes,
                              const std::optional<Layout> &layout) {
  StoredTensor tensor{
      {}, element, sizes, layout.value_or(Layout::rowMajor(sizes.size()))};
  tensor.memory =
      scratch(memoryOf(tensor), tensor.layout.bytes(sizes, element));
  return tensor;
}

std::optional<Index> Emitter::offset(const StoredTensor &tensor,
                                     ArrayRef<Index> at, int64_t lanes) {
  Indices inPart(at);
  for (auto [index, first] : llvm::zip(inPart, tensor.origin))
    index.base = index.base - first;
  if (const Layout &layout = tensor.layout; layout.hasWords()) {
    Index &index = inPart[layout.grouped];
    if (lanes > 1 && index.step != 0)
      return std::nullopt;
    index = {space.divide(index.base, layout.groupSize).first};
  }
  return space.offset(inPart, tensor.sizes, tensor.layout, lanes);
}

Value Emitter::loadWords(const StoredTensor &tensor, ArrayRef<Index> at,
                         int64_t lanes) {
  Indices inWords(at);
  Index &index = inWords[tensor.layout.grouped];
  index = {space.divide(index.base, tensor.layout.groupSize).first};
  return load(tensor.words(), inWords, lanes);
}

Value Emitter::loadFromWords(const StoredTensor &tensor, ArrayRef<Index> at,
                             int64_t lanes) {
  const Layout &layout = tensor.layout;
  if (lanes > 1 && at[layout.grouped].step != 0)
    return gather(lanes,
                  [&](int64_t i) { return load(tensor, laneOf(at, i), 1); });
  Value words = loadWords(tensor, at, lanes);
  auto amount = [&](const Poly &bits) {
    return spread(builder.createOrFold<arith::IndexCastOp>(builder.getI32Type(),
                                                           index(bits)),
                  isa<VectorType>(words.getType()) ? lanes : 1);
  };
  // The element goes to the top of its word, and comes down with its sign.
  int64_t bits = 32 / layout.groupSize;
  Poly place = space.divide(at[layout.grouped].base, layout.groupSize).second;
  Value value = arith::ShRSIOp::create(
      builder,
      arith::ShLIOp::create(builder, words, amount(32 - (place + 1) * bits)),
      amount(32 - bits));
  Type integer = builder.getIntegerType(tensor.element.getIntOrFloatBitWidth());
  value = arith::TruncIOp::create(builder, shapedLike(value, integer), value);
  return builder.createOrFold<arith::BitcastOp>(
      shapedLike(value, tensor.element), value);
}

Value Emitter::streaming(function_ref<Value()> code) {
  llvm::SaveAndRestore streams(isStreaming, true);
  return code();
}

void Emitter::prefetchBeyond(Value memory, const Poly &position) {
  // The CPU's own prefetcher stops at the end of each page.
  constexpr int64_t bytesAhead = 8192, lineBytes = 64;
  auto input = dyn_cast<BlockArgument>(memory);
  if (!input)
    return;
  if (std::exchange(prefetching, builder.getBlock()) != builder.getBlock())
    prefetched.clear();
  int64_t bytes = elementBytes(getElementTypeOrSelf(memory));
  Poly line = position - position.constantTerm() % (lineBytes / bytes);
  if (prefetched.insert({input.getArgNumber(), line}).second)
    memref::PrefetchOp::create(builder, memory,
                               index(line + bytesAhead / bytes),
                               /*isWrite=*/false, /*localityHint=*/3,
                               /*isDataCache=*/true);
}

/// From two vectors that overlap by a lane, so that none reads beyond the last.
static Value loadEveryOther(Emitter &emit, const StoredTensor &tensor,
                            const Poly &first, int64_t lanes) {
  StoredTensor flat{tensor.memory,
                    tensor.element,
                    {tensor.layout.numElements(tensor.sizes)},
                    Layout::rowMajor(1)};
  Value low = emit.load(flat, Index{first, 1}, lanes);
  Value high = emit.load(flat, Index{first + (lanes - 1), 1}, lanes);
  auto sourceOf = [&](int64_t lane) { return 2 * lane + (2 * lane >= lanes); };
  return vector::ShuffleOp::create(
      emit.builder, low, high, llvm::map_to_vector(llvm::seq(lanes), sourceOf));
}

/// Any byte but zero is true.
static Value asElement(ImplicitLocOpBuilder &builder, Value stored,
                       Type element) {
  if (element == storedType(element))
    return stored;
  return arith::CmpIOp::create(
      builder, arith::CmpIPredicate::ne, stored,
      arith::ConstantOp::create(builder,
                                builder.getZeroAttr(stored.getType())));
}

Value Emitter::loadEach(const StoredTensor &tensor, ValueRange at,
                        int64_t lanes) {
  ++gathers;
  // One instruction takes twice as many offsets of 32 bits.
  bool isSmall =
      product(tensor.sizes).constant().value_or(INT64_MAX) <= INT32_MAX;
  auto vectorOf = [&](Type type) { return VectorType::get({lanes}, type); };
  auto constant = [&](TypedAttr value) -> Value {
    return arith::ConstantOp::create(builder, value);
  };
  VectorType offsetType = vectorOf(builder.getIntegerType(isSmall ? 32 : 64));
  Value base = index(0), offsets = constant(builder.getZeroAttr(offsetType));
  for (auto [subscript, stride] :
       llvm::zip(at, tensor.layout.strides(tensor.sizes))) {
    bool varies = isa<VectorType>(subscript.getType());
    Value part = arith::MulIOp::create(
        builder, subscript, spread(index(stride), varies ? lanes : 1));
    if (varies)
      part = arith::IndexCastOp::create(builder, offsetType, part);
    Value &sum = varies ? offsets : base;
    sum = arith::AddIOp::create(builder, sum, part);
  }
  VectorType type = vectorOf(storedType(tensor.element));
  Value all = constant(builder.getOneAttr(vectorOf(builder.getI1Type())));
  Value loaded =
      vector::GatherOp::create(builder, type, tensor.memory, base, offsets, all,
                               constant(builder.getZeroAttr(type)));
  return asElement(builder, loaded, tensor.element);
}

Value Emitter::load(const StoredTensor &tensor, ArrayRef<Index> at,
                    int64_t lanes) {
  if (tensor.layout.hasWords())
    return loadFromWords(tensor, at, lanes);
  std::optional<Index> place = offset(tensor, at, lanes);
  if (place && lanes > 2 && place->step == 2)
    return loadEveryOther(*this, tensor, place->base, lanes);
  if (!place || (lanes > 1 && place->step != 0 && place->step != 1))
    return gather(lanes,
                  [&](int64_t i) { return load(tensor, laneOf(at, i), 1); });
  Type element = tensor.element;
  Value position = index(place->base);
  if (isStreaming && lanes > 1 && place->step == 1)
    prefetchBeyond(tensor.memory, place->base);
  Value value =
      lanes == 1 || place->step == 0
          ? Value(memref::LoadOp::create(builder, tensor.memory, position))
          : vector::LoadOp::create(
                builder, VectorType::get({lanes}, storedType(element)),
                tensor.memory, position);
  return asElement(builder, value, element);
}

void Emitter::store(Value value, const StoredTensor &tensor, ArrayRef<Index> at,
                    int64_t lanes) {
  std::optional<Index> place = offset(tensor, at, lanes);
  if (!place || (lanes > 1 && place->step != 1)) {
    ++gathers;
    for (int64_t i = 0; i < lanes; ++i)
      store(lane(value, i), tensor, laneOf(at, i), 1);
    return;
  }
  Type stored = storedType(tensor.element);
  if (tensor.element != stored)
    value = arith::ExtUIOp::create(builder, shapedLike(value, stored), value);
  if (lanes == 1)
    memref::StoreOp::create(builder, value, tensor.memory, index(place->base));
  else
    vector::StoreOp::create(builder, spread(value, lanes), tensor.memory,
                            index(place->base));
}
