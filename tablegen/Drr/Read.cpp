// Turns the records of DRR into patterns.

#include "Drr/Pattern.h"
#include "Rule/Origins.h"

#include "mlir/TableGen/EnumInfo.h"
#include "mlir/TableGen/Format.h"
#include "mlir/TableGen/Operator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::drr;
using Kind = Term::Kind;
using On = Constraint::On;
namespace ods = mlir::tblgen;

namespace {

class Reader {
public:
  Reader(PatternSet &set, OnDeprecated onDeprecated)
      : set(set), onDeprecated(onDeprecated) {}

  void readPattern(const Record &def);

private:
  Snippet snippet(StringRef name, StringRef code) const {
    return {name.str(), code.str(), parseCpp(code, enums)};
  }
  const Enum *learnEnum(const Record &attribute);
  void noteUse(const Record &def);
  const OpInfo &readOp(const Record &def);
  const Constraint &readConstraint(const Record &def);
  const Native &readNative(const Record &def);
  LogicalResult readLeaf(const Init &leaf, Term &term);
  LogicalResult readArguments(const DagInit &dag, unsigned count,
                              std::vector<Term> &terms);
  LogicalResult readDag(const Init &init, Term &term);
  LogicalResult readCondition(const Init &init, Pattern &pattern);
  void dropDeclaredConstraints(Term &term) const;

  PatternSet &set;
  OnDeprecated onDeprecated;
  DenseMap<const Record *, const OpInfo *> ops;
  DenseMap<const Record *, const Constraint *> constraints;
  DenseMap<const Record *, const Native *> natives;
  DenseMap<const Record *, const Enum *> enumsByAttribute;
  DenseSet<const Record *> deprecated;
  std::vector<const Enum *> enums;
  /// The type constraint that ODS gives each operand.
  DenseMap<const Argument *, const Record *> declared;
  unsigned numUnnamed = 0;
  /// Of the pattern being read.
  const Origin *origin = nullptr;
  unsigned nesting = 0, numNodes = 0;
};

} // namespace

static const Record *recordOf(const Init *init) {
  const auto *def = dyn_cast<DefInit>(init);
  return def ? def->getDef() : nullptr;
}

static Arity arityOf(const ods::NamedTypeConstraint &value) {
  return value.isOptional()         ? Arity::Optional
         : value.isVariableLength() ? Arity::Variadic
                                    : Arity::One;
}

static std::string building(const ods::Attribute &attribute, StringRef value) {
  ods::FmtContext context;
  return ods::tgfmt(attribute.getConstBuilderTemplate(),
                    &context.withBuilder("rewriter"), value);
}

/// An anonymous record is called by its class, and by what sets it apart.
static std::string nameOf(const Record &def, StringRef detail) {
  if (!def.isAnonymous() || def.getDirectSuperClasses().empty())
    return def.getName().str();
  SmallVector<StringRef> words;
  SplitString(detail, words);
  return (def.getDirectSuperClasses().front().first->getName() + "<" +
          join(words, " ") + ">")
      .str();
}

const Enum *Reader::learnEnum(const Record &attribute) {
  if (const RecordVal *base = attribute.getValue("baseAttr"))
    if (const Record *inner = recordOf(base->getValue()))
      if (const Enum *found = learnEnum(*inner))
        return found;
  auto [known, isNew] = enumsByAttribute.try_emplace(&attribute);
  if (auto described = isNew ? describeEnum(attribute) : std::nullopt)
    enums.push_back(known->second =
                        &set.enums.emplace_back(std::move(*described)));
  return known->second;
}

void Reader::noteUse(const Record &def) {
  const RecordVal *reason = def.getValue("odsDeprecated");
  if (!reason || onDeprecated == OnDeprecated::None ||
      !deprecated.insert(&def).second)
    return;
  std::string message = ("'" + def.getName() + "' is deprecated: " +
                         reason->getValue()->getAsUnquotedString())
                            .str();
  if (onDeprecated == OnDeprecated::Error)
    (void)origin->error(message);
  else
    origin->warning(message);
}

const OpInfo &Reader::readOp(const Record &def) {
  if (const OpInfo *known = ops.lookup(&def))
    return *known;
  ods::Operator source(def);
  OpInfo &op = set.ops.emplace_back(OpInfo{&set.table.get(def)});
  ops[&def] = &op;
  auto has = [&](const char *trait) {
    return source.getTrait(std::string("::mlir::OpTrait::") + trait) != nullptr;
  };
  op.keepsAttributesInProperties =
      source.getDialect().usePropertiesForAttributes();
  op.hasTypeOfArgument =
      has("SameOperandsAndResultType") || has("FirstAttrDerivedResultType");
  op.hasSegmentSizes = has("AttrSizedOperandSegments");
  for (const ods::NamedTypeConstraint &result : source.getResults())
    op.results.push_back(arityOf(result));

  unsigned numGroups = 0;
  op.arguments.resize(source.getNumArgs());
  for (auto [index, argument] : enumerate(op.arguments)) {
    ods::Argument given = source.getArg(index);
    argument.name = source.getArgName(index).str();
    if (auto *operand = dyn_cast<ods::NamedTypeConstraint *>(given)) {
      argument.group = numGroups++;
      argument.arity = arityOf(*operand);
      declared[&argument] = &operand->constraint.getDef();
      continue;
    }
    argument.sort = Sort::Attribute;
    argument.getter = source.getGetterName(argument.name);
    if (auto *property = dyn_cast<ods::NamedProperty *>(given)) {
      argument.isProperty = true;
      argument.setter = source.getSetterName(argument.name);
      argument.cppType = property->prop.getInterfaceType().str();
      continue;
    }
    const ods::Attribute &attribute = cast<ods::NamedAttribute *>(given)->attr;
    argument.enumeration = learnEnum(attribute.getDef());
    op.hasSegmentSizes &= argument.name != "operandSegmentSizes";
    argument.cppType = attribute.getStorageType().str();
    if (attribute.isOptional() ||
        (attribute.hasDefaultValue() && !attribute.isConstBuildable()))
      argument.arity = Arity::Optional;
    if (attribute.hasDefaultValue() && attribute.isConstBuildable()) {
      ods::FmtContext context;
      argument.defaultCode =
          building(attribute, ods::tgfmt(attribute.getDefaultValue(),
                                         &context.withBuilder("rewriter"))
                                  .str());
      argument.defaultValue = parseCpp(argument.defaultCode, enums);
    }
  }
  return op;
}

const Constraint &Reader::readConstraint(const Record &def) {
  if (const Constraint *known = constraints.lookup(&def))
    return *known;
  ods::Constraint source(&def, ods::Constraint::CK_Uncategorized);
  std::string code =
      source.getPredicate().isNull() ? "true" : source.getConditionTemplate();
  std::optional<std::string> constant;
  std::string detail = source.getSummary().str();
  if (def.isSubClassOf("ConstantAttr")) {
    ods::Attribute attribute(def.getValueAsDef("attr"));
    learnEnum(attribute.getDef());
    detail = def.getValueAsString("value").str();
    constant = building(attribute, detail);
  } else if (def.isSubClassOf("ConstantProp")) {
    constant = detail = def.getValueAsString("value").str();
  } else if (def.isSubClassOf("EnumCase") && def.isSubClassOf("Attr")) {
    constant = building(ods::Attribute(&def),
                        std::to_string(def.getValueAsInt("value")));
  }
  std::string name = nameOf(def, detail.empty() ? code : detail);
  Constraint &constraint =
      set.constraints.emplace_back(Constraint{snippet(name, code)});
  constraints[&def] = &constraint;
  constraint.on = def.isSubClassOf("TypeConstraint")   ? On::Type
                  : def.isSubClassOf("AttrConstraint") ? On::Attribute
                  : def.isSubClassOf("PropConstraint") ? On::Property
                                                       : On::Anything;
  constraint.summary = source.getSummary().str();
  if (constraint.on == On::Property)
    constraint.cppType = def.getValueAsString("interfaceType").str();
  if (constant)
    constraint.constant = snippet(name, *constant);
  return constraint;
}

const Native &Reader::readNative(const Record &def) {
  const Native *&known = natives[&def];
  StringRef code = def.getValueAsString("expression");
  if (!known)
    known = &set.natives.emplace_back(Native{
        snippet(nameOf(def, code), code),
        unsigned(std::max<int64_t>(def.getValueAsInt("numReturns"), 0))});
  return *known;
}

LogicalResult Reader::readLeaf(const Init &leaf, Term &term) {
  if (isa<UnsetInit>(leaf))
    return success();
  if (const auto *string = dyn_cast<StringInit>(&leaf)) {
    term.kind = Kind::Text;
    term.text = string->getValue().str();
    return success();
  }
  const Record *def = recordOf(&leaf);
  if (def && def->isSubClassOf("NativeCodeCall"))
    term.text = (term.native = &readNative(*def))->name;
  else if (def && def->isSubClassOf("Constraint"))
    term.text = (term.constraint = &readConstraint(*def))->name;
  else
    return origin->error("'" + leaf.getAsString() +
                         "' cannot be an argument; expected a $name, a "
                         "constraint, a constant attribute or a (dag)");
  noteUse(*def);
  return success();
}

LogicalResult Reader::readArguments(const DagInit &dag, unsigned count,
                                    std::vector<Term> &terms) {
  for (unsigned i = 0; i < count; ++i) {
    if (++numNodes > maxRuleNodes)
      return origin->error("it has more than " + Twine(maxRuleNodes) +
                           " nodes");
    Term &term = terms.emplace_back();
    const Init &argument = *dag.getArg(i);
    // DRR passes over a name that follows a dag.
    if (!isa<DagInit>(argument) && dag.getArgNameStr(i) != "_")
      term.name = dag.getArgNameStr(i).str();
    if (failed(isa<DagInit>(argument) ? readDag(argument, term)
                                      : readLeaf(argument, term)))
      return failure();
  }
  return success();
}

LogicalResult Reader::readDag(const Init &init, Term &term) {
  SaveAndRestore outer(nesting, nesting + 1);
  if (nesting > maxRuleNesting)
    return origin->error("it is nested more than " + Twine(maxRuleNesting) +
                         " deep");
  const auto *dag = dyn_cast<DagInit>(&init);
  const Record *def = dag ? recordOf(dag->getOperator()) : nullptr;
  if (!def)
    return origin->error("expected a dag that starts with an op, but found '" +
                         init.getAsString() + "'");
  noteUse(*def);
  term.text = def->getName().str();
  term.name = dag->getNameStr() == "_" ? "" : dag->getNameStr().str();
  term.kind = StringSwitch<Kind>(term.text)
                  .Case("either", Kind::Either)
                  .Case("variadic", Kind::Variadic)
                  .Case("replaceWithValue", Kind::Replace)
                  .Default(def->isSubClassOf("Op") ? Kind::Op : Kind::Call);
  if (term.is(Kind::Op))
    term.op = &readOp(*def);
  else if (def->isSubClassOf("NativeCodeCall"))
    term.text = (term.native = &readNative(*def))->name;
  else if (term.text == "location" || term.text == "returnType")
    return origin->error("'" + term.text +
                         "' can only follow the arguments of a new op");
  else if (term.is(Kind::Call))
    return origin->error("'" + term.text +
                         "' is not an op, a NativeCodeCall or a directive");

  unsigned count = dag->getNumArgs();
  for (; count > 0 && (term.op || term.native); --count) {
    const auto *last = dyn_cast<DagInit>(dag->getArg(count - 1));
    std::string head = last ? last->getOperator()->getAsString() : "";
    bool isLocation = head == "location";
    if (!isLocation && head != "returnType")
      break;
    if (isLocation ? !term.location.empty() : term.returnTypes.has_value())
      return origin->error("'" + term.text + "' has two of '" + head + "'");
    if (last->getName() || (isLocation && last->arg_empty()))
      return origin->error("'" + head + "' takes arguments, and no name");
    if (failed(readArguments(*last, last->getNumArgs(),
                             isLocation ? term.location
                                        : term.returnTypes.emplace())))
      return failure();
  }
  return readArguments(*dag, count, term.children);
}

LogicalResult Reader::readCondition(const Init &init, Pattern &pattern) {
  const auto *dag = dyn_cast<DagInit>(&init);
  const Record *def = dag ? recordOf(dag->getOperator()) : nullptr;
  if (!def || !def->isSubClassOf("Constraint"))
    return origin->error("'" + init.getAsString() +
                         "' does not start with a constraint");
  noteUse(*def);
  Condition condition{&readConstraint(*def), dag->getNameStr().str(), {}};
  for (const StringInit *name : dag->getArgNames()) {
    if (!name)
      return origin->error("the arguments of '" + condition.constraint->name +
                           "' must be $names");
    condition.names.push_back(name->getValue().str());
  }
  pattern.conditions.push_back(std::move(condition));
  return success();
}

/// DRR trusts an operand to have the type that its op declares. In an `either`,
/// it does so whichever way round the operands are.
void Reader::dropDeclaredConstraints(Term &term) const {
  if (term.constraint &&
      term.constraint == constraints.lookup(declared.lookup(term.argument)))
    term.constraint = nullptr;
  for (Term &child : term.children)
    dropDeclaredConstraints(child);
}

static LogicalResult checkOperandConstraints(const Pattern &pattern) {
  LogicalResult verdict = success();
  pattern.source.walk([&](const Term &term) {
    for (const Term &child : term.children)
      if (!term.is(Kind::Variadic) && child.constraint && child.argument &&
          !child.argument->isAttribute() && child.argument->arity != Arity::One)
        verdict = pattern.origin.error(
            "'" + child.argument->name + "' is not always one operand, so '" +
            child.constraint->name + "' cannot constrain it");
  });
  return verdict;
}

void Reader::readPattern(const Record &def) {
  Pattern pattern{originOf(def), def.getName().str()};
  if (def.isAnonymous())
    pattern.cppClass = "GeneratedConvert" + std::to_string(numUnnamed++);
  pattern.origin.name = pattern.cppClass;
  origin = &pattern.origin;
  numNodes = 0;
  if (failed(readDag(*def.getValueInit("sourcePattern"), pattern.source)))
    return;
  for (auto [field, terms] :
       {std::pair("resultPatterns", &pattern.results),
        std::pair("supplementalPatterns", &pattern.supplements)})
    for (const Init *each : *def.getValueAsListInit(field))
      if (failed(readDag(*each, terms->emplace_back())))
        return;
  for (const Init *each : *def.getValueAsListInit("constraints"))
    if (failed(readCondition(*each, pattern)))
      return;
  const auto *delta = dyn_cast<DagInit>(def.getValueInit("benefitDelta"));
  if (!delta || delta->getNumArgs() != 1 || !isa<IntInit>(delta->getArg(0)))
    return (void)origin->error("'addBenefit' takes one integer");
  if (failed(bind(pattern)))
    return;
  pattern.benefit =
      int(pattern.numOps + cast<IntInit>(delta->getArg(0))->getValue());
  dropDeclaredConstraints(pattern.source);
  if (succeeded(checkOperandConstraints(pattern)))
    set.patterns.push_back(std::move(pattern));
}

void drr::readPatterns(ArrayRef<const Record *> defs, OnDeprecated onDeprecated,
                       PatternSet &set) {
  Reader reader(set, onDeprecated);
  for (const Record *def : defs)
    reader.readPattern(*def);
}
