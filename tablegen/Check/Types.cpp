// Finds integers where floats are needed, and the reverse.

#include "Check/Check.h"
#include "Normalize/Passes.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

static StringRef describe(unsigned types) {
  return types == Floats     ? "a float"
         : types == Integers ? "an integer"
                             : "another type";
}

namespace {

struct TypeCheck {
  const Origin &origin;
  /// What is known of each name so far.
  std::map<std::string, unsigned> names = {};

  /// The types that `node` can have as `user`, which needs one of `needed`.
  FailureOr<unsigned> check(const Node &node, unsigned needed,
                            const Twine &user);
  FailureOr<unsigned> own(const Node &node, unsigned needed, const Twine &user);
};

} // namespace

FailureOr<unsigned> TypeCheck::own(const Node &node, unsigned needed,
                                   const Twine &user) {
  switch (node.kind) {
  case Kind::Literal:
    return node.literal.isInteger ? Floats | Integers : unsigned(Floats);
  case Kind::Op:
    for (auto [child, argument] : pairArguments(node).matched)
      if (!argument->isAttribute() &&
          failed(check(*child, argument->types,
                       "operand '" + argument->name + "' of '" + node.op->name +
                           "'")))
        return failure();
    return node.op->resultTypes.size() == 1 ? node.op->resultTypes[0]
                                            : unsigned(AnyType);
  case Kind::Product:
  case Kind::Sum:
  case Kind::Bitwise: {
    Parts parts;
    collectParts(node, parts);
    for (const Node *part : make_first_range(parts))
      if (failed(check(*part, node.types, "a part of '" + node.text + "'")))
        return failure();
    return node.types;
  }
  case Kind::OneOf: {
    unsigned types = 0;
    for (const Node &child : node.children) {
      // A mask that the rule compiler has added does not match floats.
      if (child.isImplied)
        continue;
      FailureOr<unsigned> alternative =
          TypeCheck(*this).check(child, AnyType, user);
      if (failed(alternative))
        return failure();
      types |= *alternative;
    }
    return types;
  }
  case Kind::With:
  case Kind::Without:
    return check(node.children.back(), needed, user);
  case Kind::Then:
    if (failed(check(node.children[2], AnyType, user)))
      return failure();
    [[fallthrough]];
  case Kind::Where:
  case Kind::Same:
    return check(node.children[0], needed, user);
  default:
    for (const Node &child : node.children)
      if (failed(check(child, AnyType, user)))
        return failure();
    return unsigned(AnyType);
  }
}

FailureOr<unsigned> TypeCheck::check(const Node &node, unsigned needed,
                                     const Twine &user) {
  FailureOr<unsigned> types = own(node, needed, user);
  if (failed(types))
    return failure();
  if (auto known = names.find(node.name); known != names.end())
    *types &= known->second;
  if ((*types & needed) == 0)
    return origin.error(node, "type clash: " + user + " must be " +
                                  describe(needed) + ", but " + node.str() +
                                  " is " + describe(*types));
  if (!node.name.empty())
    names[node.name] = *types & needed;
  return *types & needed;
}

static void checkResultCount(const NormalRule &rule) {
  const Node &result = rule.inlined.result;
  size_t given = result.is(Kind::Results)      ? result.children.size()
                 : result.is(Kind::Recurrence) ? result.children.size() - 1
                 : result.is(Kind::Op)         ? result.op->resultTypes.size()
                                               : 1;
  for (const Sequence &variant : rule.variants) {
    const Op &root = *variant.steps.front().op;
    if (!root.hasVariadicResults && root.resultTypes.size() != given)
      return (void)rule.source->origin.error(
          result, "'" + root.name + "' has " + Twine(root.resultTypes.size()) +
                      " result(s), but is replaced with " + Twine(given));
  }
}

void upraise::tblgen::checkTypes(const std::vector<NormalRule> &rules) {
  for (const NormalRule &rule : rules) {
    TypeCheck check{rule.source->origin};
    FailureOr<unsigned> root =
        check.check(rule.inlined.pattern, AnyType, "the root");
    if (succeeded(root) && !rule.source->isMatchOnly &&
        succeeded(check.check(rule.inlined.result, *root,
                              "the result, like the root,")))
      checkResultCount(rule);
  }
}
