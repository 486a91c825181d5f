#include "Prove/Lemmas.h"

#include "Prove/Query.h"
#include "Prove/Rewrite.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using Kind = Term::Kind;

/// The input in `guard`, if all its other operands are constants.
static const Term *onlyInputOf(const Term &guard) {
  if (!guard.demandsConstants())
    return nullptr;
  auto open = to_vector(make_filter_range(guard.operands, [](const Term *term) {
    return !term->is(Kind::Constant);
  }));
  return open.size() == 1 && open[0]->is(Kind::Input) ? open[0] : nullptr;
}

Lemmas::Values Lemmas::findValues(const Term &guard, const Term &input) {
  // Enough for both zeros.
  constexpr unsigned maxValues = 2;
  Instance alone{{}, {}, {&guard}, {}};
  Query query(solver.context, alone);
  z3::expr bits = query.shared.values.at(&input).bits, isNew = query.isAssumed;
  std::vector<const Term *> values;
  while (values.size() <= maxValues) {
    z3::model model(solver.context);
    z3::check_result answer = solver.solve(isNew, model);
    if (answer != z3::sat)
      return answer == z3::unsat ? Values(values) : std::nullopt;
    z3::expr found = model.eval(bits, /*model_completion=*/true);
    APInt value(input.type.width, Z3_get_numeral_string(solver.context, found),
                10);
    values.push_back(input.type.isFloat()
                         ? terms.real(input.type.toDouble(value), input.type)
                         : terms.integer(value, input.type));
    if (values.back()->bits != value)
      break;
    isNew = isNew && bits != found;
  }
  return std::nullopt;
}

std::vector<Instance> Lemmas::splitByGuards(const Instance &instance) {
  for (const Term *guard : instance.conditions) {
    const Term *input = onlyInputOf(*guard);
    if (!input)
      continue;
    auto [known, isNew] = allowedValues.try_emplace(guard);
    Values &values = known->second;
    if (isNew)
      values = findValues(*guard, *input);
    if (!values)
      continue;
    Instance rest = instance;
    erase(rest.conditions, guard);
    std::vector<Instance> cases;
    for (const Term *value : *values) {
      auto one = rewrite(rest, [&](const Term &old, Term copy) {
        return &old == input ? value : terms.get(std::move(copy));
      });
      if (!one)
        return {instance};
      append_range(cases, splitByGuards(*one));
    }
    return cases;
  }
  return {instance};
}

static std::string valueAt(const z3::model &input, const SymbolicValue &value,
                           Type type) {
  if (input.eval(value.isPoison, /*model_completion=*/true).is_true())
    return "poison";
  z3::expr bits = input.eval(value.bits, true);
  if (type.isFloat() && SymbolicFloat{bits, type}.isNan().simplify().is_true())
    return "nan";
  return Z3_get_numeral_string(input.ctx(), bits);
}

const Term *Lemmas::sift(const Term *term) {
  Instance alone{{term}, {}, {}, {}};
  Query query(solver.context, alone);
  if (!query.gap.empty() || !query.source.choices.empty() ||
      !query.source.isUndefined.is_false())
    return term;
  const SymbolicValue &value = query.source.values.at(term);
  Sieve *sieve = &sieves[{term->type, query.inputs}];
  while (sieve->input) {
    std::unique_ptr<Sieve> &next =
        sieve->byValue[valueAt(*sieve->input, value, term->type)];
    if (!next)
      next = std::make_unique<Sieve>();
    sieve = next.get();
  }
  if (!sieve->term) {
    sieve->term = term;
    return term;
  }

  Instance rival{{sieve->term}, {}, {}, {}};
  SymbolicValue other =
      Query(solver.context, rival).source.values.at(sieve->term);
  z3::model input(solver.context);
  z3::check_result answer = solver.solve(
      value.isPoison != other.isPoison ||
          (!value.isPoison && !isSame(term->type, value.bits, other.bits)),
      input);
  if (answer != z3::sat)
    return answer == z3::unsat ? sieve->term : term;
  sieve->input = input;
  for (const auto &[each, its] :
       {std::pair(term, value), {sieve->term, other}}) {
    auto leaf = std::make_unique<Sieve>();
    leaf->term = each;
    sieve->byValue[valueAt(input, its, term->type)] = std::move(leaf);
  }
  return term;
}

const Term *Lemmas::findEqual(const Term *term) {
  const Term *&equal = equals[term];
  if (equal)
    return equal;
  std::optional<Instance> ranked = withRanks({{term}, {}, {}, {}}, terms);
  if (!ranked)
    return equal = sift(term);
  const Term *&equalInRanks = equals[ranked->sources[0]];
  if (!equalInRanks)
    equalInRanks = sift(ranked->sources[0]);
  std::vector<const Term *> key = termsBelow(term);
  erase_if(key, [](const Term *each) { return !each->operands.empty(); });
  key.push_back(equalInRanks);
  return equal = byRanks.try_emplace({term->type, key}, term).first->second;
}

/// Lemmas on floats that round would cost more than they save.
static bool onlyChooses(const Term &term) {
  StringRef name = term.name;
  return name == "select" || name.starts_with("max") || name.starts_with("min");
}

Instance Lemmas::mergeEqualTerms(const Instance &instance) {
  // Equal terms may differ in the bits of a NaN.
  if (any_of(instance.allTerms(), [](const Term *term) {
        return term->isOp("bitcast") || term->isOp("copysign");
      }))
    return instance;
  // They may also differ in the bits behind a poison, which these read.
  std::vector<const Term *> kept = termsBelow(instance.conditions);
  append_range(kept, instance.sources);
  append_range(kept, instance.targets);
  auto merge = [&](const Term &old, Term copy) {
    const Term *term = terms.get(std::move(copy));
    if (!term->is(Kind::Op) || (term->type.isFloat() && !onlyChooses(*term)) ||
        is_contained(kept, &old) || solver.hasTimedOut)
      return term;
    return findEqual(term);
  };
  return rewrite(instance, merge).value_or(instance);
}
