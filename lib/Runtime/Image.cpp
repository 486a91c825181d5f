#include "Runtime/Image.h"

using namespace upraise::runtime;

Image::Image(const std::vector<const Manifest *> &entries,
             const int64_t *identities,
             const std::vector<const Image *> &donors) {
  for (const Manifest *manifest : entries) {
    size_t entry = views.size();
    View &view = views.emplace_back();
    view.isOnePiece = manifest->version == 1;
    for (const Manifest::Piece &wanted : manifest->pieces) {
      Key key{wanted.recipe, wanted.weights};
      for (int64_t &weight : key.second)
        weight = identities ? identities[weight] : ~weight;
      auto [found, isNew] = pieces.try_emplace(key);
      Piece &piece = found->second;
      for (const Image *donor : donors)
        if (auto same = donor->pieces.find(key);
            isNew && same != donor->pieces.end())
          piece.address = same->second.address;
      if (isNew && !piece.address) {
        piece = {nullptr, bytes, entry};
        bytes += aligned(wanted.bytes);
      }
      view.pieces.push_back(&piece);
      view.isReady.push_back(char(piece.offset < 0 || piece.owner < entry));
    }
  }
}

void Image::place(const Address &block) {
  memory = block;
  for (auto &[key, piece] : pieces)
    if (piece.offset >= 0)
      piece.address = Address(block, block.get() + piece.offset);
  for (View &view : views)
    for (const Piece *piece : view.pieces)
      view.addresses.push_back(piece->address.get());
}

const void *Image::preparedFor(size_t entry) const {
  const View &view = views[entry];
  if (view.isOnePiece)
    return memory.get();
  return static_cast<const void *>(view.addresses.data());
}
