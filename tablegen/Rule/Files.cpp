#include "Rule/Files.h"
#include "Rule/Rule.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;
using namespace upraise::tblgen;

/// Above a rule's own limit, whose error says more.
constexpr unsigned maxBrackets = 2 * maxRuleNesting, maxIncludes = 64;

/// A file, a definition in it, and what that becomes.
constexpr StringLiteral renamedRecords[][3] = {
    {"LinalgNamedStructuredOps.yamlgen.td", "def SelectOp ",
     "def Linalg_SelectOp "},
    {"SCFOps.td", "def ReduceOp ", "def SCF_ReduceOp "}};

namespace {

struct MendedFile : vfs::File {
  MendedFile(RuleFiles &files, std::unique_ptr<vfs::File> file)
      : files(files), file(std::move(file)) {}

  ErrorOr<vfs::Status> status() override { return file->status(); }
  std::error_code close() override { return file->close(); }
  RuleFiles::Buffer getBuffer(const Twine &name, int64_t size, bool terminated,
                              bool isVolatile) override {
    return files.mend(file->getBuffer(name, size, terminated, isVolatile));
  }

  RuleFiles &files;
  std::unique_ptr<vfs::File> file;
};

} // namespace

/// Where the comment, string or code block that `text` starts with ends, or 0.
static size_t opaqueLength(StringRef text) {
  auto through = [&](StringRef end) {
    return std::min(text.find(end, 2), text.size() - end.size()) + end.size();
  };
  if (text.starts_with("//"))
    return std::min(text.find_first_of("\r\n"), text.size());
  if (text.starts_with("/*"))
    return through("*/");
  if (text.starts_with("[{"))
    return through("}]");
  if (!text.starts_with("\""))
    return 0;
  size_t end = 1;
  while (end < text.size() && text[end] != '"')
    end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

static bool checkBrackets(const MemoryBuffer &buffer) {
  unsigned open = 0;
  for (StringRef rest = buffer.getBuffer(); !rest.empty();) {
    char next = rest.front();
    size_t opaque =
        next == '/' || next == '[' || next == '"' ? opaqueLength(rest) : 0;
    if (opaque == 0 &&
        (next == '(' || next == '[' || next == '{' || next == '<'))
      ++open;
    else if (open > 0 &&
             (next == ')' || next == ']' || next == '}' || next == '>'))
      --open;
    if (open > maxBrackets) {
      StringRef before = buffer.getBuffer().drop_back(rest.size());
      errs() << buffer.getBufferIdentifier() << ':' << before.count('\n') + 1
             << ':' << before.size() - before.rfind('\n')
             << ": error: brackets are nested more than " << maxBrackets
             << " deep\n";
      return false;
    }
    rest = rest.drop_front(std::max<size_t>(opaque, 1));
  }
  return true;
}

/// Looks at the includes that led to the file that the parser opened last.
static bool checkIncludes() {
  unsigned file = SrcMgr.getNumBuffers();
  // Finding a file's parent takes a search, so this is not done each time.
  if (file == 0 || file % maxIncludes != 0)
    return true;
  for (unsigned depth = 0; depth < maxIncludes; ++depth) {
    SMLoc include = SrcMgr.getParentIncludeLoc(file);
    if (!include.isValid())
      return true;
    file = SrcMgr.FindBufferContainingLoc(include);
  }
  PrintError(SrcMgr.getParentIncludeLoc(SrcMgr.getNumBuffers()),
             "includes are nested more than " + Twine(maxIncludes) +
                 " deep; does a file include itself?");
  return false;
}

std::unique_ptr<MemoryBuffer>
upraise::tblgen::asUtf8(std::unique_ptr<MemoryBuffer> file) {
  StringRef bytes = file->getBuffer(), name = file->getBufferIdentifier();
  ArrayRef<char> units(bytes.data(), bytes.size());
  if (std::string text;
      hasUTF16ByteOrderMark(units) && convertUTF16ToUTF8String(units, text))
    return MemoryBuffer::getMemBufferCopy(text, name);
  if (bytes.consume_front("\xEF\xBB\xBF"))
    return MemoryBuffer::getMemBufferCopy(bytes, name);
  return file;
}

ErrorOr<std::unique_ptr<vfs::File>>
RuleFiles::openFileForRead(const Twine &path) {
  auto file = ProxyFileSystem::openFileForRead(path);
  if (!file)
    return file.getError();
  return std::unique_ptr<vfs::File>(
      std::make_unique<MendedFile>(*this, std::move(*file)));
}

RuleFiles::Buffer RuleFiles::mend(Buffer buffer) {
  if (!buffer)
    return buffer;
  std::string name = (*buffer)->getBufferIdentifier().str();
  auto replace = [&](const Twine &text) {
    *buffer = MemoryBuffer::getMemBufferCopy(text.str(), name);
  };
  *buffer = asUtf8(std::move(*buffer));
  for (const auto &[source, from, to] : renamedRecords)
    if (sys::path::filename(name) == source)
      if (auto [before, after] = (*buffer)->getBuffer().split(from);
          !after.empty())
        replace(before + to + after);
  refused = refused || !checkBrackets(**buffer) || !checkIncludes();
  if (refused)
    replace("");
  return buffer;
}
