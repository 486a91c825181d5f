#include "Runtime/WeightsFile.h"
#include "Runtime/Checksum.h"
#include "Runtime/Manifest.h"

#include <array>
#include <cstddef>

using namespace upraise::runtime;

static constexpr uint32_t newestVersion = 2;

namespace {

struct Header {
  std::array<char, 8> magic;
  uint32_t version;
  /// Of all that follows it.
  uint32_t checksum;
  uint32_t libraryChecksum, numEntries;
};

struct Entry {
  static constexpr int64_t weight = -1, image = -2, variants = -5;
  /// One of those, or the input that this is the first value of. Other negative
  /// ones are for Python.
  int64_t holds;
  uint64_t offset, bytes;
};

} // namespace

template <typename T>
static bool take(std::string_view &bytes, T &value) {
  if (bytes.size() < sizeof value)
    return false;
  bytes.copy(reinterpret_cast<char *>(&value), sizeof value);
  bytes.remove_prefix(sizeof value);
  return true;
}

std::optional<WeightsFile> WeightsFile::parse(std::string_view bytes,
                                              std::string &error) {
  auto refuse = [&](const char *why) { return error = why, std::nullopt; };
  std::string_view table = bytes;
  Header header = {};
  if (!take(table, header) ||
      bytes.substr(0, header.magic.size()) != "UPRAISEW")
    return refuse(" is not a weights file");
  if (header.version < 1 || header.version > newestVersion)
    return refuse(" has a version that this runtime cannot read");
  if (header.checksum !=
      checksumOf(bytes.substr(offsetof(Header, libraryChecksum))))
    return refuse(" is damaged");
  WeightsFile file;
  file.libraryChecksum = header.libraryChecksum;
  for (uint32_t i = 0; i < header.numEntries; ++i) {
    Entry entry = {};
    if (!take(table, entry) || entry.offset % bufferAlignment != 0 ||
        entry.offset > bytes.size() ||
        entry.bytes > bytes.size() - entry.offset)
      return refuse(" is damaged");
    std::string_view data = bytes.substr(entry.offset, entry.bytes);
    file.entries.push_back(data);
    if (entry.holds == Entry::variants) {
      file.variants = Variants::parse(data, header.numEntries);
      if (!file.variants)
        return refuse(" is damaged");
    }
    if (entry.holds == Entry::image)
      file.image = data;
    else if (entry.holds == Entry::weight)
      file.weights.push_back(data);
    else if (entry.holds >= 0)
      file.states.emplace_back(entry.holds, data);
  }
  return file;
}
