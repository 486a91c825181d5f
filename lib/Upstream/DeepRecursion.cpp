// Some passes recurse once for each op of a chain, and so overflow the stack.
//
// Needed with LLVM 22.1.

#include "Upstream/Llvm.h"

#include "llvm/Support/thread.h"

using namespace llvm;
using namespace upraise;

void upstream::withDeepStack(const Module &module,
                             function_ref<void()> compile) {
  constexpr uint64_t base = 8 << 20, perOp = 1024, most = 1U << 31;
  unsigned bytes =
      std::min(base + (perOp * module.getInstructionCount()), most);
  llvm::thread(std::optional(bytes), compile).join();
}
