// Patterns and results as first-order terms, so that rules can be compared.

#ifndef UPRAISE_TABLEGEN_CHECK_SHAPE_H
#define UPRAISE_TABLEGEN_CHECK_SHAPE_H

#include "Rule/Rule.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <bitset>

namespace upraise::tblgen {

struct Shape {
  std::string label;
  std::vector<Shape> children = {};
  bool isVariable = false;
  bool isUnordered = false;

  size_t size() const;
  /// Whatever the order of unordered children.
  bool operator==(const Shape &other) const;
};

using Substitution = std::map<std::string, Shape>;

/// One way for a pattern to match: a choice of each of its alternatives.
struct Instance {
  Shape shape;
  std::vector<Shape> guards = {};
  /// What the names of inner nodes stand for.
  Substitution names = {};
};

struct Instances {
  std::vector<Instance> list;
  /// False if there are too many to list them all.
  bool isComplete = true;
};

/// `prefix` goes before each variable, to keep those of two rules apart.
Instances instancesOf(const Node &pattern, const std::string &prefix);
Shape shapeOfResult(const Node &result, const std::string &prefix);

/// A bit for each label of a shape at its place, hashed. Most pairs of rules
/// differ in these, which is far quicker to see than to unify them.
using Outline = std::bitset<256>;
Outline outlineOf(const Shape &shape);
inline bool mayGeneralize(const Outline &general, const Outline &specific) {
  return (general & specific) == general;
}
/// True only if the two cannot be unified.
bool clash(const Shape &a, const Shape &b);

/// Is given each solution in turn, until it returns true.
using Accept = llvm::function_ref<bool(const Substitution &)>;

/// Replaces each bound variable, and those in what it is bound to.
Shape substitute(const Shape &shape, const Substitution &substitution);
/// Looks for values of the variables of both that make the two equal.
bool unify(const Shape &a, const Shape &b, Accept accept);
/// Looks for values of the variables of `general` that make it `specific`, with
/// each of its guards among `known`.
bool generalizes(const Instance &general, const Shape &specific,
                 const std::vector<Shape> &known, Accept accept);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_CHECK_SHAPE_H
