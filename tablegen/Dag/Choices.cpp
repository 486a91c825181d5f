// Makes a choice independent of where it stands, so that rules can share it.

#include "Dag/Dag.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;
using namespace upraise::tblgen;

using Visit = function_ref<void(Slot &slot, bool isFilled)>;

/// In the order in which they are used.
static void visitSlots(std::vector<Sequence> &alternatives, Visit visit) {
  for (Sequence &alternative : alternatives) {
    for (Step &step : alternative.steps) {
      for (Slot &slot : step.ins)
        visit(slot, false);
      for (GuardOperand &operand : step.operands)
        if (operand.kind != GuardOperand::Kind::Literal &&
            operand.kind != GuardOperand::Kind::String)
          visit(operand.slot, false);
      for (Slot &slot : step.outs)
        visit(slot, true);
      visitSlots(step.alternatives, visit);
    }
    for (Slot &slot : alternative.yields)
      visit(slot, false);
  }
}

LocalChoice upraise::tblgen::makeLocal(const Step &choice) {
  LocalChoice local{choice, {}};
  std::set<unsigned> filled;
  visitSlots(local.choice.alternatives, [&](Slot &slot, bool isFilled) {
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
  visitSlots(local.choice.alternatives, renumber);
  for (Slot &slot : local.choice.outs)
    renumber(slot);
  local.choice.ins.clear();
  return local;
}
