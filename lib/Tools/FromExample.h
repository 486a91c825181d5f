#ifndef UPRAISE_LIB_TOOLS_FROMEXAMPLE_H
#define UPRAISE_LIB_TOOLS_FROMEXAMPLE_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace upraise {

/// A rule file whose rules match what the functions in the MLIR file `path`
/// compute. Nothing after an error, which is reported.
std::optional<std::string> rulesForExample(llvm::StringRef path);

} // namespace upraise

#endif // UPRAISE_LIB_TOOLS_FROMEXAMPLE_H
