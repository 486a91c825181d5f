// Weights files with a right checksum, which a damaged one would not get past.
// The runtime is a stand-in, so that the sanitizer sees the weights being read.

#include "Loader.h"

#include <array>
#include <filesystem>
#include <fstream>
#include <string>

constexpr std::array<int64_t, 2> shape{2, 3};

UpraiseModel *upraiseLoad(const char *) {
  static char model;
  return reinterpret_cast<UpraiseModel *>(&model);
}
void upraiseUnload(UpraiseModel *) {}
const char *upraiseLastError() { return ""; }
int64_t upraiseCount(const UpraiseModel *, UpraiseRole) { return 2; }
UpraiseTensor upraiseDescribe(const UpraiseModel *, UpraiseRole, int64_t) {
  return {"f32", shape.size(), shape.data(), nullptr};
}
UpraiseStatus upraisePrepare(UpraiseModel *, const UpraiseTensor *weights,
                             int64_t count) {
  for (int64_t i = 0; i < count; ++i)
    for (int64_t j = 0; j < shape[0] * shape[1]; ++j)
      (void)static_cast<volatile float *>(weights[i].data)[j];
  return UpraiseOk;
}

extern "C" int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
  const std::string directory = "weights-under-test";
  std::filesystem::create_directory(directory);
  std::ofstream(directory + "/model.so").close();
  // The checksum of that empty library is 0.
  UpraiseWeightsHeader header{{'U', 'P', 'R', 'A', 'I', 'S', 'E', 'W'},
                              UPRAISE_WEIGHTS_VERSION,
                              upraiseChecksum(data, size),
                              0,
                              0};
  std::ofstream(directory + "/model.weights")
      .write(reinterpret_cast<char *>(&header),
             offsetof(UpraiseWeightsHeader, libraryChecksum))
      .write(reinterpret_cast<const char *>(data), std::streamsize(size));
  UpraiseError error;
  upraiseOpen(directory.c_str(), &error);
  float state[4];
  upraiseInitialState(directory.c_str(), 0, state, sizeof state, &error);
  return 0;
}
