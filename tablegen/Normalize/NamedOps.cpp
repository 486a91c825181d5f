// Makes an op, its raising rule and its expansion from one definition.

#include "Normalize/Passes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

namespace {

/// Turns a pattern into the result that computes the same.
struct Meaning {
  std::map<std::string, Node> values = {};
  std::set<std::string> inProgress = {};
  unsigned numNodes = 0;

  void simplify(Node &node);
  void substitute(Node &node);
};

} // namespace

/// Takes the first of all alternatives, drops guards, and notes what names
/// bind.
void Meaning::simplify(Node &node) {
  if (node.is(Kind::Then)) {
    simplify(node.children[2]);
    values.try_emplace(node.children[1].name, node.children[2]);
  }
  std::string name =
      node.is(Kind::Variable) ? "" : std::exchange(node.name, "");
  if (node.isShell() ||
      is_contained({Kind::OneOf, Kind::Element, Kind::Regrouped}, node.kind)) {
    node = Node(std::move(node.isShell() ? node.inner() : node.children[0]));
    simplify(node);
  } else {
    for (Node &child : node.children)
      simplify(child);
  }
  if (!name.empty())
    values.try_emplace(name, node);
}

void Meaning::substitute(Node &node) {
  if (++numNodes > maxRuleNodes)
    return;
  auto known = node.is(Kind::Variable) ? values.find(node.name) : values.end();
  if (known != values.end() && inProgress.insert(known->first).second) {
    substitute(node = known->second);
    inProgress.erase(known->first);
    return;
  }
  for (Node &child : node.children)
    substitute(child);
}

/// `up.named "name"(operands) {attributes}`, in terms of the parameters.
static LogicalResult makeBody(Fragment &op, const Sorts &sorts,
                              RuleFile &file) {
  Node operands = form("variadic", {});
  std::vector<Node> attributes;
  bool hasAxes = false;
  for (const std::string &name : op.parameters) {
    auto known = sorts.find(name);
    if (known == sorts.end())
      return op.origin.error("its definition does not use $" + name);
    Sort sort = known->second.sort;
    if (sort == Sort::Value) {
      operands.children.push_back(variable(name));
    } else if (sort == Sort::Axes && !std::exchange(hasAxes, true)) {
      attributes.push_back(form("attr", {text("axes"), variable(name)}));
    } else if (sort == Sort::Attribute &&
               !is_contained({"name", "axes", "operand_maps"}, name)) {
      OpArgument &argument =
          file.parameters.emplace_back(OpArgument{name, "", sort});
      argument.presence = OpArgument::Presence::Optional;
      argument.cppAttribute = "::mlir::Attribute";
      argument.numberFormat = "f64";
      attributes.emplace_back(form("attr", {text(name), variable(name)}))
          .argument = &argument;
    } else {
      return op.origin.error(
          "$" + name + " cannot be a parameter: " +
          (sort == Sort::Axes        ? "a named op has at most one set of axes"
           : sort == Sort::Attribute ? "the op has an attribute of that name"
                                     : "a parameter is a value, a number or a "
                                       "set of axes"));
    }
  }
  if (!op.signature.empty()) {
    OpArgument &argument = file.parameters.emplace_back(
        OpArgument{"c_signature", "", Sort::Attribute});
    argument.presence = OpArgument::Presence::Optional;
    argument.cppAttribute = "::mlir::StringAttr";
    argument.isString = true;
    attributes
        .emplace_back(form("attr", {text(argument.name), text(op.signature)}))
        .argument = &argument;
  }
  attributes.insert(attributes.begin(), {text(op.opName), operands});
  op.body = standardOp(file, "up.named", std::move(attributes));
  return success();
}

/// Refuses what the op could be raised from, but not be expanded to again.
static LogicalResult checkExpandable(const Node &definition,
                                     const Fragment &op) {
  LogicalResult result = success();
  walkPattern(definition, [&](const Node &node) {
    if (succeeded(result) && node.is(Kind::Without) &&
        is_contained(op.parameters, node.children[0].name))
      result = op.origin.error(node, "a parameter of a named op cannot be "
                                     "absent; define a second op without it");
  });
  return result;
}

static LogicalResult checkCFunction(const Fragment &op, const Sorts &sorts) {
  if (op.signature.empty())
    return success();
  const Origin &origin = op.origin;
  if (isDigit(op.opName[0]) ||
      !all_of(op.opName, [](char c) { return isAlnum(c) || c == '_'; }))
    return origin.error("'" + op.opName + "' is no name in C");
  std::map<Sort, size_t> count;
  for (const std::string &name : op.parameters)
    ++count[sorts.at(name).sort];
  if (count[Sort::Attribute] > 0)
    return origin.error("a C function takes only tensors; match a constant as "
                        "a value, with a type like f32[]");
  SmallVector<StringRef> terms;
  for (StringRef rest : drop_begin(split(op.signature, '[')))
    terms.push_back(rest.split(']').first);
  StringRef result = terms.back();
  if (terms.size() - 1 != count[Sort::Value])
    return origin.error("its signature has " + Twine(terms.size() - 1) +
                        " operand(s), but it has " + Twine(count[Sort::Value]));
  std::set<char> summed;
  for (StringRef term : terms) {
    for (char letter : term) {
      if (term.count(letter) > 1)
        return origin.error("'" + term + "' has a letter twice");
      if (!result.contains(letter))
        summed.insert(letter);
    }
  }
  if (count_if(result, isUpper) > 1)
    return origin.error("its result may have only one capital");
  if (summed.size() > count[Sort::Axes])
    return origin.error("only one letter may be missing from its result, and "
                        "that needs a set of axes among the parameters");
  return success();
}

static LogicalResult define(Rule &raising, RuleFile &file) {
  Fragment &op = *raising.defines;
  Node use;
  use.kind = Kind::Fragment;
  use.text = op.origin.name;
  use.fragment = &op;
  transform(op.parameters, std::back_inserter(use.children), variable);

  raising.pattern = op.meaning;
  Rule draft = raising;
  draft.result = form("results", {});
  draft.isExact = false;
  Sorts sorts;
  if (failed(inlineFragments(draft, NamedOps::AsMeanings)) ||
      failed(inferSorts(draft, sorts)) ||
      failed(checkExpandable(draft.pattern, op)) ||
      failed(makeBody(op, sorts, file)) || failed(checkCFunction(op, sorts)))
    return failure();
  inferClasses(draft);
  raising.isExact &= !findInexact(draft.pattern);
  raising.result = use;

  Meaning meaning;
  meaning.simplify(draft.pattern);
  for (const std::string &name : op.parameters)
    meaning.values.erase(name);
  meaning.substitute(draft.pattern);
  if (meaning.numNodes > maxRuleNodes)
    return op.origin.error("its definition has more than " +
                           Twine(maxRuleNodes) +
                           " nodes once its names are spelled out");
  op.meaning = std::move(draft.pattern);
  if (op.meaning.is(Kind::Recurrence) && op.meaning.children.size() > 2)
    return op.origin.error(op.meaning, "a named op has one result, but this "
                                       "recurrence has one for each carry");
  Counts names;
  countNames(op.meaning, names);
  walkPattern(op.meaning, [&](const Node &node) {
    if (node.is(Kind::Carry))
      names.erase(node.children[0].name);
  });
  const Node *stray = nullptr;
  walkPattern(op.meaning, [&](const Node &node) {
    if (!stray && names.count(node.name) &&
        !is_contained(op.parameters, node.name))
      stray = &node;
  });
  if (stray)
    return op.origin.error(*stray, "its definition uses " +
                                       displayName(stray->name) +
                                       ", which is no parameter");

  Rule &expansion = file.definitions.emplace_back(raising);
  expansion.defines = nullptr;
  expansion.isExact = true;
  expansion.priority = 0;
  expansion.pattern = use;
  expansion.result = op.meaning;
  return success();
}

void upraise::tblgen::defineNamedOps(RuleFile &file) {
  std::map<std::string, const Origin *> defined;
  std::set<const Fragment *> faulty;
  auto isFaulty = [&](const Rule &rule) {
    bool usesFaulty = rule.defines && faulty.count(rule.defines);
    auto check = [&](const Node &node) {
      usesFaulty |= faulty.count(node.fragment);
    };
    for (const Node *side :
         {&rule.pattern, &rule.result,
          rule.defines ? &rule.defines->meaning : &rule.result}) {
      walkPattern(*side, check);
      for (const Fragment *fragment : fragmentsIn(side))
        walkPattern(fragment->body, check);
    }
    return usesFaulty;
  };
  for (Rule &rule : file.rules) {
    if (!rule.defines)
      continue;
    auto [other, isNew] =
        defined.try_emplace(rule.defines->opName, &rule.defines->origin);
    if (!isNew) {
      (void)rule.origin.error("another op is called '" + other->first + "'");
      other->second->note("'" + other->second->name + "' is defined here");
    }
    if (!isNew || isFaulty(rule) || failed(define(rule, file)))
      faulty.insert(rule.defines);
  }
  if (!faulty.empty())
    erase_if(file.rules, isFaulty);
}
