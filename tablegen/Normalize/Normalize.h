// Stage 2: each rule as a list of small steps over numbered slots.
//
// Slots are numbered in the order in which steps fill them. Rules that start
// alike therefore start with equal steps, which is all that merging needs.

#ifndef UPRAISE_TABLEGEN_NORMALIZE_NORMALIZE_H
#define UPRAISE_TABLEGEN_NORMALIZE_NORMALIZE_H

#include "Rule/Rule.h"

#include <optional>

namespace upraise::tblgen {

/// A place for a term, an attribute, or the state of a search. Slot 0 holds
/// the root.
struct Slot {
  unsigned number = 0;
  Sort sort = Sort::Value;
  const Enum *enumeration = nullptr;

  bool operator==(const Slot &other) const {
    return number == other.number && sort == other.sort &&
           enumeration == other.enumeration;
  }
};

struct GuardOperand {
  enum class Kind { Slot, Literal, String, Rank, Dim, BitWidth };
  Kind kind;
  Slot slot = {};
  /// A string's text too, and for a `dim` the dimension.
  Literal literal = {};

  bool operator==(const GuardOperand &other) const {
    return kind == other.kind && slot == other.slot && literal == other.literal;
  }
};

struct Step;

/// Steps, and the slots that they hand to whatever follows.
struct Sequence {
  std::vector<Step> steps;
  std::vector<Slot> yields;

  bool operator==(const Sequence &other) const;
};

/// A test, a load, or a generator, which runs what follows once for each value.
struct Step {
  enum class Kind {
    // Tests.
    Always,
    IsOp,             // ins[0] is `op`.
    IsResult,         // ins[0] is result `number` of its op.
    HasOperands,      // The group ins[0], called `text`, has `number` operands.
    AttributeIs,      // `argument` of ins[0] is the case or string `text`.
    AttributeHolds,   // `argument` of ins[0] is `literals`; a list if `number`.
    AttributeAbsent,  // `argument` of ins[0] is not set, or is.
    AttributeDefault, // `argument` of ins[0] has its default.
    CaseIs,           // ins[0] is the case `text`.
    Same,             // ins[0] and ins[1] agree.
    IsLiteral,        // ins[0] is `literal`.
    IsLimit,          // ins[0] is the limit `text` of the type of ins[1].
    IsCount,          // ins[0] is the number of elements along ins[1].
    Guard,            // `guard` holds of `operands`, or not.
    /// What pick ins[1] leaves of the flattened ins[0] is `literal`, divided
    /// by the count along ins[2] if that is there.
    RestIs,
    // Loads.
    Operand, // Operand `number` of ins[0]; within the group, or swapped by,
             // ins[1].
    OperandGroup, // The operands `argument` of ins[0], which is `op`.
    FirstResult,  // The first result of the op of ins[0].
    Attribute,    // `argument` of ins[0].
    Case,         // The case `text`.
    Reduction,    // Fails unless ins[0] reduces with `op`; loads its axes.
    Index,        // Fails unless ins[0] is an index; loads its axes.
    Rest,    // Fails unless pick ins[1] leaves constants of ins[0]; folds them.
    Flatten, // ins[0] as the sum or product `text`.
    Whole,   // The whole value that ins[0] is an element of.
    Yielded, // What the body of the linalg op ins[0] yields.
    Accumulator, // That body's argument for the output.
    /// Fails unless the linalg op ins[0] indexes the other ins as `text` says,
    /// and if `number` reads no others. Loads their maps.
    Indexing,
    // Generators.
    Swap,       // False, then true: for the operands of ins[0].
    AnyOperand, // Each operand of ins[0].
    AnyInput,   // The argument for each input of the linalg op ins[0].
    /// Each part of the flattened ins[0] that pick ins[1], if any, has left.
    /// Fills a pick and a term. If `negated`, parts that divide or subtract.
    Pick,
    Choice, // What each of `alternatives` yields.
  };

  Kind kind;
  std::vector<Slot> ins = {};
  std::vector<Slot> outs = {};
  const Op *op = nullptr;
  const OpArgument *argument = nullptr;
  const Guard *guard = nullptr;
  unsigned number = 0;
  bool negated = false;
  std::string text = {};
  Literal literal = {};
  std::vector<Literal> literals = {};
  std::vector<GuardOperand> operands = {};
  std::vector<Sequence> alternatives = {};

  bool isGenerator() const { return kind >= Kind::Swap; }
  bool isTest() const {
    return kind <= Kind::RestIs || kind == Kind::Reduction ||
           kind == Kind::Index || kind == Kind::Rest || kind == Kind::Indexing;
  }
  /// Each part of a sum or product but the first stands for one op.
  bool matchesOp() const {
    return kind == Kind::IsOp || kind == Kind::Reduction ||
           (kind == Kind::Pick && ins.size() > 1);
  }
  /// For a test, what it expects.
  std::string describe() const;
  bool operator==(const Step &other) const;
};

/// An element type in a result: that of the root or of an earlier instruction,
/// perhaps changed.
struct TypeSource {
  /// `Exactly` is the whole type, as the rule has asked for.
  enum class Change { None, Exactly, Bool, TwiceAsWide, AtLeastF32 };
  std::optional<unsigned> instruction;
  Change change = Change::None;

  bool operator==(const TypeSource &other) const {
    return instruction == other.instruction && change == other.change;
  }
};

/// An attribute of a new op.
struct AttributeSource {
  enum class Kind {
    Bound,    // The attribute, case or axes `index` of the bindings.
    Text,     // The case or string `text`.
    Numbers,  // `literals`.
    Constant, // The constant that instruction `index` is.
  };
  Kind kind;
  /// Null for a hook's.
  const OpArgument *argument;
  unsigned index = 0;
  std::string text = {};
  std::vector<Literal> literals = {};

  bool operator==(const AttributeSource &other) const {
    return kind == other.kind && argument == other.argument &&
           index == other.index && text == other.text &&
           literals == other.literals;
  }
};

/// One value of a result, made from earlier instructions.
struct Instruction {
  enum class Kind {
    Bound,    // The term of `binding`.
    Literal,  // `literal`.
    Limit,    // The limit `text` of the type of operands[0].
    Count,    // The number of elements along `binding`.
    Index,    // The index along `binding`.
    Op,       // `op` of `operands` and `attributes`.
    Reduce,   // operands[0], combined by `op` along `binding` from operands[1].
    Along,    // operands[0], with a dimension for each axis of `binding`.
    Group,    // The ops of `operands`, as a group of the kind `text`.
    Wrap,     // What lies between the root and `operands`, as a group `text`.
    List,     // `operands`, as a variadic group or as the root's results.
    Range,    // The operands of `binding`, as a list.
    Result,   // Result `binding` of the op of operands[0].
    Constant, // The number in the attribute `binding`.
    Hook,     // What `hook` builds from `operands` and `attributes`.
    Stored,   // The root, on stored entries only.
    Kernel,   // The root, marked with the kernel `text` and `integers`.
    Named,    // The root as the linalg `op`, with the maps `binding`.
  };

  Kind kind;
  std::vector<unsigned> operands = {};
  std::vector<AttributeSource> attributes = {};
  std::vector<std::string> integers = {};
  unsigned binding = 0;
  const Op *op = nullptr;
  std::string text = {};
  Literal literal = {};
  TypeSource type = {};
  const Guard *hook = nullptr;

  bool operator==(const Instruction &other) const;
};

/// A name that the result takes from the pattern.
struct Binding {
  std::string name;
  Sort sort;
  const Enum *enumeration;
  /// For a value that is one op's result in all alternatives.
  const Op *op = nullptr;
  std::string cppAttribute = "::mlir::Attribute";
};

struct NormalRule {
  const Rule *source;
  /// With its fragments inlined, and its compares spelled out.
  Rule inlined;
  /// One for each alternative at the root. Each starts by testing the root's
  /// op, and yields `bindings`.
  std::vector<Sequence> variants;
  std::vector<Binding> bindings;
  /// The last one is the value that replaces the root.
  std::vector<Instruction> result;
  /// The fewest ops that it matches. Set when the rules are sorted.
  unsigned numOps = 0;

  /// A match keeps its values, and its other bindings, in a list each. This is
  /// where a binding is in its list.
  unsigned positionOf(unsigned binding) const;
};

/// What `structured` tests for. Unlike other ops, it overlaps with them.
const Op &anyStructuredOp();
/// The same, in a rule whose result is `asNamed`.
const Op &anyRenamableOp();

/// Reports and leaves out each rule that makes no sense.
std::vector<NormalRule> normalize(const RuleFile &file);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_NORMALIZE_NORMALIZE_H
