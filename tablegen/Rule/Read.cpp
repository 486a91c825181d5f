// Turns TableGen's records into rules.

#include "Rule/Declarations.h"
#include "Rule/Forms.h"
#include "Rule/Origins.h"
#include "Rule/Slips.h"
#include "Rule/Written.h"

#include "mlir/TableGen/Constraint.h"
#include "mlir/TableGen/Format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

namespace {

class Reader {
public:
  Reader(RuleFile &file, const RecordKeeper &records);

  void readRule(const Record &def);

private:
  /// A rule or a fragment, while it is being read.
  struct Definition {
    Origin origin;
    WrittenDags dags = {};
  };

  static Definition open(const Record &def);
  /// `place` is the text that stands for the dag or the argument, if known.
  LogicalResult readDag(const Definition &in, const DagInit &dag,
                        const Written *place, Node &node);
  LogicalResult readArgument(const Definition &in, const Init &argument,
                             StringRef name, const Written *place,
                             Node &parent);
  LogicalResult readOperator(const Origin &origin, const Record &def,
                             Node &node);
  std::string nameOf(const Record &op, const Written *place) const;
  Fragment *readFragment(const Origin &user, const Node &use,
                         const Record &def);
  const Guard *readGuard(const Record &def);
  void readTypeConstraint(const Record &def, Node &node);

  RuleFile &file;
  /// Null for a fragment that is malformed.
  std::map<const Record *, Fragment *> fragments;
  /// How many fragments have each name.
  StringMap<unsigned> namesakes;
  DenseMap<const Record *, StringRef> shortNames;
  std::map<const Record *, const Guard *> guards;
  SmallVector<const Record *> fragmentsBeingRead;
  unsigned unnamed = 0;
  /// Of the rule being read.
  unsigned nesting = 0, numNodes = 0;
};

} // namespace

Reader::Definition Reader::open(const Record &def) {
  Definition definition{originOf(def)};
  definition.dags.add(definition.origin.text);
  for (const Record *family : def.getSuperClasses())
    if (!is_contained({"Rule", "Fragment", "Private"}, family->getName()))
      definition.dags.add(restOfDefinition(textFrom(*family)));
  return definition;
}

static LogicalResult readReal(const Origin &origin, const Record &def,
                              Node &node) {
  Literal &literal = node.literal;
  StringRef text = def.getValueAsString("value");
  StringRef tolerance = def.getValueAsString("relativeTolerance");
  double value = 0;
  if (text.empty() || isSpace(text.front()) || !to_float(text, value))
    return origin.error(node, "'" + text + "' is not a number");
  if (!to_float(tolerance, literal.tolerance) ||
      !(literal.tolerance >= 0 && literal.tolerance < 1))
    return origin.error(node, "the tolerance of " + text +
                                  " must be at least 0 and below 1, but is '" +
                                  tolerance + "'");
  literal.text = text.str();
  return success();
}

static LogicalResult checkArity(const Origin &origin, const Node &node) {
  size_t least = 0, most = Form::unlimited;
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
  return origin.error(
      node, "'" + node.text + "' takes " + (least == most ? "" : "at least ") +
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

/// How MLIR spells the type `def`, if it is one scalar type.
static std::string scalarTypeOf(const Record &def) {
  StringRef name = def.getName();
  if (Regex("^F[468]E[0-9A-Z]+$").match(name))
    return "f" + name.drop_front().str();
  return Regex("^([SU]?I|[BT]?F)[0-9]+$|^Index$").match(name) ? name.lower()
                                                              : "";
}

/// `F32:$x` is `(where $x, (hasType $x, "f32"))`. Of a constraint that the
/// language has no guard for, the C++ predicate is a hook.
void Reader::readTypeConstraint(const Record &def, Node &node) {
  Node value, test;
  value.name = node.name.empty() || node.name == "_"
                   ? "_." + std::to_string(++unnamed) + "t"
                   : node.name;
  value.loc = test.loc = node.loc;
  test.kind = Kind::Guard;
  test.children = {value};
  StringRef name = def.getName();
  std::string scalar = scalarTypeOf(def);
  StringRef builtin = !scalar.empty()        ? "hasType"
                      : name == "AnyFloat"   ? "isFloat"
                      : name == "AnyInteger" ? "isInteger"
                                             : "";
  if (!scalar.empty()) {
    test.children.emplace_back().kind = Kind::String;
    test.children.back().text = scalar;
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
  node.name.clear();
  node.kind = Kind::Where;
  node.text = builtin.empty() ? test.text : name.str();
  node.children = {value, test};
}

Fragment *Reader::readFragment(const Origin &user, const Node &use,
                               const Record &def) {
  Origin origin = originOf(def);
  if (is_contained(fragmentsBeingRead, &def)) {
    (void)user.error(use, "fragment '" + origin.name + "' contains itself");
    return nullptr;
  }
  auto [known, isNew] = fragments.try_emplace(&def, nullptr);
  if (!isNew)
    return known->second;

  Fragment fragment{origin, {}, {}};
  const DagInit *parameters = def.getValueAsDag("parameters");
  for (unsigned i = 0; i < parameters->getNumArgs(); ++i) {
    StringRef name = parameters->getArgNameStr(i);
    if (name.empty() || !isa<UnsetInit>(parameters->getArg(i)) ||
        is_contained(fragment.parameters, name)) {
      (void)origin.error("parameters must be distinct names, as in (ins $a, "
                         "$b), and have no type");
      return nullptr;
    }
    fragment.parameters.push_back(name.str());
  }
  bool isOp = def.isSubClassOf("NamedOp");
  if (isOp)
    fragment.opName = def.getValueAsString("name");
  if (isOp && fragment.opName.empty()) {
    (void)origin.error("a named op needs a name");
    return nullptr;
  }
  if (isOp && def.isSubClassOf("CFunction")) {
    fragment.signature = def.getValueAsString("signature");
    erase(fragment.signature, ' ');
    std::string tensor = "(i(1|8|16|32|64)|b?f16|f32|f64)\\[[A-Za-z]*]";
    if (!Regex("^" + tensor + "(," + tensor + ")*->" + tensor + "$")
             .match(fragment.signature)) {
      (void)origin.error(
          "its signature must be like \"f32[Mk], f32[nk] -> f32[Mn]\"");
      return nullptr;
    }
  }
  fragmentsBeingRead.push_back(&def);
  LogicalResult read =
      readDag(open(def), *def.getValueAsDag(isOp ? "pattern" : "body"), nullptr,
              isOp ? fragment.meaning : fragment.body);
  fragmentsBeingRead.pop_back();
  if (failed(read))
    return nullptr;
  if (unsigned earlier = namesakes[origin.name]++)
    fragment.origin.name += "#" + std::to_string(earlier + 1);
  return known->second = &file.fragments.emplace_back(std::move(fragment));
}

std::string Reader::nameOf(const Record &op, const Written *place) const {
  bool isInFull = place && leadingName(place->text.ltrim("( ")) == op.getName();
  return (isInFull ? op.getName() : shortNames.lookup_or(&op, op.getName()))
      .str();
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
  if (def.isSubClassOf("Fragment") || def.isSubClassOf("NamedOp")) {
    node.kind = Kind::Fragment;
    node.fragment = readFragment(origin, node, def);
    if (node.fragment)
      node.text = node.fragment->origin.name;
    return success(node.fragment != nullptr);
  }
  const Form *form = findForm(def.getName());
  if (!form || !(def.isSubClassOf("Form") || form->kind == Kind::Variadic))
    return origin.error(node,
                        "'" + originOf(def).name +
                            "' is not an op, a fragment, a guard or a form" +
                            adviceOn(def));
  node.kind = form->kind;
  if (node.is(Kind::Group) || node.is(Kind::Kernel)) {
    if (!file.standardOps.count("up.group"))
      return origin.error(node, "'" + node.text + "' needs upraise/Rules.td");
    node.op = file.standardOps["up.group"];
  }
  if (node.is(Kind::Call))
    node.op = &callOp();
  return success();
}

LogicalResult Reader::readArgument(const Definition &in, const Init &argument,
                                   StringRef name, const Written *place,
                                   Node &parent) {
  const Origin &origin = in.origin;
  if (++numNodes > maxRuleNodes)
    return origin.error("it has more than " + Twine(maxRuleNodes) + " nodes");
  // A list is spliced in, so that !foreach can make alternatives.
  if (const auto *list = dyn_cast<ListInit>(&argument)) {
    if (!name.empty())
      return origin.error(parent, "a list cannot have the name $" + name);
    for (const Init *element : *list)
      if (failed(readArgument(in, *element, "", place, parent)))
        return failure();
    return success();
  }

  Node &node = parent.children.emplace_back();
  node.name = name.str();
  node.loc = place ? SMLoc::getFromPointer(place->text.begin()) : parent.loc;
  if (isa<UnsetInit>(argument)) {
    if (name.empty())
      node.name = "_";
    return success();
  }
  if (const auto *dag = dyn_cast<DagInit>(&argument))
    return readDag(in, *dag, place, node);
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
  const auto *record = dyn_cast<DefInit>(&argument);
  const Record *def = record ? record->getDef() : nullptr;
  if (def && def->isSubClassOf("Upraise_Declared")) {
    node.kind = Kind::String;
    node.declaration = &*find_if(file.declarations, [&](const auto &each) {
      return each.record == def->getName();
    });
    node.text = node.declaration->name;
    return success();
  }
  if (def && def->isSubClassOf("Real")) {
    node.kind = Kind::Literal;
    return readReal(origin, *def, node);
  }
  if (def && def->isSubClassOf("TypeConstraint") && !parent.is(Kind::TypeOf)) {
    readTypeConstraint(*def, node);
    return success();
  }
  if (def && def->isSubClassOf("TypeConstraint")) {
    node.kind = Kind::Type;
    node.text = scalarTypeOf(*def);
    node.literal.text = def->getName().str();
    if (!name.empty() ||
        !Regex("^([su]?i[0-9]+|index|b?f16|f32|f64)$").match(node.text))
      return origin.error(node,
                          "'typeOf' takes a $name, an integer type, Index, "
                          "F16, BF16, F32 or F64");
    return success();
  }
  if (def && is_contained({"etc", "absent"}, def->getName()))
    return readOperator(origin, *def, node);
  return origin.error(
      node, "'" + (def ? originOf(*def).name : argument.getAsString()) +
                "' cannot be an argument; expected a $name, a number, a "
                "string or a (dag)" +
                (def ? adviceOn(*def) : ""));
}

LogicalResult Reader::readDag(const Definition &in, const DagInit &dag,
                              const Written *place, Node &node) {
  const Origin &origin = in.origin;
  SaveAndRestore outer(nesting, nesting + 1);
  if (nesting > maxRuleNesting)
    return origin.error("it is nested more than " + Twine(maxRuleNesting) +
                        " deep");
  const auto *head = dyn_cast<DefInit>(dag.getOperator());
  if (!head)
    return origin.error(node,
                        "a dag must start with an op, a fragment or a form");
  const Record &def = *head->getDef();
  if (!place || place->head.empty() ||
      place->arguments.size() != dag.getNumArgs()) {
    std::string own =
        def.isSubClassOf("Fragment") ? originOf(def).name : def.getName().str();
    place = in.dags.find(dag.getNumArgs(), [&](StringRef name) {
      return name == leadingName(own) || name == shortNames.lookup(&def);
    });
  }
  if (place) {
    place->isTaken = true;
    node.loc = SMLoc::getFromPointer(place->text.begin());
  }
  auto placeOf = [&](unsigned i) {
    return place ? place->arguments[i] : nullptr;
  };
  if (failed(readOperator(origin, def, node)))
    return failure();
  if (node.is(Kind::Op))
    node.text = nameOf(def, place);
  if (dag.getName()) {
    if (!node.name.empty())
      return origin.error(node, "'" + node.text + "' has two names");
    node.name = dag.getNameStr().str();
  }

  unsigned first = 0;
  if (node.is(Kind::Reduce)) {
    const auto *combiner =
        dag.getNumArgs() ? dyn_cast<DefInit>(dag.getArg(first++)) : nullptr;
    if (!combiner || !combiner->getDef()->isSubClassOf("Op"))
      return origin.error(node,
                          "'reduce' must start with the op that combines");
    if (dag.getArgName(0))
      return origin.error(
          node, "the op that 'reduce' combines with cannot have a name");
    node.op = &file.ops.get(*combiner->getDef());
    node.literal.text = nameOf(*combiner->getDef(), placeOf(0));
    if (!node.op->isCommutative)
      return origin.error(node, "'reduce' needs a commutative op, which '" +
                                    node.op->name + "' is not");
  }
  for (unsigned i = first; i < dag.getNumArgs(); ++i)
    if (failed(readArgument(in, *dag.getArg(i), dag.getArgNameStr(i),
                            placeOf(i), node)))
      return failure();
  return checkArity(origin, node);
}

void Reader::readRule(const Record &def) {
  Definition in = open(def);
  Rule rule;
  numNodes = 0;
  rule.origin = in.origin;
  StringRef fidelity = def.getValueAsDef("fidelity")->getName();
  rule.isExact = fidelity == "Exact";
  if (!rule.isExact && fidelity != "Rounding")
    return (void)rule.origin.error("a rule is Exact or Rounding, not " +
                                   fidelity);
  rule.isMatchOnly = def.isSubClassOf("Matcher");
  rule.priority = def.getValueAsInt("priority");
  rule.ulps = def.getValueAsInt("ulps");
  rule.summary = commentAbove(def);
  if (def.isSubClassOf("NamedOp")) {
    rule.defines = readFragment(in.origin, {}, def);
    if (rule.defines)
      file.rules.push_back(std::move(rule));
    return;
  }
  LogicalResult pattern =
      readDag(in, *def.getValueAsDag("pattern"), nullptr, rule.pattern);
  numNodes = 0;
  LogicalResult result =
      readDag(in, *def.getValueAsDag("result"), nullptr, rule.result);
  if (succeeded(pattern) && succeeded(result))
    file.rules.push_back(std::move(rule));
}

Reader::Reader(RuleFile &file, const RecordKeeper &records) : file(file) {
  for (const auto &[name, value] : records.getGlobals())
    if (const auto *def = dyn_cast<DefInit>(value))
      shortNames.try_emplace(def->getDef(), name);
  for (StringRef name :
       {"Arith_AddFOp", "Arith_SubFOp", "Arith_MulFOp", "Arith_DivFOp",
        "Arith_NegFOp", "Arith_AddIOp", "Arith_SubIOp", "Arith_MulIOp",
        "Arith_AndIOp", "Arith_OrIOp", "Arith_XOrIOp", "Arith_ExtSIOp",
        "Arith_ExtUIOp", "SelectOp", "Up_GroupOp", "Up_NamedOp"})
    if (const Record *def = records.getDef(name);
        def && def->isSubClassOf("Op"))
      file.standardOps[file.ops.get(*def).name] = &file.ops.get(*def);
  for (StringRef name : {"hasType", "sameType"})
    if (const Record *def = records.getDef(name);
        def && def->isSubClassOf("BuiltinGuard"))
      file.standardGuards[name.str()] = readGuard(*def);
}

/// One root for two ops of arith.
static std::unique_ptr<Op> eitherOf(StringRef name, StringRef a, StringRef b) {
  auto op = std::make_unique<Op>();
  op->name = name.str();
  op->cppClass =
      ("::mlir::arith::" + a + "Op, ::mlir::arith::" + b + "Op").str();
  op->cppDialect = "::mlir::arith::ArithDialect";
  op->resultTypes = {a.back() == 'F' ? Floats : Integers};
  op->members = {"arith." + a.lower(), "arith." + b.lower()};
  return op;
}

RuleFile upraise::tblgen::readRules(const RecordKeeper &records) {
  std::vector<const Record *> defs =
      records.getAllDerivedDefinitionsIfDefined("Rule").vec();
  llvm::sort(defs, LessRecordByID());
  RuleFile file;
  file.product = eitherOf("product", "MulF", "DivF");
  file.sum = eitherOf("sum", "AddF", "SubF");
  file.integerSum = eitherOf("integer sum", "AddI", "SubI");
  file.firstRuleWins =
      !records.getAllDerivedDefinitionsIfDefined("FirstRuleWins").empty();

  for (const Record *def : records.getAllDerivedDefinitionsIfDefined("Header"))
    file.headers.push_back(def->getValueAsString("path").str());

  file.declarations = readDeclarations(records);
  Reader reader(file, records);
  for (const Record *def : defs)
    reader.readRule(*def);
  return file;
}
