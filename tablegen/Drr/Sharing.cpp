// How patterns share a DAG, and yet stay patterns of their own.
//
// Drivers order, filter, name and roll back patterns one by one, and tell none
// that they have dropped it. So each pattern stays in the set, behind a gate
// with its name and benefit. The first gate that is tried on an op runs the
// DAG, and the others only look up its answer.

#include "Drr/Emit.h"

const llvm::StringLiteral upraise::tblgen::drr::sharingCode = R"(
// The ranks of the patterns that may match an op. Ranks that share a bit cost
// only time, since each candidate goes on to match by itself.
struct Candidates {
  static constexpr unsigned numWords = 16;
  uint64_t words[numWords];

  void fill(bool all) {
    for (uint64_t &word : words)
      word = all ? ~uint64_t(0) : 0;
  }
  void add(unsigned rank) {
    words[rank / 64 % numWords] |= uint64_t(1) << rank % 64;
  }
  bool has(unsigned rank) const {
    return words[rank / 64 % numWords] >> rank % 64 & 1;
  }
};

using Dag = void (*)(::mlir::Operation *, Candidates &);
// One for each root op. Each pattern set has a copy, which tells it from others.
using Dags = ::std::shared_ptr<const ::std::vector<Dag>>;

class Gate final : public ::mlir::RewritePattern {
public:
  Gate(::mlir::RewritePattern *pattern, const Dags &dags, unsigned root,
       unsigned rank)
      : RewritePattern(*pattern), dag(&(*dags)[root]), rank(rank), dags(dags),
        pattern(pattern) {}

  ::llvm::LogicalResult
  matchAndRewrite(::mlir::Operation *op,
                  ::mlir::PatternRewriter &rewriter) const override {
    static thread_local Visit visit;
    if (visit.op != op || visit.dag != dag || rank <= visit.lastRank)
      restart(visit, op, rewriter);
    visit.lastRank = rank;
    if (!visit.candidates.has(rank) ||
        ::mlir::failed(pattern->matchAndRewrite(op, rewriter)))
      return ::mlir::failure();
    visit.op = nullptr;
    return ::mlir::success();
  }

private:
  // A driver tries patterns on an op in the order of their ranks, and starts
  // over after any change. So the DAG's answer holds while the ranks rise.
  struct Visit {
    ::mlir::Operation *op;
    const Dag *dag;
    unsigned firstRank, lastRank;
    Candidates candidates;
  };

  LLVM_ATTRIBUTE_NOINLINE void
  restart(Visit &visit, ::mlir::Operation *op,
          ::mlir::PatternRewriter &rewriter) const {
    // A driver with an order of its own gives no sign that it has started over.
    if (visit.op == op && visit.dag == dag && rank != visit.firstRank)
      return visit.candidates.fill(true);
    // No later set may get the address by which this one is known.
    static thread_local Dags visited;
    if (visited != dags)
      visited = dags;
    visit.op = op;
    visit.dag = dag;
    visit.firstRank = rank;
    // A conversion may undo a change between two patterns.
    bool triesAll = rewriter.canRecoverFromRewriteFailure();
#ifdef LLVM_DEBUG
    // Only the pattern itself can say why it does not match.
    triesAll |= ::llvm::DebugFlag;
#endif
    visit.candidates.fill(triesAll);
    if (!triesAll)
      (*dag)(op, visit.candidates);
  }

  const Dag *dag;
  unsigned rank;
  Dags dags;
  ::std::unique_ptr<::mlir::RewritePattern> pattern;
};

// Takes over `pattern`.
LLVM_ATTRIBUTE_NOINLINE void
add(::mlir::RewritePatternSet &patterns, ::mlir::RewritePattern *pattern,
    ::llvm::StringRef name, const Dags &dags, unsigned root, unsigned rank) {
  pattern->setDebugName(name);
  patterns.add(::std::unique_ptr<::mlir::RewritePattern>(
      new Gate(pattern, dags, root, rank)));
}

[[maybe_unused]] ::mlir::TypeID kindOf(::mlir::Operation *op) {
  return op ? op->getName().getTypeID() : ::mlir::TypeID();
}

[[maybe_unused]] uint64_t bitsOf(::mlir::Attribute number) {
  if (auto integer = ::llvm::dyn_cast_if_present<::mlir::IntegerAttr>(number))
    return integer.getValue().getLimitedValue();
  if (auto real = ::llvm::dyn_cast_if_present<::mlir::FloatAttr>(number))
    return real.getValue().bitcastToAPInt().getLimitedValue();
  return 0;
}
)";
