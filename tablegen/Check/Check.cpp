#include "Check/Check.h"

#include "llvm/ADT/Hashing.h"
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
    } else if (step.kind == Step::Kind::IsOp ||
               step.kind == Step::Kind::Reduction ||
               (step.kind == Step::Kind::Pick && step.ins.size() > 1)) {
      ++ops;
    } else if (step.kind <= Step::Kind::RestIs) {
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

void upraise::tblgen::sortBySpecificity(std::vector<NormalRule> &rules) {
  std::unordered_map<const Rule *, Specificity> scores;
  for (const NormalRule &rule : rules)
    scores[rule.source] = leastSpecific(rule.variants);
  llvm::stable_sort(rules, [&](const NormalRule &a, const NormalRule &b) {
    return scores[a.source] > scores[b.source];
  });
}

static size_t hashPattern(const NormalRule &rule) {
  hash_code hash = 0;
  for (const Sequence &variant : rule.variants)
    for (const Step &step : variant.steps)
      hash = hash_combine(hash, step.kind, step.op, step.number, step.text,
                          step.literal.text);
  return hash;
}

static bool haveSamePattern(const NormalRule &a, const NormalRule &b) {
  return llvm::equal(a.variants, b.variants, [](const auto &x, const auto &y) {
    return x.steps == y.steps;
  });
}

void upraise::tblgen::checkDuplicates(const std::vector<NormalRule> &rules) {
  std::unordered_map<size_t, std::vector<const NormalRule *>> seen;
  for (const NormalRule &rule : rules) {
    std::vector<const NormalRule *> &similar = seen[hashPattern(rule)];
    auto earlier = find_if(similar, [&](const NormalRule *other) {
      // With rounding rules switched off, an exact twin still has its turn.
      return (other->source->isExact || !rule.source->isExact) &&
             haveSamePattern(*other, rule);
    });
    if (earlier == similar.end()) {
      similar.push_back(&rule);
      continue;
    }
    const Origin &first = (*earlier)->source->origin;
    (void)rule.source->origin.error("it has the same pattern as '" +
                                    first.name + "', so it can never fire");
    first.note("'" + first.name + "' is defined here");
  }
}
