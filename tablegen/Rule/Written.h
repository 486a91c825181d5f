// The text of a definition. TableGen keeps no place for a dag, so the reader
// finds each one there.

#ifndef UPRAISE_TABLEGEN_RULE_WRITTEN_H
#define UPRAISE_TABLEGEN_RULE_WRITTEN_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <deque>
#include <vector>

namespace upraise::tblgen {

/// The length of the comment, string or code block that `text` starts with, or
/// 0.
size_t opaqueLength(llvm::StringRef text);

/// The identifier that `text` starts with.
llvm::StringRef leadingName(llvm::StringRef text);

/// The same, with its template arguments if it has any.
llvm::StringRef leadingInstance(llvm::StringRef text);

/// `text` up to the end of the def or class that it starts in.
llvm::StringRef restOfDefinition(llvm::StringRef text);

/// A dag, or any other argument of one.
struct Written {
  /// From where it starts to the end of the definition.
  llvm::StringRef text;
  /// Empty if it is no dag.
  llvm::StringRef head = {};
  std::vector<const Written *> arguments = {};
  mutable bool isTaken = false;
};

class WrittenDags {
public:
  void add(llvm::StringRef text);
  /// The first that has `arity` and such a head, and has not been taken.
  const Written *find(size_t arity,
                      llvm::function_ref<bool(llvm::StringRef)> isHead) const;

private:
  /// Reads up to the next comma or closing bracket that is not nested.
  void skipValue(llvm::StringRef &text);
  const Written *readValue(llvm::StringRef &text);

  std::deque<Written> all;
};

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_RULE_WRITTEN_H
