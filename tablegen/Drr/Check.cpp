// Warnings about patterns. Overlaps are normal in DRR, so only a pattern that
// can never fire is worth one.

#include "Drr/Pattern.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::drr;
using Kind = Term::Kind;

namespace {

/// Tells whether one pattern matches wherever another does. It says no when in
/// doubt, and takes equal C++ on equal things to give equal answers.
class Cover {
public:
  Cover(const Pattern &general, const Pattern &special)
      : general(general), special(special) {}

  bool holds();

private:
  bool covers(const Term &wide, const Term &narrow);
  bool coversChildren(const Term &wide, const Term &narrow);
  bool isImplied(const Condition &condition) const;
  std::string nameInSpecial(StringRef written) const;

  const Pattern &general, &special;
  /// The part of `special` that each symbol of `general` stands for.
  std::map<std::string, const Term *> parts;
  /// Whether an `either` may give its names other values than `parts` says.
  bool maySwap = false;
};

} // namespace

bool Cover::coversChildren(const Term &wide, const Term &narrow) {
  SmallVector<const Term *> rest(make_pointer_range(reverse(narrow.children)));
  for (const Term &child : wide.children) {
    if (rest.empty())
      return false;
    const Term *first = rest.pop_back_val();
    if (!child.is(Kind::Either)) {
      if (first->is(Kind::Either) || !covers(child, *first))
        return false;
      continue;
    }
    maySwap = true;
    if (!first->is(Kind::Either) && rest.empty())
      return false;
    const Term *second =
        first->is(Kind::Either) ? &first->children[1] : rest.pop_back_val();
    if (first->is(Kind::Either))
      first = first->children.data();
    const Term &left = child.children[0], &right = child.children[1];
    if (second->is(Kind::Either) ||
        (!(covers(left, *first) && covers(right, *second)) &&
         !(covers(left, *second) && covers(right, *first))))
      return false;
  }
  return rest.empty();
}

bool Cover::covers(const Term &wide, const Term &narrow) {
  parts[wide.symbol] = &narrow;
  if (wide.is(Kind::Leaf))
    return !wide.constraint || (narrow.constraint && narrow.constraint->code ==
                                                         wide.constraint->code);
  return wide.kind == narrow.kind && wide.op == narrow.op &&
         wide.native == narrow.native && coversChildren(wide, narrow);
}

/// Empty if `special` has no name for the same thing.
std::string Cover::nameInSpecial(StringRef written) const {
  Reference reference(written);
  const Term *part = parts.at(reference.name);
  if (part->name.empty() ||
      (part->op != nullptr) != (general.symbolOf(reference).op != nullptr))
    return "";
  return Reference(part->name).name +
         written.drop_front(reference.name.size()).str();
}

bool Cover::isImplied(const Condition &condition) const {
  auto isSame = [&](const std::string &wide, const std::string &narrow) {
    return wide.empty() ? narrow.empty()
                        : !narrow.empty() && nameInSpecial(wide) == narrow;
  };
  return any_of(special.conditions, [&](const Condition &other) {
    return other.constraint == condition.constraint &&
           isSame(condition.self, other.self) &&
           llvm::equal(condition.names, other.names, isSame);
  });
}

bool Cover::holds() {
  if (!covers(general.source, special.source))
    return false;
  if (maySwap)
    return general.repeats.empty() && general.conditions.empty();
  return all_of(general.repeats,
                [&](const auto &repeat) {
                  std::string name = nameInSpecial(repeat.first);
                  return !name.empty() && name == nameInSpecial(repeat.second);
                }) &&
         all_of(general.conditions,
                [&](const Condition &each) { return isImplied(each); });
}

/// A dag that stands twice in the source and has a name in it, or null.
static const Term *findRepeatedDag(const Pattern &pattern) {
  const Term *found = nullptr;
  StringMap<unsigned> counts;
  pattern.source.walk([&](const Term &term) {
    bool hasName = false;
    if (term.op && !found)
      term.walk([&](const Term &each) { hasName |= !each.name.empty(); });
    if (hasName && ++counts[term.str()] > 1)
      found = &term;
  });
  return found;
}

void drr::checkPatterns(const PatternSet &set) {
  StringMap<std::vector<const Pattern *>> earlier;
  for (const Pattern *pattern : set.ranked) {
    if (const Term *dag =
            pattern->repeats.empty() ? nullptr : findRepeatedDag(*pattern))
      pattern->origin.warning(
          dag->str() +
          " stands twice in it. Here its names have one value, but "
          "mlir-tblgen compares them with the root's first operand instead");
    if (pattern->benefit < 0) {
      pattern->origin.warning(
          "its benefit is " + Twine(pattern->benefit) + ", which MLIR takes " +
          (pattern->benefit == -1 ? "to mean never" : "for a very high one"));
      continue;
    }
    std::vector<const Pattern *> &rivals = earlier[pattern->root().name];
    auto winner = find_if(rivals, [&](const Pattern *rival) {
      return rival->numOps <= pattern->numOps &&
             Cover(*rival, *pattern).holds();
    });
    if (winner == rivals.end()) {
      rivals.push_back(pattern);
      continue;
    }
    pattern->origin.warning("it is shadowed by '" + (*winner)->origin.name +
                            "', which is tried first and matches all that it "
                            "does");
    (*winner)->origin.note("'" + (*winner)->origin.name + "' is defined here");
  }
}
