// Loads a model's library into the process.

#ifndef UPRAISE_LIB_RUNTIME_CODE_H
#define UPRAISE_LIB_RUNTIME_CODE_H

#include <string>
#include <string_view>

namespace upraise::runtime {

/// Loads a copy of what the file holds now, so that the file may change, or lie
/// where nothing may be executed. Returns a handle for dlsym, or null.
void *loadCode(const std::string &path, std::string &error);
/// Unlike that, it needs /proc.
void *loadCodeFromMemory(std::string_view code, std::string &error);

} // namespace upraise::runtime

#endif // UPRAISE_LIB_RUNTIME_CODE_H
