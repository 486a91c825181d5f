#include "Prove/Circuits.h"

#include "Prove/Symbolic.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen::proof;
using z3::expr;

/// Past these, all that is known is dropped, which keeps the tables in cache.
constexpr size_t maxNodes = 400000, maxExpressions = 100000;

/// Conditions come first, then the bits of all variables from the highest down,
/// so that a carry or a compare adds few nodes for each bit.
static Diagrams::Level levelOf(uint32_t variable, uint32_t bit) {
  return uint64_t(~bit) << 32 | variable;
}
constexpr uint32_t bitOfCondition = UINT32_MAX;

static unsigned widthOf(const expr &value) {
  return value.is_bool() ? 1 : value.get_sort().bv_size();
}

static std::vector<Edge> inverted(std::vector<Edge> bits) {
  for (Edge &bit : bits)
    bit = negated(bit);
  return bits;
}

Circuits::Bits Circuits::variable(const expr &value) {
  Bits bits;
  for (unsigned i = 0, width = widthOf(value); i < width; ++i)
    bits.push_back(diagrams.variable(
        levelOf(variables.size(), value.is_bool() ? bitOfCondition : i)));
  variables.push_back(value);
  return bits;
}

void Circuits::addSolution(Edge edge, z3::model &model) const {
  std::map<uint32_t, APInt> values;
  for (Diagrams::Level level : diagrams.solution(edge)) {
    uint32_t index = level, bit = ~uint32_t(level >> 32);
    values.try_emplace(index, widthOf(variables[index]), 0)
        .first->second.setBit(bit == bitOfCondition ? 0 : bit);
  }
  // The completion of a model makes the other variables zero.
  for (const auto &[index, bits] : values) {
    z3::func_decl name = variables[index].decl();
    expr value = variables[index].is_bool() ? model.ctx().bool_val(true)
                                            : numeral(model.ctx(), bits);
    model.add_const_interp(name, value);
  }
}

Circuits::Bits Circuits::add(const Bits &a, const Bits &b, Edge carry) {
  Bits sum;
  for (size_t i = 0; i < a.size(); ++i) {
    Edge differ = diagrams.differ(a[i], b[i]);
    sum.push_back(diagrams.differ(differ, carry));
    carry = diagrams.choose(differ, carry, a[i]);
  }
  return sum;
}

Circuits::Bits Circuits::multiply(const Bits &a, const Bits &b) {
  // A run of equal bits in `a` costs one sum, as in Booth's algorithm.
  Bits product(a.size(), never);
  for (size_t i = 0; i < a.size(); ++i) {
    Edge changes = diagrams.differ(a[i], i > 0 ? a[i - 1] : never);
    if (changes == never)
      continue;
    Edge subtracts = diagrams.both(changes, a[i]);
    Bits row(a.size(), subtracts);
    for (size_t j = i; j < a.size(); ++j)
      row[j] = diagrams.differ(subtracts, diagrams.both(changes, b[j - i]));
    product = add(product, row, subtracts);
  }
  return product;
}

Circuits::Bits Circuits::shift(Z3_decl_kind op, Bits bits, const Bits &amount) {
  Edge fill = op == Z3_OP_BASHR ? bits.back() : never, isTooFar = never;
  size_t width = bits.size(), distance = 1;
  for (Edge moves : amount) {
    if (distance >= width) {
      isTooFar = diagrams.either(isTooFar, moves);
      continue;
    }
    Bits before = bits;
    for (size_t i = 0; i < width; ++i) {
      size_t from = op == Z3_OP_BSHL ? i - distance : i + distance;
      bits[i] =
          diagrams.choose(moves, from < width ? before[from] : fill, before[i]);
    }
    distance *= 2;
  }
  for (Edge &bit : bits)
    bit = diagrams.choose(isTooFar, fill, bit);
  return bits;
}

Edge Circuits::isEqual(const Bits &a, const Bits &b) {
  Edge equal = always;
  for (size_t i = 0; i < a.size(); ++i)
    equal = diagrams.choose(diagrams.differ(a[i], b[i]), never, equal);
  return equal;
}

Edge Circuits::isLess(const Bits &a, const Bits &b, bool isSigned) {
  Edge less = never;
  for (size_t i = 0; i < a.size(); ++i)
    less = diagrams.choose(diagrams.differ(a[i], b[i]),
                           isSigned && i + 1 == a.size() ? a[i] : b[i], less);
  return less;
}

/// Empty for an op that it does not know.
Circuits::Bits Circuits::combine(Z3_decl_kind op, const Bits &a,
                                 const Bits &b) {
  auto bitwise = [&](Edge (Diagrams::*gate)(Edge, Edge)) {
    Bits bits;
    for (size_t i = 0; i < a.size(); ++i)
      bits.push_back((diagrams.*gate)(a[i], b[i]));
    return bits;
  };
  switch (op) {
  case Z3_OP_AND:
  case Z3_OP_BAND:
    return bitwise(&Diagrams::both);
  case Z3_OP_OR:
  case Z3_OP_BOR:
    return bitwise(&Diagrams::either);
  case Z3_OP_XOR:
  case Z3_OP_BXOR:
    return bitwise(&Diagrams::differ);
  case Z3_OP_BADD:
    return add(a, b, never);
  case Z3_OP_BSUB:
    return add(a, inverted(b), always);
  case Z3_OP_BMUL:
    return std::set(a.begin(), a.end()).size() <=
                   std::set(b.begin(), b.end()).size()
               ? multiply(a, b)
               : multiply(b, a);
  case Z3_OP_BSHL:
  case Z3_OP_BLSHR:
  case Z3_OP_BASHR:
    return shift(op, a, b);
  case Z3_OP_CONCAT: {
    Bits bits = b;
    bits.insert(bits.end(), a.begin(), a.end());
    return bits;
  }
  default:
    return {};
  }
}

/// Empty for an op that it does not know.
Circuits::Bits Circuits::apply(const expr &value,
                               const std::vector<const Bits *> &operands) {
  Z3_decl_kind op = value.decl().decl_kind();
  const Bits &a = *operands.front(), &b = *operands.back();
  Bits bits = a;
  switch (op) {
  case Z3_OP_NOT:
  case Z3_OP_BNOT:
    return inverted(a);
  case Z3_OP_BNEG:
    return add(Bits(a.size(), never), inverted(a), always);
  case Z3_OP_BREDOR:
    return {negated(isEqual(a, Bits(a.size(), never)))};
  case Z3_OP_BREDAND:
    return {isEqual(a, Bits(a.size(), always))};
  case Z3_OP_EXTRACT:
    return {a.begin() + value.lo(), a.begin() + value.hi() + 1};
  case Z3_OP_ZERO_EXT:
  case Z3_OP_SIGN_EXT:
    bits.resize(widthOf(value), op == Z3_OP_SIGN_EXT ? a.back() : never);
    return bits;
  case Z3_OP_ITE:
    bits = *operands[1];
    for (size_t i = 0; i < bits.size(); ++i)
      bits[i] = diagrams.choose(a[0], bits[i], b[i]);
    return bits;
  case Z3_OP_EQ:
  case Z3_OP_BCOMP:
    return operands.size() == 2 ? Bits{isEqual(a, b)} : Bits();
  case Z3_OP_DISTINCT:
    return operands.size() == 2 ? Bits{negated(isEqual(a, b))} : Bits();
  case Z3_OP_ULT:
  case Z3_OP_SLT:
    return {isLess(a, b, op == Z3_OP_SLT)};
  case Z3_OP_UGT:
  case Z3_OP_SGT:
    return {isLess(b, a, op == Z3_OP_SGT)};
  case Z3_OP_ULEQ:
  case Z3_OP_SLEQ:
    return {negated(isLess(b, a, op == Z3_OP_SLEQ))};
  case Z3_OP_UGEQ:
  case Z3_OP_SGEQ:
    return {negated(isLess(a, b, op == Z3_OP_SGEQ))};
  default:
    for (size_t i = 1; i < operands.size() && !bits.empty(); ++i)
      bits = combine(op, bits, *operands[i]);
    return operands.size() > 1 ? bits : Bits();
  }
}

/// Empty if `value` is no constant.
static std::vector<Edge> constantBits(const expr &value) {
  if (value.is_true() || value.is_false())
    return {value.is_true() ? always : never};
  if (!value.is_numeral())
    return {};
  APInt number(widthOf(value), Z3_get_numeral_string(value.ctx(), value), 10);
  std::vector<Edge> bits;
  bits.reserve(number.getBitWidth());
  for (unsigned i = 0; i < number.getBitWidth(); ++i)
    bits.push_back(number[i] ? always : never);
  return bits;
}

static bool isCompare(const expr &value) {
  return value.num_args() == 2 && value.arg(0).is_bv() &&
         is_contained({Z3_OP_EQ, Z3_OP_DISTINCT, Z3_OP_ULT, Z3_OP_SLT,
                       Z3_OP_UGT, Z3_OP_SGT, Z3_OP_ULEQ, Z3_OP_SLEQ, Z3_OP_UGEQ,
                       Z3_OP_SGEQ},
                      value.decl().decl_kind());
}

/// `value` as a choice, if it is a wide one, or one with more or fewer bits.
static std::optional<expr> asWideChoice(const expr &value) {
  if (value.is_ite())
    return widthOf(value) >= 16 ? std::optional(value) : std::nullopt;
  z3::func_decl op = value.decl();
  if (!is_contained({Z3_OP_EXTRACT, Z3_OP_ZERO_EXT, Z3_OP_SIGN_EXT},
                    op.decl_kind()))
    return std::nullopt;
  std::optional<expr> inner = asWideChoice(value.arg(0));
  if (!inner)
    return std::nullopt;
  return ite(inner->arg(0), op(inner->arg(1)), op(inner->arg(2)));
}

/// A compare of a wide choice, as a choice of compares. Each bit of the former
/// would have its own copy of the condition.
static std::optional<expr> withChoiceOutside(const expr &value) {
  if (!value.is_bool() || !isCompare(value))
    return std::nullopt;
  expr a = value.arg(0), b = value.arg(1);
  z3::func_decl compare = value.decl();
  if (std::optional<expr> left = asWideChoice(a))
    return ite(left->arg(0), compare(left->arg(1), b),
               compare(left->arg(2), b));
  if (std::optional<expr> right = asWideChoice(b))
    return ite(right->arg(0), compare(a, right->arg(1)),
               compare(a, right->arg(2)));
  return std::nullopt;
}

/// Null if it has an unknown op.
const Circuits::Bits *Circuits::bitsOf(const expr &value) {
  if (auto found = known.find(value.id()); found != known.end())
    return found->second.second.empty() ? nullptr : &found->second.second;
  if (!value.is_app() || (!value.is_bool() && !value.is_bv()))
    return nullptr;
  auto keep = [&](Bits &&bits) {
    const Bits &kept = known.try_emplace(value.id(), value, std::move(bits))
                           .first->second.second;
    return kept.empty() ? nullptr : &kept;
  };
  if (std::optional<expr> choice =
          splitsChoices ? withChoiceOutside(value) : std::nullopt) {
    const Bits *chosen = bitsOf(*choice);
    return keep(chosen ? Bits(*chosen) : Bits());
  }
  Bits bits;
  std::vector<const Bits *> operands;
  bool isOnBits = true;
  for (unsigned i = 0, count = value.num_args(); i < count && isOnBits; ++i) {
    operands.push_back(bitsOf(value.arg(i)));
    isOnBits = operands.back();
  }
  if (operands.empty())
    bits = value.decl().decl_kind() == Z3_OP_UNINTERPRETED
               ? variable(value)
               : constantBits(value);
  else if (isOnBits)
    bits = apply(value, operands);
  else if (value.arg(0).is_fpa())
    bits = constantBits(value.simplify());
  return keep(std::move(bits));
}

z3::check_result Circuits::solve(const expr &formula, unsigned steps,
                                 z3::model *model) {
  if (diagrams.stepsLeft == 0 || diagrams.size() > maxNodes ||
      known.size() > maxExpressions)
    *this = Circuits(splitsChoices);
  diagrams.stepsLeft = steps;
  const Bits *bits = bitsOf(formula);
  hasUnknownOp = !bits;
  if (!bits || diagrams.stepsLeft == 0)
    return z3::unknown;
  if (bits->front() == never)
    return z3::unsat;
  if (model)
    addSolution(bits->front(), *model);
  return z3::sat;
}
