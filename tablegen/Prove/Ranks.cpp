// Where floats are only compared and chosen, a counterexample stays one if each
// finite magnitude is replaced by its rank among those of the inputs. So one
// proof in a tiny type covers all float types.

#include "Prove/Rewrite.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using Kind = Term::Kind;

/// The smallest type with so many finite magnitudes besides zero.
static Type typeWithRanks(unsigned numRanks) {
  unsigned precision = 2;
  while ((3U << (precision - 1)) - 1 < numRanks)
    ++precision;
  return Type::ranks(precision);
}

static bool isFloat(const Term *term) { return term->type.isFloat(); }

static bool isZero(const Term *term) {
  return term->is(Kind::Constant) && term->bits.isZero();
}

static bool seesOnlyOrder(const Term *term) {
  if (!isFloat(term) && none_of(term->operands, isFloat))
    return true;
  if (term->is(Kind::Op))
    return is_contained<StringRef>({"select", "cmpf", "isnan", "maximumf",
                                    "minimumf", "maxnumf", "minnumf", "clampf"},
                                   term->name) ||
           (term->isOp("extf") && !term->flags &&
            term->type.holds(term->operands[0]->type));
  if (!term->is(Kind::Guard))
    return term->is(Kind::Input) || term->is(Kind::Constant) ||
           term->is(Kind::Same);
  if (term->name == "roundsTo")
    return !term->isNegated && all_of(term->operands, isFloat);
  return is_contained(
             {"isConstant", "isNonzeroNumber", "equal", "less", "lessOrEqual"},
             term->name) &&
         all_of(term->operands,
                [](const Term *each) { return isFloat(each) || isZero(each); });
}

namespace {

/// Gives a term the tiny type.
struct Ranking {
  Terms &terms;
  /// There is room for all inputs between any two constants.
  unsigned spacing;
  std::set<APFloat> magnitudes = {};
  Type type = {};

  const Term *operator()(Term term) const {
    Type from = std::exchange(term.type, type);
    if (!term.is(Kind::Constant))
      return terms.get(std::move(term));
    // Of the integers, only a zero in a guard comes here.
    APFloat value = from.isFloat() ? from.toQuad(term.bits) : APFloat(0.0);
    if (value.isFiniteNonZero()) {
      size_t rank = spacing * std::distance(magnitudes.begin(),
                                            magnitudes.upper_bound(abs(value)));
      term.bits = APInt(term.type.width, rank);
      term.bits.setBitVal(term.type.width - 1, value.isNegative());
    } else {
      term.bits = term.type.bitsOf(from.toDouble(term.bits));
    }
    term.real = 0;
    return terms.get(std::move(term));
  }
};

} // namespace

/// What is left of "k rounds to c": c is NaN if k is, and with infinities only
/// then, and no other value of c's type is as near to k.
static void assumeNearest(const Term &guard, ArrayRef<const Term *> all,
                          Instance &goal, const Ranking &rankOf) {
  Terms &terms = rankOf.terms;
  if (!guard.operands[0]->operands.empty() ||
      !guard.operands[1]->operands.empty())
    return;
  Type boolean = Type::integer(1);
  const Term *k = rankOf(*guard.operands[0]), *c = rankOf(*guard.operands[1]);
  auto compare = [&](const char *predicate, const Term *a, const Term *b) {
    return terms.get({Kind::Op, boolean, "cmpf", {a, b}, predicate});
  };
  auto exclude = [&](StringRef op, const Term *p, const Term *q) {
    goal.conditions.push_back(
        terms.get({Kind::Never, boolean, "", {terms.op(op, boolean, {p, q})}}));
  };
  exclude("andi", compare("uno", k, k), compare("ord", c, c));
  if (guard.operands[1]->type.hasInfinities())
    exclude("andi", compare("ord", k, k), compare("uno", c, c));
  for (const Term *leaf : all) {
    if (!leaf->operands.empty() || leaf->type != guard.operands[1]->type)
      continue;
    const Term *other = rankOf(*leaf);
    exclude("andi", compare("ole", k, other), compare("olt", other, c));
    exclude("andi", compare("olt", c, other), compare("ole", other, k));
  }
}

std::optional<Instance> proof::withRanks(const Instance &instance,
                                         Terms &terms) {
  std::vector<const Term *> all = instance.allTerms();
  unsigned numInputs = count_if(all, [](const Term *term) {
    return term->is(Kind::Input) && isFloat(term);
  });
  if (numInputs == 0 || !all_of(all, seesOnlyOrder))
    return std::nullopt;
  Ranking rankOf{terms, numInputs + 1};
  for (const Term *term : all)
    if (term->is(Kind::Constant) && isFloat(term))
      if (APFloat value = term->type.toQuad(term->bits);
          value.isFiniteNonZero())
        rankOf.magnitudes.insert(abs(value));
  rankOf.type =
      typeWithRanks(rankOf.spacing * rankOf.magnitudes.size() + numInputs);
  std::optional<Instance> goal =
      rewrite(instance, [&](const Term &old, Term copy) {
        if (old.isOp("extf"))
          return copy.operands[0];
        if (old.is(Kind::Guard) && any_of(old.operands, isFloat)) {
          for (const Term *&operand : copy.operands)
            if (!isFloat(operand))
              operand = rankOf(*operand);
          if (old.name == "roundsTo")
            copy.name = "isConstant";
        }
        return isFloat(&old) ? rankOf(copy) : terms.get(std::move(copy));
      });
  for (const Term *condition : instance.conditions)
    if (goal && condition->is(Kind::Guard) && condition->name == "roundsTo")
      assumeNearest(*condition, all, *goal, rankOf);
  return goal;
}
