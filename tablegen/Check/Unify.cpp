// Unification and matching of shapes, in each order of unordered children.

#include "Check/Shape.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace upraise::tblgen;

size_t Shape::size() const {
  size_t total = 1;
  for (const Shape &child : children)
    total += child.size();
  return total;
}

bool Shape::operator==(const Shape &other) const {
  if (label != other.label || isVariable != other.isVariable)
    return false;
  return isUnordered
             ? std::is_permutation(children.begin(), children.end(),
                                   other.children.begin(), other.children.end())
             : children == other.children;
}

Shape upraise::tblgen::substitute(const Shape &shape,
                                  const Substitution &substitution) {
  if (shape.isVariable) {
    auto bound = substitution.find(shape.label);
    return bound == substitution.end()
               ? shape
               : substitute(bound->second, substitution);
  }
  Shape result{shape.label, {}, false, shape.isUnordered};
  for (const Shape &child : shape.children)
    result.children.push_back(substitute(child, substitution));
  return result;
}

static void addToOutline(const Shape &shape, hash_code place,
                         Outline &outline) {
  if (shape.isVariable)
    return;
  hash_code own = hash_combine(place, shape.label);
  outline.set(size_t(own) % outline.size());
  for (auto [index, child] : enumerate(shape.children))
    addToOutline(child, hash_combine(own, shape.isUnordered ? 0 : index),
                 outline);
}

Outline upraise::tblgen::outlineOf(const Shape &shape) {
  Outline outline;
  addToOutline(shape, hash_code(0), outline);
  return outline;
}

bool upraise::tblgen::clash(const Shape &a, const Shape &b) {
  if (a.isVariable || b.isVariable)
    return false;
  if (a.label != b.label || a.children.size() != b.children.size())
    return true;
  return any_of(seq(a.children.size()), [&](size_t i) {
    auto clashes = [&](const Shape &other) {
      return clash(a.children[i], other);
    };
    return a.isUnordered ? all_of(b.children, clashes) : clashes(b.children[i]);
  });
}

namespace {

class Solver {
public:
  using Equations = SmallVector<std::pair<const Shape *, const Shape *>, 16>;

  /// If `isOneWay`, the variables on the right are constants.
  Solver(bool isOneWay, Accept accept) : isOneWay(isOneWay), accept(accept) {}

  bool solve(Equations equations) {
    if (equations.empty()) {
      Substitution substitution;
      for (const auto &[name, shape] : bound)
        substitution.emplace(name, *shape);
      return accept(substitution);
    }
    if (budget == 0)
      return false;
    --budget;
    auto [left, right] = equations.pop_back_val();
    const Shape &a = *resolve(left), &b = isOneWay ? *right : *resolve(right);
    if (isOneWay && &a != left)
      return a == b && solve(equations);
    if (a.isVariable && b.isVariable && a.label == b.label)
      return solve(equations);
    if (a.isVariable)
      return bind(a, b, equations);
    if (b.isVariable)
      return !isOneWay && bind(b, a, equations);
    if (a.label != b.label || a.children.size() != b.children.size())
      return false;

    auto order = to_vector(seq(a.children.size()));
    do {
      Equations more = equations;
      for (auto [i, j] : enumerate(order))
        more.emplace_back(&a.children[i], &b.children[j]);
      if (solve(more))
        return true;
    } while (a.isUnordered && budget > 0 &&
             std::next_permutation(order.begin(), order.end()));
    return false;
  }

private:
  const Shape *resolve(const Shape *shape) const {
    auto found = shape->isVariable ? bound.find(shape->label) : bound.end();
    if (found == bound.end())
      return shape;
    return isOneWay ? found->second : resolve(found->second);
  }

  bool occurs(const Shape &variable, const Shape &in) const {
    const Shape &shape = *resolve(&in);
    return shape.isVariable ? shape.label == variable.label
                            : any_of(shape.children, [&](const Shape &child) {
                                return occurs(variable, child);
                              });
  }

  bool bind(const Shape &variable, const Shape &value, const Equations &rest) {
    if (!isOneWay && occurs(variable, value))
      return false;
    bound[variable.label] = &value;
    bool isSolved = solve(rest);
    bound.erase(variable.label);
    return isSolved;
  }

  bool isOneWay;
  Accept accept;
  std::map<std::string, const Shape *> bound;
  /// Orders multiply. Giving up only means that a fault goes unreported.
  unsigned budget = 5000;
};

} // namespace

bool upraise::tblgen::unify(const Shape &a, const Shape &b, Accept accept) {
  return Solver(/*isOneWay=*/false, accept).solve({{&a, &b}});
}

bool upraise::tblgen::generalizes(const Instance &general,
                                  const Shape &specific,
                                  const std::vector<Shape> &known,
                                  Accept accept) {
  auto guardsHold = [&](const Substitution &substitution) {
    return all_of(general.guards,
                  [&](const Shape &guard) {
                    return is_contained(known, substitute(guard, substitution));
                  }) &&
           accept(substitution);
  };
  return general.shape.label == specific.label &&
         Solver(/*isOneWay=*/true, guardsHold)
             .solve({{&general.shape, &specific}});
}
