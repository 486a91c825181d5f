#include "Rule/Includes.h"
#include "upraise/Match/detail/Versions.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace upraise;

#if UPRAISE_SOURCE_MGR_HAS_FILE_SYSTEM

bool tblgen::parseThrough(RuleFiles &files, SourceMgr &sources,
                          RecordKeeper &records) {
  sources.setVirtualFileSystem(&files);
  return TableGenParseFile(sources, records);
}

#else

static thread_local tblgen::RuleFiles *currentFiles = nullptr;

/// The linker sends the lexer's calls of `SourceMgr::AddIncludeFile` here.
unsigned addIncludeFile(SourceMgr &sources, const std::string &name, SMLoc loc,
                        std::string &path) asm(UPRAISE_ADD_INCLUDE_FILE);
unsigned addIncludeFile(SourceMgr &sources, const std::string &name, SMLoc loc,
                        std::string &path) {
  auto file = sources.OpenIncludeFile(name, path);
  if (currentFiles)
    file = currentFiles->mend(std::move(file));
  return file ? sources.AddNewSourceBuffer(std::move(*file), loc) : 0;
}

bool tblgen::parseThrough(RuleFiles &files, SourceMgr &sources,
                          RecordKeeper &records) {
  SaveAndRestore parsing(currentFiles, &files);
  return TableGenParseFile(sources, records);
}

#endif
