// The forms for a linalg op as a whole: `structured` and `asNamed`.

#include "Normalize/PatternBuilder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

/// The matcher keeps two bits for each in one word.
constexpr size_t maxOperands = 32;

static Op wildcard(std::string name, const std::string &cppClass) {
  Op any;
  any.name = std::move(name);
  any.isWildcard = true;
  any.cppClass = "::upraise::" + cppClass;
  any.header = "upraise/Match/detail/StructuredSteps.h";
  any.cppDialect = "::mlir::linalg::LinalgDialect";
  any.hasVariadicResults = any.hasRegions = true;
  return any;
}

const Op &upraise::tblgen::anyStructuredOp() {
  static const Op op = wildcard("linalg.*", "StructuredOp");
  return op;
}

const Op &upraise::tblgen::anyRenamableOp() {
  static const Op op = wildcard("linalg.unnamed", "RenamableOp");
  return op;
}

/// What stands between the indexing and the body.
static ArrayRef<Node> operandsOf(const Node &form) {
  return ArrayRef(form.children).drop_front().drop_back();
}

static bool isSubscripts(StringRef text) {
  // Groups have no fixed width, so the place of a 1 among them would be open.
  return Regex(R"(^(\*|\{([a-zA-Z]|\([a-zA-Z]\+[a-zA-Z]\))+\}|)"
               R"(([a-zA-Z]|\([a-z]\+[a-z]\))*|)"
               R"(([a-z1]|\([a-z]\+[a-z]\))+)$)")
      .match(text);
}

LogicalResult upraise::tblgen::checkStructured(const Origin &origin,
                                               const Node &form) {
  const Node &indexing = form.children[0];
  if (!indexing.is(Kind::String) || !StringRef(indexing.text).contains("->"))
    return origin.error(indexing,
                        "'structured' must start with an indexing such as "
                        "\"mk,kn->mn\", but has " +
                            indexing.str());
  auto [inputs, output] = StringRef(indexing.text).split("->");
  ArrayRef<Node> operands = operandsOf(form);
  SmallVector<StringRef> terms;
  if (operands.size() > 1 || !inputs.empty())
    inputs.split(terms, ',');
  terms.push_back(output);
  if (terms.size() != operands.size())
    return origin.error(indexing, indexing.str() + " indexes " +
                                      Twine(terms.size()) +
                                      " operand(s), but 'structured' lists " +
                                      Twine(operands.size()));
  if (operands.size() > maxOperands)
    return origin.error("'structured' takes at most " + Twine(maxOperands) +
                        " operands");
  for (StringRef term : terms)
    for (StringRef alternative : split(term, '|'))
      if (!isSubscripts(alternative))
        return origin.error(
            indexing, "'" + alternative + "' in " + indexing.str() +
                          " is not like mk, n(w+p)c, a1b, BMK, {BMK} or *");
  if (output.contains('*'))
    return origin.error(indexing, "the output in " + indexing.str() +
                                      " must name its loops");
  for (const Node &operand : operands.drop_back())
    if (operand.is(Kind::Variable) && operand.name == operands.back().name)
      return origin.error(operand,
                          operand.str() + " is both an input and the output");
  return success();
}

/// The forms that `node` can have at its root. False if it can have another.
static bool findRootForms(Node &node, SmallVectorImpl<Node *> &forms) {
  switch (node.kind) {
  case Kind::Structured:
    forms.push_back(&node);
    return true;
  case Kind::OneOf:
    return all_of(node.children,
                  [&](Node &child) { return findRootForms(child, forms); });
  default:
    return node.isShell() && findRootForms(node.inner(), forms);
  }
}

static LogicalResult checkNamedOp(const Origin &origin, const Node &node) {
  if (!node.is(Kind::Op) || !node.op->hasRegions ||
      !StringRef(node.op->name).starts_with("linalg.") ||
      node.op->name == "linalg.generic")
    return origin.error(node, "'asNamed' needs a named linalg op in place of " +
                                  node.str());
  return success();
}

/// An operand that is a pattern becomes a name, against which the pattern is
/// matched afterwards.
static void nameOperands(Node &node, unsigned &names) {
  for (Node &child : node.children)
    nameOperands(child, names);
  if (!node.is(Kind::Structured))
    return;
  std::vector<std::pair<std::string, Node>> patterns;
  for (Node &operand :
       MutableArrayRef(node.children).drop_front().drop_back()) {
    if (operand.is(Kind::Variable))
      continue;
    // A guard or a fragment may stand between the operand and its name.
    const Node *named = &operand;
    while (named->name.empty() &&
           (named->is(Kind::Where) || named->is(Kind::Then)))
      named = named->children.data();
    std::string name =
        named->name.empty() ? "_.o" + std::to_string(++names) : named->name;
    patterns.emplace_back(name, std::exchange(operand, variable(name)));
  }
  for (auto &[name, pattern] : patterns)
    node = then(std::move(node), name, std::move(pattern));
}

LogicalResult upraise::tblgen::addOperandsToNamedOp(Rule &rule) {
  const Origin &origin = rule.origin;
  Node &result = rule.result;
  unsigned names = 0;
  nameOperands(rule.pattern, names);
  if (!result.is(Kind::AsNamed))
    return success();
  SmallVector<Node *> forms;
  if (!findRootForms(rule.pattern, forms))
    return origin.error("'asNamed' needs 'structured' at the pattern's root");
  if (failed(checkNamedOp(origin, result.children[0])))
    return failure();
  for (Node *form : forms) {
    if (failed(checkStructured(origin, *form)))
      return failure();
    std::string &maps = form->children[0].name;
    if (maps.empty())
      maps = "maps.root";
    if (maps != forms[0]->children[0].name ||
        !equal(operandsOf(*form), operandsOf(*forms[0]),
               [](const Node &a, const Node &b) { return a.name == b.name; }))
      return origin.error("'asNamed' needs the same names in each "
                          "'structured' at the root");
  }
  if (operandsOf(*forms[0]).size() < 2)
    return origin.error("'asNamed' needs an input");

  Node &op = result.children[0];
  Node &rest = op.children.emplace_back();
  rest.kind = Kind::Etc;
  rest.text = "etc";
  rest.isImplied = true;
  OpArguments given = pairArguments(op);
  if (!given.error.empty())
    return origin.error(given.error + "; 'asNamed' adds the operands");
  for (const OpArgument &argument : op.op->arguments)
    if (argument.sort == Sort::Case && !given.given(argument))
      return origin.error("'" + op.op->name + "' needs its '" + argument.name +
                          "'");
  ArrayRef<Node> operands = operandsOf(*forms[0]);
  size_t numInputs = result.children.size() - 1;
  if (numInputs != 0 && numInputs != operands.size() - 1)
    return origin.error(
        result, "'asNamed' takes no inputs, or one for each of the root's " +
                    Twine(operands.size() - 1));
  result.isImplied = numInputs == 0;
  result.children.insert(result.children.begin() + 1,
                         variable(forms[0]->children[0].name));
  append_range(result.children, operands.drop_front(numInputs));
  return success();
}

LogicalResult PatternBuilder::matchStructured(const Node &node, Slot subject) {
  Slot op = node.op ? subject : fill(add(Step::Kind::Whole, {subject}));
  add(Step::Kind::IsOp, {op}).op = &anyStructuredOp();

  // In the body an operand's name is one element, and elsewhere the whole.
  ArrayRef<Node> operands = operandsOf(node);
  std::vector<Waiting> outerTests = std::exchange(waiting, {});
  std::map<std::string, Slot> outerNames;
  for (const Node &operand : operands)
    outerNames.insert(bound.extract(operand.name));
  bind(operands.back().name, fill(add(Step::Kind::Accumulator, {op})));

  const Node &body = node.children.back();
  if (!body.is(Kind::Etc) &&
      failed(
          body.is(Kind::AnyOperand)
              ? match(body.children[0], fill(add(Step::Kind::AnyOperand, {op})))
              : match(body, fill(add(Step::Kind::Yielded, {op})))))
    return failure();

  std::vector<Slot> elements{op};
  for (const Node &operand : operands) {
    if (!bound.count(operand.name))
      bind(operand.name, fill(add(Step::Kind::AnyInput, {op})));
    elements.push_back(bound[operand.name]);
  }
  const Node &indexing = node.children[0];
  add(Step::Kind::Indexing, elements).text = indexing.text;
  steps.back().number = body.is(Kind::Etc);
  Slot maps = fill(steps.back(), Sort::Attribute);

  for (const Node &operand : operands)
    bound.erase(operand.name);
  bound.merge(outerNames);
  append_range(waiting, outerTests);
  if (!indexing.name.empty())
    bind(indexing.name, maps);
  for (auto [operand, element] : zip(operands, drop_begin(elements)))
    bind(operand.name, fill(add(Step::Kind::Whole, {element})));
  return success();
}
