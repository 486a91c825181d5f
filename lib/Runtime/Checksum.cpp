// x^300 + x^155 + x^117 + x^89 + 1 is a multiple of CRC-32's polynomial, and
// stays one with any power of two as the unit of its exponents. So a unit of
// the data can be dropped by adding it to the units 145, 183, 211 and 300
// further on. That takes only XORs, and leaves 300 units for a table.

#include "Runtime/Checksum.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

using namespace upraise;

// In words. A unit has four.
static constexpr size_t unit = 4, reach = 300 * unit, blockSize = 1024 * unit;
static constexpr std::array<size_t, 4> lags = {145 * unit, 183 * unit,
                                               211 * unit, reach};

static uint32_t continued(uint32_t sum, const void *data, size_t bytes) {
  static constexpr std::array<uint32_t, 256> table = [] {
    std::array<uint32_t, 256> all = {};
    for (uint32_t byte = 0; byte < all.size(); ++byte) {
      all[byte] = byte;
      for (int bit = 0; bit < 8; ++bit)
        all[byte] = all[byte] >> 1 ^ (all[byte] & 1 ? 0xEDB88320 : 0);
    }
    return all;
  }();
  const auto *next = static_cast<const unsigned char *>(data);
  for (size_t i = 0; i < bytes; ++i)
    sum = sum >> 8 ^ table[(sum ^ next[i]) & 255];
  return sum;
}

/// Word `i` of `data`, with all that is added to it. `dropped[i]` is its place.
static uint64_t withAdditions(const char *data, const uint64_t *dropped,
                              size_t i) {
  uint64_t word = 0;
  std::memcpy(&word, data + (i * sizeof word), sizeof word);
  for (size_t lag : lags)
    word ^= *(dropped + i - lag);
  return word;
}

uint32_t runtime::checksumOf(std::string_view bytes) {
  constexpr uint32_t start = 0xFFFFFFFF;
  constexpr size_t wordBytes = sizeof(uint64_t);
  if (bytes.size() < 2 * reach * wordBytes)
    return ~continued(start, bytes.data(), bytes.size());
  std::vector<uint64_t> window(reach + blockSize);
  uint64_t *block = &window[reach];
  // From there it reaches the first word, and no other.
  window.front() = start;
  for (size_t left = (bytes.size() / wordBytes) - reach; left > 0;) {
    size_t count = std::min(left, blockSize);
    const char *data = bytes.data();
#pragma clang loop vectorize(assume_safety)
    for (size_t i = 0; i < count; ++i)
      block[i] = withAdditions(data, block, i);
    std::memmove(window.data(), &window[count], reach * wordBytes);
    bytes.remove_prefix(count * wordBytes);
    left -= count;
  }
  std::fill_n(block, reach, 0);
  uint32_t sum = 0;
  const char *last = bytes.data();
  for (size_t i = 0; i < reach; ++i) {
    uint64_t word = withAdditions(last, block, i);
    sum = continued(sum, &word, wordBytes);
  }
  bytes.remove_prefix(reach * wordBytes);
  return ~continued(sum, bytes.data(), bytes.size());
}
