#include "Object/Target.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"

using namespace llvm;

static std::string hostFeatures() {
  SubtargetFeatures list;
  for (const auto &feature : sys::getHostCPUFeatures())
    list.AddFeature(feature.getKey(), feature.getValue());
  return list.getString();
}

Expected<upraise::compiler::Target>
upraise::compiler::Target::get(StringRef cpu) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  Triple triple(sys::getProcessTriple());
  std::string error;
  const llvm::Target *backend = TargetRegistry::lookupTarget(triple, error);
  if (!backend)
    return createStringError(error);
  std::unique_ptr<MCSubtargetInfo> any(
      backend->createMCSubtargetInfo(triple, "", ""));
  if (!cpu.empty() && !any->isCPUStringValid(cpu))
    return createStringError("LLVM knows no CPU called '" + cpu + "'");

  std::shared_ptr<TargetMachine> machine(backend->createTargetMachine(
      triple, cpu.empty() ? sys::getHostCPUName() : cpu,
      cpu.empty() ? hostFeatures() : "", TargetOptions(), Reloc::PIC_));
  auto has = [&](StringRef feature) {
    return triple.isX86() &&
           machine->getMCSubtargetInfo()->checkFeatures(feature);
  };
  if (triple.isX86() && !has("+64bit"))
    return createStringError("'" + cpu + "' is not a 64-bit CPU");
  if (has("+avx512f"))
    return Target{machine, 16, 6, 4};
  if (has("+avx"))
    return Target{machine, 8, 6, 2};
  if (triple.isAArch64())
    return Target{machine, 4, 5, 4};
  return Target{machine, 4, 4, 2};
}
