// Makes a choice independent of where it stands, so that rules can share it.

#include "Dag/Dag.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;
using namespace upraise::tblgen;

static void visitAlternatives(Step &choice, SlotVisitor visit) {
  for (Sequence &alternative : choice.alternatives) {
    for (Step &step : alternative.steps)
      visitSlots(step, visit);
    for (Slot &slot : alternative.yields)
      visit(slot, false);
  }
}

void upraise::tblgen::visitSlots(Step &step, SlotVisitor visit) {
  for (Slot &slot : step.ins)
    visit(slot, false);
  for (GuardOperand &operand : step.operands)
    if (operand.kind != GuardOperand::Kind::Literal &&
        operand.kind != GuardOperand::Kind::String)
      visit(operand.slot, false);
  for (Slot &slot : step.outs)
    visit(slot, true);
  visitAlternatives(step, visit);
}

LocalChoice upraise::tblgen::makeLocal(const Step &choice) {
  LocalChoice local{choice, {}};
  std::set<unsigned> filled;
  visitAlternatives(local.choice, [&](Slot &slot, bool isFilled) {
    if (isFilled)
      filled.insert(slot.number);
    else if (!filled.count(slot.number) && !is_contained(local.inputs, slot))
      local.inputs.push_back(slot);
  });

  std::map<unsigned, unsigned> numbers;
  for (Slot input : local.inputs)
    numbers.try_emplace(input.number, numbers.size());
  auto renumber = [&](Slot &slot, bool = false) {
    slot.number =
        numbers.try_emplace(slot.number, numbers.size()).first->second;
  };
  visitAlternatives(local.choice, renumber);
  for (Slot &slot : local.choice.outs)
    renumber(slot);
  local.choice.ins.clear();
  return local;
}
