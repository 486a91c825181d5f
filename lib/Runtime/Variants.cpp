#include "Runtime/Variants.h"
#include "Runtime/Model.h"

#include <algorithm>

using namespace upraise::runtime;

static constexpr size_t maxSizes = 64;

std::optional<Variants> Variants::parse(std::string_view bytes,
                                        size_t numEntries) {
  bool isValid = true;
  auto next = [&](uint64_t limit = UINT64_MAX) {
    uint64_t word = 0;
    size_t taken = bytes.copy(reinterpret_cast<char *>(&word), sizeof word);
    bytes.remove_prefix(taken);
    isValid = isValid && taken == sizeof word && word <= limit;
    return isValid ? word : 0;
  };
  Variants variants;
  variants.sizes.resize(next(maxSizes));
  for (Size &size : variants.sizes)
    size = {int64_t(next(INT64_MAX)), int64_t(next(INT64_MAX))};
  variants.libraries.resize(next(numEntries));
  for (Library &library : variants.libraries) {
    library.code = next(numEntries - 1);
    library.image = next(numEntries - 1);
    library.identities.resize(next(bytes.size()));
    std::generate(library.identities.begin(), library.identities.end(),
                  [&] { return int64_t(next(INT64_MAX)); });
  }
  if (variants.libraries.empty())
    return std::nullopt;
  while (isValid && !bytes.empty()) {
    uint64_t ones = next();
    variants.choices[ones] = next(variants.libraries.size() - 1);
  }
  return isValid ? std::optional(variants) : std::nullopt;
}

std::optional<size_t> Variants::choose(const UpraiseTensor *inputs,
                                       int64_t count) const {
  uint64_t ones = 0;
  for (size_t i = 0; i < sizes.size(); ++i)
    if (auto [input, dim] = sizes[i]; input < count &&
                                      dim < inputs[input].rank &&
                                      inputs[input].shape[dim] == 1)
      ones |= uint64_t(1) << i;
  if (ones == 0)
    return 0;
  if (auto found = choices.find(ones); found != choices.end())
    return found->second;
  const Size &first = sizes[__builtin_ctzll(ones)];
  fail(UpraiseWrongShape,
       "size " + std::to_string(first.dim) + " of input " +
           std::to_string(first.input) +
           " must not be 1, where the model takes another path; for such "
           "calls, compile it with that size static");
  return std::nullopt;
}
