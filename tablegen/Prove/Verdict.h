// What proofs and measurements find out about each rule.

#ifndef UPRAISE_TABLEGEN_PROVE_VERDICT_H
#define UPRAISE_TABLEGEN_PROVE_VERDICT_H

#include "Drr/Pattern.h"
#include "Prove/Instance.h"

#include <chrono>
#include <functional>

namespace upraise::tblgen::proof {

struct Verdict {
  enum class Kind {
    Proved,
    Measured,
    False,
    Unproved,
    NotMeasured,
    OutOfScope
  };
  Kind kind;
  /// The evidence, the error, or the reason why there is neither.
  std::string text;
  /// What changes on NaN and infinities.
  std::vector<std::string> changes = {};
};

/// Proves rules whose instances are made of `terms`, and remembers what it has
/// proved. Each query to the solver may take `timeout`.
std::function<Verdict(const Instances &)>
makeProver(Terms &terms, std::chrono::milliseconds timeout, bool usesDiagrams);
Verdict measure(const Instances &instances, int64_t ulps);
/// `prove` is a prover for `terms`.
Verdict judgePattern(const drr::Pattern &pattern, const Library &library,
                     Terms &terms,
                     llvm::function_ref<Verdict(const Instances &)> prove);

/// "1 typing", "2 typings".
inline std::string counted(size_t number, const std::string &noun) {
  return std::to_string(number) + " " + noun + (number == 1 ? "" : "s");
}

/// With enough digits to tell it from its neighbours in `type`.
std::string spellFloat(double value, Type type);

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_VERDICT_H
