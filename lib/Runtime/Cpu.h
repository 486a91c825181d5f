// The features of a CPU that the runtime can ask about, by LLVM's names.

#ifndef UPRAISE_LIB_RUNTIME_CPU_H
#define UPRAISE_LIB_RUNTIME_CPU_H

#include <string_view>

namespace upraise::runtime {

/// The compiler forbids LLVM each feature for which this is false.
bool canAskCpuFor(std::string_view feature);

bool cpuHas(std::string_view feature);

} // namespace upraise::runtime

#endif // UPRAISE_LIB_RUNTIME_CPU_H
