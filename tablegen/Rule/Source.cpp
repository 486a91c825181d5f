#include "Rule/Source.h"
#include "Rule/Files.h"
#include "Rule/Includes.h"
#include "Rule/Slips.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

#include <dlfcn.h>

using namespace llvm;

/// The directory above the bin/ or lib/ that this code was loaded from.
static std::string installPrefix() {
  Dl_info info;
  void *self = reinterpret_cast<void *>(&installPrefix);
  bool isInLibrary =
      dladdr(self, &info) && StringRef(info.dli_fname).contains(".so");
  std::string binary =
      isInLibrary ? info.dli_fname : sys::fs::getMainExecutable("", self);
  SmallString<128> real;
  if (sys::fs::real_path(binary, real))
    return "";
  return sys::path::parent_path(sys::path::parent_path(real)).str();
}

std::string upraise::tblgen::shippedPatternsDir() {
  std::string installed = installPrefix() + "/share/upraise/patterns";
  return sys::fs::exists(installed) ? installed
                                    : UPRAISE_SOURCE_DIR "/patterns";
}

std::vector<std::string> upraise::tblgen::standardIncludeDirs() {
  std::string patterns = shippedPatternsDir();
  StringRef root = patterns;
  root.consume_back("/patterns");
  root.consume_back("/share/upraise");
  return {(root + "/include").str(), patterns, UPRAISE_MLIR_INCLUDE_DIR};
}

namespace {
struct Parse {
  const upraise::tblgen::RuleFiles &files;
  const RecordKeeper &records;
};
} // namespace

static void report(const SMDiagnostic &said, void *context) {
  const auto &[files, records] = *static_cast<const Parse *>(context);
  SMDiagnostic shown(SrcMgr, said.getLoc(), said.getFilename(),
                     said.getLineNo(), said.getColumnNo(), said.getKind(),
                     files.asWritten(said.getMessage()),
                     files.asWritten(said.getLineContents()), said.getRanges());
  SrcMgr.setDiagHandler(nullptr);
  SrcMgr.PrintMessage(errs(), shown);
  if (std::string advice = upraise::tblgen::adviceOn(shown, records);
      !advice.empty() && said.getKind() == SourceMgr::DK_Error)
    WithColor::note() << advice << '\n';
  SrcMgr.setDiagHandler(report, context);
}

/// The parser has no other way in for macros than a file that defines them.
static std::unique_ptr<MemoryBuffer> withMacros(const MemoryBuffer &file,
                                                bool isOnDisk,
                                                ArrayRef<std::string> macros) {
  std::string text;
  for (const std::string &macro : macros)
    text += "#define " + macro + "\n";
  if (!isOnDisk)
    return MemoryBuffer::getMemBufferCopy(text + file.getBuffer().str(),
                                          file.getBufferIdentifier());
  raw_string_ostream(text) << "include \"" << file.getBufferIdentifier()
                           << "\"\n";
  return MemoryBuffer::getMemBufferCopy(text, "<command line>");
}

LogicalResult upraise::tblgen::parseRuleFile(StringRef path,
                                             ArrayRef<std::string> includeDirs,
                                             RecordKeeper &records,
                                             const ParseOptions &options) {
  // The parser keeps its files here.
  SrcMgr = SourceMgr();
  auto files = makeIntrusiveRefCnt<RuleFiles>(!options.isDropIn);
  auto buffer = path == "-" ? files->mend(MemoryBuffer::getSTDIN())
                            : files->getBufferForFile(path);
  if (!buffer) {
    errs() << path << ": error: cannot read it: " << buffer.getError().message()
           << '\n';
    return failure();
  }
  if (!options.macros.empty())
    *buffer = withMacros(**buffer, path != "-", options.macros);
  std::vector<std::string> directories = includeDirs;
  append_range(directories, standardIncludeDirs());
  if (sys::path::has_parent_path(path))
    directories.insert(directories.begin() +
                           (options.isDropIn ? includeDirs.size() : 0),
                       sys::path::parent_path(path).str());

  SourceMgr sources;
  sources.setIncludeDirs(directories);
  sources.AddNewSourceBuffer(std::move(*buffer), SMLoc());
  ErrorsPrinted = 0;
  Parse parse{*files, records};
  sources.setDiagHandler(report, &parse);
  bool hasErrors = parseThrough(*files, sources, records);
  SrcMgr = std::move(sources);
  SrcMgr.setDiagHandler(nullptr);
  files->showPrivateNames();
  return failure(hasErrors || ErrorsPrinted > 0 || files->hasRefused());
}

std::vector<std::string> upraise::tblgen::parsedFiles() {
  std::vector<std::string> paths;
  for (unsigned id = 1; id <= SrcMgr.getNumBuffers(); ++id) {
    SmallString<128> path(SrcMgr.getMemoryBuffer(id)->getBufferIdentifier());
    if (!path.starts_with("<") && !sys::fs::make_absolute(path) &&
        !is_contained(paths, path))
      paths.push_back(path.str().str());
  }
  return paths;
}
