#include "Graph/Plan.h"
#include "IR/Layout.h"
#include "Runtime/Manifest.h"
#include "upraise/Dialect/Up.h"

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

/// The arena is a row of slots, each as large as its largest tenant, so that
/// one plan holds for all sizes. A buffer takes the free slot that fits it
/// best, and of those the one that is most likely still in the cache.
static void placeInArena(Plan::Schedule &schedule,
                         std::vector<Plan::Buffer> &buffers, Symbols &symbols) {
  DenseMap<unsigned, size_t> lastUse;
  for (auto [time, step] : llvm::enumerate(schedule.steps))
    for (unsigned id : step.buffers)
      lastUse[id] = time;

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
  for (auto [time, step] : llvm::enumerate(schedule.steps)) {
    for (unsigned id : step.buffers)
      if (buffers[id].place == Place::Arena && !slotOf.contains(id))
        slotOf[id] = take(buffers[id].bytes);
    for (unsigned id : step.buffers)
      if (slotOf.contains(id) && lastUse[id] == time &&
          !llvm::is_contained(vacant, slotOf[id]))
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

static void writeStep(ImplicitLocOpBuilder &builder, Operation *op,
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

static void writeSchedule(ModuleOp module, Phase phase,
                          const Plan::Schedule &schedule,
                          ArrayRef<Plan::Buffer> buffers) {
  SymbolTable functions(module);
  ImplicitLocOpBuilder builder(module.getLoc(), atEndOfProgram(module));
  builder.createBlock(
      &ScheduleOp::create(builder, phase, schedule.arenaBytes).getSteps());
  SmallVector<Value> declared(buffers.size());
  for (const Plan::Step &step : schedule.steps) {
    builder.setLoc(step.op ? step.op->getLoc() : module.getLoc());
    SmallVector<Value> operands;
    for (unsigned id : step.buffers) {
      const auto &[place, position, bytes] = buffers[id];
      if (!declared[id])
        declared[id] = BufferOp::create(builder, builder.getType<BufferType>(),
                                        place, position, bytes);
      operands.push_back(declared[id]);
    }
    writeStep(builder, step.op, operands, functions);
  }
}

void Plan::writeInto(ModuleOp module) const {
  ImplicitLocOpBuilder builder(module.getLoc(), atEndOfProgram(module));
  for (auto [output, input, isInPlace] : updates)
    UpdateOp::create(builder, output, input, isInPlace);
  for (const auto &[bytes, recipe] : pieces)
    PieceOp::create(builder, bytes, recipe.name, recipe.weights);
  writeSchedule(module, Phase::Prepare, prepare, buffers);
  writeSchedule(module, Phase::Run, run, buffers);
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
