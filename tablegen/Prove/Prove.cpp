// Asks the solver about each instance of an exact rule, and reads its answers.

#include "Prove/Lemmas.h"
#include "Prove/Query.h"
#include "Prove/Rewrite.h"
#include "Prove/Verdict.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

#include <random>

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using Kind = Verdict::Kind;
using z3::expr;

namespace {

using Key = std::array<std::vector<const Term *>, 4>;

class Prover {
public:
  Prover(Terms &terms, std::chrono::milliseconds timeout, bool usesDiagrams)
      : solver(timeout, usesDiagrams), context(solver.context), terms(terms),
        lemmas(solver, terms) {}
  Verdict prove(const Instances &instances);

private:
  /// Nothing if the instance is proved.
  std::optional<Verdict> check(const Instance &instance);
  bool mayApply(const Instance &instance);
  bool proveGoal(const Instance &goal);
  bool proveByGoals(const Instance &instance);
  bool isWrongForSure(const Query &query, const z3::model &model);
  std::optional<z3::model> trySpecialValues(const Query &query);
  std::optional<z3::model> outwitUnknowns(const Query &query, z3::model model);
  Verdict refute(const Query &query, const z3::model &model);

  Solver solver;
  z3::context &context;
  Terms &terms;
  Lemmas lemmas;
  std::set<Key> provedGoals;
};

} // namespace

static std::string spellBits(const expr &bits, Type type) {
  APInt value(type.width, Z3_get_numeral_string(bits.ctx(), bits), 10);
  if (type.isFloat() && type.width > 64 && type.toQuad(value).isFinite()) {
    SmallString<64> text;
    type.toQuad(value).toString(text);
    return text.str().str();
  }
  if (type.isFloat())
    return spellFloat(type.toDouble(value), type);
  if (type.width == 1)
    return value.isOne() ? "true" : "false";
  std::string text = toString(value, 10, /*Signed=*/true);
  if (value.isNegative())
    text += " (unsigned " + toString(value, 10, /*Signed=*/false) + ")";
  return text;
}

static std::string spellValue(const Term &term, const Query::Side &side,
                              const z3::model &model) {
  const SymbolicValue &value = side.values.at(&term);
  expr bits = model.eval(value.bits, /*model_completion=*/true);
  if (term.is(Term::Kind::Flags))
    return spellFlags(bits.get_numeral_uint());
  bool isPoison = model.eval(value.isPoison, true).is_true();
  return (isPoison ? "poison" : spellBits(bits, term.type)) + " : " +
         term.type.str();
}

static std::string spellSide(ArrayRef<const Term *> terms,
                             const Query::Side &side, const z3::model &model) {
  if (model.eval(side.isUndefined, true).is_true())
    return "undefined behaviour";
  SmallVector<std::string> values;
  for (const Term *term : terms)
    values.push_back(spellValue(*term, side, model));
  return join(values, ", ");
}

static Verdict counterexample(const Query &query, const z3::model &model) {
  const Instance &instance = query.instance;
  SmallVector<std::string> inputs;
  for (const Term *input : query.inputs)
    inputs.push_back("\n  " + input->name + " = " +
                     spellValue(*input, query.shared, model));
  llvm::sort(inputs);
  return {
      Kind::False,
      "counterexample in " + instance.types() + join(inputs, "") +
          "\n  source = " + spellSide(instance.sources, query.source, model) +
          "\n  result = " + spellSide(instance.targets, query.target, model) +
          "\n  variant: " + instance.pattern()};
}

/// The guards and functions in `formula` whose meaning the solver made up.
static std::string unknownsIn(const Query &query) {
  std::set<std::string> names;
  for (const Term *term : query.instance.conditions)
    if (term->is(Term::Kind::Opaque))
      names.insert("the guard '" + term->name + "'");
  std::set<unsigned> seen;
  for (std::vector<expr> pending = {query.isWrong}; !pending.empty();) {
    expr next = pending.back();
    pending.pop_back();
    if (!seen.insert(next.id()).second || next.num_args() == 0)
      continue;
    if (next.decl().decl_kind() == Z3_OP_UNINTERPRETED)
      names.insert("the function '" +
                   StringRef(next.decl().name().str()).split('.').first.str() +
                   "'");
    for (unsigned i = 0; i < next.num_args(); ++i)
      pending.push_back(next.arg(i));
  }
  return join(names, " and ");
}

/// Gives each of `variables` in `formula` its value in `model`.
static expr with(expr formula, const z3::expr_vector &variables,
                 const z3::model &model) {
  z3::expr_vector values(formula.ctx());
  for (const expr &variable : variables)
    values.push_back(model.eval(variable, /*model_completion=*/true));
  return formula.substitute(variables, values);
}

/// Whether the inputs of `model` break the rule, whatever the unknown functions
/// and guards give. This also checks the solver's answer by evaluation.
bool Prover::isWrongForSure(const Query &query, const z3::model &model) {
  return solver.isImpossible(with(!query.isWrong, query.variables, model));
}

/// Looks for inputs that no constant from C++ can save, by ruling out in turn
/// each constant that saves the last ones.
std::optional<z3::model> Prover::outwitUnknowns(const Query &query,
                                                z3::model model) {
  constexpr unsigned numTries = 4;
  expr isWrong = query.isWrong;
  for (unsigned i = 0; i < numTries && !query.unknowns.empty(); ++i) {
    z3::model excuse(context);
    if (solver.solve(with(!query.isWrong, query.variables, model), excuse) !=
        z3::sat)
      break;
    isWrong = isWrong && with(query.isWrong, query.unknowns, excuse);
    model = z3::model(context);
    if (solver.solve(isWrong, model) != z3::sat)
      break;
    if (isWrongForSure(query, model))
      return model;
  }
  return std::nullopt;
}

static std::vector<APInt> specialValues(Type type) {
  unsigned width = type.width;
  std::vector<APInt> values;
  if (type.isFloat())
    for (double value :
         {0.0, 1.0, 0.1, 0.5, 3.0, 1e4, double(INFINITY), double(NAN)})
      for (double sign : {1, -1})
        values.push_back(type.nearest(sign * value).bitcastToAPInt());
  else
    for (int64_t value : {0, 1, 2, 3, 7, -1, -2, -3})
      values.push_back(APInt(64, value).sextOrTrunc(width));
  values.push_back(APInt::getSignedMinValue(width));
  values.push_back(APInt::getSignedMaxValue(width));
  return values;
}

std::optional<z3::model> Prover::trySpecialValues(const Query &query) {
  constexpr unsigned numTries = 100;
  std::mt19937 random;
  for (unsigned i = 0; i < numTries; ++i) {
    z3::model model(context);
    for (const Term *input : query.inputs) {
      const expr &bits = query.shared.values.at(input).bits;
      if (!bits.is_const())
        continue;
      std::vector<APInt> values = specialValues(input->type);
      z3::func_decl variable = bits.decl();
      expr value = numeral(context, values[random() % values.size()]);
      model.add_const_interp(variable, value);
    }
    if (model.eval(query.isWrong, true).is_true() &&
        isWrongForSure(query, model))
      return model;
  }
  return std::nullopt;
}

Verdict Prover::refute(const Query &query, const z3::model &model) {
  // An example without poison or flags is easier to follow.
  expr isPlain = context.bool_val(true);
  for (const Term *input : query.inputs) {
    const SymbolicValue &value = query.shared.values.at(input);
    isPlain = isPlain && (input->is(Term::Kind::Flags) ? value.bits == 0
                                                       : !value.isPoison);
  }
  z3::model plain(context);
  if (solver.solve(query.isWrong && isPlain, plain) == z3::sat &&
      isWrongForSure(query, plain))
    return counterexample(query, plain);
  if (isWrongForSure(query, model))
    return counterexample(query, model);
  if (std::optional<z3::model> sure = outwitUnknowns(query, model))
    return counterexample(query, *sure);
  std::string unknowns = unknownsIn(query);
  return {Kind::Unproved, unknowns.empty()
                              ? "the solver's model does not check out"
                              : "it depends on " + unknowns};
}

static Key keyOf(const Instance &goal) {
  Key key{goal.sources, goal.targets, goal.conditions, goal.reused};
  llvm::sort(key[2]);
  return key;
}

bool Prover::proveGoal(const Instance &goal) {
  Key key = keyOf(goal);
  if (provedGoals.count(key))
    return true;
  Query query(context, goal);
  if (!query.gap.empty() || !solver.isImpossible(query.isWrong))
    return false;
  provedGoals.insert(std::move(key));
  return true;
}

bool Prover::proveByGoals(const Instance &instance) {
  if (solver.hasTimedOut)
    return false;
  Instance plain = withoutIdlePoison(withoutIndex(instance, terms), terms);
  if (std::optional<Instance> ranked = withRanks(plain, terms))
    return proveGoal(*ranked);
  return all_of(lemmas.splitByGuards(withIntegerSums(plain, terms)),
                [&](const Instance &each) {
                  return proveGoal(lemmas.mergeEqualTerms(each));
                });
}

std::optional<Verdict> Prover::check(const Instance &instance) {
  if (instance.sources == instance.targets)
    return std::nullopt;
  if (std::optional<Instance> simpler =
          withSharedFloatsAsInputs(instance, terms);
      simpler && proveByGoals(*simpler))
    return std::nullopt;
  if (Instance inner = withoutSharedEnd(instance);
      (inner.sources != instance.sources && proveByGoals(inner)) ||
      proveByGoals(instance))
    return std::nullopt;
  Query query(context, instance);
  if (!query.gap.empty())
    return Verdict{Kind::Unproved, query.gap};
  z3::model model(context);
  z3::check_result answer =
      solver.hasTimedOut ? z3::unknown : solver.solve(query.isWrong, model);
  if (answer == z3::unsat)
    return std::nullopt;
  if (answer == z3::sat)
    return refute(query, model);
  if (std::optional<z3::model> special = trySpecialValues(query))
    return counterexample(query, *special);
  return Verdict{Kind::Unproved, "the solver timed out in " + instance.types()};
}

bool Prover::mayApply(const Instance &instance) {
  return !solver.isImpossible(Query(context, instance).isAssumed);
}

static std::string spellTypes(const std::set<Type> &types) {
  SmallVector<std::string> names;
  for (bool areFloats : {false, true})
    for (Type type : types)
      if (type.isFloat() == areFloats)
        names.push_back(type.str());
  return join(names, " ");
}

static std::string spellCoverage(const Instances &instances) {
  const auto &[typings, types, drawnTypes, numDraws] = instances.coverage;
  std::string text = counted(instances.numVariants, "variant") + ", " +
                     counted(typings.size(), "typing");
  if (!types.empty())
    text += ", in " + spellTypes(types);
  if (numDraws > 0)
    text += "; " + counted(numDraws, "drawn pair") +
            " of a variant and a typing with " + spellTypes(drawnTypes);
  return text;
}

Verdict Prover::prove(const Instances &instances) {
  solver.hasTimedOut = false;
  Verdict verdict{Kind::Proved, spellCoverage(instances)};
  if (!instances.gap.empty())
    verdict = {Kind::Unproved, instances.gap};
  try {
    for (const Instance &instance : instances.list) {
      // With an unknown guard, it could only add to the doubt.
      if (verdict.kind == Kind::Unproved &&
          any_of(instance.conditions, [](const Term *guard) {
            return guard->is(Term::Kind::Opaque);
          }))
        continue;
      std::optional<Verdict> doubt = check(instance);
      if (doubt && doubt->kind == Kind::False)
        return *doubt;
      if (doubt && verdict.kind == Kind::Proved)
        verdict = *doubt;
    }
    // Of no input, anything can be proved.
    if (verdict.kind == Kind::Proved &&
        none_of(instances.list,
                [&](const Instance &each) { return mayApply(each); }))
      return {Kind::Unproved, "no input meets its guards"};
  } catch (const z3::exception &error) {
    return {Kind::Unproved, std::string("the solver failed: ") + error.msg()};
  }
  return verdict;
}

std::function<Verdict(const Instances &)>
proof::makeProver(Terms &terms, std::chrono::milliseconds timeout,
                  bool usesDiagrams) {
  // No query reads the bits that Z3 would give a NaN.
  z3::set_param("rewriter.hi_fp_unspecified", true);
  return [prover = std::make_shared<Prover>(terms, timeout, usesDiagrams)](
             const Instances &instances) { return prover->prove(instances); };
}
