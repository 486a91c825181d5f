#include "Target/Target.h"
#include "Runtime/Cpu.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/AArch64TargetParser.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"

#include <mutex>
#include <unistd.h>

using namespace llvm;
namespace compiler = upraise::compiler;

/// LLVM's list of the features that add instructions. Its others only tune.
static SmallVector<StringRef> extensionsOf(const Triple &triple) {
  SmallVector<StringRef> names;
  if (triple.isX86()) {
#define X86_FEATURE(id, name) names.push_back(name);
#include "llvm/TargetParser/X86TargetParser.def"
  } else if (triple.isAArch64()) {
    for (const AArch64::ExtensionInfo &extension : AArch64::Extensions)
      names.push_back(extension.PosTargetFeature.drop_front());
  }
  return names;
}

/// Switches off each extension that the runtime would not ask a CPU for. Those
/// serve the system and cryptography, or are newer than the runtime.
static std::string featuresFor(const MCSubtargetInfo &baseline, bool isHost) {
  SubtargetFeatures list;
  if (isHost)
    for (const auto &feature : sys::getHostCPUFeatures())
      list.AddFeature(feature.getKey(), feature.getValue());
  SmallVector<StringRef> extensions = extensionsOf(baseline.getTargetTriple());
  auto isAllowed =
      isHost ? upraise::runtime::cpuHas : upraise::runtime::canAskCpuFor;
  for (const SubtargetFeatureKV &feature : baseline.getAllProcessorFeatures())
    if (is_contained(extensions, feature.Key) &&
        !baseline.hasFeature(feature.Value) && !isAllowed(feature.Key))
      list.AddFeature(feature.Key, false);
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
    std::unique_ptr<MCSubtargetInfo> baseline(backend->createMCSubtargetInfo(
        triple, triple.isX86() ? "x86-64" : "generic", ""));
    if (cpu.empty() || baseline->isCPUStringValid(cpu))
      return backend->createTargetMachine(
          triple, cpu.empty() ? sys::getHostCPUName() : cpu,
          featuresFor(*baseline, cpu.empty()), TargetOptions(), Reloc::PIC_);
  }
  return nullptr;
}

bool compiler::Target::has(StringRef feature) const {
  return machine->getTargetTriple().isX86() &&
         machine->getMCSubtargetInfo()->checkFeatures(("+" + feature).str());
}

const compiler::DotStep *compiler::Target::stepFor(Factor left,
                                                   Factor right) const {
  for (const DotStep &step : DotStep::all())
    if (step.left == left && step.right == right && step.lanes == lanes &&
        step.architecture == machine->getTargetTriple().getArch() &&
        machine->getMCSubtargetInfo()->checkFeatures(
            ("+" + step.feature).str()))
      return &step;
  return nullptr;
}

const compiler::DotStep *compiler::Target::byteStep() const {
  const DotStep *step = stepFor(Factor::Unsigned8, Factor::Signed8);
  return step ? step : stepFor(Factor::Signed8, Factor::Signed8);
}

std::vector<std::string> compiler::Target::requiredFeatures() const {
  std::vector<std::string> names;
  for (const SubtargetFeatureKV &feature :
       machine->getMCSubtargetInfo()->getEnabledProcessorFeatures())
    if (runtime::canAskCpuFor(feature.Key))
      names.emplace_back(feature.Key);
  return names;
}

bool compiler::Target::hasHostArchitecture() const {
  return machine->getTargetTriple().getArch() ==
         Triple(sys::getProcessTriple()).getArch();
}

int64_t compiler::Target::lanesOf(mlir::Type sum) const {
  return lanes * 32 / std::max(sum.getIntOrFloatBitWidth(), 32U);
}

int64_t compiler::Target::panelWidth(mlir::Type sum,
                                     std::optional<int64_t> columns,
                                     int64_t stretch) const {
  int64_t each = lanesOf(sum), most = tileVectors * stretch;
  if (!columns)
    return most * each;
  int64_t vectors = divideCeilSigned(*columns, each);
  return divideCeilSigned(vectors, divideCeilSigned(vectors, most)) * each;
}

static Expected<compiler::Target> describe(StringRef cpu) {
  compiler::Target target{std::shared_ptr<TargetMachine>(machineFor(cpu)), 4, 4,
                          2};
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

Expected<const compiler::Target &> compiler::Target::get(StringRef cpu) {
  static std::mutex mutex;
  static StringMap<Target> known;
  std::scoped_lock lock(mutex);
  if (!known.contains(cpu))
    if (Error error = describe(cpu).moveInto(known[cpu]))
      return known.erase(cpu), std::move(error);
  return known.at(cpu);
}
