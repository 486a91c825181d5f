// Weights files with a right checksum, which a damaged one would not get past.

#include "Runtime/Checksum.h"
#include "Runtime/WeightsFile.h"

#include <array>

using namespace upraise::runtime;

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  std::array<uint32_t, 2> versionAndSum{2, checksumOf({data, size})};
  std::string bytes = "UPRAISEW", error;
  bytes.append(reinterpret_cast<char *>(versionAndSum.data()),
               sizeof versionAndSum);
  bytes.append(data, size);
  std::optional<WeightsFile> file = WeightsFile::parse(bytes, error);
  if (!file)
    return 0;
  // The sanitizer sees each part being read.
  checksumOf(file->image.value_or(""));
  for (std::string_view weight : file->weights)
    checksumOf(weight);
  for (const auto &[input, state] : file->states)
    checksumOf(state);
  return 0;
}
