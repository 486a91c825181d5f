#include "Rule/Origins.h"
#include "Rule/Written.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;
using namespace upraise::tblgen;

StringRef upraise::tblgen::textFrom(const Record &def) {
  SMLoc loc = def.getLoc().front();
  const char *end = SrcMgr.getMemoryBuffer(SrcMgr.FindBufferContainingLoc(loc))
                        ->getBufferEnd();
  return {loc.getPointer(), size_t(end - loc.getPointer())};
}

Origin upraise::tblgen::originOf(const Record &def) {
  SMLoc loc = def.getLoc().front();
  unsigned buffer = SrcMgr.FindBufferContainingLoc(loc);
  auto [line, column] = SrcMgr.getLineAndColumn(loc, buffer);
  Origin origin{def.getName().str(),
                SrcMgr.getMemoryBuffer(buffer)->getBufferIdentifier().str(),
                line,
                column,
                to_vector<1>(def.getLoc()),
                restOfDefinition(textFrom(def))};
  if (def.isAnonymous() && def.isSubClassOf("Fragment")) {
    StringRef instance = leadingInstance(origin.text);
    SmallVector<StringRef> words;
    SplitString(instance, words);
    origin.name =
        instance.contains('(') ? leadingName(instance).str() : join(words, " ");
  } else if (def.isAnonymous() && !def.getDirectSuperClasses().empty()) {
    origin.name = (def.getDirectSuperClasses().front().first->getName() + "@" +
                   origin.fileAndLine())
                      .str();
  } else if (def.isSubClassOf("Private") && origin.name[0] == '_') {
    origin.name = leadingName(origin.text).str();
  }
  return origin;
}

std::string upraise::tblgen::commentAbove(const Record &def) {
  SMLoc loc = def.getLoc().front();
  const char *start =
      SrcMgr.getMemoryBuffer(SrcMgr.FindBufferContainingLoc(loc))
          ->getBufferStart();
  StringRef before =
      StringRef(start, loc.getPointer() - start).rsplit('\n').first;
  SmallVector<StringRef> lines;
  for (;; before = before.rsplit('\n').first) {
    StringRef line = before.rsplit('\n').second.trim();
    if (!line.consume_front("//"))
      return join(reverse(lines), " ");
    lines.push_back(line.trim());
  }
}
