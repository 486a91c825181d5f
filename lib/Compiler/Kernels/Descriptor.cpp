#include "Kernels/Descriptor.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

namespace {
struct Declared {
  StringLiteral name;
  const Descriptor *descriptor;
  /// For each parameter, its values. None stands for any.
  std::vector<std::vector<int64_t>> parameters;
};
} // namespace

static ArrayRef<Declared> declaredKernels() {
  static const Declared kernels[] = {
#define UPRAISE_KERNEL(name, descriptor, numParameters, ...)                   \
  {name, &(descriptor), {__VA_ARGS__}},
#include "Kernels/Declared.inc"
  };
  return kernels;
}

static const Declared *declarationOf(StringRef name) {
  for (const Declared &kernel : declaredKernels())
    if (kernel.name == name)
      return &kernel;
  return nullptr;
}

const Descriptor *compiler::descriptorOf(up::GroupOp group) {
  const Declared *kernel = declarationOf(group.getKernel().value_or(""));
  return kernel ? kernel->descriptor : nullptr;
}

std::string compiler::whyUndeclared(StringRef name,
                                    ArrayRef<int64_t> parameters) {
  const Declared *kernel = declarationOf(name);
  if (!kernel)
    return llvm::formatv("there is no kernel called '{0}'; choose from {1}",
                         name,
                         llvm::join(llvm::map_range(declaredKernels(),
                                                    [](const Declared &each) {
                                                      return each.name;
                                                    }),
                                    ", "));
  if (parameters.size() != kernel->parameters.size())
    return llvm::formatv("the kernel '{0}' takes {1} parameter(s)", name,
                         kernel->parameters.size());
  for (auto [i, given, values] :
       llvm::enumerate(parameters, kernel->parameters))
    if (!values.empty() && !llvm::is_contained(values, given))
      return llvm::formatv("parameter {0} of the kernel '{1}' is one of {2}",
                           i + 1, name, llvm::iterator_range(values));
  return "";
}

std::string compiler::whyUnbuildable(up::GroupOp group) {
  if (!group.getKernel())
    return llvm::formatv(
        "no rule chooses a kernel for this group of the kind '{0}'",
        group.getKind());
  std::string why = whyUndeclared(
      *group.getKernel(), group.getParameters().value_or(ArrayRef<int64_t>()));
  if (!why.empty() || descriptorOf(group)->fits(group))
    return why;
  return llvm::formatv(
      "the kernel '{0}' cannot build this group of the kind '{1}'",
      *group.getKernel(), group.getKind());
}

LogicalResult compiler::checkKernel(up::GroupOp group) {
  std::string why = whyUnbuildable(group);
  return why.empty() ? success() : group.emitError(why);
}

SmallVector<OpOperand *> compiler::packedOperandsOf(up::GroupOp group) {
  const Descriptor *kernel = descriptorOf(group);
  if (!kernel || !kernel->pack)
    return {};
  return Reduction::in(group).packedOperands();
}
