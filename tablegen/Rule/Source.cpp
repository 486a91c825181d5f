#include "Rule/Source.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Parser.h"
#include "llvm/TableGen/Record.h"

#include <dlfcn.h>

using namespace llvm;

namespace {

/// A file, a definition in it, and what that becomes.
constexpr StringLiteral renamedRecords[][3] = {
    {"LinalgNamedStructuredOps.yamlgen.td", "def SelectOp ",
     "def Linalg_SelectOp "},
    {"SCFOps.td", "def ReduceOp ", "def SCF_ReduceOp "}};

/// Mends what TableGen would reject: the byte-order mark that some editors
/// write, and the names of records that two dialects have.
class MendedFiles : public vfs::ProxyFileSystem {
public:
  MendedFiles() : ProxyFileSystem(vfs::getRealFileSystem()) {}

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &path) override {
    auto file = ProxyFileSystem::openFileForRead(path);
    if (!file)
      return file.getError();
    return std::unique_ptr<vfs::File>(std::make_unique<File>(std::move(*file)));
  }

private:
  struct File : vfs::File {
    explicit File(std::unique_ptr<vfs::File> file) : file(std::move(file)) {}

    ErrorOr<vfs::Status> status() override { return file->status(); }
    std::error_code close() override { return file->close(); }
    ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &name,
                                                     int64_t size,
                                                     bool terminated,
                                                     bool isVolatile) override {
      auto buffer = file->getBuffer(name, size, terminated, isVolatile);
      StringRef text = buffer ? (*buffer)->getBuffer() : "";
      if (text.consume_front("\xEF\xBB\xBF"))
        return MemoryBuffer::getMemBufferCopy(text, name);
      for (const auto &[source, from, to] : renamedRecords)
        if (sys::path::filename(name.str()) == source)
          if (auto [before, after] = text.split(from); !after.empty())
            return MemoryBuffer::getMemBufferCopy((before + to + after).str(),
                                                  name);
      return buffer;
    }

    std::unique_ptr<vfs::File> file;
  };
};

} // namespace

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

LogicalResult upraise::tblgen::parseRuleFile(StringRef path,
                                             ArrayRef<std::string> includeDirs,
                                             RecordKeeper &records) {
  auto files = makeIntrusiveRefCnt<MendedFiles>();
  auto buffer =
      path == "-" ? MemoryBuffer::getSTDIN() : files->getBufferForFile(path);
  if (!buffer) {
    errs() << path << ": error: cannot read it: " << buffer.getError().message()
           << '\n';
    return failure();
  }
  std::vector<std::string> directories = includeDirs;
  append_range(directories, standardIncludeDirs());
  if (sys::path::has_parent_path(path))
    directories.insert(directories.begin(), sys::path::parent_path(path).str());

  SourceMgr sources(files);
  sources.setIncludeDirs(directories);
  sources.AddNewSourceBuffer(std::move(*buffer), SMLoc());
  ErrorsPrinted = 0;
  bool hasErrors = TableGenParseFile(sources, records);
  SrcMgr = std::move(sources);
  return failure(hasErrors || ErrorsPrinted > 0);
}

std::vector<std::string> upraise::tblgen::parsedFiles() {
  std::vector<std::string> paths;
  for (unsigned id = 1; id <= SrcMgr.getNumBuffers(); ++id) {
    SmallString<128> path(SrcMgr.getMemoryBuffer(id)->getBufferIdentifier());
    if (!sys::fs::make_absolute(path) && !is_contained(paths, path))
      paths.push_back(path.str().str());
  }
  return paths;
}
