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

struct Node;

/// Where a rule or fragment is defined, for its errors.
struct Origin {
  std::string name;
  std::string file;
  unsigned line, column;
  /// Valid until the next file is parsed.
  llvm::SmallVector<llvm::SMLoc, 1> locs;
  llvm::StringRef text = {};

  /// Reports `message` at the definition, and returns failure.
  llvm::LogicalResult error(const llvm::Twine &message) const;
  /// The same, at the part of it that is at fault.
  llvm::LogicalResult error(const Node &part, const llvm::Twine &message) const;
  void warning(const llvm::Twine &message) const;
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

/// A kernel, or a kind of group.
struct Declaration {
  struct Parameter {
    std::string name;
    /// Empty if it may be any integer.
    std::vector<int64_t> values;
  };

  Origin origin;
  std::string record;
  /// The string that the record stands for.
  std::string name;
  bool isKernel;
  std::string descriptor = {};
  std::vector<Parameter> parameters = {};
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
    /// An element type, as `text`.
    Type,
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
    Choose,
    Bitwise,
    Splice,
    Half,
    Recurrence,
    Carry,
    Yields,
    Without,
    Regrouped,
    Together,
    Call,
    Calculate,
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
  /// Where it is written, or else the nearest node around it.
  llvm::SMLoc loc = {};
  /// For a sum, a product or a choice, the TypeClasses that it can have.
  unsigned types = AnyType;
  /// For an `attr` that is no attribute of its op in ODS.
  const OpArgument *argument = nullptr;
  /// For a `with` whose name is no op's attribute.
  const Enum *enumeration = nullptr;
  /// For a string that is written as a record.
  const Declaration *declaration = nullptr;

  bool is(Kind other) const { return kind == other; }
  bool isLimit() const {
    return is(Kind::SignedMin) || is(Kind::SignedMax) || is(Kind::UnsignedMax);
  }
  bool isChain() const {
    return is(Kind::Sum) || is(Kind::Product) || is(Kind::Bitwise);
  }
  /// Whether it only adds guards or names to one pattern, which is `inner`.
  bool isShell() const {
    return is(Kind::Where) || is(Kind::Then) || is(Kind::With) ||
           is(Kind::Without);
  }
  Node &inner() {
    return is(Kind::With) || is(Kind::Without) ? children.back()
                                               : children.front();
  }
  const Node &inner() const { return const_cast<Node *>(this)->inner(); }
  /// The node in the language's syntax.
  std::string str() const;
  /// The same in lines of at most `width`, where the first starts at `column`.
  std::string wrapped(unsigned column, unsigned width) const;
};

/// A variable as its author spelled it, without the mark of its fragment.
std::string displayName(llvm::StringRef variable);

struct Fragment {
  Origin origin;
  std::vector<std::string> parameters;
  Node body;
  /// For a named op, its name. Its body is then the op itself.
  std::string opName = {};
  /// What that op computes.
  Node meaning = {};
  /// If a C function computes it, the types of its tensors, without spaces.
  std::string signature = {};

  /// As in "(Squared $v)".
  std::string head() const;
  std::string str() const { return head() + " = " + body.str(); }
};

/// The fragments that `nodes` use, each before those that it uses.
std::vector<const Fragment *> fragmentsIn(llvm::ArrayRef<const Node *> nodes);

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
  /// If its pattern defines a named op, that op.
  Fragment *defines = nullptr;
};

struct RuleFile {
  /// In the order of their definitions.
  std::vector<Rule> rules;
  /// Those that expand its named ops.
  std::deque<Rule> definitions;
  bool firstRuleWins = false;

  /// What the file asks generated code to include.
  std::vector<std::string> headers;
  /// What can be at the top of a product, of a sum, and of a sum of integers.
  /// Its rules refer to these, so they keep their addresses.
  std::unique_ptr<Op> product, sum, integerSum;
  /// Those that forms are made of, by their names in MLIR and in the language.
  std::map<std::string, const Op *> standardOps;
  std::map<std::string, const Guard *> standardGuards;

  std::vector<Declaration> declarations;
  OpTable ops;
  std::deque<Fragment> fragments;
  std::deque<Guard> guards;
  std::deque<OpArgument> parameters;
};

/// Reports and leaves out each malformed rule.
RuleFile readRules(const llvm::RecordKeeper &records);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_RULE_RULE_H
