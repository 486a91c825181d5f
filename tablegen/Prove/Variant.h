// A pattern with one alternative of each choice, and a case for each enum name.

#ifndef UPRAISE_TABLEGEN_PROVE_VARIANT_H
#define UPRAISE_TABLEGEN_PROVE_VARIANT_H

#include "Rule/Rule.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace upraise::tblgen::proof {

/// What an op is given for one of its arguments.
struct Use {
  const OpArgument *argument;
  const Node *node;
  /// The places of its operands.
  llvm::SmallVector<unsigned, 1> places = {};
};

/// A node that says what the value at `place` is.
struct Part {
  const Node *node;
  unsigned place;
  /// The places of the values that it is made of.
  llvm::SmallVector<unsigned, 3> operands = {};
  std::vector<Use> uses = {};
};

/// Each distinct value has a place, and the root has place 0. A place without
/// a part is an input.
struct Variant {
  unsigned numPlaces = 0;
  std::vector<Part> parts;
  std::map<std::string, unsigned> places;
  std::map<std::string, std::string> cases;
  std::vector<const Node *> guards;
  /// The names that it goes without.
  std::vector<std::string> absent;
  /// Names for the arguments that `etc` leaves out.
  std::vector<std::shared_ptr<Node>> unlisted;

  const Part *partAt(unsigned place) const;
  /// Its shortest name, or nothing.
  std::string nameOf(unsigned place) const;
};

/// The first part of `node` that has no meaning here, if any.
std::string findUnknownForm(const Node &node);

/// Nothing if there are more than `limit`. `pattern` has its fragments inlined,
/// and no unknown form.
std::optional<std::vector<Variant>> variantsOf(const Node &pattern,
                                               unsigned limit);

/// Those among `tries` seeded draws that are possible. Some may be equal.
std::vector<Variant> someVariantsOf(const Node &pattern, unsigned tries);

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_VARIANT_H
