#include "Graph/Recipe.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"

using namespace llvm;
using namespace upraise::compiler;

Recipe Recipe::of(const Twine &code, ArrayRef<Recipe> operands) {
  MapVector<int64_t, size_t> positions;
  std::string text = code.str();
  for (const Recipe &operand : operands) {
    text += "\n" + operand.name;
    for (int64_t weight : operand.weights)
      text +=
          " " +
          utostr(positions.insert({weight, positions.size()}).first->second);
  }
  return {toHex(BLAKE3::hash<16>(arrayRefFromStringRef(text))),
          to_vector(positions.keys())};
}
