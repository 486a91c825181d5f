// Finds rules that rewrite forever. It applies each rule to its own pattern,
// and goes on rewriting. If the pattern turns up again, anywhere in the term,
// the same steps can repeat without end.

#include "Check/Check.h"
#include "Check/Shape.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;

constexpr unsigned maxSteps = 64;
constexpr size_t maxTermSize = 1000;

namespace {

struct Rewrite {
  const Rule *rule;
  Instance from;
  Shape to;
  Outline outline = outlineOf(from.shape);
};

class Search {
public:
  explicit Search(const std::vector<NormalRule> &rules);
  void run();

private:
  /// The rules of a circle through `start`, if there is one.
  SmallVector<const Rule *> circleThrough(const Rewrite &start) const;
  const Rule *rewriteOnce(Shape &term, const std::vector<Shape> &known) const;

  std::deque<Rewrite> rewrites;
  std::map<std::string, std::vector<const Rewrite *>> byRoot;
};

} // namespace

Search::Search(const std::vector<NormalRule> &rules) {
  for (const NormalRule &rule : rules) {
    if (rule.source->isMatchOnly)
      continue;
    Shape result = shapeOfResult(rule.inlined.result, "");
    for (const Instance &instance : instancesOf(rule.inlined.pattern, "").list)
      byRoot[instance.shape.label].push_back(&rewrites.emplace_back(
          Rewrite{rule.source, instance, substitute(result, instance.names)}));
  }
}

/// `shape` with constants for its variables, which keeps them apart from a
/// rule's.
static Shape frozen(Shape shape) {
  if (std::exchange(shape.isVariable, false))
    shape.label.insert(0, "$");
  for (Shape &child : shape.children)
    child = frozen(std::move(child));
  return shape;
}

const Rule *Search::rewriteOnce(Shape &term,
                                const std::vector<Shape> &known) const {
  if (auto candidates = byRoot.find(term.label); candidates != byRoot.end()) {
    Outline outline = outlineOf(term);
    for (const Rewrite *rewrite : candidates->second) {
      Shape result;
      if (mayGeneralize(rewrite->outline, outline) &&
          generalizes(rewrite->from, term, known,
                      [&](const Substitution &names) {
                        result = frozen(substitute(rewrite->to, names));
                        return true;
                      })) {
        term = std::move(result);
        return rewrite->rule;
      }
    }
  }
  for (Shape &child : term.children)
    if (const Rule *rule = rewriteOnce(child, known))
      return rule;
  return nullptr;
}

static bool occursIn(const Instance &pattern, const Shape &term,
                     const std::vector<Shape> &known) {
  return generalizes(pattern, term, known,
                     [](const Substitution &) { return true; }) ||
         any_of(term.children, [&](const Shape &child) {
           return occursIn(pattern, child, known);
         });
}

SmallVector<const Rule *> Search::circleThrough(const Rewrite &start) const {
  std::vector<Shape> known;
  transform(start.from.guards, std::back_inserter(known), frozen);
  Shape term = frozen(start.to);
  SmallVector<const Rule *> path{start.rule};
  while (path.back() && path.size() < maxSteps && term.size() < maxTermSize) {
    if (occursIn(start.from, term, known))
      return path;
    path.push_back(rewriteOnce(term, known));
  }
  return {};
}

void Search::run() {
  SmallPtrSet<const Rule *, 8> reported;
  for (const Rewrite &start : rewrites) {
    if (reported.contains(start.rule))
      continue;
    SmallVector<const Rule *> circle = circleThrough(start);
    if (circle.empty())
      continue;
    auto names = map_to_vector(
        circle, [](const Rule *rule) { return rule->origin.name; });
    (void)start.rule->origin.error("the rules can rewrite in a circle: " +
                                   join(names, " -> ") + " -> " + names[0]);
    reported.insert(start.rule);
    for (const Rule *rule : circle)
      if (reported.insert(rule).second)
        rule->origin.note("'" + rule->origin.name + "' is defined here");
  }
}

void upraise::tblgen::checkCircles(const std::vector<NormalRule> &rules) {
  Search(rules).run();
}
