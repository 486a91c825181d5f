#include "Check/Check.h"

#include "llvm/ADT/STLExtras.h"

#include <unordered_map>

using namespace llvm;
using namespace upraise::tblgen;

/// The ops matched, and the other tests made.
using Specificity = std::pair<unsigned, unsigned>;

static Specificity leastSpecific(const std::vector<Sequence> &alternatives);

static Specificity specificity(const Sequence &sequence) {
  unsigned ops = 0, tests = 0;
  for (const Step &step : sequence.steps) {
    if (step.kind == Step::Kind::Choice) {
      Specificity least = leastSpecific(step.alternatives);
      ops += least.first;
      tests += least.second;
    } else if (step.matchesOp()) {
      ++ops;
    } else if (step.kind <= Step::Kind::RestIs &&
               (step.ins.empty() || step.ins[0].enumeration != &polarity())) {
      ++tests;
    }
  }
  return {ops, tests};
}

static Specificity leastSpecific(const std::vector<Sequence> &alternatives) {
  Specificity least{~0U, ~0U};
  for (const Sequence &alternative : alternatives)
    least = std::min(least, specificity(alternative));
  return least;
}

void upraise::tblgen::sortBySpecificity(std::vector<NormalRule> &rules,
                                        bool firstRuleWins) {
  std::unordered_map<const Rule *, std::pair<int64_t, Specificity>> scores;
  for (NormalRule &rule : rules) {
    Specificity least = leastSpecific(rule.variants);
    rule.numOps = least.first;
    scores[rule.source] = {rule.source->priority,
                           firstRuleWins ? Specificity() : least};
  }
  llvm::stable_sort(rules, [&](const NormalRule &a, const NormalRule &b) {
    return scores[a.source] > scores[b.source];
  });
}
