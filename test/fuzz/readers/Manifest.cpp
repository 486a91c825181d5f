// A manifest that is accepted must keep the runtime inside the table of sizes.

#include "Runtime/Manifest.h"

using namespace upraise::runtime;

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  std::string error;
  auto manifest =
      Manifest::parse("upraise-model 1\n" + std::string(data, size), error);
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
