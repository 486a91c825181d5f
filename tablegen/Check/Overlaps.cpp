// Finds duplicate, shadowed and ambiguous rules. It reports only what it can
// show; where it cannot tell, the order of definition decides.

#include "Check/Check.h"
#include "Check/Shape.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace upraise::tblgen;

namespace {
struct Entry {
  const NormalRule &rule;
  Instances instances;
  /// Of each instance.
  SmallVector<Outline, 1> outlines =
      map_to_vector<1>(instances.list, [](const Instance &each) {
        return outlineOf(each.shape);
      });
};
} // namespace

/// Whether `general` matches all that `specific` does.
static bool covers(const Entry &general, const Entry &specific) {
  auto mayBeCovered = [&](const Outline &outline) {
    return any_of(general.outlines, [&](const Outline &candidate) {
      return mayGeneralize(candidate, outline);
    });
  };
  return specific.instances.isComplete &&
         all_of(specific.outlines, mayBeCovered) &&
         all_of(specific.instances.list, [&](const Instance &instance) {
           return any_of(
               general.instances.list, [&](const Instance &candidate) {
                 return generalizes(candidate, instance.shape, instance.guards,
                                    [](const Substitution &) { return true; });
               });
         });
}

static void collectVariables(const Shape &shape,
                             std::vector<Shape> &variables) {
  if (shape.isVariable && !is_contained(variables, shape))
    variables.push_back(shape);
  for (const Shape &child : shape.children)
    collectVariables(child, variables);
}

/// Whether two names of `instance` have to be one value. Most pairs of rules
/// meet on such inputs, as min(a, a) and max(a, a) do, and agree there.
static bool isDegenerate(const Instance &instance,
                         const Substitution &solution) {
  std::vector<Shape> variables, values;
  collectVariables(instance.shape, variables);
  for (const Shape &variable : variables) {
    Shape value = substitute(variable, solution);
    if (value.label != "absent" && value.label[0] != '"' &&
        is_contained(values, value))
      return true;
    values.push_back(std::move(value));
  }
  return false;
}

/// Whether the guards of both can be relied on to hold together: they are the
/// same, or only one has any, and they are about values that are still free.
static bool guardsAgree(const Instance &a, const Instance &b,
                        const Substitution &solution) {
  std::vector<Shape> guards[2];
  for (auto [instance, list] : {std::pair(&a, &guards[0]), {&b, &guards[1]}})
    for (const Shape &guard : instance->guards)
      list->push_back(substitute(guard, solution));
  if (!guards[0].empty() && !guards[1].empty())
    return std::is_permutation(guards[0].begin(), guards[0].end(),
                               guards[1].begin(), guards[1].end());
  std::vector<Shape> variables;
  for (const Shape &guard : concat<const Shape>(a.guards, b.guards))
    collectVariables(guard, variables);
  return all_of(variables, [&](const Shape &variable) {
    return substitute(variable, solution).isVariable;
  });
}

static bool overlap(const Entry &a, const Entry &b) {
  for (const Instance &x : a.instances.list)
    for (const Instance &y : b.instances.list)
      if (!clash(x.shape, y.shape) &&
          unify(x.shape, y.shape, [&](const Substitution &solution) {
            return !isDegenerate(x, solution) && !isDegenerate(y, solution) &&
                   guardsAgree(x, y, solution);
          }))
        return true;
  return false;
}

/// What is wrong with `later`, given that `earlier` has its turn first.
static std::string conflict(const Entry &earlier, const Entry &later,
                            bool allowsTies) {
  const Rule &first = *earlier.rule.source, &second = *later.rule.source;
  auto other = [&] { return "'" + first.origin.name + "'"; };
  // With rounding rules switched off, an exact rule still has its turn.
  if (!first.isExact && second.isExact)
    return "";
  if (covers(earlier, later))
    return covers(later, earlier)
               ? "it is a duplicate of " + other() + ", so it can never fire"
               : "it is shadowed by " + other() + ", so it can never fire";
  if (!allowsTies && first.priority == second.priority &&
      earlier.rule.numOps == later.rule.numOps && !covers(later, earlier) &&
      overlap(earlier, later))
    return "it is ambiguous with " + other() +
           ": both match some inputs, and neither is "
           "more specific; give one a higher priority, or add "
           "'def : FirstRuleWins;'";
  return "";
}

/// Reports the first of `rivals` that conflicts with `entry`.
static bool reportConflict(ArrayRef<const Entry *> rivals, const Entry &entry,
                           bool allowsTies) {
  for (const Entry *rival : rivals) {
    std::string message = conflict(*rival, entry, allowsTies);
    if (message.empty())
      continue;
    const Origin &other = rival->rule.source->origin;
    (void)entry.rule.source->origin.error(message);
    other.note("'" + other.name + "' is defined here");
    return true;
  }
  return false;
}

void upraise::tblgen::checkOverlaps(const std::vector<NormalRule> &rules,
                                    bool allowsTies) {
  std::deque<Entry> entries;
  std::map<std::string, std::vector<const Entry *>> byRoot;
  for (const NormalRule &rule : rules) {
    if (rule.source->isMatchOnly)
      continue;
    const Entry &entry = entries.emplace_back(
        Entry{rule, instancesOf(rule.inlined.pattern,
                                std::to_string(entries.size()) + ":")});
    bool isReported = false;
    for (const Instance &instance : entry.instances.list) {
      std::vector<const Entry *> &sameRoot = byRoot[instance.shape.label];
      if (!sameRoot.empty() && sameRoot.back() == &entry)
        continue;
      isReported = isReported || reportConflict(sameRoot, entry, allowsTies);
      sameRoot.push_back(&entry);
    }
  }
}
