// What the rule compiler knows about an op, all of it taken from ODS.

#ifndef UPRAISE_TABLEGEN_RULE_OPS_H
#define UPRAISE_TABLEGEN_RULE_OPS_H

#include "llvm/ADT/StringRef.h"

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace llvm {
class Record;
} // namespace llvm

namespace upraise::tblgen {

struct EnumCase {
  std::string keyword;
  std::string cppName;
};

struct Enum {
  std::string cppType;
  /// The C++ class of an attribute that holds a case.
  std::string cppAttribute;
  std::vector<EnumCase> cases;

  const EnumCase *find(llvm::StringRef keyword) const;
};

/// The kind of thing that an argument is, or that a name stands for.
enum class Sort { Value, Case, Axes, Attribute };

struct OpArgument {
  std::string name;
  std::string getter;
  Sort sort = Sort::Value;
  const Enum *enumeration = nullptr;
  bool isString = false;
};

struct Op {
  std::string name;
  std::string cppClass;
  /// Empty if the dialect's header is not where convention puts it.
  std::string header;
  std::string cppDialect;

  /// What a rule lists, in ODS order: operands and required attributes.
  std::vector<OpArgument> arguments;
  /// Attributes that a rule does not list, and that must not be set.
  std::vector<OpArgument> absentAttributes;
  /// Attributes with a default that a rule would silently overlook.
  std::vector<std::string> defaultedAttributes;

  unsigned numResults = 0;
  bool hasVariadicOperands = false;
  bool hasVariadicResults = false;
  bool hasRegions = false;
  bool isCommutative = false;
  /// The result is i1, whatever the operands are.
  bool isComparison = false;
  /// The result's element type cannot be told from the operands.
  bool isCast = false;
};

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
