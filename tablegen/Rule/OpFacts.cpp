#include "Rule/OpFacts.h"

#include "Rule/Source.h"

#include "mlir/TableGen/Operator.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;
using namespace upraise::tblgen;

/// The operands and the result to which `trait` gives one element type.
static Tie tieOf(const mlir::tblgen::Operator &op, const Record &trait) {
  Tie tie;
  if (trait.isSubClassOf("AllTypesMatch") ||
      trait.isSubClassOf("AllElementTypesMatch")) {
    for (StringRef name : trait.getValueAsListOfStrings("values"))
      tie.push_back(name == op.getResultName(0) ? "" : name.str());
    return tie;
  }
  StringRef name = trait.getName();
  if (name == "SameOperandsAndResultType" ||
      name == "SameOperandsAndResultElementType")
    tie.emplace_back();
  else if (name != "SameTypeOperands" && name != "SameOperandsElementType")
    return tie;
  for (const auto &operand : op.getOperands())
    tie.push_back(operand.name.str());
  return tie;
}

static bool refusesIndex(const mlir::tblgen::NamedTypeConstraint &value) {
  StringRef summary = value.constraint.getSummary();
  return summary.contains("integer") &&
         !StringRef(value.constraint.getConditionTemplate()).contains("Index");
}

std::optional<OpFacts> upraise::tblgen::readOpFacts(StringRef path) {
  RecordKeeper records;
  if (failed(parseRuleFile(path, {}, records)))
    return std::nullopt;
  OpFacts facts;
  for (const Record *def : records.getAllDerivedDefinitions("Op")) {
    mlir::tblgen::Operator op(*def);
    if (op.getNumResults() == 0)
      continue;
    for (const auto &[name, attribute] : op.getAttributes())
      if (attribute.hasDefaultValue())
        facts.defaults[op.getOperationName() + " " + name.str()] =
            attribute.getDefaultValue();
    if (refusesIndex(op.getResult(0)))
      facts.withoutIndex[op.getOperationName()].emplace_back();
    for (const auto &operand : op.getOperands())
      if (refusesIndex(operand))
        facts.withoutIndex[op.getOperationName()].push_back(operand.name.str());
    for (const mlir::tblgen::Trait &trait : op.getTraits())
      if (Tie tie = tieOf(op, trait.getDef()); !tie.empty())
        facts.ties[op.getOperationName()].push_back(std::move(tie));
  }
  return facts;
}
