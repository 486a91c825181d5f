// What the wheel's LLVM has in place of the parts that it does without.

#include "llvm/Plugins/PassPlugin.h"

#include <cstdint>
#include <unistd.h>

/// Stands for functions that need do nothing, or that nothing calls.
extern "C" void upraiseLeftOut() {}

/// Link-time optimization asks for Polly, which has no static library.
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](llvm::PassBuilder &) {}};
}

/// glibc has it only since 2.36. LLVM names its temporary files with it.
extern "C" uint32_t arc4random() {
  uint32_t bits = 0;
  return getentropy(&bits, sizeof bits) == 0 ? bits : getpid();
}
