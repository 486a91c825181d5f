// Writes forms as the plain ops and guards that they stand for.

#include "Normalize/Passes.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

static bool needsStandardOps(const Node &node) {
  return node.is(Kind::Choose) || node.isChain() ||
         (node.is(Kind::Not) && !node.children[0].is(Kind::Guard) &&
          !node.children[0].is(Kind::Not));
}

LogicalResult upraise::tblgen::checkStandardOps(const Rule &rule,
                                                const RuleFile &file) {
  const Node *user = nullptr;
  if (!file.standardOps.count("arith.select") || file.standardGuards.empty())
    for (const Node *side : {&rule.pattern, &rule.result})
      walkPattern(*side, [&](const Node &node) {
        user = !user && needsStandardOps(node) ? &node : user;
      });
  return user ? rule.origin.error(*user,
                                  "'" + user->text + "' needs upraise/Rules.td")
              : success();
}

void upraise::tblgen::collectParts(const Node &chain, Parts &parts) {
  auto collect = [&](auto &self, const Node &node, bool inverted) -> void {
    for (const Node &child : node.children) {
      bool inverts = chain.is(Kind::Product)
                         ? child.is(Kind::Over)
                         : chain.is(Kind::Sum) && child.is(Kind::Minus);
      if (child.name.empty() &&
          (inverts || (child.is(chain.kind) && child.text == chain.text)))
        self(self, child, inverted != inverts);
      else
        parts.emplace_back(&child, inverted);
    }
  };
  collect(collect, chain, false);
}

StringRef upraise::tblgen::linkOf(const Node &chain, bool inverted) {
  if (chain.is(Kind::Bitwise))
    return chain.text == "and"  ? "arith.andi"
           : chain.text == "or" ? "arith.ori"
                                : "arith.xori";
  if (chain.types == Integers)
    return chain.is(Kind::Product) ? "arith.muli"
           : inverted              ? "arith.subi"
                                   : "arith.addi";
  return chain.is(Kind::Product) ? (inverted ? "arith.divf" : "arith.mulf")
                                 : (inverted ? "arith.subf" : "arith.addf");
}

/// From left to right, except that divisors and subtracted terms come last.
static Node spellChain(const Node &chain, const RuleFile &file) {
  Parts parts;
  collectParts(chain, parts);
  std::stable_partition(parts.begin(), parts.end(),
                        [](auto part) { return !part.second; });
  std::optional<Node> whole;
  for (auto [part, inverted] : parts) {
    Node value =
        part->is(Kind::Rest) ? form("constant", part->children) : *part;
    if (!whole && inverted && chain.is(Kind::Sum) && chain.types == Floats) {
      whole = standardOp(file, "arith.negf", {value});
      continue;
    }
    if (!whole && inverted)
      whole = integer(chain.is(Kind::Product));
    whole = whole ? standardOp(file, linkOf(chain, inverted), {*whole, value})
                  : value;
  }
  return std::move(whole).value();
}

static void spellOut(Node &node, const RuleFile &file, bool inPattern,
                     unsigned &names) {
  Node plain;
  if (node.isChain() && (!inPattern || node.types == Integers)) {
    plain = spellChain(node, file);
  } else if (node.is(Kind::Choose)) {
    plain = standardOp(file, "arith.select", std::move(node.children));
  } else if (node.is(Kind::Not)) {
    plain = standardOp(file, "arith.xori",
                       {std::move(node.children[0]), integer(1)});
    if (inPattern)
      plain = guarded(std::move(plain), "_.n" + std::to_string(++names), file,
                      "hasType", text("i1"));
  } else {
    // Guards have a `not` of their own, and attributes their own sums.
    OpArguments arguments =
        node.is(Kind::Op) ? pairArguments(node) : OpArguments();
    for (Node &child : MutableArrayRef(node.children)
                           .take_front(node.is(Kind::Where) ? 1 : ~0U))
      if (!child.is(Kind::Attr) &&
          none_of(arguments.matched, [&](const auto &each) {
            return each.node == &child && each.argument->isAttribute();
          }))
        spellOut(child, file, inPattern, names);
    return;
  }
  plain.loc = node.loc;
  node = withName(std::move(plain), std::string(node.name));
  spellOut(node, file, inPattern, names);
}

void upraise::tblgen::spellOutResult(Node &result, const RuleFile &file) {
  unsigned names = 0;
  spellOut(result, file, /*inPattern=*/false, names);
}

void upraise::tblgen::spellOutPattern(Node &pattern, const RuleFile &file) {
  unsigned names = 0;
  spellOut(pattern, file, /*inPattern=*/true, names);
}

static void guardTypes(Node &node, const RuleFile &file, unsigned &names) {
  for (Node &child : node.children)
    guardTypes(child, file, names);
  if (!node.is(Kind::Op) || node.children.empty() ||
      !node.children.back().is(Kind::TypeOf))
    return;
  Node type = node.children.back().children[0];
  if (!type.is(Kind::Type) && !type.is(Kind::Variable))
    return;
  node.children.pop_back();
  node = guarded(std::move(node), "_.y" + std::to_string(++names), file,
                 type.is(Kind::Type) ? "hasType" : "sameType",
                 type.is(Kind::Type) ? text(type.text) : type);
}

void upraise::tblgen::turnTypesIntoGuards(Node &pattern, const RuleFile &file) {
  unsigned names = 0;
  guardTypes(pattern, file, names);
}
