#include "Rule/Rule.h"

#include "llvm/Support/Path.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;
using namespace upraise::tblgen;

LogicalResult Origin::error(const Twine &message) const {
  PrintError(locs, "in '" + name + "': " + message);
  return failure();
}

LogicalResult Origin::error(const Node &part, const Twine &message) const {
  const char *at = part.loc.getPointer();
  if (!at)
    return error(message);
  PrintError(part.loc, "in '" + name + "': " + message);
  if (at < text.begin() || at >= text.end())
    note("'" + name + "' is defined here");
  return failure();
}

void Origin::warning(const Twine &message) const {
  PrintWarning(locs, "in '" + name + "': " + message);
}

void Origin::note(const Twine &message) const { PrintNote(locs, message); }

std::string Origin::fileAndLine() const {
  return (sys::path::filename(file) + ":" + Twine(line)).str();
}
