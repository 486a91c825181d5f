#include "Emit/Uses.h"

#include "Drr/Pattern.h"

using namespace llvm;
using namespace upraise::tblgen;

constexpr StringLiteral linalgGuards = "upraise/Match/LinalgGuards.h";

/// What the code for `step` needs besides RuleSet.h, if anything.
static StringRef headerFor(const Step &step) {
  using Kind = Step::Kind;
  if (step.kind == Kind::Flatten)
    return "upraise/Match/detail/Flat.h";
  // Even a guard of the user's gets its numbers from there.
  if (step.kind == Kind::Guard)
    return "upraise/Match/Guards.h";
  if (step.kind == Kind::Whole)
    return "upraise/Match/detail/StructuredSteps.h";
  bool readsArguments =
      (step.argument && step.argument->isAttribute()) ||
      is_contained({Kind::IsResult, Kind::FirstResult, Kind::YieldsValue,
                    Kind::Yielded, Kind::Sibling},
                   step.kind);
  // An ODS getter answers this one.
  bool isCase = step.kind == Kind::AttributeIs && step.argument->enumeration;
  return readsArguments && !isCase ? "upraise/Match/detail/Arguments.h" : "";
}

Uses::Uses(const CompiledRules &compiled, bool withDrr)
    : headers(compiled.file.headers.begin(), compiled.file.headers.end()) {
  using Kind = Instruction::Kind;
  headers.insert("upraise/Match/RuleSet.h");
  for (const NormalRule &rule :
       concat<const NormalRule>(compiled.rules, compiled.definitions.rules)) {
    add(rule.variants);
    for (const Instruction &instruction : rule.result) {
      add(instruction.op);
      add(instruction.hook);
      hasLinalg |= is_contained({Kind::Group, Kind::Wrap, Kind::Stored},
                                instruction.kind);
    }
  }
  if (withDrr) {
    headers.insert("upraise/Match/detail/DrrTurn.h");
    for (const drr::OpInfo &op : compiled.drr->ops)
      add(op.op);
  }
  headers.erase("");
  hasLinalg |= dialects.count("::mlir::linalg::LinalgDialect") > 0 ||
               headers.count(linalgGuards.str()) > 0;
  if (hasLinalg)
    headers.insert("mlir/Dialect/Linalg/IR/Linalg.h");
}

void Uses::add(const Op *op) {
  if (!op)
    return;
  dialects.insert(op->cppDialect);
  headers.insert(op->header);
}

void Uses::add(const Guard *function) {
  if (function)
    headers.insert(function->header);
}

void Uses::add(const std::vector<Sequence> &sequences) {
  for (const Sequence &sequence : sequences) {
    for (const Step &step : sequence.steps) {
      add(step.op);
      add(step.guard);
      headers.insert(headerFor(step).str());
      add(step.alternatives);
    }
  }
}
