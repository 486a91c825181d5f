// Takes a team of threads through the steps of an entry point.

#ifndef UPRAISE_LIB_RUNTIME_RUN_H
#define UPRAISE_LIB_RUNTIME_RUN_H

#include "Runtime/Manifest.h"

namespace upraise::runtime {

/// Each thread gets a copy of `common`, and its own `scratchBytes` from
/// `common.scratch` on. Returns why the run failed, or nothing.
std::optional<std::string> runSteps(EntryPoint entry, const Manifest &manifest,
                                    const Worker &common, int64_t scratchBytes,
                                    const UpraiseOptions &options);

} // namespace upraise::runtime

#endif // UPRAISE_LIB_RUNTIME_RUN_H
