// Makes the nodes that the rule compiler adds to a rule.

#ifndef UPRAISE_TABLEGEN_NORMALIZE_NODES_H
#define UPRAISE_TABLEGEN_NORMALIZE_NODES_H

#include "Rule/Rule.h"

namespace upraise::tblgen {

/// How often each name occurs.
using Counts = std::map<std::string, unsigned>;
void countNames(const Node &node, Counts &counts);

Node variable(std::string name);
Node integer(int64_t value);
Node text(std::string value);
/// The form `name`, in the place of its first child that has one.
Node form(llvm::StringRef name, std::vector<Node> children);
/// One of the standard ops of `file`, by its name in MLIR.
Node standardOp(const RuleFile &file, llvm::StringRef name,
                std::vector<Node> children);
/// `pattern`, if the standard guard `name` holds of its value and `other`.
Node guarded(Node pattern, const std::string &freshName, const RuleFile &file,
             llvm::StringRef name, Node other);

/// `first`, and then `second` against the value that `name` is bound to.
Node then(Node first, const std::string &name, Node second);
/// `node`, with its value bound to `name` as well.
Node withName(Node node, const std::string &name);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_NORMALIZE_NODES_H
