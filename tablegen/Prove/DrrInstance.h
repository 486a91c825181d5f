// A DRR pattern as terms, in one typing and one of the ways in which it
// matches.

#ifndef UPRAISE_TABLEGEN_PROVE_DRRINSTANCE_H
#define UPRAISE_TABLEGEN_PROVE_DRRINSTANCE_H

#include "Drr/Pattern.h"
#include "Prove/Instance.h"

#include "llvm/ADT/SetVector.h"

namespace upraise::tblgen::proof {

/// Runs through all sequences of choices, of which later ones may depend on
/// earlier ones.
class Odometer {
public:
  /// One of `count` numbers.
  unsigned pick(unsigned count) {
    if (position == digits.size())
      digits.emplace_back(0, count);
    return digits[position++].first;
  }
  /// Starts over with other picks, unless all have been made.
  bool advance() {
    position = 0;
    while (!digits.empty() && ++digits.back().first == digits.back().second)
      digits.pop_back();
    return !digits.empty();
  }

private:
  std::vector<std::pair<unsigned, unsigned>> digits;
  size_t position = 0;
};

/// A pattern's source with one order for each `either`, and a place for each of
/// its values.
struct DrrSource {
  DrrSource(const drr::Pattern &pattern, Odometer &orders);

  const drr::Pattern &pattern;
  /// All that the search for typings needs.
  Variant variant;
  /// What stands at each place. A repeated name stands there several times.
  std::vector<llvm::SmallVector<const drr::Term *, 1>> written;
  /// The symbols that a result or a condition mentions.
  std::set<std::string> mentioned;
  /// Each `either` of two leaves that is turned round, with its operands'
  /// places.
  std::vector<std::pair<const drr::Term *, std::array<unsigned, 2>>> swaps;

private:
  unsigned add(const drr::Term &term, Odometer &orders);
};

/// What all instances of a pattern have run into.
struct DrrFindings {
  /// The C++ that has no known meaning.
  llvm::SetVector<const drr::Snippet *> unread;
  /// Whether some of that is needed for a result, or could rule out an invalid
  /// one.
  bool needsUnread = false;
  /// Any other reason why there can be no proof.
  std::string gap;
};

struct DrrInstance : Instance {
  /// If not empty, why the result would not verify. It then has no targets.
  std::string invalid;
  /// What all typings of one variant have in common.
  std::string untyped;
};

/// Nothing if the pattern does not match in this way, or as `findings` says.
/// `picks` decides the shapes, the cases, and which attributes are present.
std::optional<DrrInstance> instantiate(const DrrSource &source,
                                       const Typing &typing, Odometer &picks,
                                       Builder &builder, DrrFindings &findings);

/// Makes the terms of one instance.
class DrrTerms {
public:
  DrrTerms(const DrrSource &source, const Typing &typing, Builder &builder,
           DrrFindings &findings)
      : source(source), pattern(source.pattern), typing(typing),
        builder(builder), terms(builder.terms), findings(findings) {}

  // Each step returns false if there is no instance.
  bool pickShapesAndCases(Odometer &picks);
  bool assumeConstraints();
  bool buildSource();
  bool buildResults();
  /// The source, with the cases that were picked, and perhaps the types of its
  /// casts.
  std::string spellSource(bool showsTypes) const;

  DrrInstance instance;

private:
  using Expression = drr::Expression;
  /// A term, and the shape of the type that it is an element of.
  struct Value {
    const Term *term;
    std::string shape;
  };
  using Values = llvm::SmallVector<Value, 2>;

  Expression pickAttribute(const drr::Term &written, Odometer &picks);
  Expression expressionFor(llvm::StringRef name) const;
  std::optional<Type> typeCalled(llvm::StringRef name) const;
  const Term *inputCalled(const Expression &value);
  const Term *number(const Expression &attribute);
  const Term *integer(const Expression &value);
  const Term *flags(const Expression &set, const drr::Argument &argument);
  const Term *bit(const Expression &condition);
  bool pin(const Expression &condition);
  bool assume(const Expression &condition, const drr::Snippet &snippet);
  std::optional<Meaning> attribute(const drr::Argument &argument,
                                   const Expression &given);
  const Term *valueAt(unsigned place);

  bool block(const drr::Snippet &snippet);
  bool giveUp(const llvm::Twine &why);
  bool reject(const llvm::Twine &why);
  const Term *unknown(const drr::Term &call, Type type);
  Expression evaluate(const drr::Term &written) const;
  bool valuesOf(llvm::StringRef name, Values &values);
  bool build(const drr::Term &written, Values &values,
             const Value *sibling = nullptr);
  bool buildConstant(const drr::Term &op, const Value *sibling, Value &made);
  bool buildArguments(const drr::Term &op, Meanings &arguments,
                      std::map<std::string, Value> &operands);
  bool buildOp(const drr::Term &op, const Value *sibling, Values &values);

  const DrrSource &source;
  const drr::Pattern &pattern;
  const Typing &typing;
  Builder &builder;
  Terms &terms;
  DrrFindings &findings;

  /// By place.
  std::vector<std::string> shapes;
  std::vector<const Term *> values;
  /// What C++ sees of each attribute of the source, and of each symbol.
  std::map<const drr::Term *, Expression> attributes;
  std::map<std::string, Expression> symbols;
  /// The term for each name of flags, once it is needed or pinned.
  std::map<std::string, const Term *> leaves;
  /// The flags without a meaning that the source asks for.
  std::set<std::string> liberties;
  std::set<unsigned> unusedResults;
  std::vector<const drr::Snippet *> unreadConditions;
  bool hasUnknowns = false;
  std::map<std::string, Values> built;
  std::vector<const Term *> divisions;
  Values roots;
};

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_DRRINSTANCE_H
