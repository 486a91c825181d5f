// The table of a file's kernels.

#include "Emit/Emit.h"
#include "Emit/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;

void upraise::tblgen::emitKernels(const CompiledRules &compiled,
                                  raw_ostream &os) {
  Code code(os);
  code.comment("The kernels of " + compiled.name +
               ".td, written by upraise-tblgen. Each has its name, its "
               "descriptor and the number of its parameters, and then for each "
               "parameter the values that it may have, or {} for any.");
  for (const Declaration &kernel : compiled.file.declarations) {
    if (!kernel.isKernel)
      continue;
    std::string values;
    for (const Declaration::Parameter &parameter : kernel.parameters)
      values += ", {" + join(map_range(parameter.values, itostr), ", ") + "}";
    code.line("UPRAISE_KERNEL(" + cppString(kernel.name) + ", " +
              kernel.descriptor + ", " + Twine(kernel.parameters.size()) +
              values + ")");
  }
  code.line("#undef UPRAISE_KERNEL");
}
