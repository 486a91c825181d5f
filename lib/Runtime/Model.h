// A loaded library, and what its runs work in.

#ifndef UPRAISE_LIB_RUNTIME_MODEL_H
#define UPRAISE_LIB_RUNTIME_MODEL_H

#include "Runtime/Image.h"
#include "Runtime/Pool.h"
#include "Runtime/Run.h"
#include "Runtime/Variants.h"

namespace upraise::runtime {

/// The program, compiled for some of its sizes.
struct EntryPoint {
  StartPoint prepare = nullptr, run = nullptr;
  ResumePoint resume = nullptr;
  SizesFunction computeSizes = nullptr;
  Manifest manifest;
  /// By role.
  std::array<std::vector<TensorType>, 3> ports;
};

/// What a run needs for itself. It grows to fit the largest run so far.
struct Workspace {
  Memory memory;
  int64_t bytes = 0;
  std::vector<int64_t> table;
  std::vector<void *> data;
  Journal journal;
  Run run;
  /// Whether the run has ended, and only its journal is still open.
  bool hasEnded = false;
};

/// Sets the message of upraiseLastError.
UpraiseStatus fail(UpraiseStatus status, std::string message);

/// Takes over a library that `loadCode` gave, or else its error. `name` is for
/// upraiseLastError.
std::unique_ptr<UpraiseModel> modelOf(void *library, std::string error,
                                      const std::string &name);

} // namespace upraise::runtime

struct UpraiseModel {
  std::vector<const upraise::runtime::Manifest *> manifests() const {
    std::vector<const upraise::runtime::Manifest *> all;
    all.reserve(entries.size());
    for (const upraise::runtime::EntryPoint &entry : entries)
      all.push_back(&entry.manifest);
    return all;
  }

  /// Itself or a variant. Null if none takes these inputs.
  UpraiseModel *choose(const UpraiseTensor *inputs, int64_t count) {
    std::optional<size_t> number = variants.choose(inputs, count);
    return !number ? nullptr : *number == 0 ? this : others[*number - 1].get();
  }

  std::shared_ptr<void> library;
  /// The first takes all sizes, and comes after the others in the choice.
  std::vector<upraise::runtime::EntryPoint> entries;
  /// The types of its ports by role, with -1 for the sizes that vary.
  std::array<std::vector<upraise::TensorType>, 3> described;

  /// Null until it is prepared.
  std::unique_ptr<upraise::runtime::Image> image;
  /// There is one for each concurrent run so far.
  upraise::runtime::Pool<upraise::runtime::Workspace> workspaces;

  /// Empty unless upraiseOpen has found some. Python makes its own choice.
  upraise::runtime::Variants variants;
  std::vector<std::unique_ptr<UpraiseModel>> others;
};

#endif // UPRAISE_LIB_RUNTIME_MODEL_H
