// Typed expressions over arith and math ops. Both sides of a rule become these.

#ifndef UPRAISE_TABLEGEN_PROVE_TERM_H
#define UPRAISE_TABLEGEN_PROVE_TERM_H

#include "Prove/Type.h"
#include "Rule/Rule.h"

#include <set>
#include <unordered_set>

namespace upraise::tblgen::proof {

/// The flags that change what an op gives, as the bits of an i8.
enum Flag : unsigned {
  Nsw = 1,
  Nuw = 2,
  Exact = 4,
  Nnan = 8,
  Ninf = 16,
  Nsz = 32,
};
/// The flags that the attribute `name` can hold.
unsigned flagsIn(llvm::StringRef name);
/// Of a list such as "nnan,nsz".
unsigned parseFlags(llvm::StringRef list);
std::string spellFlags(unsigned flags);

struct Term {
  enum class Kind {
    Input,     // Any value, called `name`. No poison if `number` is 1.
    Attribute, // Any constant, called `name`.
    Flags,     // Any subset of the flags `number`, called `name`.
    Extent,    // A rank or a size, called `name`.
    Constant,
    Op,     // Result `number` of the op `name`, which has no dialect prefix.
    Reduce, // operands[0], combined by `name` along `axes` from operands[1].
    Count,  // The number of elements along `axes`.
    Index,  // The position along `axes`.
    Guard,  // The guard `name` holds of `operands`, or `axes`.
    Opaque, // A guard, or a constant from C++, whose meaning is not known.
    Same,   // The two operands are one value.
    Never,  // The bit of the operand is 0.
  };

  Kind kind;
  Type type;
  std::string name = {};
  llvm::SmallVector<const Term *, 3> operands = {};
  std::string predicate = {};
  const Term *flags = nullptr;
  unsigned number = 0;
  /// A set of axes, by its number in the rule.
  unsigned axes = 0;
  bool isNegated = false;
  /// A constant's bits, and for a float the number before it was rounded.
  /// For flags, those that are known to be set.
  llvm::APInt bits = llvm::APInt(8, 0);
  double real = 0;
  /// Operands have lower ones than their users.
  unsigned id = 0;

  bool is(Kind other) const { return kind == other; }
  bool isOp(llvm::StringRef op) const { return is(Kind::Op) && name == op; }
  /// Whether this is a guard that holds only of constants.
  bool demandsConstants() const {
    return is(Kind::Guard) && !isNegated && !isAboutAxes() &&
           !llvm::StringRef(name).starts_with("never");
  }
  bool isAboutAxes() const {
    return is(Kind::Guard) && llvm::StringRef(name).ends_with("Along");
  }
};

/// `roots` and all below them, operands first.
std::vector<const Term *> termsBelow(llvm::ArrayRef<const Term *> roots);

/// Owns one copy of each term, so that terms compare by address. Commuted
/// operands, mirrored compares and negated selects give the same term too.
class Terms {
public:
  const Term *get(Term term);

  const Term *op(llvm::StringRef name, Type type,
                 llvm::ArrayRef<const Term *> operands);
  const Term *integer(const llvm::APInt &value, Type type);
  const Term *real(double value, Type type);
  /// These two are null if `type` has no such constant.
  const Term *literal(const Literal &literal, Type type);
  const Term *limit(llvm::StringRef which, Type of, Type type);

private:
  struct Hash {
    size_t operator()(const Term &term) const;
  };
  struct Equal {
    bool operator()(const Term &a, const Term &b) const;
  };
  std::unordered_set<Term, Hash, Equal> terms;
};

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_TERM_H
