// Opens the directory of a deployed model.

#include "Runtime/Checksum.h"
#include "Runtime/Code.h"
#include "Runtime/Model.h"
#include "Runtime/Private.h"
#include "Runtime/WeightsFile.h"

#include <cstdio>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace upraise;
using namespace upraise::runtime;

namespace {

/// Processes that map one file share its memory.
struct MappedFile {
  explicit MappedFile(const std::string &path);

  /// Null if it cannot be read.
  Image::Address memory;
  std::string_view bytes;
};

/// Each function that fails leaves its reason in `error` and upraiseLastError.
class Folder {
public:
  Folder(const std::string &directory, UpraiseError *error)
      : libraryPath(directory + "/model.so"),
        weightsPath(directory + "/model.weights"), mapped(weightsPath),
        error(error) {}

  UpraiseModel *open();
  bool copyState(int64_t input, void *data, size_t bytes);

private:
  bool refuse(const std::string &why) {
    if (error)
      std::snprintf(error->message, sizeof error->message, "%s", why.c_str());
    fail(UpraiseFailed, why);
    return false;
  }
  bool readWeights();
  bool checkLibrary();
  bool useImage(UpraiseModel &model, std::string_view image,
                const int64_t *identities = nullptr,
                const std::vector<const Image *> &donors = {});
  bool useVariants(UpraiseModel &model);
  bool prepare(UpraiseModel &model);

  std::string libraryPath, weightsPath;
  MappedFile mapped;
  std::optional<WeightsFile> file;
  /// May be null.
  UpraiseError *error;
};

} // namespace

static constexpr const char *lacksWeights =
    " does not have the model's weights";

MappedFile::MappedFile(const std::string &path) {
  int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return;
  struct stat status = {};
  fstat(descriptor, &status);
  size_t size = status.st_size, length = std::max<size_t>(size, 1);
  void *start = mmap(nullptr, length, PROT_READ, MAP_SHARED | MAP_POPULATE,
                     descriptor, 0);
  close(descriptor);
  if (start == MAP_FAILED)
    return;
  memory.reset(static_cast<const char *>(start),
               [=](const char *) { munmap(start, length); });
  bytes = {memory.get(), size};
}

bool Folder::readWeights() {
  std::string why = " cannot be read";
  if (mapped.memory)
    file = WeightsFile::parse(mapped.bytes, why);
  return file || refuse(weightsPath + why);
}

bool Folder::checkLibrary() {
  MappedFile library(libraryPath);
  if (!library.memory)
    return refuse(libraryPath + " cannot be read");
  return checksumOf(library.bytes) == file->libraryChecksum ||
         refuse(libraryPath + " is damaged, or belongs to other weights");
}

bool Folder::useImage(UpraiseModel &model, std::string_view image,
                      const int64_t *identities,
                      const std::vector<const Image *> &donors) {
  model.image = std::make_unique<Image>(model.manifests(), identities, donors);
  const char *start = image.data();
  model.image->place({mapped.memory, start});
  return size_t(model.image->ownBytes()) == image.size() ||
         refuse(weightsPath + lacksWeights);
}

/// Gives the model its image too, of which the others take pieces.
bool Folder::useVariants(UpraiseModel &model) {
  model.variants = *file->variants;
  std::vector<const Image *> donors;
  for (const auto &[code, image, identities] : model.variants.libraries) {
    UpraiseModel *each = &model;
    if (std::string why; !donors.empty()) {
      void *library = loadCodeFromMemory(file->entries[code], why);
      each =
          model.others.emplace_back(modelOf(library, why, weightsPath)).get();
    }
    if (!each)
      return refuse(upraiseLastError());
    if (identities.size() != each->described[UpraiseWeight].size())
      return refuse(weightsPath + lacksWeights);
    if (!useImage(*each, file->entries[image], identities.data(), donors))
      return false;
    donors.push_back(each->image.get());
  }
  return true;
}

bool Folder::prepare(UpraiseModel &model) {
  const std::vector<TensorType> &types = model.described[UpraiseWeight];
  std::vector<UpraiseTensor> weights;
  for (size_t i = 0; i < types.size(); ++i) {
    if (i >= file->weights.size() ||
        file->weights[i].size() != size_t(bytesOf(types[i], nullptr)))
      return refuse(weightsPath + lacksWeights);
    weights.push_back(upraiseDescribe(&model, UpraiseWeight, int64_t(i)));
    weights.back().data = const_cast<char *>(file->weights[i].data());
  }
  return upraisePrepare(&model, weights.data(), int64_t(weights.size())) ==
             UpraiseOk ||
         refuse(upraiseLastError());
}

UpraiseModel *Folder::open() {
  // The system's loader can crash on a damaged library.
  if (!readWeights() || !checkLibrary())
    return nullptr;
  std::unique_ptr<UpraiseModel> model(upraiseLoad(libraryPath.c_str()));
  // A new one may have been deployed between the check and the loading.
  bool isReady = (model || refuse(upraiseLastError())) && checkLibrary() &&
                 (file->variants ? useVariants(*model)
                  : file->image  ? useImage(*model, *file->image)
                                 : prepare(*model));
  return isReady ? model.release() : nullptr;
}

bool Folder::copyState(int64_t input, void *data, size_t bytes) {
  if (!readWeights())
    return false;
  for (const auto &[own, first] : file->states)
    if (own == input && first.size() == bytes)
      return first.copy(static_cast<char *>(data), bytes), true;
  return refuse(weightsPath + " has no such state");
}

UpraiseModel *upraiseOpen(const char *directory, UpraiseError *error) {
  return Folder(directory, error).open();
}

int upraiseInitialState(const char *directory, int64_t input, void *data,
                        size_t bytes, UpraiseError *error) {
  return Folder(directory, error).copyState(input, data, bytes);
}

UpraiseStatus upraiseCheckWeights(const char *file, int64_t bytes) {
  std::string why;
  return WeightsFile::parse({file, size_t(bytes)}, why)
             ? UpraiseOk
             : fail(UpraiseFailed, why);
}
