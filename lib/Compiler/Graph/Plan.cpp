#include "Graph/Plan.h"
#include "IR/Flow.h"
#include "IR/Layout.h"
#include "Runtime/Manifest.h"
#include "upraise/Dialect/Up.h"

#include "llvm/ADT/MapVector.h"

#include <numeric>

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

/// At least `bytes`, and a multiple of the alignment. Each term rounds up its
/// largest size, since a rounded factor would make a mask 64 times as large.
static Poly alignedRoom(const Poly &bytes, Symbols &symbols) {
  Poly room;
  for (Poly::Term term : bytes.terms()) {
    int64_t unit = runtime::bufferAlignment /
                   std::gcd(term.factor, runtime::bufferAlignment);
    if (term.variables.empty() || term.factor < 0 || unit == 1) {
      room += Poly(term).roundedUp(runtime::bufferAlignment);
      continue;
    }
    auto *largest =
        llvm::max_element(term.variables, [&](unsigned a, unsigned b) {
          return symbols.typical(Poly::variable(a)) <
                 symbols.typical(Poly::variable(b));
        });
    Poly units = symbols.quotient(Poly::variable(*largest) + (unit - 1), unit);
    term.variables.erase(largest);
    room += Poly(term) * units * unit;
  }
  return room;
}

unsigned Plan::resolve(unsigned id) const {
  while (buffers[id].standsFor.size() == 1)
    id = buffers[id].standsFor[0];
  return id;
}

/// When each buffer that has memory in the arena is first and last needed.
static llvm::MapVector<unsigned, std::pair<size_t, size_t>>
lifetimesIn(ArrayRef<Plan::Step> steps, ArrayRef<Plan::Buffer> buffers) {
  llvm::MapVector<unsigned, std::pair<size_t, size_t>> lifetimes;
  DenseMap<int64_t, size_t> labels;
  for (auto [time, step] : llvm::enumerate(steps)) {
    SmallVector<unsigned> used = step.buffers;
    for (size_t i = 0; i < used.size(); ++i) {
      const Plan::Buffer &buffer = buffers[used[i]];
      used.append(buffer.standsFor);
      // Any pause writes to all counters.
      if (buffer.isCounter)
        lifetimes[used[i]] = {0, steps.size()};
      else if (buffer.place == Place::Arena && buffer.standsFor.empty())
        lifetimes.try_emplace(used[i], time, time).first->second.second = time;
    }
    if (step.kind == Plan::Step::Label)
      labels[step.label] = time;
    if (step.kind != Plan::Step::Jump || !labels.contains(step.label))
      continue;
    // What a trip takes from before the loop, the next one needs again.
    size_t start = labels.at(step.label);
    for (auto &[first, last] : llvm::make_second_range(lifetimes))
      if (first <= start && start <= last)
        last = std::max(last, time);
  }
  return lifetimes;
}

/// The arena is a row of slots, each as large as its largest tenant, so that
/// one plan holds for all sizes. A buffer takes the free slot that fits it
/// best, and of those the one that is most likely still in the cache.
static void placeInArena(Plan::Schedule &schedule,
                         std::vector<Plan::Buffer> &buffers, Symbols &symbols) {
  std::vector<SmallVector<unsigned>> starting(schedule.steps.size() + 1),
      ending(starting);
  for (auto [id, lifetime] : lifetimesIn(schedule.steps, buffers)) {
    starting[lifetime.first].push_back(id);
    ending[lifetime.second].push_back(id);
  }

  Sizes slots;
  SmallVector<unsigned> vacant;
  DenseMap<unsigned, unsigned> slotOf;
  auto take = [&](const Poly &bytes) {
    auto misfit = [&](unsigned slot) {
      int64_t spare = symbols.typical(slots[slot] - bytes);
      return std::pair(spare < 0, std::abs(spare));
    };
    auto *best = llvm::min_element(
        vacant, [&](unsigned a, unsigned b) { return misfit(a) < misfit(b); });
    if (best == vacant.end())
      return slots.push_back(bytes), unsigned(slots.size() - 1);
    unsigned slot = *best;
    vacant.erase(best);
    slots[slot] = envelope(slots[slot], bytes);
    return slot;
  };
  for (auto [started, ended] : llvm::zip(starting, ending)) {
    for (unsigned id : started)
      slotOf[id] = take(buffers[id].bytes);
    for (unsigned id : ended)
      vacant.insert(vacant.begin(), slotOf[id]);
  }

  Sizes offsets;
  for (const Poly &bytes : slots)
    offsets.push_back(
        std::exchange(schedule.arenaBytes,
                      schedule.arenaBytes + alignedRoom(bytes, symbols)));
  for (auto [id, slot] : slotOf)
    buffers[id].position = offsets[slot];
}

void Plan::placeInArenas(Symbols &symbols) {
  placeInArena(prepare, buffers, symbols);
  placeInArena(run, buffers, symbols);
}

static ArrayAttr describe(OpBuilder &builder, ValueRange tensors) {
  return builder.getArrayAttr(
      llvm::map_to_vector(tensors, [](Value tensor) -> Attribute {
        return TensorAttr::get(tensor);
      }));
}

static void writeWork(ImplicitLocOpBuilder &builder, Operation *op,
                      ValueRange buffers, SymbolTable &functions) {
  if (!op) {
    CopyOp::create(builder, buffers[0], buffers[1]);
    return;
  }
  if (auto scatter = dyn_cast<tensor::ScatterOp>(op)) {
    Sizes rows = sizesOf(scatter.getSource());
    ScatterOp::create(builder, buffers[2], buffers[0], buffers[1], rows[0],
                      rows[1] * elementBytes(getElementTypeOrSelf(scatter)),
                      sizesOf(scatter)[0]);
    return;
  }
  auto call = cast<func::CallOp>(op);
  auto callee = functions.lookup<func::FuncOp>(call.getCallee());
  if (callee.isExternal())
    CallbackOp::create(builder, call.getCallee(), buffers,
                       describe(builder, call.getOperands()),
                       describe(builder, call.getResults()));
  else
    LaunchOp::create(builder, call.getCallee(), buffers,
                     /*serial=*/!isa<up::GroupOp>(callee.front().front()));
}

static void writeStep(ImplicitLocOpBuilder &builder, const Plan::Step &step,
                      ValueRange buffers, SymbolTable &functions) {
  if (step.kind == Plan::Step::Work)
    return writeWork(builder, step.op, buffers, functions);
  Value first = buffers.empty() ? Value() : buffers[0];
  auto loop = dyn_cast<LoopOp>(step.op);
  if (step.kind == Plan::Step::Label)
    LabelOp::create(builder, uint64_t(step.label), first);
  else
    JumpOp::create(builder, uint64_t(step.label), first,
                   first && loop ? loop.getTripsAttr() : nullptr);
}

/// Writes the op for the buffer `id`, unless `declared` has it.
static Value declare(ImplicitLocOpBuilder &builder, const Plan &plan,
                     unsigned id, MutableArrayRef<Value> declared) {
  id = plan.resolve(id);
  Value &own = declared[id];
  if (own)
    return own;
  const auto &[place, position, bytes, standsFor, isCounter] = plan.buffers[id];
  Type type = builder.getType<BufferType>();
  auto parts = llvm::map_to_vector(standsFor, [&](unsigned part) {
    return declare(builder, plan, part, declared);
  });
  if (!parts.empty())
    return own =
               AlternateOp::create(builder, type, parts[0], parts[1], parts[2]);
  own = BufferOp::create(builder, type, place, position, bytes);
  return isCounter ? own = CounterOp::create(builder, type, own) : own;
}

static void writeSchedule(ModuleOp module, Phase phase, const Plan &plan) {
  const Plan::Schedule &schedule =
      phase == Phase::Run ? plan.run : plan.prepare;
  SymbolTable functions(module);
  ImplicitLocOpBuilder builder(module.getLoc(), atEndOfProgram(module));
  builder.createBlock(
      &ScheduleOp::create(builder, phase, schedule.arenaBytes).getSteps());
  SmallVector<Value> declared(plan.buffers.size());
  for (const Plan::Step &step : schedule.steps) {
    builder.setLoc(step.op ? step.op->getLoc() : module.getLoc());
    auto operands = llvm::map_to_vector(step.buffers, [&](unsigned id) {
      return declare(builder, plan, id, declared);
    });
    writeStep(builder, step, operands, functions);
  }
}

void Plan::writeInto(ModuleOp module) const {
  ImplicitLocOpBuilder builder(module.getLoc(), atEndOfProgram(module));
  for (auto [output, input, isInPlace] : updates)
    UpdateOp::create(builder, output, input, isInPlace);
  for (const auto &[bytes, recipe] : pieces)
    PieceOp::create(builder, bytes, recipe.name, recipe.weights);
  writeSchedule(module, Phase::Prepare, *this);
  writeSchedule(module, Phase::Run, *this);
}

int64_t compiler::preparedBytesOf(ArrayRef<ModuleOp> modules) {
  llvm::DenseSet<Attribute> seen;
  int64_t bytes = 0;
  for (ModuleOp module : modules)
    for (auto piece : programIn(module).getOps<PieceOp>())
      if (seen.insert(piece->getAttrDictionary()).second)
        bytes += runtime::aligned(int64_t(piece.getBytes()));
  return bytes;
}
