// What the driver that runs a rewrite allows and needs.

#ifndef UPRAISE_MATCH_DETAIL_HOST_H
#define UPRAISE_MATCH_DETAIL_HOST_H

#include "upraise/Match/detail/InPlace.h"
#include "upraise/Match/detail/Verdicts.h"

#include "mlir/IR/PatternMatch.h"

namespace upraise::detail {

struct Draft;
class Worklist;

/// Drafts that have passed, by all that they depend on.
using Drafts = llvm::StringMap<std::shared_ptr<Draft>>;

struct Host {
  mlir::RewriterBase &rewriter;
  Verdicts &verdicts;
  Sketch::ConvertType convert = nullptr;
  InPlaceBuilder::Remap remap = nullptr;
  /// If set, dead ops inside it are erased, and it stays. MLIR's drivers leave
  /// a pattern only its root to erase.
  mlir::Operation *scope = nullptr;
  /// If set, keeps named ops that have verified, for the next root like this.
  Drafts *drafts = nullptr;
  bool emitsRemarks = true;
  /// If set, is told when an op only changes its name.
  Worklist *worklist = nullptr;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_HOST_H
