// Makes terms of ops and of results, with each `up` op replaced by its
// definition.

#ifndef UPRAISE_TABLEGEN_PROVE_BUILDER_H
#define UPRAISE_TABLEGEN_PROVE_BUILDER_H

#include "Prove/Library.h"
#include "Prove/Term.h"

namespace upraise::tblgen::proof {

/// What a name stands for, or what an op is given for an argument.
struct Meaning {
  /// One value, a variadic group, or the number in an attribute.
  llvm::SmallVector<const Term *, 1> terms = {};
  /// An enum case or a string.
  std::string keyword = {};
  unsigned axes = 0;
  bool isAbsent = false;
};
using Meanings = std::map<std::string, Meaning>;

/// Why there is no term.
struct Obstacle {
  enum class Kind {
    Declined, // The matcher sees that it cannot build this.
    Invalid,  // The op would not verify.
    Unknown,  // It has no meaning here.
  };
  Kind kind = Kind::Declined;
  std::string what;
};

/// A function that fails returns null or nothing, and sets `obstacle`.
class Builder {
public:
  Builder(Terms &terms, const Library &library)
      : terms(terms), library(library) {}

  /// `arguments` go by their names in ODS.
  const Term *apply(const Op &op, const Meanings &arguments, Type type);
  /// Another result of the op whose first result is `first`.
  const Term *otherResult(const Term *first, unsigned number);
  const Term *reduce(const Op &combiner, const Term *value, const Term *init,
                     unsigned axes);
  const Term *alongAxes(Term::Kind kind, unsigned axes, Type type);
  /// `first` or `second`, by which piece of the splice or half `form` along
  /// `axes` the position is in. That is an input like any other.
  const Term *spliced(llvm::StringRef form, unsigned axes, const Term *first,
                      const Term *second);
  /// One piece of what `spliced` has made.
  const Term *halfOf(llvm::StringRef form, unsigned axes, const Term *whole);
  /// The first result of a recurrence, given what each of its values is so far,
  /// at the start and next. Two recurrences agree, by induction, if all of
  /// those do.
  const Term *recurrence(llvm::ArrayRef<const Term *> sides);
  /// Which step of a recurrence it is.
  const Term *position(Type type);
  /// The attribute `argument` of an op of `type`, as a rule spells it.
  std::optional<Meaning> attribute(const OpArgument &argument, Type type,
                                   const std::string &text,
                                   const Literal *literal);

  /// A term for each result of the root.
  std::vector<const Term *> result(const NormalRule &rule,
                                   const Meanings &names, Type rootType,
                                   bool mustConvert = false);

  std::nullptr_t fail(Obstacle::Kind kind, const llvm::Twine &what = "") {
    obstacle = {kind, what.str()};
    return nullptr;
  }

  Terms &terms;
  const Library &library;
  Obstacle obstacle;
  /// Conditions without which the matcher declines the results built so far.
  std::vector<const Term *> assumptions;
  /// What the pattern's recurrence carries, by name.
  std::map<std::string, const Term *> carried;
  /// The results of the last recurrence.
  llvm::SmallVector<const Term *, 2> recurring;

private:
  bool isWellTyped(const Op &op, const Meanings &arguments, Type type) const;
  const Term *primitive(const Op &op, const Meanings &arguments, Type type);
  std::optional<Meanings> match(const Definition &definition,
                                const Meanings &arguments, Type type);
  const Term *expand(const Op &op, Meanings arguments, Type type);
  const Term *expandOnce(const Op &op, const Meanings &arguments, Type type);

  /// What became of each `up` op, by its type and arguments.
  std::map<std::tuple<const Op *, Type, std::string, std::vector<const Term *>>,
           std::pair<const Term *, Obstacle>>
      expansions;
};

/// The type of the number in the attribute `argument` of an op of `type`.
Type typeOfAttribute(const OpArgument &argument, Type type);

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_BUILDER_H
