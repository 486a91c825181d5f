// A rule in one variant and one typing: two terms, and what is assumed of them.

#ifndef UPRAISE_TABLEGEN_PROVE_INSTANCE_H
#define UPRAISE_TABLEGEN_PROVE_INSTANCE_H

#include "Prove/Builder.h"
#include "Prove/Typing.h"

namespace upraise::tblgen::proof {

struct Instance {
  /// A term for each result of the root.
  std::vector<const Term *> sources, targets;
  std::vector<const Term *> conditions;
  /// The matched values that the result uses as they are.
  std::vector<const Term *> reused;
  /// For reports.
  const Variant *variant = nullptr;
  Typing typing = {};
  /// What stands for the variant of a DRR pattern.
  std::string spelling = {};

  std::vector<const Term *> allTerms() const;
  std::string pattern() const;
  /// "f32", or "i16 to i8".
  std::string types() const;
};

/// The types in which a rule can rewrite, and is checked.
struct Coverage {
  /// Of those in which each variant is checked: the distinct types of each
  /// typing, and all of them together.
  std::set<std::vector<Type>> typings;
  std::set<Type> types;
  /// The further types, if only drawn pairs of a variant and a typing have
  /// them.
  std::set<Type> drawnTypes;
  unsigned numDraws = 0;

  void add(const Typing &typing);
  void addDraw(const Typing &typing);
};

/// All that has to be checked for a rule.
struct Instances {
  std::vector<Variant> variants;
  /// What the variants point into.
  std::unique_ptr<Rule> inlined;
  /// No two are equal. Usual types come first, and of those the narrow ones.
  std::vector<Instance> list;
  /// How many variants can be rewritten at all.
  unsigned numVariants = 0;
  Coverage coverage;
  /// Whether the list is a draw, because a Rounding rule has too many to run.
  bool isDrawn = false;
  /// Why the list is not complete, if it is not.
  std::string gap;
  /// Describes a match whose result would not verify, if none would.
  std::string invalid;
};

/// Unless `isExhaustive`, a large rule gets only a draw of its rare typings.
Instances instancesOf(const NormalRule &rule, const Library &library,
                      Terms &terms, bool isExhaustive);

/// Nothing if the pattern cannot match in these types, or if its result cannot
/// be built; `builder.obstacle` then says which.
std::optional<Instance> instantiate(const NormalRule &rule,
                                    const Variant &variant,
                                    const Typing &typing, Builder &builder);

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_INSTANCE_H
