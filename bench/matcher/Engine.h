// What the benchmark needs of an engine. Each engine that is compiled from
// rules is a library that starts with this header, and defines makeEngine.

#ifndef UPRAISE_BENCH_MATCHER_ENGINE_H
#define UPRAISE_BENCH_MATCHER_ENGINE_H

#include "upraise/Match/Combinators.h"
#include "upraise/Match/RuleSet.h"
#include "upraise/Match/SsaView.h"

constexpr int noRule = -1;

class Engine {
public:
  virtual ~Engine() = default;
  /// Writes the rule that wins at each op of `scope`, and changes no IR.
  virtual void sweep(mlir::Operation *scope, int *winners) = 0;
};

/// Patterns call this in place of rewriting.
mlir::Value found(int rule, mlir::Value result);
Engine *makePatternEngine(mlir::RewritePatternSet &&patterns);

/// Lets a view keep what it learns about the IR, as Upraise's driver does
/// between two rewrites.
void promiseNoChange(upraise::ElementView &view);
inline void promiseNoChange(upraise::SsaView &) {}

/// Calls the rules as Upraise's driver does.
template <typename View>
class RuleSetEngine : public Engine {
public:
  explicit RuleSetEngine(upraise::RuleSet<View> set) : set(std::move(set)) {}

  void sweep(mlir::Operation *scope, int *winners) override {
    sweepWith(scope, winners, set.match);
  }

protected:
  template <typename Matcher>
  void sweepWith(mlir::Operation *scope, int *winners, const Matcher &matcher) {
    upraise::RuleFilter filter;
    upraise::Match match(set.rules, filter);
    View view;
    promiseNoChange(view);
    scope->walk([&](mlir::Operation *op) {
      match.reset();
      matcher(view, op, match);
      *winners++ = match ? int(match.rule()) : noRule;
    });
  }

private:
  upraise::RuleSet<View> set;
};

template <typename Rules, typename View>
struct DagEngine : RuleSetEngine<View> {
  DagEngine()
      : RuleSetEngine<View>(upraise::RuleSet<View>::template of<Rules>()) {}

  /// The library has made its own as it loaded. This one is for the clock.
  typename Rules::Kinds kinds;

  void sweep(mlir::Operation *scope, int *winners) override {
    this->sweepWith(scope, winners, [](auto &view, auto *op, auto &match) {
      Rules::match(view, op, match);
    });
  }
};

class CombinatorEngine : public Engine {
public:
  template <typename Pattern>
  void add(const Pattern &pattern, int rule) {
    matcher.add(pattern, Note{&winner, rule});
  }

  void sweep(mlir::Operation *scope, int *winners) override {
    scope->walk([&](mlir::Operation *op) {
      *winners++ = matcher(op) ? winner : noRule;
    });
  }

  upraise::m::Capture names[2];

private:
  struct Note {
    int *winner, rule;
    void operator()(mlir::Operation *) const { *winner = rule; }
  };

  upraise::m::Matcher matcher;
  int winner = noRule;
};

#endif // UPRAISE_BENCH_MATCHER_ENGINE_H
