// Turns TableGen's records into rules.

#include "Rule/Rule.h"

#include "mlir/TableGen/Constraint.h"
#include "mlir/TableGen/Format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

#include <set>

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

namespace {

constexpr unsigned unlimited = ~0U;

struct Form {
  StringRef name;
  Kind kind;
  unsigned minArguments, maxArguments;
};

constexpr Form forms[] = {
    {"oneOf", Kind::OneOf, 1, unlimited},
    {"where", Kind::Where, 2, unlimited},
    {"not", Kind::Not, 1, 1},
    {"with", Kind::With, 3, 3},
    {"product", Kind::Product, 1, unlimited},
    {"over", Kind::Over, 1, 1},
    {"sum", Kind::Sum, 1, unlimited},
    {"minus", Kind::Minus, 1, 1},
    {"rest", Kind::Rest, 1, 1},
    {"element", Kind::Element, 1, 1},
    {"anyOperand", Kind::AnyOperand, 1, 1},
    {"etc", Kind::Etc, 0, 0},
    {"attr", Kind::Attr, 2, 2},
    {"absent", Kind::Absent, 0, 0},
    {"numbers", Kind::Numbers, 0, unlimited},
    {"variadic", Kind::Variadic, 0, unlimited},
    {"resultOf", Kind::Result, 2, 2},
    {"results", Kind::Results, 0, unlimited},
    {"rank", Kind::Rank, 1, 1},
    {"dim", Kind::Dim, 2, 2},
    {"bitWidth", Kind::BitWidth, 1, 1},
    {"constant", Kind::Constant, 1, 1},
    {"valueOf", Kind::ValueOf, 1, 1},
    {"reduce", Kind::Reduce, 3, 3}, // After its combiner.
    {"count", Kind::Count, 1, 1},
    {"index", Kind::Index, 1, 1},
    {"signedMin", Kind::SignedMin, 1, 1},
    {"signedMax", Kind::SignedMax, 1, 1},
    {"unsignedMax", Kind::UnsignedMax, 1, 1},
    {"same", Kind::Same, 1, 1},
    {"along", Kind::Along, 2, 2},
    {"typeOf", Kind::TypeOf, 1, 1},
    {"twiceAsWide", Kind::TwiceAsWide, 1, 1},
    {"atLeastF32", Kind::AtLeastF32, 1, 1},
    {"group", Kind::Group, 1, unlimited},
    {"stored", Kind::Stored, 0, 0},
    {"kernel", Kind::Kernel, 1, unlimited},
    {"structured", Kind::Structured, 3, unlimited},
    {"asNamed", Kind::AsNamed, 1, 1},
};

class Reader {
public:
  explicit Reader(RuleFile &file) : file(file) {}

  void readRule(const Record &def);

private:
  LogicalResult readDag(const Origin &origin, const DagInit &dag, Node &node);
  LogicalResult readArgument(const Origin &origin, const Init &argument,
                             StringRef name, std::vector<Node> &nodes);
  LogicalResult readOperator(const Origin &origin, const Record &def,
                             Node &node);
  const Fragment *readFragment(const Origin &user, const Record &def);
  const Guard *readGuard(const Record &def);
  void readTypeConstraint(const Record &def, Node &node);

  RuleFile &file;
  /// Null for a fragment that is malformed.
  std::map<const Record *, const Fragment *> fragments;
  std::map<const Record *, const Guard *> guards;
  SmallVector<const Record *> fragmentsBeingRead;
  unsigned unnamed = 0;
  /// Of the rule being read.
  unsigned nesting = 0, numNodes = 0;
};

} // namespace

static Origin originOf(const Record &def) {
  SMLoc loc = def.getLoc().front();
  unsigned buffer = SrcMgr.FindBufferContainingLoc(loc);
  auto [line, column] = SrcMgr.getLineAndColumn(loc, buffer);
  Origin origin{def.getName().str(),
                SrcMgr.getMemoryBuffer(buffer)->getBufferIdentifier().str(),
                line, column, to_vector<1>(def.getLoc())};
  if (def.isAnonymous() && !def.getDirectSuperClasses().empty())
    origin.name = (def.getDirectSuperClasses().front().first->getName() + "@" +
                   origin.fileAndLine())
                      .str();
  return origin;
}

/// The comment lines just above the definition of `def`.
static std::string commentAbove(const Record &def) {
  SMLoc loc = def.getLoc().front();
  const char *start =
      SrcMgr.getMemoryBuffer(SrcMgr.FindBufferContainingLoc(loc))
          ->getBufferStart();
  StringRef before =
      StringRef(start, loc.getPointer() - start).rsplit('\n').first;
  SmallVector<StringRef> lines;
  for (;; before = before.rsplit('\n').first) {
    StringRef line = before.rsplit('\n').second.trim();
    if (!line.consume_front("//"))
      return join(reverse(lines), " ");
    lines.push_back(line.trim());
  }
}

static const Form *findForm(StringRef name) {
  const Form *found =
      find_if(forms, [&](const Form &form) { return form.name == name; });
  return found == std::end(forms) ? nullptr : found;
}

static LogicalResult readReal(const Origin &origin, const Record &def,
                              Literal &literal) {
  StringRef text = def.getValueAsString("value");
  StringRef tolerance = def.getValueAsString("relativeTolerance");
  double value = 0;
  if (text.empty() || isSpace(text.front()) || !to_float(text, value))
    return origin.error("'" + text + "' is not a number");
  if (!to_float(tolerance, literal.tolerance) ||
      !(literal.tolerance >= 0 && literal.tolerance < 1))
    return origin.error("the tolerance of " + text +
                        " must be at least 0 and below 1, but is '" +
                        tolerance + "'");
  literal.text = text.str();
  return success();
}

static LogicalResult checkArity(const Origin &origin, const Node &node) {
  size_t least = 0, most = unlimited;
  if (node.is(Kind::Fragment)) {
    least = most = node.fragment->parameters.size();
  } else if (node.is(Kind::Guard)) {
    least = most = node.guard->arguments.size();
  } else if (!node.is(Kind::Op) && !node.is(Kind::Hook)) {
    least = findForm(node.text)->minArguments;
    most = findForm(node.text)->maxArguments;
  }
  size_t given = node.children.size();
  if (given >= least && given <= most)
    return success();
  size_t combiner = node.is(Kind::Reduce) ? 1 : 0;
  return origin.error("'" + node.text + "' takes " +
                      (least == most ? "" : "at least ") +
                      Twine(least + combiner) + " argument(s), but has " +
                      Twine(given + combiner));
}

const Guard *Reader::readGuard(const Record &def) {
  const Guard *&known = guards[&def];
  if (known)
    return known;
  Guard &guard = file.guards.emplace_back();
  guard.name = def.getName().str();
  guard.function = def.getValueAsString("function").str();
  guard.header = def.getValueAsString("header").str();
  guard.isBuiltin = def.isSubClassOf("BuiltinGuard");
  if (def.isSubClassOf("Guard"))
    for (const Record *argument : def.getValueAsListOfDefs("arguments"))
      guard.arguments.push_back(
          StringSwitch<Guard::Takes>(argument->getName())
              .Case("anAxisSet", Guard::Takes::Axes)
              .Case("anInteger", Guard::Takes::Integer)
              .Case("aNumber", Guard::Takes::Number)
              .Case("aString", Guard::Takes::String)
              .Case("anAttribute", Guard::Takes::Attribute)
              .Default(Guard::Takes::Value));
  return known = &guard;
}

/// `F32:$x` is `(where $x, (hasType $x, "f32"))`. Of a constraint that the
/// language has no guard for, the C++ predicate is a hook.
void Reader::readTypeConstraint(const Record &def, Node &node) {
  Node value, test;
  value.name = node.name.empty() || node.name == "_"
                   ? "_." + std::to_string(++unnamed) + "t"
                   : node.name;
  test.kind = Kind::Guard;
  test.children = {value};
  StringRef name = def.getName();
  bool isSmallFloat = Regex("^F[468]E[0-9A-Z]+$").match(name);
  bool isScalar =
      isSmallFloat || Regex("^([SU]?I|[BT]?F)[0-9]+$|^Index$").match(name);
  StringRef builtin = isScalar               ? "hasType"
                      : name == "AnyFloat"   ? "isFloat"
                      : name == "AnyInteger" ? "isInteger"
                                             : "";
  if (isScalar) {
    test.children.emplace_back().kind = Kind::String;
    test.children.back().text =
        isSmallFloat ? "f" + name.drop_front().str() : name.lower();
  }
  if (!builtin.empty()) {
    test.guard = readGuard(*def.getRecords().getDef(builtin));
  } else if (test.guard = guards[&def]; !test.guard) {
    mlir::tblgen::Constraint constraint(&def);
    mlir::tblgen::FmtContext context;
    std::string predicate =
        tgfmt(constraint.getConditionTemplate(), &context.withSelf("type"));
    test.guard = guards[&def] = &file.guards.emplace_back(Guard{
        def.isAnonymous() ? constraint.getSummary().str() : name.str(),
        "[](auto &, const auto &term) { [[maybe_unused]] ::mlir::Type type = "
        "term.element().value.getType(); return " +
            predicate + "; }",
        "",
        {Guard::Takes::Value}});
  }
  test.text = test.guard->name;
  node = {};
  node.kind = Kind::Where;
  node.text = "where";
  node.children = {value, test};
}

const Fragment *Reader::readFragment(const Origin &user, const Record &def) {
  if (is_contained(fragmentsBeingRead, &def)) {
    (void)user.error("fragment '" + def.getName() + "' contains itself");
    return nullptr;
  }
  auto [known, isNew] = fragments.try_emplace(&def, nullptr);
  if (!isNew)
    return known->second;

  Fragment fragment{originOf(def), {}, {}};
  const DagInit *parameters = def.getValueAsDag("parameters");
  for (unsigned i = 0; i < parameters->getNumArgs(); ++i) {
    StringRef name = parameters->getArgNameStr(i);
    if (name.empty() || !isa<UnsetInit>(parameters->getArg(i)) ||
        is_contained(fragment.parameters, name)) {
      (void)fragment.origin.error(
          "parameters must be distinct names, as in (ins $a, $b)");
      return nullptr;
    }
    fragment.parameters.push_back(name.str());
  }
  fragmentsBeingRead.push_back(&def);
  LogicalResult read =
      readDag(fragment.origin, *def.getValueAsDag("body"), fragment.body);
  fragmentsBeingRead.pop_back();
  if (succeeded(read))
    known->second = &file.fragments.emplace_back(std::move(fragment));
  return known->second;
}

LogicalResult Reader::readOperator(const Origin &origin, const Record &def,
                                   Node &node) {
  node.text = def.getName().str();
  if (def.isSubClassOf("Op")) {
    node.kind = Kind::Op;
    node.op = &file.ops.get(def);
    return success();
  }
  if (def.isSubClassOf("Guard") || def.isSubClassOf("Hook")) {
    node.kind = def.isSubClassOf("Hook") ? Kind::Hook : Kind::Guard;
    node.guard = readGuard(def);
    return success();
  }
  if (def.isSubClassOf("Fragment")) {
    node.kind = Kind::Fragment;
    node.fragment = readFragment(origin, def);
    node.text = StringRef(originOf(def).name).split('@').first.str();
    return success(node.fragment != nullptr);
  }
  const Form *form = findForm(def.getName());
  if (!form || !(def.isSubClassOf("Form") || form->kind == Kind::Variadic))
    return origin.error("'" + def.getName() +
                        "' is not an op, a fragment, a guard or a form");
  node.kind = form->kind;
  if (node.is(Kind::Group) || node.is(Kind::Kernel)) {
    const Record *group = def.getRecords().getDef("Up_GroupOp");
    if (!group)
      return origin.error("'" + node.text + "' needs upraise/Rules.td");
    node.op = &file.ops.get(*group);
  }
  return success();
}

LogicalResult Reader::readArgument(const Origin &origin, const Init &argument,
                                   StringRef name, std::vector<Node> &nodes) {
  if (++numNodes > maxRuleNodes)
    return origin.error("it has more than " + Twine(maxRuleNodes) + " nodes");
  // A list is spliced in, so that !foreach can make alternatives.
  if (const auto *list = dyn_cast<ListInit>(&argument)) {
    if (!name.empty())
      return origin.error("a list cannot have the name $" + name);
    for (const Init *element : *list)
      if (failed(readArgument(origin, *element, "", nodes)))
        return failure();
    return success();
  }

  Node &node = nodes.emplace_back();
  node.name = name.str();
  if (isa<UnsetInit>(argument)) {
    if (name.empty())
      node.name = "_";
    return success();
  }
  if (const auto *dag = dyn_cast<DagInit>(&argument))
    return readDag(origin, *dag, node);
  if (const auto *integer = dyn_cast<IntInit>(&argument)) {
    node.kind = Kind::Literal;
    node.literal = {std::to_string(integer->getValue()), 0, true};
    return success();
  }
  if (const auto *string = dyn_cast<StringInit>(&argument)) {
    node.kind = Kind::String;
    node.text = string->getValue().str();
    return success();
  }
  const auto *def = dyn_cast<DefInit>(&argument);
  if (def && def->getDef()->isSubClassOf("Real")) {
    node.kind = Kind::Literal;
    return readReal(origin, *def->getDef(), node.literal);
  }
  if (def && def->getDef()->isSubClassOf("TypeConstraint")) {
    readTypeConstraint(*def->getDef(), node);
    return success();
  }
  if (def && is_contained({"etc", "absent"}, def->getDef()->getName()))
    return readOperator(origin, *def->getDef(), node);
  return origin.error("'" + argument.getAsString() +
                      "' cannot be an argument; expected a $name, a number, a "
                      "string or a (dag)");
}

LogicalResult Reader::readDag(const Origin &origin, const DagInit &dag,
                              Node &node) {
  SaveAndRestore outer(nesting, nesting + 1);
  if (nesting > maxRuleNesting)
    return origin.error("it is nested more than " + Twine(maxRuleNesting) +
                        " deep");
  const auto *def = dyn_cast<DefInit>(dag.getOperator());
  if (!def)
    return origin.error("a dag must start with an op, a fragment or a form");
  if (failed(readOperator(origin, *def->getDef(), node)))
    return failure();
  if (dag.getName()) {
    if (!node.name.empty())
      return origin.error("'" + node.text + "' has two names");
    node.name = dag.getNameStr().str();
  }

  unsigned first = 0;
  if (node.is(Kind::Reduce)) {
    const auto *combiner =
        dag.getNumArgs() ? dyn_cast<DefInit>(dag.getArg(first++)) : nullptr;
    if (!combiner || !combiner->getDef()->isSubClassOf("Op"))
      return origin.error("'reduce' must start with the op that combines");
    if (dag.getArgName(0))
      return origin.error(
          "the op that 'reduce' combines with cannot have a name");
    node.op = &file.ops.get(*combiner->getDef());
    if (!node.op->isCommutative)
      return origin.error("'reduce' needs a commutative op, which '" +
                          node.op->name + "' is not");
  }
  for (unsigned i = first; i < dag.getNumArgs(); ++i)
    if (failed(readArgument(origin, *dag.getArg(i), dag.getArgNameStr(i),
                            node.children)))
      return failure();
  return checkArity(origin, node);
}

void Reader::readRule(const Record &def) {
  Rule rule;
  numNodes = 0;
  rule.origin = originOf(def);
  StringRef fidelity = def.getValueAsDef("fidelity")->getName();
  rule.isExact = fidelity == "Exact";
  if (!rule.isExact && fidelity != "Rounding")
    return (void)rule.origin.error("a rule is Exact or Rounding, not " +
                                   fidelity);
  LogicalResult pattern =
      readDag(rule.origin, *def.getValueAsDag("pattern"), rule.pattern);
  rule.isMatchOnly = def.isSubClassOf("Matcher");
  rule.priority = def.getValueAsInt("priority");
  rule.ulps = def.getValueAsInt("ulps");
  rule.summary = commentAbove(def);
  numNodes = 0;
  LogicalResult result =
      readDag(rule.origin, *def.getValueAsDag("result"), rule.result);
  if (succeeded(pattern) && succeeded(result))
    file.rules.push_back(std::move(rule));
}

/// One root for two ops of arith.
static std::unique_ptr<Op> eitherOf(StringRef name, StringRef a, StringRef b) {
  auto op = std::make_unique<Op>();
  op->name = name.str();
  op->cppClass =
      ("::mlir::arith::" + a + "Op, ::mlir::arith::" + b + "Op").str();
  op->cppDialect = "::mlir::arith::ArithDialect";
  op->resultTypes = {Floats};
  op->members = {"arith." + a.lower(), "arith." + b.lower()};
  return op;
}

/// The file in which `def` was instantiated.
static unsigned fileOf(const Record *def) {
  return SrcMgr.FindBufferContainingLoc(def->getLoc().back());
}

/// Those that come with the definitions of included ops are the dialect's own.
static void refuseDrrPatterns(const RecordKeeper &records) {
  std::vector<const Record *> patterns =
      records.getAllDerivedDefinitionsIfDefined("Pattern").vec();
  if (patterns.empty())
    return;
  llvm::sort(patterns, LessRecordByID());
  std::set<unsigned> opFiles;
  for (const Record *op : records.getAllDerivedDefinitionsIfDefined("Op"))
    opFiles.insert(fileOf(op));
  for (const Record *rule : records.getAllDerivedDefinitionsIfDefined("Rule"))
    opFiles.erase(fileOf(rule));
  auto comesWithOps = [&](unsigned file) {
    for (; file != SrcMgr.getMainFileID();
         file =
             SrcMgr.FindBufferContainingLoc(SrcMgr.getParentIncludeLoc(file)))
      if (opFiles.count(file))
        return true;
    return false;
  };
  for (const Record *pattern : patterns)
    if (pattern->getValue("sourcePattern") && !comesWithOps(fileOf(pattern)))
      (void)originOf(*pattern).error(
          "it is a DRR pattern, which Upraise does not compile; write it as a "
          "Rule, or move it to a file for mlir-tblgen");
}

RuleFile upraise::tblgen::readRules(const RecordKeeper &records) {
  std::vector<const Record *> defs =
      records.getAllDerivedDefinitionsIfDefined("Rule").vec();
  llvm::sort(defs, LessRecordByID());
  RuleFile file;
  file.product = eitherOf("product", "MulF", "DivF");
  file.sum = eitherOf("sum", "AddF", "SubF");

  for (const Record *def : records.getAllDerivedDefinitionsIfDefined("Header"))
    file.headers.push_back(def->getValueAsString("path").str());

  refuseDrrPatterns(records);
  Reader reader(file);
  for (const Record *def : defs)
    reader.readRule(*def);
  return file;
}
