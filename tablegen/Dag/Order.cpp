// Puts a rule's steps in the order in which they cost least, and merge most.
//
// Which op computes a value is quick to ask, and one switch answers for all
// rules. So those tests come first. Names and constants are compared only where
// the ops fit, and an operand is loaded only when something needs it.

#include "Dag/Dag.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Step::Kind;

/// Whether comparisons may wait until after `step`: it is quick, runs once, and
/// relies on none of them.
static bool isStructural(const Step &step) {
  return is_contained({Kind::IsOp, Kind::IsResult, Kind::AttributeIs,
                       Kind::AttributeAbsent, Kind::Attribute},
                      step.kind);
}

static void reorder(Sequence &sequence) {
  std::vector<Step> ordered, loads, comparisons;
  auto need = [&](Slot &slot, bool = false) {
    auto load =
        find_if(loads, [&](const Step &each) { return each.outs[0] == slot; });
    if (load == loads.end())
      return;
    ordered.push_back(std::move(*load));
    loads.erase(load);
  };
  auto add = [&](Step &step) {
    visitSlots(step, need);
    ordered.push_back(std::move(step));
  };
  auto compare = [&] {
    // A constant may have to be folded.
    std::stable_partition(
        comparisons.begin(), comparisons.end(),
        [](const Step &step) { return step.kind == Kind::Same; });
    for_each(comparisons, add);
    comparisons.clear();
  };

  for (Step &step : sequence.steps) {
    for_each(step.alternatives, reorder);
    if (step.kind == Kind::Operand) {
      for_each(step.ins, need);
      loads.push_back(std::move(step));
    } else if (step.kind == Kind::Same || step.kind == Kind::IsLiteral) {
      comparisons.push_back(std::move(step));
    } else {
      if (!isStructural(step))
        compare();
      add(step);
    }
  }
  compare();
  for_each(sequence.yields, need);
  sequence.steps = std::move(ordered);
}

/// Numbers slots from `next` on as they are filled, so that sequences that
/// start alike are equal again. Returns the first number that is still free.
static unsigned renumber(Sequence &sequence, SmallVector<unsigned, 32> numbers,
                         unsigned next) {
  auto visit = [&](Slot &slot, bool isFilled) {
    if (slot.number >= numbers.size())
      numbers.resize(slot.number + 1);
    if (isFilled)
      numbers[slot.number] = next++;
    slot.number = numbers[slot.number];
  };
  for (Step &step : sequence.steps) {
    std::vector<Sequence> alternatives = std::exchange(step.alternatives, {});
    visitSlots(step, visit);
    // What follows a choice runs while an alternative's slots are in use.
    unsigned first = next;
    for (Sequence &alternative : alternatives)
      next = std::max(next, renumber(alternative, numbers, first));
    step.alternatives = std::move(alternatives);
  }
  for (Slot &slot : sequence.yields)
    visit(slot, false);
  return next;
}

Sequence upraise::tblgen::inCheapestOrder(Sequence variant) {
  reorder(variant);
  renumber(variant, {0}, 1);
  return variant;
}
