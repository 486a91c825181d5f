// Writes down what the element view sees of a function, as a pattern.

#include "FromExample.h"
#include "Rule/Rule.h"
#include "Rule/Vocabulary.h"
#include "Transforms/Input.h"
#include "upraise/Dialect/Up.h"
#include "upraise/Match/ElementView.h"
#include "upraise/Match/Linalg.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace upraise;
using tblgen::Node;
using tblgen::Vocabulary;
using Term = ElementView::Term;

static Node form(StringRef head, std::vector<Node> children = {}) {
  Node node;
  node.kind = Node::Kind::Op;
  node.text = head.str();
  node.children = std::move(children);
  return node;
}

static Node word(const Twine &text) {
  Node node;
  node.kind = Node::Kind::Etc;
  node.text = text.str();
  return node;
}

static Node quoted(StringRef text) { return word("\"" + text + "\""); }

/// With the fewest digits that give `value` back.
static std::string spell(const APFloat &value) {
  if (value.isNaN())
    return "nan";
  if (value.isInfinity())
    return value.isNegative() ? "-inf" : "inf";
  APFloat wide = value;
  bool isRounded = false;
  wide.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven, &isRounded);
  std::string text;
  for (int digits = 1; digits <= 17; ++digits) {
    text.clear();
    llvm::raw_string_ostream(text)
        << llvm::format("%.*g", digits, wide.convertToDouble());
    if (APFloat(value.getSemantics(), text).bitwiseIsEqual(value))
      break;
  }
  return text;
}

/// Where a part goes.
static Node hole() { return word(""); }

/// An integer that TableGen cannot read becomes an input.
static Node literalFor(const Constant &constant) {
  if (const auto *integer = std::get_if<APInt>(&constant))
    return integer->isSignedIntN(64)
               ? word(toString(*integer, 10,
                               /*Signed=*/integer->getBitWidth() > 1))
               : hole();
  const auto &real = std::get<APFloat>(constant);
  llvm::APSInt whole(24, /*isUnsigned=*/false);
  bool isWhole = false;
  real.convertToInteger(whole, APFloat::rmTowardZero, &isWhole);
  return isWhole ? word(toString(whole, 10))
                 : word("Real<\"" + spell(real) + "\">");
}

namespace {

class PatternWriter {
public:
  PatternWriter(const Vocabulary &vocabulary, func::FuncOp function)
      : vocabulary(vocabulary), function(function) {}

  FailureOr<Node> write();

private:
  /// A value of the pattern. Each hole in `node` is one of `parts`.
  struct Entry {
    Term term;
    Node node = {};
    SmallVector<unsigned> parts = {};
    unsigned uses = 1;
    std::string name = {};
  };

  FailureOr<Term> start();
  FailureOr<unsigned> add(const Term &term, unsigned depth);
  FailureOr<Node> describe(const Term &term, SmallVector<Term> &parts);
  FailureOr<Node> describeOp(const Term &term);
  std::optional<Node> describeHalf(const Term &term, SmallVector<Term> &parts);
  std::optional<Node> describeRecurrence(const Term &term,
                                         SmallVector<Term> &parts);
  Node describeAttribute(const Term &term, const tblgen::OpArgument &argument);
  Node nameOf(AxisSet axes);
  Node assemble(unsigned number);
  void fill(Node &node, ArrayRef<unsigned> &parts);
  InFlightDiagnostic error(const Term &term) {
    return emitError(term.source().value.getLoc(),
                     "cannot write a pattern for this: ");
  }

  const Vocabulary &vocabulary;
  func::FuncOp function;
  ElementView view;
  std::deque<Entry> entries;
  SmallVector<AxisSet> axisSets;
  SmallVector<std::pair<Arrangement, AxisSet>> splices;
  /// What a recurrence has computed so far.
  SmallVector<Value> carried;
  unsigned numInputs = 0, numShared = 0;
};

} // namespace

Node PatternWriter::nameOf(AxisSet axes) {
  size_t number = llvm::find(axisSets, axes) - axisSets.begin();
  if (number == axisSets.size())
    axisSets.push_back(axes);
  return number == 0 ? word("$axes") : word("$axes" + Twine(number + 1));
}

Node PatternWriter::describeAttribute(const Term &term,
                                      const tblgen::OpArgument &argument) {
  Attribute value = term.op->getAttr(argument.name);
  if (auto number = dyn_cast<IntegerAttr>(value);
      number && argument.enumeration)
    for (const tblgen::EnumCase &each : argument.enumeration->cases)
      if (number.getValue() == each.value)
        return quoted(each.keyword);
  if (argument.sort == tblgen::Sort::Axes)
    return nameOf(view.axesAt(term, cast<DenseI64ArrayAttr>(value)));
  return word("$_");
}

FailureOr<Node> PatternWriter::describeOp(const Term &term) {
  std::string name = term.is<arith::SelectOp>()
                         ? "arith.select"
                         : term.op->getName().getStringRef().str();
  auto known = vocabulary.words.find(name);
  if (known == vocabulary.words.end() ||
      known->second.op->variadicGroups != 0 || term.op->getNumResults() != 1)
    return error(term)
           << "the example has '" << name
           << "', where only simple arith, math and up ops are written down";
  const auto &[spelling, op] = known->second;
  Node node = form(name == "arith.select" ? "choose" : spelling);
  for (const tblgen::OpArgument &argument : op->arguments)
    node.children.push_back(
        argument.isAttribute() ? describeAttribute(term, argument) : hole());
  for (const tblgen::OpArgument &argument : op->namedAttributes)
    if (argument.presence != tblgen::OpArgument::Presence::Ignored &&
        term.op->hasAttr(argument.name))
      node.children.push_back(form(
          "attr", {quoted(argument.name), describeAttribute(term, argument)}));
  if (std::string predicate = StringRef(node.children[0].text).trim('"').str();
      vocabulary.compares.count({name, predicate})) {
    node.text = predicate;
    node.children.erase(node.children.begin());
  }
  return node;
}

std::optional<Node> PatternWriter::describeHalf(const Term &term,
                                                SmallVector<Term> &parts) {
  for (auto [arrangement, axes] : splices) {
    bool isConcat = arrangement == Arrangement::Concat;
    for (unsigned number : {0, 1}) {
      Term whole;
      if (arrangement == Arrangement::Pad ||
          !view.isHalf(term, axes, arrangement, number, whole))
        continue;
      parts = {whole};
      return form(isConcat ? (number ? "upperHalf" : "lowerHalf")
                           : (number ? "odds" : "evens"),
                  {hole(), nameOf(axes)});
    }
  }
  return std::nullopt;
}

std::optional<Node>
PatternWriter::describeRecurrence(const Term &term, SmallVector<Term> &parts) {
  Operation *op = term.source().value.getDefiningOp();
  unsigned count = op ? op->getNumResults() : 0;
  AxisSet axes;
  // A plain reduction says less, but does if the other results do not matter.
  bool needsAll = count > 1 && entries.empty();
  if (count == 0 || (view.isReduction(term) && !needsAll) ||
      !view.isRecurrence(term, count, axes))
    return std::nullopt;
  Node node = form("recurrence", {nameOf(axes)});
  parts.clear();
  for (unsigned number = 0; number < count; ++number) {
    parts.push_back(view.carried(term, number, Carried::Sofar));
    carried.push_back(parts.back().source().value);
    for (Carried side : {Carried::Start, Carried::Next})
      parts.push_back(view.carried(term, number, side));
    node.children.push_back(form("carry", {hole(), hole(), hole()}));
  }
  return node;
}

/// An input is a hole that has no part.
FailureOr<Node> PatternWriter::describe(const Term &term,
                                        SmallVector<Term> &parts) {
  AxisSet axes;
  if (std::optional<Constant> constant = constantOf(view, term))
    return literalFor(*constant);
  if (llvm::is_contained(carried, term.source().value))
    return hole();
  if (view.isIndex(term, axes))
    return form("index", {nameOf(axes)});
  for (AxisSet each : axisSets)
    if (view.isCount(term, each))
      return form("count", {nameOf(each)});
  if (std::optional<Node> half = describeHalf(term, parts))
    return *half;
  parts = view.partsOf(term);
  for (auto [arrangement, head] : {std::pair(Arrangement::Concat, "concat"),
                                   {Arrangement::Interleave, "interleave"},
                                   {Arrangement::Pad, "padded"}}) {
    if (!view.isSplice(term, arrangement, parts.size(), /*ofOneSize=*/false,
                       axes))
      continue;
    splices.emplace_back(arrangement, axes);
    Node splice = form(head, {nameOf(axes)});
    splice.children.resize(1 + parts.size(), hole());
    return splice;
  }
  if (term.op)
    return describeOp(term);
  if (std::optional<Node> recurrence = describeRecurrence(term, parts))
    return *recurrence;
  if (Operation *combiner = view.combinerOf(term, axes))
    if (auto known =
            vocabulary.words.find(combiner->getName().getStringRef().str());
        known != vocabulary.words.end())
      return form("reduce",
                  {word(known->second.spelling), hole(), nameOf(axes), hole()});
  Operation *source = term.source().value.getDefiningOp();
  if (source && !isa<arith::ConstantOp>(source))
    return error(term) << "the element view stops at '" << source->getName()
                       << "'";
  if (!source &&
      Value(term.source().value).getParentBlock() != &function.front())
    return error(term)
           << "the element view stops at an argument of this region";
  return hole();
}

FailureOr<unsigned> PatternWriter::add(const Term &term, unsigned depth) {
  for (auto [number, entry] : llvm::enumerate(entries)) {
    if (view.same(entry.term, term)) {
      ++entry.uses;
      return unsigned(number);
    }
  }
  if (depth == tblgen::maxRuleNesting / 2 || entries.size() == 400)
    return error(term) << "the example is too large for one rule";
  SmallVector<Term> terms;
  FailureOr<Node> node = describe(term, terms);
  if (failed(node))
    return failure();
  unsigned number = entries.size();
  entries.push_back({term, *node});
  for (const Term &part : terms) {
    FailureOr<unsigned> place = add(part, depth + 1);
    if (failed(place))
      return failure();
    // A divisor that is the number of terms before it is meant as that.
    if (&part == &terms.back() && term.is<arith::DivFOp>())
      for (AxisSet axes : axisSets)
        if (view.isCount(part, axes))
          entries[*place].node = form("count", {nameOf(axes)});
    entries[number].parts.push_back(*place);
  }
  return number;
}

Node PatternWriter::assemble(unsigned number) {
  Entry &entry = entries[number];
  if (entry.node.text.empty() && entry.name.empty()) {
    constexpr StringLiteral letters = "xyzuvw";
    entry.name = numInputs < letters.size() ? letters.substr(numInputs, 1).str()
                                            : "x" + std::to_string(numInputs);
    ++numInputs;
  }
  if (!entry.name.empty())
    return word("$" + entry.name);
  Node node = entry.node;
  if (entry.uses > 1 && !entry.parts.empty())
    node.name = entry.name = "t" + std::to_string(++numShared);
  ArrayRef<unsigned> parts = entry.parts;
  fill(node, parts);
  return node;
}

void PatternWriter::fill(Node &node, ArrayRef<unsigned> &parts) {
  for (Node &child : node.children) {
    if (child.text.empty())
      child = assemble(parts.consume_front());
    else
      fill(child, parts);
  }
}

/// At the op at which the driver would find the function's result.
FailureOr<Term> PatternWriter::start() {
  Operation *end = function.front().getTerminator();
  Operation *op =
      end->getNumOperands() > 0 ? end->getOperand(0).getDefiningOp() : nullptr;
  if (!isa<func::ReturnOp>(end) || end->getNumOperands() == 0 ||
      llvm::any_of(end->getOperands(),
                   [&](Value each) { return each.getDefiningOp() != op; }))
    return end->emitError(
        "an example must have one block, and return what one op computes");
  for (; op && op->getNumOperands() > 0;
       op = op->getOperand(0).getDefiningOp()) {
    if (std::optional<Term> element = view.elementRoot(op))
      return element->op && !view.isSplice(*element) ? view.root(element->op)
                                                     : *element;
    if (!isa<linalg::LinalgOp>(op) &&
        !isa<tensor::TensorDialect>(op->getDialect()))
      return view.root(op);
  }
  return end->emitError("the example computes nothing that a rule could match");
}

FailureOr<Node> PatternWriter::write() {
  FailureOr<Term> root = start();
  if (failed(root) || failed(add(*root, 0)))
    return failure();
  if (entries[0].parts.empty())
    return function.emitError(
        "the example computes nothing that a rule could match");
  return assemble(0);
}

/// A record's name that no op or form has.
static std::string ruleNameFor(StringRef function) {
  std::string name = "Match";
  bool startsWord = true;
  for (char letter : function) {
    if (llvm::isAlnum(letter))
      name += startsWord ? llvm::toUpper(letter) : letter;
    startsWord = !llvm::isAlnum(letter);
  }
  return name;
}

std::optional<std::string> upraise::rulesForExample(StringRef path) {
  std::unique_ptr<llvm::MemoryBuffer> file = openInput(path);
  if (!file)
    return std::nullopt;
  DialectRegistry registry;
  registerAllDialects(registry);
  registry.insert<up::UpDialect>();
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(file), SMLoc());
  SourceMgrDiagnosticHandler handler(sources, &context);
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(sources, &context);
  std::unique_ptr<Vocabulary> vocabulary =
      module ? Vocabulary::read() : nullptr;
  if (!vocabulary)
    return std::nullopt;

  std::string rules;
  for (auto function : module->getOps<func::FuncOp>()) {
    if (function.isDeclaration())
      continue;
    FailureOr<Node> pattern = PatternWriter(*vocabulary, function).write();
    if (failed(pattern))
      return std::nullopt;
    std::string kind;
    llvm::raw_string_ostream(kind).write_escaped(function.getName());
    if (pattern->text == "recurrence" && pattern->children.size() > 2) {
      rules += llvm::formatv(
          "\n// No group holds several results. To rewrite, make this a Rule "
          "whose result has as many.\ndef {0} : Matcher<\n  {1}>;\n",
          ruleNameFor(function.getName()), pattern->wrapped(2, 100));
      continue;
    }
    rules += llvm::formatv(
        "\n// It goes before any shipped rule that knows the same idiom.\nlet "
        "priority = 10 in\ndef {0} : Rule<\n  {1},\n  (group \"{2}\")>;\n",
        ruleNameFor(function.getName()), pattern->wrapped(2, 100), kind);
  }
  if (rules.empty()) {
    module->emitError("the example has no function with a body");
    return std::nullopt;
  }
  return "include \"upraise/Algebra.td\"\n" + rules;
}
