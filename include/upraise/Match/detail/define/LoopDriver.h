// What of Driver.h needs Linalg.

#ifndef UPRAISE_MATCH_DETAIL_DEFINE_LOOPDRIVER_H
#define UPRAISE_MATCH_DETAIL_DEFINE_LOOPDRIVER_H

#include "upraise/Match/Driver.h"
#include "upraise/Match/detail/LoopRewrite.h"

// NOLINTBEGIN(misc-definitions-in-headers): see Linkage.h.
namespace upraise {

UPRAISE_DEFINITION const char *whyDeclined(const RuleSet<> &set, unsigned rule,
                                           mlir::Operation *op,
                                           const RuleFilter &filter,
                                           mlir::Operation *scope) {
  if (!detail::LoopRewrite::canBeRoot(op))
    return "the body of a named linalg op is not rewritten";
  ElementView view;
  Match match = Match::only(set.rules, rule);
  set.match(view, op, match);
  if (!match)
    return "the search for it gave up";
  mlir::IRRewriter unused(op->getContext());
  detail::Verdicts verdicts;
  detail::Host host{unused, verdicts, nullptr, nullptr, scope};
  detail::LoopRewrite attempt(view, match.info(), op, host);
  return attempt.objection(set.build(match, attempt.sketch), filter);
}

} // namespace upraise
// NOLINTEND(misc-definitions-in-headers)

#endif // UPRAISE_MATCH_DETAIL_DEFINE_LOOPDRIVER_H
