#include "Rule/Files.h"
#include "Rule/Rule.h"
#include "Rule/Written.h"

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

/// Calls `visit` on the rest of `text` at each name that may be a record's.
static void forEachName(StringRef text, function_ref<void(StringRef)> visit) {
  for (char previous = ' '; !text.empty();) {
    size_t length = opaqueLength(text);
    if (length == 0) {
      length = leadingName(text).size();
      if (length > 0 && !StringRef("$.!").contains(previous))
        visit(text);
    }
    length = std::max<size_t>(length, 1);
    previous = text[length - 1];
    text = text.drop_front(length);
  }
}

/// A name of `length` letters that no other private fragment has, if one is
/// left. Its length keeps all places in the file where they are.
std::string RuleFiles::freshName(size_t length) {
  constexpr StringLiteral digits =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  std::string name(length, '_');
  size_t number = namesOfLength[length]++;
  for (char &digit : drop_begin(name)) {
    digit = digits[number % digits.size()];
    number /= digits.size();
  }
  return number == 0 ? name : "";
}

/// TableGen has one scope for all records, so private ones get other names.
RuleFiles::Buffer
RuleFiles::hidePrivateNames(std::unique_ptr<MemoryBuffer> file) {
  StringRef text = file->getBuffer();
  if (!text.contains("Private"))
    return file;
  StringMap<std::string> names;
  bool followsKeyword = false;
  forEachName(text, [&](StringRef at) {
    StringRef name = leadingName(at);
    StringRef rest = at.drop_front(leadingInstance(at).size()).ltrim();
    StringRef parent = rest.consume_front(":") ? leadingName(rest.ltrim()) : "";
    if (followsKeyword && (parent == "Private" || names.contains(parent)))
      if (std::string fresh = freshName(name.size()); !fresh.empty())
        writtenNames[names[name] = fresh] = name.str();
    followsKeyword = name == "def" || name == "class";
  });
  auto copy = WritableMemoryBuffer::getNewUninitMemBuffer(
      text.size(), file->getBufferIdentifier());
  char *start = copy->getBufferStart();
  llvm::copy(text, start);
  forEachName(text, [&](StringRef at) {
    llvm::copy(names.lookup(leadingName(at)),
               start + (at.data() - text.data()));
  });
  hidden.emplace_back(start, std::move(file));
  return copy;
}

void RuleFiles::showPrivateNames() {
  for (const auto &[start, original] : hidden)
    llvm::copy(original->getBuffer(), start);
  hidden.clear();
}

std::string RuleFiles::asWritten(StringRef text) const {
  std::string result = text.str();
  forEachName(text, [&](StringRef at) {
    llvm::copy(writtenNames.lookup(leadingName(at)),
               result.begin() + (at.data() - text.data()));
  });
  return result;
}

RuleFiles::Buffer RuleFiles::mend(Buffer buffer) {
  if (!buffer)
    return buffer;
  std::string name = (*buffer)->getBufferIdentifier().str();
  auto replace = [&](const Twine &text) {
    *buffer = MemoryBuffer::getMemBufferCopy(text.str(), name);
  };
  *buffer = asUtf8(std::move(*buffer));
  // DRR knows records by their own names.
  StringRef contents = (*buffer)->getBuffer();
  if (std::exchange(isFirst, false) &&
      contents.contains("mlir/IR/PatternBase.td"))
    mendsNames = false;
  mendsNames |= contents.contains("include \"upraise/");
  for (const auto &[source, from, to] : renamedRecords)
    if (mendsNames && sys::path::filename(name) == source)
      if (auto [before, after] = (*buffer)->getBuffer().split(from);
          !after.empty())
        replace(before + to + after);
  refused = refused || !checkBrackets(**buffer) || !checkIncludes();
  if (refused)
    replace("");
  if (!mendsNames)
    return buffer;
  return hidePrivateNames(std::move(*buffer));
}
