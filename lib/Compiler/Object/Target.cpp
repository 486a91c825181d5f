#include "Object/Target.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"
#include "llvm/TargetParser/Triple.h"

using namespace upraise::compiler;

Target Target::host() {
  llvm::StringMap<bool> present = llvm::sys::getHostCPUFeatures();
  llvm::SubtargetFeatures list;
  for (const auto &feature : present)
    list.AddFeature(feature.getKey(), feature.getValue());
  std::string cpu = llvm::sys::getHostCPUName().str();

  if (present.lookup("avx512f"))
    return {cpu, list.getString(), 16, 6, 4};
  if (present.lookup("avx"))
    return {cpu, list.getString(), 8, 6, 2};
  if (llvm::Triple(llvm::sys::getProcessTriple()).isAArch64())
    return {cpu, list.getString(), 4, 5, 4};
  return {cpu, list.getString(), 4, 4, 2};
}
