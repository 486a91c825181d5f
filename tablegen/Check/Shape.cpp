// From a rule's nodes to shapes.

#include "Check/Shape.h"
#include "Normalize/Passes.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

constexpr size_t maxInstances = 128, maxShapeSize = 10000;

namespace {

/// An instance, and the equations that its names still have to satisfy.
struct Draft {
  Shape shape;
  std::vector<Shape> guards = {};
  std::vector<Shape> left = {}, right = {};

  void equate(Shape a, Shape b) {
    left.push_back(std::move(a));
    right.push_back(std::move(b));
  }
};
using Drafts = std::vector<Draft>;

class Shaper {
public:
  Shaper(const std::string &prefix, bool inPattern)
      : prefix(prefix), inPattern(inPattern) {}

  Drafts draftsOf(const Node &node);
  bool isComplete = true;

private:
  Shape variable(const std::string &name) const {
    return {prefix + name, {}, true};
  }
  Drafts anything() { return {{variable("?" + std::to_string(++wildcards))}}; }
  Drafts combine(Shape head, const std::vector<Drafts> &children);
  Drafts ofOp(const Node &node);
  Drafts ofForm(const Node &node);

  std::string prefix;
  bool inPattern;
  unsigned wildcards = 0;
};

} // namespace

/// `head`, with each choice of one draft for each child.
Drafts Shaper::combine(Shape head, const std::vector<Drafts> &children) {
  Drafts drafts{{std::move(head)}};
  for (const Drafts &choices : children) {
    Drafts extended;
    for (const Draft &draft : drafts) {
      for (const Draft &choice : choices) {
        if (extended.size() == maxInstances) {
          isComplete = false;
          break;
        }
        Draft &next = extended.emplace_back(draft);
        next.shape.children.push_back(choice.shape);
        append_range(next.guards, choice.guards);
        append_range(next.left, choice.left);
        append_range(next.right, choice.right);
      }
    }
    drafts = std::move(extended);
  }
  return drafts;
}

Drafts Shaper::ofOp(const Node &node) {
  OpArguments arguments = pairArguments(node);
  std::vector<Drafts> parts, operands;
  const Drafts absent{{{"absent"}}};
  for (const auto *list : {&node.op->arguments, &node.op->namedAttributes}) {
    for (const OpArgument &argument : *list) {
      const Node *given = arguments.given(argument);
      bool isFree =
          inPattern && (arguments.rest ||
                        argument.presence == OpArgument::Presence::Ignored);
      (argument.isAttribute() ? parts : operands)
          .push_back(given    ? draftsOf(*given)
                     : isFree ? anything()
                              : absent);
    }
  }
  for (const Node &child : node.children)
    if (child.argument)
      parts.push_back(draftsOf(child.children[1]));
  if (node.op->hasRegions)
    parts.push_back(arguments.yields ? draftsOf(*arguments.yields)
                                     : anything());
  if (!arguments.rest)
    parts.push_back(
        combine({"operands", {}, false, node.op->isCommutative}, operands));
  else
    parts.push_back(arguments.rest->is(Kind::Etc) ? anything()
                                                  : draftsOf(*arguments.rest));
  return combine({node.op->name}, parts);
}

Drafts Shaper::ofForm(const Node &node) {
  // What is inside these is not rewritten again, or is not known.
  if (!inPattern && is_contained({Kind::Group, Kind::Wrap, Kind::Kernel,
                                  Kind::Hook, Kind::AsNamed, Kind::Call},
                                 node.kind))
    return {{{node.text}}};
  std::vector<Drafts> children;
  children.reserve(node.children.size());
  for (const Node &child : node.children)
    children.push_back(draftsOf(child));
  if (node.is(Kind::OneOf)) {
    Drafts all;
    for (const Drafts &alternative : children)
      append_range(all, alternative);
    return all;
  }
  bool isFlat = node.isChain();
  // With the indexing in the label, most rules on linalg ops never meet.
  std::string detail = node.is(Kind::Structured) ? node.children[0].text
                       : isFlat && node.types == Integers ? "s of integers"
                       : node.op                          ? node.op->name
                                                          : "";
  Drafts drafts = combine({node.text + detail, {}, false, isFlat}, children);
  for (Draft &draft : drafts) {
    std::vector<Shape> parts = draft.shape.children;
    if (node.is(Kind::Where))
      append_range(draft.guards, drop_begin(parts));
    if (node.is(Kind::With))
      draft.equate(parts[0], parts[1]);
    if (node.is(Kind::Then))
      draft.equate(parts[1], parts[2]);
    if (node.is(Kind::Where) || node.is(Kind::Then) || node.is(Kind::Same))
      draft.shape = parts.front();
    if (node.is(Kind::With) || node.is(Kind::Without))
      draft.shape = parts.back();
  }
  return drafts;
}

Drafts Shaper::draftsOf(const Node &node) {
  if (node.is(Kind::Variable))
    return {{variable(node.name)}};
  Drafts drafts;
  if (node.is(Kind::Literal))
    drafts = {{{formatv("{0:e17}~{1:e3}",
                        std::strtod(node.literal.text.c_str(), nullptr),
                        node.literal.tolerance)}}};
  else if (node.isLimit()) // Its name may be that of an op that it is inside
                           // of.
    drafts = {{{node.text}}};
  else if (node.is(Kind::String))
    drafts = {{{node.str()}}};
  else
    drafts = node.is(Kind::Op) ? ofOp(node) : ofForm(node);
  if (!node.name.empty())
    for (Draft &draft : drafts)
      draft.equate(variable(node.name), draft.shape);
  return drafts;
}

/// Whether `shape` is within `budget` once each name is spelled out. Shared
/// values can make that exponential in the size of the rule.
static bool fits(const Shape &shape, const Draft &draft,
                 std::set<size_t> &entered, size_t &budget) {
  if (budget == 0)
    return false;
  --budget;
  size_t equation = shape.isVariable
                        ? find(draft.left, shape) - draft.left.begin()
                        : draft.left.size();
  if (equation == draft.left.size() || !entered.insert(equation).second)
    return all_of(shape.children, [&](const Shape &child) {
      return fits(child, draft, entered, budget);
    });
  bool isSmall = fits(draft.right[equation], draft, entered, budget);
  entered.erase(equation);
  return isSmall;
}

Instances upraise::tblgen::instancesOf(const Node &pattern,
                                       const std::string &prefix) {
  Shaper shaper(prefix, /*inPattern=*/true);
  Instances instances;
  for (const Draft &draft : shaper.draftsOf(pattern)) {
    std::set<size_t> entered;
    size_t budget = maxShapeSize;
    instances.isComplete &=
        fits(draft.shape, draft, entered, budget) &&
        unify({"", draft.left}, {"", draft.right},
              [&](const Substitution &names) {
                Instance &instance = instances.list.emplace_back();
                instance.shape = substitute(draft.shape, names);
                for (const Shape &guard : draft.guards)
                  instance.guards.push_back(substitute(guard, names));
                instance.names = names;
                return true;
              });
  }
  instances.isComplete &= shaper.isComplete;
  return instances;
}

Shape upraise::tblgen::shapeOfResult(const Node &result,
                                     const std::string &prefix) {
  return Shaper(prefix, /*inPattern=*/false).draftsOf(result).front().shape;
}
