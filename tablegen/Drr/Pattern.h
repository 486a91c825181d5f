// DRR's patterns as written, free of TableGen's records.
//
// They do not become Rules, because they mean something else: nothing commutes,
// a constant has one spelling, and C++ runs in a fixed order.

#ifndef UPRAISE_TABLEGEN_DRR_PATTERN_H
#define UPRAISE_TABLEGEN_DRR_PATTERN_H

#include "Compile.h"
#include "Drr/Cpp.h"

#include "llvm/ADT/MapVector.h"

namespace upraise::tblgen::drr {

enum class Arity { One, Optional, Variadic };

/// An operand, attribute or property, which a pattern lists in ODS's order.
struct Argument : OpArgument {
  Arity arity = Arity::One;
  /// How C++ holds an attribute or a property.
  std::string cppType = {};
  std::string setter = {};
  /// C++ that builds an attribute's default, and what can be read of it.
  std::string defaultCode = {};
  Expression defaultValue = {};
};

struct OpInfo {
  const Op *op;
  std::vector<Argument> arguments = {};
  std::vector<Arity> results = {};
  bool keepsAttributesInProperties = true;
  /// Whether a builder tells its result's type from an operand or attribute.
  bool hasTypeOfArgument = false;
  /// Whether it stores the sizes of its groups of operands, unseen by patterns.
  bool hasSegmentSizes = false;
};

/// A piece of C++ with placeholders.
struct Snippet {
  /// Its record's name, or else words that tell it from others.
  std::string name;
  std::string code;
  Expression expression;
};

struct Constraint : Snippet {
  enum class On { Type, Attribute, Property, Anything };
  On on = On::Anything;
  std::string summary = {};
  /// For a property, its type in C++, if that is given.
  std::string cppType = {};
  /// If it stands for a constant, what builds that.
  std::optional<Snippet> constant = std::nullopt;
};

/// A NativeCodeCall.
struct Native : Snippet {
  unsigned numReturns = 1;
};

struct Term {
  enum class Kind {
    Leaf, // A name, perhaps with a `constraint` or a `native`.
    Text,
    Op,
    Call,
    Either,
    Variadic,
    Replace,
  };
  /// Where a new op gets its results' types from.
  enum class Types { Arguments, Builder, Given, Root };

  Kind kind = Kind::Leaf;
  /// As written, so perhaps with `__N`. Empty for `$_`.
  std::string name = {};
  /// The symbol that it defines, which need not have been written.
  std::string symbol = {};
  /// A string's text, or the operator as it was spelled.
  std::string text = {};
  const OpInfo *op = nullptr;
  const Constraint *constraint = nullptr;
  const Native *native = nullptr;
  /// What it is given for, if it stands in an op.
  const Argument *argument = nullptr;
  std::vector<Term> children = {};
  std::vector<Term> location = {};
  std::optional<std::vector<Term>> returnTypes = std::nullopt;
  Types types = Types::Builder;
  /// With the root's types, the first of its results that this replaces.
  unsigned firstResult = 0;

  bool is(Kind other) const { return kind == other; }
  /// What a result refers to in order to use this term's value.
  const std::string &reference() const {
    return is(Kind::Replace) ? children[0].name : name.empty() ? symbol : name;
  }
  /// Whether it fails on an optional attribute that is not set. DRR guesses
  /// that from the text of its constraint.
  bool needsAttribute() const;
  /// Whether it is MLIR's ConstantLikeMatcher.
  bool matchesConstant() const;
  /// Visits it, and then all below it.
  void walk(llvm::function_ref<void(const Term &)> visit) const;
  std::string str() const;
};

struct Symbol {
  /// `Values` are those of a call that gives several.
  enum class Kind { Operand, Attribute, Op, Value, Values };
  Kind kind;
  std::string cppType = {};
  Arity arity = Arity::One;
  const OpInfo *op = nullptr;
  unsigned numValues = 1;
  bool isInSource = false;
};

/// `$name`, or `$name__index`.
struct Reference {
  explicit Reference(llvm::StringRef written);

  std::string name;
  std::optional<unsigned> index;
};

/// A constraint in the list after the results.
struct Condition {
  const Constraint *constraint;
  std::string self;
  std::vector<std::string> names;
};

struct Pattern {
  Origin origin;
  std::string cppClass;
  Term source = {};
  std::vector<Condition> conditions = {};
  std::vector<Term> results = {}, supplements = {};
  int64_t benefit = 0;

  llvm::MapVector<std::string, Symbol, std::map<std::string, unsigned>>
      symbols = {};
  /// For each repeated name, its first symbol and the later one.
  std::vector<std::pair<std::string, std::string>> repeats = {};
  /// The results before this one replace nothing.
  unsigned firstReplacement = 0;
  unsigned numOps = 0;

  const Op &root() const { return *source.op->op; }
  const Symbol &symbolOf(const Reference &reference) const {
    return symbols.find(reference.name)->second;
  }
  /// The names of the ops in its results, sorted.
  std::vector<std::string> generatedOps() const;
  std::string str() const;
};

/// Gives `pattern` its symbols, and its new ops their source of types. Reports
/// the first thing that makes no sense.
llvm::LogicalResult bind(Pattern &pattern);

/// The patterns of one file. Its parts refer to each other.
struct PatternSet {
  /// In the order in which mlir-tblgen adds them, which breaks ties.
  std::vector<Pattern> patterns;
  /// In the order in which a driver tries them.
  std::vector<const Pattern *> ranked;
  /// For each of those, the tests that it shares with others: whatever matches
  /// the pattern passes them, and they run none of the user's C++.
  std::vector<NormalRule> outlines;
  Dag dag;

  OpTable table;
  std::deque<OpInfo> ops;
  std::deque<Constraint> constraints;
  std::deque<Native> natives;
  std::deque<Enum> enums;
  std::deque<Rule> outlineSources;
  std::deque<Guard> guards;
};

inline llvm::ArrayRef<Pattern> patternsOf(const CompiledRules &compiled) {
  if (!compiled.drr)
    return {};
  return compiled.drr->patterns;
}

/// The records of DRR, in mlir-tblgen's order. Unless `takesAll`, those that
/// come with the definitions of included ops are left to their dialect.
std::vector<const llvm::Record *>
findPatterns(const llvm::RecordKeeper &records, bool takesAll);
/// Reports and leaves out each malformed pattern.
void readPatterns(llvm::ArrayRef<const llvm::Record *> defs,
                  OnDeprecated onDeprecated, PatternSet &set);
/// Ranks the patterns, and merges their outlines.
void merge(PatternSet &set);
/// Warns of each pattern that can never fire beside the others, and of each
/// that mlir-tblgen compiles wrongly.
void checkPatterns(const PatternSet &set);

} // namespace upraise::tblgen::drr

#endif // UPRAISE_TABLEGEN_DRR_PATTERN_H
