// The inputs on which an instance of a Rounding rule is measured.

#ifndef UPRAISE_TABLEGEN_PROVE_SAMPLES_H
#define UPRAISE_TABLEGEN_PROVE_SAMPLES_H

#include "Prove/Evaluate.h"
#include "Prove/Instance.h"

#include <random>

namespace upraise::tblgen::proof {

class Sampler {
public:
  Sampler(const Instance &instance, unsigned seed);

  /// Visits the special values, and one in `stride` of the other samples.
  void forEach(unsigned stride, llvm::function_ref<void(const Sample &)> visit);

  Block block;
  /// The float inputs that are no constants.
  std::vector<const Term *> data;

private:
  Real uniform() { return std::ldexp(Real(random()), -64); }
  Real moderate() { return 2 * (uniform() + uniform() - 1); }
  Real anyFloat(Type type);
  bool meetsGuards() const;
  bool chooseConstants(llvm::ArrayRef<Real> values);
  void fill(const Term *input, llvm::function_ref<Real()> next);
  void fillAll(llvm::function_ref<Real(const Term *)> next);
  std::vector<Real> notableValues(Type type) const;
  void visitCoincidences(unsigned stride,
                         llvm::function_ref<void(const Sample &)> visit);

  const Instance &instance;
  unsigned seed;
  std::mt19937_64 random;
  std::vector<const Term *> constants, others;
  std::vector<Real> plausible;
  /// A bit for each axis along which an input is the same.
  std::map<const Term *, unsigned> uniformAxes;
  Sample sample;
};

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_SAMPLES_H
