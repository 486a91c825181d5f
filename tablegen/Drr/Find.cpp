// Which of the records of DRR a file means.

#include "Drr/Pattern.h"

#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

#include <set>

using namespace llvm;
using namespace upraise::tblgen;

/// The file in which `def` was instantiated.
static unsigned fileOf(const Record *def) {
  return SrcMgr.FindBufferContainingLoc(def->getLoc().back());
}

std::vector<const Record *> drr::findPatterns(const RecordKeeper &records,
                                              bool takesAll) {
  std::vector<const Record *> patterns =
      records.getAllDerivedDefinitionsIfDefined("Pattern").vec();
  erase_if(patterns,
           [](const Record *def) { return !def->getValue("sourcePattern"); });
  if (takesAll || patterns.empty())
    return patterns;
  std::set<unsigned> opFiles;
  for (const Record *op : records.getAllDerivedDefinitionsIfDefined("Op"))
    opFiles.insert(fileOf(op));
  for (const Record *rule : records.getAllDerivedDefinitionsIfDefined("Rule"))
    opFiles.erase(fileOf(rule));
  erase_if(patterns, [&](const Record *pattern) {
    for (unsigned file = fileOf(pattern); file != SrcMgr.getMainFileID();
         file =
             SrcMgr.FindBufferContainingLoc(SrcMgr.getParentIncludeLoc(file)))
      if (opFiles.count(file))
        return true;
    return false;
  });
  return patterns;
}
