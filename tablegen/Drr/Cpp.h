// The C++ in a DRR pattern, as far as it can be read without a compiler.
//
// MLIR's own constraints are short expressions over a few functions. Reading
// their text, and not their names, means that a user's constraint is understood
// just as well, and that none is taken for what it is not.

#ifndef UPRAISE_TABLEGEN_DRR_CPP_H
#define UPRAISE_TABLEGEN_DRR_CPP_H

#include "Rule/Ops.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace upraise::tblgen::drr {

struct Expression {
  enum class Kind {
    Unknown,
    Placeholder, // `$` and `text`, as in $0 and $_self.
    Number,      // `text`. True and false are 1 and 0.
    String,
    Name,
    /// The function `text`. A method starts with a dot, and has its object as
    /// the first operand. An operator is spelled as in C++.
    Call,
    Type,      // The scalar type that MLIR spells `text`.
    Attribute, // The number `text` of `type`, or else a string or a unit.
    Case,      // The case `text` of `enumeration`, whose value is `number`.
    Value, // The value `text` of `type`, with `number` uses if that is known.
    Variable, // Any number of `type`, or any flags, which is called `text`.
  };

  Kind kind = Kind::Unknown;
  std::string text = {};
  std::vector<Expression> operands = {};
  std::string type = {};
  const Enum *enumeration = nullptr;
  /// Of an attribute that is stored as an integer or a float.
  std::optional<llvm::APInt> bits = std::nullopt;
  /// If `type`, or for a Type `text`, is that of elements: how MLIR's spelling
  /// of the whole starts, as in "vector<4x".
  std::string shape = {};
  int64_t number = -1;

  bool is(Kind other) const { return kind == other; }
  bool calls(llvm::StringRef function) const {
    return is(Kind::Call) && text == function;
  }
  bool isNull() const { return is(Kind::Name) && text == "nullptr"; }
  bool isSelf() const { return is(Kind::Placeholder) && text == "_self"; }
};

/// Names lose the namespaces `mlir` and `llvm`, and whatever builds a constant
/// type or attribute is folded. `enums` are those that the text may mention.
Expression parseCpp(llvm::StringRef text, llvm::ArrayRef<const Enum *> enums);

/// `code` for a known $_self, and known $0, $1 and so on. What MLIR's functions
/// give for those is worked out, and the rest is left.
Expression fold(const Expression &code, const Expression &self,
                llvm::ArrayRef<Expression> arguments = {});
/// Only a type with such a shape has constants.
bool isStatic(llvm::StringRef shape);
std::optional<bool> truthOf(const Expression &condition);
std::optional<int64_t> integerIn(const Expression &number);
/// Of a value, of an attribute, or of one that a builder is asked for.
Expression typeOf(const Expression &subject);
/// The integer attribute, if `value` is the APInt of one.
const Expression *apIntOf(const Expression &value);
Expression caseOf(const Enum &enumeration, int64_t value);
llvm::StringRef withoutNamespace(llvm::StringRef name);

/// The constant that `condition` takes $_self to be, if that is all that it
/// says.
const Expression *requiredConstant(const Expression &condition);

/// The scalar type that `test` asks its first operand to be, if it is such a
/// test.
std::string testedType(const Expression &test);

} // namespace upraise::tblgen::drr

#endif // UPRAISE_TABLEGEN_DRR_CPP_H
