// A manifest that is accepted must keep the runtime inside the table of sizes.

#include "Runtime/Manifest.h"

using namespace upraise::runtime;

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  std::string error;
  std::string version = "upraise-model " + std::to_string(1 + (size % 2));
  auto manifest =
      Manifest::parse(version + "\n" + std::string(data, size), error);
  if (!manifest)
    return 0;
  std::vector<Size> sizes{manifest->toRun.arena, manifest->toRun.scratch};
  for (const Manifest::Tensor &tensor : manifest->tensors)
    sizes.insert(sizes.end(), tensor.type.shape.begin(),
                 tensor.type.shape.end());
  for (const Manifest::Expectation &each : manifest->expectations)
    sizes.insert(sizes.end(), {each.expected, each.actual});
  for (Size each : sizes)
    if (each < -manifest->tableLength)
      std::abort();
  if (!Manifest::parse(manifest->str(), error))
    std::abort();
  return 0;
}
