#include "Object/Target.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"

#include <unistd.h>

using namespace llvm;
namespace compiler = upraise::compiler;

static std::string hostFeatures() {
  SubtargetFeatures list;
  for (const auto &feature : sys::getHostCPUFeatures())
    list.AddFeature(feature.getKey(), feature.getValue());
  return list.getString();
}

/// Null if no architecture has such a CPU. The host's is asked first.
static TargetMachine *machineFor(StringRef cpu) {
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  for (const Triple &triple :
       {Triple(sys::getProcessTriple()), Triple("x86_64-unknown-linux-gnu"),
        Triple("aarch64-unknown-linux-gnu")}) {
    std::string error;
    const Target *backend = TargetRegistry::lookupTarget(triple, error);
    if (!backend)
      continue;
    std::unique_ptr<MCSubtargetInfo> any(
        backend->createMCSubtargetInfo(triple, "", ""));
    if (cpu.empty() || any->isCPUStringValid(cpu))
      return backend->createTargetMachine(
          triple, cpu.empty() ? sys::getHostCPUName() : cpu,
          cpu.empty() ? hostFeatures() : "", TargetOptions(), Reloc::PIC_);
  }
  return nullptr;
}

bool compiler::Target::has(StringRef feature) const {
  return machine->getTargetTriple().isX86() &&
         machine->getMCSubtargetInfo()->checkFeatures(("+" + feature).str());
}

bool compiler::Target::hasHostArchitecture() const {
  return machine->getTargetTriple().getArch() ==
         Triple(sys::getProcessTriple()).getArch();
}

int64_t compiler::Target::lanesOf(mlir::Type sum) const {
  return lanes * 32 / std::max(sum.getIntOrFloatBitWidth(), 32U);
}

int64_t compiler::Target::panelWidth(mlir::Type sum, const Poly &columns,
                                     int64_t stretch) const {
  int64_t each = lanesOf(sum), most = tileVectors * stretch;
  if (!columns.constant())
    return most * each;
  int64_t vectors = divideCeilSigned(*columns.constant(), each);
  return divideCeilSigned(vectors, divideCeilSigned(vectors, most)) * each;
}

Expected<compiler::Target> compiler::Target::get(StringRef cpu) {
  Target target{std::shared_ptr<TargetMachine>(machineFor(cpu)), 4, 4, 2};
  if (!target.machine)
    return createStringError("LLVM knows no CPU called '" + cpu + "'");
  const Triple &triple = target.machine->getTargetTriple();
  if (triple.isX86() && !target.has("64bit"))
    return createStringError("'" + cpu + "' is not a 64-bit CPU");
  if (target.has("avx512f"))
    target = {target.machine, 16, 6, 4, 1 << 20};
  else if (target.has("avx"))
    target = {target.machine, 8, 6, 2};
  else if (triple.isAArch64())
    target = {target.machine, 4, 5, 4};
  if (int64_t bytes = sysconf(_SC_LEVEL2_CACHE_SIZE); cpu.empty() && bytes > 0)
    target.cacheBytes = bytes;
  return target;
}
