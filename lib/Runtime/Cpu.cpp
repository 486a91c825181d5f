#include "Runtime/Cpu.h"
#include "Runtime/Manifest.h"

#include <algorithm>

bool upraise::runtime::cpuHas([[maybe_unused]] const std::string &feature) {
#ifdef __x86_64__
#define ASK(name) {name, __builtin_cpu_supports(name)},
  const std::pair<const char *, bool> all[] = {UPRAISE_CPU_FEATURES(ASK)};
#undef ASK
  return std::any_of(std::begin(all), std::end(all), [&](const auto &each) {
    return each.first == feature && each.second;
  });
#else
  return false;
#endif
}
