// Compares both sides of a Rounding rule with the real function of its pattern.
// docs/proofs.md defines the unit and the contract.

#include "Prove/Samples.h"
#include "Prove/Verdict.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cfenv>

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using Kind = Verdict::Kind;

/// Past this many instances in one type, they share the samples between them.
constexpr unsigned maxFullSweeps = 4;
/// How far from erf a polynomial may be, and still count as erf.
constexpr Real polynomialTolerance = 0x1p-10;

namespace {

struct Findings {
  /// For each type of the root, the most that the result adds to the error.
  std::map<Type, Real> added;
  Real worst = 0;
  std::string worstInput, lostNan, newNan;
  std::set<std::string> changes;
};

class Meter {
public:
  Meter(const Instance &instance, unsigned seed, Findings &findings);
  /// Why it cannot be measured, or nothing.
  std::string run(unsigned stride);

private:
  Real scaleOf(const Sample &sample) const;
  Real errorOf(const Elements &values) const;
  Real addedError(const Sample &sample, bool isPrecise);
  void checkFinite(const Sample &sample);
  void checkNotFinite(const Sample &sample, const Term &input, Real value);
  std::string describe(const Sample &sample, bool withReference) const;

  const Instance &instance;
  Findings &findings;
  Type type;
  Sampler sampler;
  Evaluator source, target;
  bool approximatesErf;
  Elements before, after, reference, ofResult;
};

} // namespace

static bool uses(const Term *root, ArrayRef<StringRef> ops) {
  return any_of(termsBelow(root), [&](const Term *term) {
    return is_contained(ops, term->name);
  });
}

Meter::Meter(const Instance &instance, unsigned seed, Findings &findings)
    : instance(instance), findings(findings), type(instance.sources[0]->type),
      sampler(instance, seed), source(instance.sources[0], sampler.block),
      target(instance.targets[0], sampler.block),
      approximatesErf(uses(instance.targets[0], {"erf", "erfc"}) &&
                      !uses(instance.sources[0], {"erf", "erfc", "tanh"})) {}

static std::string spell(const Elements &elements, Type type) {
  SmallVector<std::string> texts;
  for (Real element : elements)
    texts.push_back(spellFloat(element, type.isFloat() ? type : Type::f64()));
  return all_equal(texts) ? texts[0] : "[" + join(texts, ", ") + "]";
}

std::string Meter::describe(const Sample &sample, bool withReference) const {
  SmallVector<std::string> lines;
  for (const auto &[input, elements] : sample)
    lines.push_back(input->name + " = " + spell(elements, input->type) + " : " +
                    input->type.str());
  llvm::sort(lines);
  lines.push_back("source = " + spell(before, type));
  lines.push_back("result = " + spell(after, type));
  if (withReference)
    lines.push_back("real = " + spell(reference, Type::f64()));
  return " in " + instance.types() + "\n  " + join(lines, "\n  ") +
         "\n  variant: " + instance.pattern();
}

/// The size of the real value, but no less than that of the input, up to 1.
Real Meter::scaleOf(const Sample &sample) const {
  Real scale = 0;
  for (const Term *input : sampler.data)
    for (Real element : sample.at(input))
      scale = std::max(scale, std::min<Real>(std::abs(element), 1));
  for (Real element : reference)
    if (std::isfinite(element))
      scale = std::max(scale, std::abs(element));
  return scale;
}

/// An infinity counts as the power of two after the largest float.
Real Meter::errorOf(const Elements &values) const {
  Real limit = std::ldexp(Real(2), type.maxExponent()), error = 0;
  for (auto [value, real] : zip(values, reference)) {
    if (std::isnan(value) && !std::isnan(real))
      return INFINITY;
    if (std::isnan(real))
      continue;
    error = std::max(error, std::abs(std::clamp(value, -limit, limit) -
                                     std::clamp(real, -limit, limit)));
  }
  return error;
}

Real Meter::addedError(const Sample &sample, bool isPrecise) {
  auto real = isPrecise ? &Evaluator::precise : &Evaluator::quick;
  mpfr_clear_overflow();
  (source.*real)(sample, reference);
  // Even MPFR cannot hold exp(1e300), so such an infinity means nothing.
  if (mpfr_overflow_p())
    std::replace_if(
        reference.begin(), reference.end(),
        [](Real each) { return std::isinf(each); }, NAN);
  if (approximatesErf) {
    (target.*real)(sample, ofResult);
    if (errorOf(ofResult) <= polynomialTolerance * scaleOf(sample))
      reference = ofResult;
  }
  // Where even the reference overflows, a source that does not is trusted.
  for (auto [real, old] : zip(reference, before))
    if (std::isnan(real) && std::isfinite(old))
      real = old;
  Real allowed = errorOf(before);
  return std::isinf(allowed)
             ? 0
             : (errorOf(after) - allowed) / ulpOf(scaleOf(sample), type);
}

void Meter::checkFinite(const Sample &sample) {
  // Equal values add no error, and only a new record needs a precise reference.
  if (before == after)
    return;
  Real &record = findings.added[type];
  std::feclearexcept(FE_ALL_EXCEPT);
  Real estimate = addedError(sample, /*isPrecise=*/false);
  bool isOutOfRange = std::fetestexcept(FE_OVERFLOW | FE_UNDERFLOW);
  for (auto [old, now, real] : zip(before, after, reference)) {
    if (std::isnan(now) && !std::isnan(old) && findings.newNan.empty())
      findings.newNan = describe(sample, /*withReference=*/false);
    if (!std::isnan(old) || std::isnan(now))
      continue;
    // An overflow on the way is no part of the function, unlike log(-1).
    if (!std::isnan(real) || isOutOfRange)
      findings.changes.insert(
          "finite inputs: a NaN from an overflow goes away");
    else if (findings.lostNan.empty())
      findings.lostNan = describe(sample, /*withReference=*/false);
  }
  constexpr Real resolution = 0.01;
  if (estimate <= record * (1 + resolution) + resolution)
    return;
  Real added = addedError(sample, /*isPrecise=*/true);
  record = std::max(record, added);
  if (added > findings.worst) {
    findings.worst = added;
    findings.worstInput = describe(sample, /*withReference=*/true);
  }
}

static std::string classOf(Real value) {
  return std::isnan(value)      ? "NaN"
         : std::isfinite(value) ? "a number"
         : value > 0            ? "inf"
                                : "-inf";
}

void Meter::checkNotFinite(const Sample &sample, const Term &input,
                           Real value) {
  for (const Term *guard : instance.conditions)
    if (guard->name == "hasFastMath" && guard->number & (Nnan | Ninf))
      return;
  source.quick(sample, reference);
  for (auto [old, now, real] : zip(before, after, reference)) {
    if (std::isnan(old) && !std::isnan(now)) {
      // Such as a difference that rounds to zero, times an infinity.
      if (!std::isnan(real))
        findings.changes.insert(classOf(value) + " in " + input.name +
                                ": a NaN from a rounding goes away");
      else if (findings.lostNan.empty())
        findings.lostNan = describe(sample, /*withReference=*/false);
      continue;
    }
    bool isMoved = std::isfinite(old) && std::isfinite(now) &&
                   std::abs(old - now) > std::max<Real>(std::abs(old), 1) / 16;
    if (isMoved || classOf(old) != classOf(now))
      findings.changes.insert(classOf(value) + " in " + input.name + ": " +
                              classOf(old) + " becomes " +
                              (isMoved ? "another" : classOf(now)));
  }
}

std::string Meter::run(unsigned stride) {
  for (const Evaluator *side : {&source, &target})
    if (!side->unknownOp.empty())
      return "it uses the op '" + side->unknownOp + "'";
  if (!type.isFloat() || instance.sources.size() > 1)
    return "its root does not give one float";
  for (const Term *term : instance.allTerms())
    if (term->type.isFloat() && term->type.width > 64)
      return "it computes in " + term->type.str();
  bool hasSamples = false;
  sampler.forEach(stride, [&](const Sample &sample) {
    hasSamples = true;
    findings.added.try_emplace(type, 0);
    source.rounded(sample, before);
    target.rounded(sample, after);
    for (const Term *input : sampler.data)
      for (Real element : sample.at(input))
        if (!std::isfinite(element))
          return checkNotFinite(sample, *input, element);
    checkFinite(sample);
  });
  return hasSamples ? "" : "no plausible constants meet its guards";
}

/// What the samples cannot be made to satisfy.
static std::string findUnknownCondition(const Instance &instance) {
  for (const Term *condition : instance.conditions) {
    if (condition->is(Term::Kind::Opaque))
      return "the guard '" + condition->name + "'";
    if (condition->is(Term::Kind::Same))
      return "one name for two patterns";
  }
  return "";
}

static std::string objectionTo(const Findings &findings, int64_t ulps) {
  if (!findings.newNan.empty())
    return "counterexample: the result makes a NaN" + findings.newNan;
  if (findings.worst > ulps)
    return formatv(
        "counterexample: the result adds {0} ulps of error, but may "
        "add {1},{2}",
        spellFloat(std::ceil(findings.worst * 10) / 10, Type::bf16()), ulps,
        findings.worstInput);
  return findings.lostNan.empty()
             ? ""
             : "counterexample: the result loses a NaN" + findings.lostNan;
}

Verdict proof::measure(const Instances &instances, int64_t ulps) {
  std::map<Type, unsigned> counts;
  for (const Instance &instance : instances.list)
    ++counts[instance.sources[0]->type];
  Findings findings;
  std::map<Type, unsigned> seeds;
  std::string gap = instances.gap;
  for (const Instance &instance : instances.list) {
    Type type = instance.sources[0]->type;
    // Odd, so that a share has floats with each last bit.
    unsigned stride =
        counts[type] <= maxFullSweeps ? 1 : (counts[type] / maxFullSweeps) | 1;
    std::string unknown = findUnknownCondition(instance);
    std::optional<Findings> without;
    if (!unknown.empty())
      without = findings;
    std::string why = Meter(instance, seeds[type]++, findings).run(stride);
    if (without && !objectionTo(findings, ulps).empty() &&
        objectionTo(*without, ulps).empty()) {
      why = "it depends on " + unknown;
      findings = *without;
    }
    if (!why.empty())
      gap = why;
  }
  if (std::string objection = objectionTo(findings, ulps); !objection.empty())
    return {Kind::False, objection};
  if (!gap.empty())
    return {Kind::NotMeasured, gap};
  SmallVector<std::string> errors;
  for (auto [type, added] : findings.added)
    errors.push_back(formatv("{0:f1} in {1}",
                             double(std::ceil(added * 10) / 10), type.str()));
  return {Kind::Measured,
          (instances.isDrawn ? counted(instances.list.size(), "drawn spelling")
                             : counted(instances.numVariants, "variant")) +
              ", added ulps " + join(errors, ", ") +
              (findings.changes.empty() ? ", no change on NaN and infinities"
                                        : ", with these changes"),
          {findings.changes.begin(), findings.changes.end()}};
}
