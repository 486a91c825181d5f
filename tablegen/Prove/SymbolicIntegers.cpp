// The ops on integers.

#include "Prove/Symbolic.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using z3::expr;

expr proof::numeral(z3::context &context, const APInt &value) {
  return context.bv_val(toString(value, 10, /*Signed=*/false).c_str(),
                        value.getBitWidth());
}

expr SymbolicOp::uninterpreted(const std::vector<expr> &arguments) const {
  z3::sort_vector domain(context());
  z3::expr_vector given(context());
  for (const expr &argument : arguments) {
    domain.push_back(argument.get_sort());
    given.push_back(argument);
  }
  std::string name =
      term.name + "." + std::to_string(term.number) + "." + term.type.str();
  return context().function(name.c_str(), domain,
                            context().bv_sort(term.type.width))(given);
}

static unsigned widthOf(const expr &bits) { return bits.get_sort().bv_size(); }

static expr compare(StringRef predicate, const expr &a, const expr &b) {
  // Terms have only the predicates that say "less".
  return predicate == "eq"    ? a == b
         : predicate == "ne"  ? a != b
         : predicate == "slt" ? a < b
         : predicate == "sle" ? a <= b
         : predicate == "ult" ? ult(a, b)
                              : ule(a, b);
}

/// addi, subi and muli.
static expr wrapping(SymbolicOp &op, const expr &a, const expr &b) {
  StringRef name = op.term.name;
  auto apply = [&](const expr &x, const expr &y) {
    return name == "addi" ? x + y : name == "subi" ? x - y : x * y;
  };
  expr result = apply(a, b);
  if (!op.flags)
    return result;
  unsigned wide = name == "muli" ? 2 * widthOf(a) : widthOf(a) + 1;
  for (bool isSigned : {true, false})
    op.poisonIf(op.has(isSigned ? Nsw : Nuw) &&
                apply(resize(a, wide, isSigned), resize(b, wide, isSigned)) !=
                    resize(result, wide, isSigned));
  return result;
}

static expr extended(const SymbolicOp &op, const expr &a, const expr &b) {
  bool isSum = op.term.name == "addui_extended";
  if (op.term.number == 0)
    return isSum ? a + b : a * b;
  if (isSum)
    return bitOf(ult(a + b, a));
  bool isSigned = op.term.name == "mulsi_extended";
  unsigned width = widthOf(a);
  return (resize(a, 2 * width, isSigned) * resize(b, 2 * width, isSigned))
      .extract(2 * width - 1, width);
}

static expr division(SymbolicOp &op, const expr &a, const expr &b) {
  StringRef name = op.term.name;
  bool isSigned = name.ends_with("si");
  op.isUndefined = b == 0;
  if (isSigned)
    op.isUndefined =
        op.isUndefined ||
        (a == numeral(a.ctx(), APInt::getSignedMinValue(widthOf(a))) &&
         ~b == 0);
  expr quotient = isSigned ? a / b : udiv(a, b);
  expr remainder = isSigned ? srem(a, b) : urem(a, b);
  // Shifts suit the decision diagrams, where a division would go to Z3.
  if (const Term *by = op.term.operands[1]; by->is(Term::Kind::Constant) &&
                                            by->bits.isPowerOf2() &&
                                            !by->bits.isNegative()) {
    expr bits = a.ctx().bv_val(by->bits.logBase2(), widthOf(a));
    quotient =
        isSigned ? ashr(ite(a < 0, a + (b - 1), a), bits) : lshr(a, bits);
    remainder = a - shl(quotient, bits);
  }
  if (op.flags)
    op.poisonIf(op.has(Exact) && remainder != 0);
  expr isNegative = isSigned ? (a < 0) != (b < 0) : a.ctx().bool_val(false);
  if (name.starts_with("ceil"))
    return ite(remainder != 0 && !isNegative, quotient + 1, quotient);
  if (name.starts_with("floor"))
    return ite(remainder != 0 && isNegative, quotient - 1, quotient);
  return name.starts_with("rem") ? remainder : quotient;
}

static expr shift(SymbolicOp &op, const expr &a, const expr &b) {
  op.poisonIf(uge(b, int(widthOf(b))));
  if (op.term.name == "shli") {
    expr result = shl(a, b);
    if (op.flags)
      op.poisonIf((op.has(Nsw) && ashr(result, b) != a) ||
                  (op.has(Nuw) && lshr(result, b) != a));
    return result;
  }
  expr result = op.term.name == "shrsi" ? ashr(a, b) : lshr(a, b);
  if (op.flags)
    op.poisonIf(op.has(Exact) && shl(result, b) != a);
  return result;
}

static expr countBits(StringRef name, const expr &a) {
  unsigned width = widthOf(a);
  expr count = a.ctx().bv_val(name == "ctpop" ? 0 : width, width);
  for (unsigned i = 0; i < width; ++i) {
    unsigned position = name == "cttz" ? width - 1 - i : i;
    expr bit = a.extract(position, position);
    count = name == "ctpop"
                ? count + resize(bit, width, false)
                : ite(bit == 1, a.ctx().bv_val(width - 1 - i, width), count);
  }
  return count;
}

static expr power(const SymbolicOp &op, const expr &base) {
  constexpr unsigned maxExponent = 8;
  const Term &exponent = *op.term.operands[1];
  if (!exponent.is(Term::Kind::Constant) || exponent.real < 0 ||
      exponent.real > maxExponent)
    return op.uninterpreted(op.operands);
  expr result = base.ctx().bv_val(1, widthOf(base));
  for (unsigned i = 0; i < exponent.bits.getZExtValue(); ++i)
    result = result * base;
  return result;
}

static std::optional<expr> unary(SymbolicOp &op, const expr &a) {
  StringRef name = op.term.name;
  unsigned width = op.term.type.width;
  if (name == "absi")
    return ite(a < 0, -a, a);
  if (is_contained({"ctlz", "cttz", "ctpop"}, name))
    return countBits(name, a);
  if (is_contained({"extsi", "extui", "index_cast", "index_castui"}, name))
    return resize(a, width, !name.ends_with("ui"));
  if (name == "bitcast")
    return a;
  if (name != "trunci")
    return std::nullopt;
  expr result = resize(a, width, false);
  if (op.flags)
    op.poisonIf((op.has(Nsw) && resize(result, widthOf(a), true) != a) ||
                (op.has(Nuw) && resize(result, widthOf(a), false) != a));
  return result;
}

std::optional<expr> proof::encodeIntegerOp(SymbolicOp &op) {
  if (op.operands.size() == 1)
    return unary(op, op.operands[0]);
  StringRef name = op.term.name;
  const expr &a = op.operands[0], &b = op.operands[1];
  if (is_contained({"addi", "subi", "muli"}, name))
    return wrapping(op, a, b);
  if (name.ends_with("_extended"))
    return extended(op, a, b);
  if (is_contained({"divsi", "divui", "remsi", "remui", "ceildivsi",
                    "ceildivui", "floordivsi"},
                   name))
    return division(op, a, b);
  if (is_contained({"shli", "shrsi", "shrui"}, name))
    return shift(op, a, b);
  if (is_contained({"andi", "ori", "xori"}, name))
    return name == "andi" ? a & b : name == "ori" ? a | b : a ^ b;
  if (is_contained({"maxsi", "maxui", "minsi", "minui"}, name)) {
    expr isLess = name.ends_with("si") ? a < b : ult(a, b);
    return name.starts_with("max") ? ite(isLess, b, a) : ite(isLess, a, b);
  }
  if (name == "cmpi")
    return bitOf(compare(op.term.predicate, a, b));
  if (name == "ipowi")
    return power(op, a);
  return std::nullopt;
}
