#include "Runtime/Cpu.h"

#include <array>
#include <cstdint>

#ifdef __x86_64__
#include <cpuid.h>
#else
#include <sys/auxv.h>
#endif

using namespace upraise;

namespace {

/// Leaves of x86's CPUID, and what Linux tells an AArch64 process.
enum Word {
  Leaf1Ecx,
  Leaf7Ebx,
  Leaf7Ecx,
  Leaf7Edx,
  Leaf7Part1Eax,
  Leaf7Part1Edx,
  ExtendedEcx,
  /// Has bit N for each version up to N.
  Avx10Versions,
  Hwcap,
  Hwcap2,
  /// XCR0: the registers that the system saves.
  Saved,
  NumWords
};
using Words = std::array<uint64_t, NumWords>;

constexpr uint64_t ymm = 0x6, zmm = 0xE6, apx = 1 << 19;

struct Feature {
  std::string_view name;
  Word word;
  unsigned bit;
  uint64_t registers = 0;
};

} // namespace

static constexpr Feature features[] = {
    {"sse3", Leaf1Ecx, 0},
    {"pclmul", Leaf1Ecx, 1},
    {"ssse3", Leaf1Ecx, 9},
    {"fma", Leaf1Ecx, 12, ymm},
    {"cx16", Leaf1Ecx, 13},
    {"sse4.1", Leaf1Ecx, 19},
    {"sse4.2", Leaf1Ecx, 20},
    {"crc32", Leaf1Ecx, 20},
    {"movbe", Leaf1Ecx, 22},
    {"popcnt", Leaf1Ecx, 23},
    {"avx", Leaf1Ecx, 28, ymm},
    {"f16c", Leaf1Ecx, 29, ymm},
    {"bmi", Leaf7Ebx, 3},
    {"avx2", Leaf7Ebx, 5, ymm},
    {"bmi2", Leaf7Ebx, 8},
    {"avx512f", Leaf7Ebx, 16, zmm},
    {"avx512dq", Leaf7Ebx, 17, zmm},
    {"adx", Leaf7Ebx, 19},
    {"avx512ifma", Leaf7Ebx, 21, zmm},
    {"avx512cd", Leaf7Ebx, 28, zmm},
    {"avx512bw", Leaf7Ebx, 30, zmm},
    {"avx512vl", Leaf7Ebx, 31, zmm},
    {"avx512vbmi", Leaf7Ecx, 1, zmm},
    {"avx512vbmi2", Leaf7Ecx, 6, zmm},
    {"gfni", Leaf7Ecx, 8},
    {"vpclmulqdq", Leaf7Ecx, 10, ymm},
    {"avx512vnni", Leaf7Ecx, 11, zmm},
    {"avx512bitalg", Leaf7Ecx, 12, zmm},
    {"avx512vpopcntdq", Leaf7Ecx, 14, zmm},
    {"avx512fp16", Leaf7Edx, 23, zmm},
    {"avxvnni", Leaf7Part1Eax, 4, ymm},
    {"avx512bf16", Leaf7Part1Eax, 5, zmm},
    {"avxifma", Leaf7Part1Eax, 23, ymm},
    {"avxvnniint8", Leaf7Part1Edx, 4, ymm},
    {"avxneconvert", Leaf7Part1Edx, 5, ymm},
    {"avxvnniint16", Leaf7Part1Edx, 10, ymm},
    {"ccmp", Leaf7Part1Edx, 21, apx},
    {"cf", Leaf7Part1Edx, 21, apx},
    {"egpr", Leaf7Part1Edx, 21, apx},
    {"ndd", Leaf7Part1Edx, 21, apx},
    {"nf", Leaf7Part1Edx, 21, apx},
    {"ppx", Leaf7Part1Edx, 21, apx},
    {"push2pop2", Leaf7Part1Edx, 21, apx},
    {"zu", Leaf7Part1Edx, 21, apx},
    {"sahf", ExtendedEcx, 0},
    {"lzcnt", ExtendedEcx, 5},
    {"sse4a", ExtendedEcx, 6},
    {"xop", ExtendedEcx, 11, ymm},
    {"fma4", ExtendedEcx, 16, ymm},
    {"tbm", ExtendedEcx, 21},
    {"avx10.1", Avx10Versions, 1, zmm},
    {"avx10.2", Avx10Versions, 2, zmm},
    {"sha2", Hwcap, 6},
    {"fullfp16", Hwcap, 10},
    {"rdm", Hwcap, 12},
    {"complxnum", Hwcap, 14},
    {"sha3", Hwcap, 17},
    {"dotprod", Hwcap, 20},
    {"sve", Hwcap, 22},
    {"fp16fml", Hwcap, 23},
    {"sve2", Hwcap2, 1},
    {"i8mm", Hwcap2, 13},
    {"bf16", Hwcap2, 14},
};

static Words askCpu() {
  Words words{};
#ifdef __x86_64__
  struct Leaf {
    Leaf(unsigned number, unsigned part) {
      __get_cpuid_count(number, part, &eax, &ebx, &ecx, &edx);
    }
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  } first(1, 0), seventh(7, 0);
  words[Leaf1Ecx] = first.ecx;
  words[Leaf7Ebx] = seventh.ebx;
  words[Leaf7Ecx] = seventh.ecx;
  words[Leaf7Edx] = seventh.edx;
  words[ExtendedEcx] = Leaf(0x80000001, 0).ecx;
  if (seventh.eax >= 1) {
    Leaf more(7, 1);
    words[Leaf7Part1Eax] = more.eax;
    words[Leaf7Part1Edx] = more.edx;
    if (more.edx & bit_AVX10)
      words[Avx10Versions] = (2ULL << (Leaf(0x24, 0).ebx & 31)) - 1;
  }
  if (first.ecx & bit_OSXSAVE) {
    unsigned low = 0;
    asm volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
    words[Saved] = low;
  }
#else
  words[Hwcap] = getauxval(AT_HWCAP);
  words[Hwcap2] = getauxval(AT_HWCAP2);
#endif
  return words;
}

static const Words thisCpu = askCpu();

static const Feature *find(std::string_view name) {
  for (const Feature &feature : features)
    if (feature.name == name)
      return &feature;
  return nullptr;
}

bool runtime::canAskCpuFor(std::string_view feature) { return find(feature); }

bool runtime::cpuHas(std::string_view feature) {
  const Feature *found = find(feature);
  return found && (thisCpu[found->word] >> found->bit & 1) &&
         (thisCpu[Saved] & found->registers) == found->registers;
}
