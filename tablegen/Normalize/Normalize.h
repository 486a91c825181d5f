// Stage 2: each rule as a list of small steps over numbered slots.
//
// Slots are numbered in the order in which steps fill them. Rules that start
// alike therefore start with equal steps, which is all that merging needs.

#ifndef UPRAISE_TABLEGEN_NORMALIZE_NORMALIZE_H
#define UPRAISE_TABLEGEN_NORMALIZE_NORMALIZE_H

#include "Rule/Rule.h"

#include "llvm/ADT/STLExtras.h"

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
    YieldsValue,      // The first region of ins[0] yields a value.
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
    Flatten, // ins[0] as the chain `text`, of integers if `number`.
    Whole,   // The whole value that ins[0] is an element of.
    Yielded, // What the first region of ins[0] yields.
    Accumulator, // That body's argument for the output.
    /// Fails unless the linalg op ins[0] indexes the other ins as `text` says,
    /// and if `number` reads no others. Loads their maps.
    Indexing,
    Number,  // Fails unless ins[0] is a constant; loads it as an attribute.
    Nothing, // What a name is that an alternative goes without.
    /// Fails unless ins[0] is the splice `text` of `number` pieces, of one size
    /// if `negated`. Loads its axes.
    Splice,
    Piece, // Piece `number` of the splice ins[0].
    Half,  // Fails unless ins[0] is the half `text` along ins[1]; loads the
           // whole.
    /// Fails unless ins[0] is the first of `number` carried values; loads the
    /// axes.
    Recurrence,
    Carried, // The side `text` of the value `number` that ins[0] carries.
    // Generators.
    Swap,       // False, then true: for the operands of ins[0].
    AnyOperand, // Each operand of ins[0].
    Sibling,    // Each other op beside ins[0] that uses ins[1].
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
    return kind <= Kind::RestIs ||
           llvm::is_contained({Kind::Reduction, Kind::Index, Kind::Rest,
                               Kind::Indexing, Kind::Number, Kind::Splice,
                               Kind::Half, Kind::Recurrence},
                              kind);
  }
  /// Each part of a sum or product but the first stands for one op.
  bool matchesOp() const {
    return kind == Kind::IsOp || kind == Kind::Reduction ||
           kind == Kind::Splice || kind == Kind::Recurrence ||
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
  /// If not empty, the element type, as in "i32". The rest gives only the
  /// shape.
  std::string name = {};

  bool operator==(const TypeSource &other) const {
    return instruction == other.instruction && change == other.change &&
           name == other.name;
  }
};

/// An attribute of a new op.
struct AttributeSource {
  enum class Kind {
    Bound,      // The attribute, case or axes `index` of the bindings.
    Text,       // The case or string `text`.
    Numbers,    // `literals`.
    Constant,   // The constant that instruction `index` is.
    Calculated, // The upraise::Calculation `text` of `operands`.
  };
  Kind kind;
  /// Null for a hook's.
  const OpArgument *argument;
  unsigned index = 0;
  std::string text = {};
  std::vector<Literal> literals = {};
  std::vector<AttributeSource> operands = {};

  bool operator==(const AttributeSource &other) const {
    return kind == other.kind && argument == other.argument &&
           index == other.index && text == other.text &&
           literals == other.literals && operands == other.operands;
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
    List,     // `operands`, as a variadic group.
    Results,  // `operands`, for the root and for the last `binding` of them.
    Range,    // The operands of `binding`, as a list.
    Result,   // Result `binding` of the op of operands[0].
    Constant, // The number in the attribute `binding`.
    Hook,     // What `hook` builds from `operands` and `attributes`.
    Stored,   // The root, on stored entries only.
    Kernel,   // The root, marked with the kernel `text` and `integers`.
    Named,    // The root as the linalg `op`, with the maps `binding`.
    Call,     // `op`, which calls the function `text` on `operands`.
    Splice,   // The splice `text` of `operands` along `binding`, like `extra`.
    Half,     // operands[0] in the half `text` along `binding`.
    Carried,  // The value `extra` of the recurrence along `binding`, so far.
    Recurrence, // Along `binding`: the starts, and then the next values.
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
  /// For an op, the instruction that its region yields. For a splice, a
  /// binding.
  std::optional<unsigned> extra = std::nullopt;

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
  /// Whether an alternative goes without it.
  bool isOptional = false;
};

struct NormalRule {
  const Rule *source;
  /// With its fragments inlined, and each spelling of its tests.
  Rule inlined;
  /// The pattern with one spelling of each test, which stands for the others.
  Node plain = {};
  /// The same with each way to choose and to negate, but no mirrored compares.
  Node withChoices = {};
  /// One for each alternative at the root. Each starts by testing the root's
  /// op, and yields `bindings`.
  std::vector<Sequence> variants = {};
  std::vector<Binding> bindings = {};
  /// The last one is the value that replaces the root.
  std::vector<Instruction> result = {};
  /// The fewest ops that it matches. Set when the rules are sorted.
  unsigned numOps = 0;

  /// A match keeps its values, and its other bindings, in a list each. This is
  /// where a binding is in its list.
  unsigned positionOf(unsigned binding) const;
  bool hasSeveralRoots() const {
    return inlined.result.is(Node::Kind::Together);
  }
};

/// What `structured` tests for. Unlike other ops, it overlaps with them.
const Op &anyStructuredOp();
/// The same, in a rule whose result is `asNamed`.
const Op &anyRenamableOp();

/// Whether a test stands in a choice as written, or negated.
const Enum &polarity();

/// Gives each named op of `file` its body, and its two rules. Reports and
/// leaves out those that make no sense.
void defineNamedOps(RuleFile &file);

/// What a named op stands for in a rule.
enum class NamedOps { AsOps, AsMeanings };

/// Null after reporting why `source` makes no sense.
std::optional<NormalRule> normalize(const Rule &source, const RuleFile &file,
                                    NamedOps reading = NamedOps::AsOps);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_NORMALIZE_NORMALIZE_H
