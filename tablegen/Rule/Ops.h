// What the rule compiler knows about an op, all of it taken from ODS.

#ifndef UPRAISE_TABLEGEN_RULE_OPS_H
#define UPRAISE_TABLEGEN_RULE_OPS_H

#include "llvm/ADT/StringRef.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Record;
} // namespace llvm

namespace upraise::tblgen {

struct EnumCase {
  std::string keyword;
  std::string cppName;
  int64_t value;
};

struct Enum {
  std::string cppType;
  /// The C++ class of an attribute that holds a case.
  std::string cppAttribute;
  std::vector<EnumCase> cases;
  /// A case is stored as an integer of `width` bits, unless it has an attribute
  /// of its own: `#dialect.mnemonic`.
  unsigned width = 0;
  std::string dialect, mnemonic;

  const EnumCase *find(llvm::StringRef keyword) const;
};

/// Nothing unless `attribute` holds a case of an enum, or a set of its bits.
std::optional<Enum> describeEnum(const llvm::Record &attribute);

/// The kind of thing that an argument is, or that a name stands for.
enum class Sort { Value, Operands, Case, Axes, Attribute };

/// The kinds of element that a value may have, as bits.
enum TypeClasses : unsigned {
  Floats = 1,
  Integers = 2,
  Others = 4,
  AnyType = 7
};

/// An operand, a variadic group of them, or an attribute.
struct OpArgument {
  enum class Presence { Required, Optional, Defaulted, Ignored };

  std::string name;
  /// Empty if ODS gives the op no attribute of this name.
  std::string getter;
  Sort sort = Sort::Value;

  /// For operands: the position among the op's groups of them.
  unsigned group = 0;
  unsigned types = AnyType;

  Presence presence = Presence::Required;
  const Enum *enumeration = nullptr;
  std::string cppAttribute = {};
  bool isString = false;
  /// How numbers are stored in it, as upraise::numberAttribute names that.
  std::string numberFormat = {};
  bool isSymbol = false;
  /// A native property, which rules see as an attribute.
  bool isProperty = false;

  bool isAttribute() const {
    return sort != Sort::Value && sort != Sort::Operands;
  }
};

struct Op {
  std::string name;
  std::string cppClass;
  /// Empty if the dialect's header is not where convention puts it.
  std::string header;
  std::string cppDialect;

  /// What a rule lists, in ODS order: operands and required attributes.
  std::vector<OpArgument> arguments;
  /// The attributes and properties that a rule can only give by name.
  std::vector<OpArgument> namedAttributes;

  unsigned numOperandGroups = 0;
  /// A bit for each group of operands that is variadic or optional.
  unsigned variadicGroups = 0;
  /// The TypeClasses of each result.
  std::vector<unsigned> resultTypes;
  bool hasVariadicResults = false;
  bool hasRegions = false;
  /// For an op that holds a group, the op that ends it.
  std::string terminator;
  bool hasSuccessors = false;
  bool isCommutative = false;
  /// The result is i1, whatever the operands are.
  bool isComparison = false;
  /// The result's element type cannot be told from the operands.
  bool isCast = false;
  /// If this stands for several ops at a root, their names.
  std::vector<std::string> members;

  /// Whether it stands for all ops of some kind.
  bool isWildcard = false;

  /// Whether an op that is this one is no other Op too. An scf.if may show as a
  /// select.
  bool isExclusive() const {
    return !isWildcard && members.empty() && name != "arith.select";
  }
};

/// Stands for the ops whose results an `element` pattern is about.
const Op &elementRoot();
/// The same for `regrouped`.
const Op &regroupedRoot();
inline bool isAboutElements(const Op *root) {
  return root == &elementRoot() || root == &regroupedRoot();
}

/// Owns one description of each op and enum, so that they compare by address.
class OpTable {
public:
  const Op &get(const llvm::Record &def);

private:
  const Enum *getEnum(const llvm::Record &attribute);

  std::map<const llvm::Record *, Op> ops;
  std::map<const llvm::Record *, Enum> enums;
};

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_RULE_OPS_H
