#include "Rule/Rule.h"

#include "llvm/Support/Path.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;
using namespace upraise::tblgen;

LogicalResult Origin::error(const Twine &message) const {
  PrintError(locs, "in '" + name + "': " + message);
  return failure();
}

void Origin::note(const Twine &message) const { PrintNote(locs, message); }

std::string Origin::fileAndLine() const {
  return (sys::path::filename(file) + ":" + Twine(line)).str();
}

std::string upraise::tblgen::displayName(StringRef variable) {
  return "$" + variable.split('.').first.str();
}

std::string Node::str() const {
  std::string binding = name.empty() ? "" : ":" + displayName(name);
  switch (kind) {
  case Kind::Variable:
    return displayName(name);
  case Kind::Literal:
    return literal.text + binding;
  case Kind::String:
    return '"' + text + '"';
  case Kind::Etc:
  case Kind::Absent:
    return text;
  default:
    break;
  }
  std::string result = "(" + text + binding;
  for (const Node &child : children)
    result += (&child == children.data() ? " " : ", ") + child.str();
  return result + ")";
}
