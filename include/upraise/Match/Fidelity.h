#ifndef UPRAISE_MATCH_FIDELITY_H
#define UPRAISE_MATCH_FIDELITY_H

namespace upraise {

enum class Fidelity {
  /// The same bits for every input, all NaNs counting as one value.
  Exact,
  /// The same real function, rounded differently.
  Rounding,
};

} // namespace upraise

#endif // UPRAISE_MATCH_FIDELITY_H
