// The files that TableGen's parser reads.

#ifndef UPRAISE_TABLEGEN_RULE_FILES_H
#define UPRAISE_TABLEGEN_RULE_FILES_H

#include "llvm/Support/VirtualFileSystem.h"

namespace upraise::tblgen {

/// `file` in UTF-8 with no byte-order mark, from that or from UTF-16.
std::unique_ptr<llvm::MemoryBuffer>
asUtf8(std::unique_ptr<llvm::MemoryBuffer> file);

/// Mends what TableGen would reject: the encodings that some editors write, and
/// the names of records that two dialects have. Refuses, with an error, what
/// would overflow its stack.
class RuleFiles : public llvm::vfs::ProxyFileSystem {
public:
  using Buffer = llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>;

  RuleFiles() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &path) override;
  /// Once a file is refused, it and all that follow are empty.
  Buffer mend(Buffer buffer);
  bool hasRefused() const { return refused; }

private:
  bool refused = false;
};

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_RULE_FILES_H
