// The files that TableGen's parser reads.

#ifndef UPRAISE_TABLEGEN_RULE_FILES_H
#define UPRAISE_TABLEGEN_RULE_FILES_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <map>

namespace upraise::tblgen {

/// `file` in UTF-8 with no byte-order mark, from that or from UTF-16.
std::unique_ptr<llvm::MemoryBuffer>
asUtf8(std::unique_ptr<llvm::MemoryBuffer> file);

/// Mends what TableGen would reject: the encodings that some editors write, and
/// the names that two dialects or two private fragments have. Refuses, with an
/// error, what would overflow its stack.
class RuleFiles : public llvm::vfs::ProxyFileSystem {
public:
  using Buffer = llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>;

  /// Without `mendsNames`, or in a file of DRR, names stay as they are until a
  /// file includes one of ours.
  explicit RuleFiles(bool mendsNames)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()),
        mendsNames(mendsNames) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &path) override;
  /// Once a file is refused, it and all that follow are empty.
  Buffer mend(Buffer buffer);
  bool hasRefused() const { return refused; }
  /// Puts the files' own text back, once they have been parsed.
  void showPrivateNames();
  /// A message of the parser, with private fragments under their own names.
  std::string asWritten(llvm::StringRef text) const;

private:
  Buffer hidePrivateNames(std::unique_ptr<llvm::MemoryBuffer> file);
  std::string freshName(size_t length);

  bool mendsNames, isFirst = true, refused = false;
  std::map<size_t, size_t> namesOfLength;
  llvm::StringMap<std::string> writtenNames;
  std::vector<std::pair<char *, std::unique_ptr<llvm::MemoryBuffer>>> hidden;
};

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_RULE_FILES_H
