#ifndef UPRAISE_LIB_RUNTIME_CPU_H
#define UPRAISE_LIB_RUNTIME_CPU_H

#include <string>

namespace upraise::runtime {

/// Whether this CPU has `feature`, one of UPRAISE_CPU_FEATURES.
bool cpuHas(const std::string &feature);

} // namespace upraise::runtime

#endif // UPRAISE_LIB_RUNTIME_CPU_H
