// What the driver that runs a rewrite allows and needs.

#ifndef UPRAISE_MATCH_DETAIL_HOST_H
#define UPRAISE_MATCH_DETAIL_HOST_H

#include "upraise/Match/detail/InPlace.h"
#include "upraise/Match/detail/Verdicts.h"

#include "mlir/IR/PatternMatch.h"

namespace upraise::detail {

struct Draft;
/// Drafts that have passed, by name, maps, attributes and types.
using Drafts = llvm::DenseMap<std::tuple<mlir::OperationName, mlir::Attribute,
                                         mlir::Attribute, mlir::Type>,
                              std::shared_ptr<Draft>>;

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
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_HOST_H
