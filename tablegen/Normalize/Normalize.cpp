#include "Normalize/Passes.h"

#include <tuple>

using namespace llvm;
using namespace upraise::tblgen;

bool Sequence::operator==(const Sequence &other) const {
  return yields == other.yields && steps == other.steps;
}

bool Step::operator==(const Step &other) const {
  auto fields = [](const Step &s) {
    return std::tie(s.kind, s.op, s.argument, s.guard, s.number, s.negated,
                    s.ins, s.outs, s.text, s.literal, s.literals, s.operands,
                    s.alternatives);
  };
  return fields(*this) == fields(other);
}

bool Instruction::operator==(const Instruction &other) const {
  auto fields = [](const Instruction &i) {
    return std::tie(i.kind, i.op, i.binding, i.type, i.operands, i.attributes,
                    i.integers, i.text, i.literal, i.hook, i.extra);
  };
  return fields(*this) == fields(other);
}

unsigned NormalRule::positionOf(unsigned binding) const {
  bool isValue = bindings[binding].sort == Sort::Value;
  return std::count_if(bindings.begin(), bindings.begin() + binding,
                       [&](const Binding &each) {
                         return (each.sort == Sort::Value) == isValue;
                       });
}

/// The steps of the longest way through any of `sequences`.
static size_t lengthOf(const std::vector<Sequence> &sequences) {
  size_t longest = 0;
  for (const Sequence &sequence : sequences) {
    size_t length = sequence.steps.size();
    for (const Step &step : sequence.steps)
      length += lengthOf(step.alternatives);
    longest = std::max(longest, length);
  }
  return longest;
}

/// Each step takes a stack frame, here and in the interpreter.
static LogicalResult checkLength(const NormalRule &rule) {
  constexpr size_t maxSteps = 2048;
  if (lengthOf(rule.variants) <= maxSteps)
    return success();
  return rule.source->origin.error("a match takes more than " +
                                   Twine(maxSteps) +
                                   " steps, of which an op has about four");
}

std::optional<NormalRule> upraise::tblgen::normalize(const Rule &source,
                                                     const RuleFile &file,
                                                     NamedOps reading) {
  Sorts sorts;
  NormalRule normal{&source, source};
  Rule &rule = normal.inlined;
  if (failed(inlineFragments(rule, reading)) ||
      failed(addOperandsToNamedOp(rule)) || failed(inferSorts(rule, sorts)) ||
      failed(checkStandardOps(rule, file)))
    return std::nullopt;
  inferClasses(rule);
  turnTypesIntoGuards(rule.pattern, file);
  if (failed(linkResult(rule, sorts)))
    return std::nullopt;
  spellOutResult(rule.result, file);
  spellOutPattern(normal.plain = rule.pattern, file);
  expandChoices(rule.pattern, file);
  spellOutPattern(normal.withChoices = rule.pattern, file);
  expandCompares(rule);
  if (failed(inferSorts(rule, sorts)) ||
      failed(normalizeResult(rule, sorts, normal)) ||
      failed(normalizePattern(rule, sorts, file, normal)) ||
      failed(checkLength(normal)))
    return std::nullopt;
  return normal;
}
