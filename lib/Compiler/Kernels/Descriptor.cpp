#include "Kernels/Descriptor.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

namespace {
struct Declared {
  StringLiteral name;
  const Descriptor *descriptor;
  size_t numParameters;
};
} // namespace

static constexpr Declared kernels[] = {
#define UPRAISE_KERNEL(name, descriptor, numParameters)                        \
  {name, &(descriptor), numParameters},
#include "Kernels/Kernels.def"
#undef UPRAISE_KERNEL
};

static const Declared *declarationOf(up::GroupOp group) {
  const Declared *found = llvm::find_if(kernels, [&](const Declared &each) {
    return group.getKernel() == each.name;
  });
  return found == std::end(kernels) ? nullptr : found;
}

const Descriptor *compiler::descriptorOf(up::GroupOp group) {
  const Declared *kernel = declarationOf(group);
  return kernel ? kernel->descriptor : nullptr;
}

LogicalResult compiler::checkKernel(up::GroupOp group) {
  if (!group.getKernel())
    return group.emitError(
               "no rule chooses a kernel for this group of the kind '")
           << group.getKind() << "'";
  const Declared *kernel = declarationOf(group);
  if (!kernel)
    return group.emitError("there is no kernel called '")
           << *group.getKernel() << "'";
  if (group.getParameters().value_or(ArrayRef<int64_t>()).size() !=
      kernel->numParameters)
    return group.emitError("the kernel '")
           << kernel->name << "' takes " << kernel->numParameters
           << " parameter(s)";
  if (!kernel->descriptor->fits(group))
    return group.emitError("the kernel '")
           << kernel->name << "' cannot build this group of the kind '"
           << group.getKind() << "'";
  return success();
}

SmallVector<OpOperand *> compiler::packedOperandsOf(up::GroupOp group) {
  const Descriptor *kernel = descriptorOf(group);
  if (!kernel || !kernel->pack)
    return {};
  return Reduction::in(group).packedOperands();
}
