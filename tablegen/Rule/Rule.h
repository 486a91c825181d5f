// Stage 1: rules as written, free of TableGen's records.

#ifndef UPRAISE_TABLEGEN_RULE_RULE_H
#define UPRAISE_TABLEGEN_RULE_RULE_H

#include "Rule/Ops.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/LogicalResult.h"
#include "llvm/Support/SMLoc.h"

#include <deque>

namespace llvm {
class RecordKeeper;
} // namespace llvm

namespace upraise::tblgen {

/// Of a pattern or a result, with its fragments inlined. Later stages recurse
/// into a rule, and a fragment or a defvar can double it at each level.
constexpr unsigned maxRuleNesting = 256, maxRuleNodes = 100000;

/// Where a rule or fragment is defined, for its errors.
struct Origin {
  std::string name;
  std::string file;
  unsigned line, column;
  /// Valid until the next file is parsed.
  llvm::SmallVector<llvm::SMLoc, 1> locs;

  /// Reports `message` at the definition, and returns failure.
  llvm::LogicalResult error(const llvm::Twine &message) const;
  void note(const llvm::Twine &message) const;
  /// "File.td:12", without directories so that builds are reproducible.
  std::string fileAndLine() const;
};

struct Literal {
  /// As written; an integer or a float that C++ can read.
  std::string text;
  double tolerance = 0;
  bool isInteger = false;

  bool operator==(const Literal &other) const {
    return text == other.text && tolerance == other.tolerance &&
           isInteger == other.isInteger;
  }
};

/// A guard, or a hook in a result: a C++ function.
struct Guard {
  enum class Takes { Value, Axes, Integer, Number, String, Attribute };
  std::string name;
  std::string function;
  std::string header;
  std::vector<Takes> arguments;
  /// Whether it is part of the language, so that the interpreter has it too.
  bool isBuiltin = false;
};

struct Fragment;

/// A node of a pattern or of a result. Language.td describes the forms.
struct Node {
  enum class Kind {
    Variable,
    Literal,
    String,
    Op,
    Fragment,
    Guard,
    Hook,
    /// A group of all that the pattern matches. Its children are the kind and
    /// the pattern's leaves.
    Wrap,
    /// Only made by inlining: children[0], then children[2] against the
    /// variable children[1].
    Then,
    // The forms.
    OneOf,
    Where,
    Not,
    With,
    Product,
    Over,
    Sum,
    Minus,
    Rest,
    Element,
    AnyOperand,
    Etc,
    Attr,
    Absent,
    Numbers,
    Variadic,
    Result,
    Results,
    Rank,
    Dim,
    BitWidth,
    Constant,
    ValueOf,
    Reduce,
    Count,
    Index,
    SignedMin,
    SignedMax,
    UnsignedMax,
    Same,
    Along,
    TypeOf,
    TwiceAsWide,
    AtLeastF32,
    Group,
    Kernel,
    Stored,
    Structured,
    AsNamed,
  };

  Kind kind = Kind::Variable;
  /// The variable, or the name that the node's value is bound to.
  std::string name;
  /// A string's text, or the operator as it was spelled.
  std::string text;
  Literal literal;
  const Op *op = nullptr;
  const Fragment *fragment = nullptr;
  const Guard *guard = nullptr;
  std::vector<Node> children;
  /// Whether the rule compiler has added it to what the author wrote.
  bool isImplied = false;

  bool is(Kind other) const { return kind == other; }
  bool isLimit() const {
    return is(Kind::SignedMin) || is(Kind::SignedMax) || is(Kind::UnsignedMax);
  }
  /// The node in the language's syntax.
  std::string str() const;
};

/// A variable as its author spelled it, without the mark of its fragment.
std::string displayName(llvm::StringRef variable);

struct Fragment {
  Origin origin;
  std::vector<std::string> parameters;
  Node body;
};

struct Rule {
  Origin origin;
  Node pattern;
  Node result;
  bool isExact = true;
  /// It has no result, and hands its bindings to C++.
  bool isMatchOnly = false;
  int64_t priority = 0;
  /// The error that it may add, unless it is exact.
  int64_t ulps = 0;
  /// The comment above its definition.
  std::string summary;
};

struct RuleFile {
  /// In the order of their definitions.
  std::vector<Rule> rules;

  /// What the file asks generated code to include.
  std::vector<std::string> headers;
  /// What can be at the top of a product, and of a sum. Its rules refer to
  /// these, so they keep their addresses.
  std::unique_ptr<Op> product, sum;

  OpTable ops;
  std::deque<Fragment> fragments;
  std::deque<Guard> guards;
};

/// Reports and leaves out each malformed rule.
RuleFile readRules(const llvm::RecordKeeper &records);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_RULE_RULE_H
