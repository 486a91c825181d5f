// The prepared weights of a model. Its entry points share them, and other
// models or a mapped file may.

#ifndef UPRAISE_LIB_RUNTIME_IMAGE_H
#define UPRAISE_LIB_RUNTIME_IMAGE_H

#include "Runtime/Manifest.h"

#include <map>
#include <memory>

namespace upraise::runtime {

class Image {
public:
  using Address = std::shared_ptr<const char>;

  /// Takes what `donors` have, and lays out the rest in the order of its first
  /// mention. Weights with the same one of `identities` are equal. With none,
  /// each differs from all others.
  Image(const std::vector<const Manifest *> &entries,
        const int64_t *identities = nullptr,
        const std::vector<const Image *> &donors = {});
  Image(const Image &) = delete;

  /// Of the pieces that no donor has.
  int64_t ownBytes() const { return bytes; }
  const char *ownMemory() const { return memory.get(); }
  /// Puts those pieces into `block`, which is of that size.
  void place(const Address &block);

  /// For the `Worker`s of an entry point.
  const void *preparedFor(size_t entry) const;
  const char *readinessFor(size_t entry) const {
    return views[entry].isReady.data();
  }

private:
  /// A recipe, and the identities of its weights.
  using Key = std::pair<std::string, std::vector<int64_t>>;
  struct Piece {
    Address address;
    /// If it is in our own memory: where, and which entry point fills it.
    int64_t offset = -1;
    size_t owner = 0;
  };
  struct View {
    std::vector<const Piece *> pieces;
    std::vector<const char *> addresses;
    std::vector<char> isReady;
    bool isOnePiece = false;
  };

  std::map<Key, Piece> pieces;
  std::vector<View> views;
  Address memory;
  int64_t bytes = 0;
};

} // namespace upraise::runtime

#endif // UPRAISE_LIB_RUNTIME_IMAGE_H
