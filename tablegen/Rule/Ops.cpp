#include "Rule/Ops.h"

#include "mlir/TableGen/EnumInfo.h"
#include "mlir/TableGen/Operator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;
using namespace upraise::tblgen;
namespace ods = mlir::tblgen;

const EnumCase *Enum::find(StringRef keyword) const {
  auto found = llvm::find_if(
      cases, [&](const EnumCase &each) { return each.keyword == keyword; });
  return found == cases.end() ? nullptr : &*found;
}

static Op anyTensorOp(StringRef name) {
  Op any;
  any.name = name.str();
  any.isWildcard = any.hasVariadicResults = true;
  any.cppDialect = "::mlir::linalg::LinalgDialect";
  any.resultTypes = {AnyType};
  return any;
}

const Op &upraise::tblgen::elementRoot() {
  static const Op op = anyTensorOp("element");
  return op;
}

const Op &upraise::tblgen::regroupedRoot() {
  static const Op op = anyTensorOp("regrouped");
  return op;
}

/// Flags only permit more results, so a rule holds with or without them.
static bool isPermissionFlag(StringRef name) {
  return name == "fastmath" || name == "overflowFlags" || name == "isExact";
}

/// The header beside the file that defines the op, named after that file or
/// after the dialect.
static std::string findHeader(const Record &def, StringRef cppDialect) {
  unsigned buffer = SrcMgr.FindBufferContainingLoc(def.getLoc().front());
  SmallString<128> path(SrcMgr.getMemoryBuffer(buffer)->getBufferIdentifier());
  StringRef stem = cppDialect;
  stem.consume_back("Dialect");
  sys::path::replace_extension(path, "h");
  for (StringRef name : {stem, cppDialect}) {
    if (sys::fs::exists(path))
      break;
    sys::path::remove_filename(path);
    sys::path::append(path, name + ".h");
  }
  if (!sys::fs::exists(path))
    return "";
  for (const std::string &directory : SrcMgr.getIncludeDirs())
    if (StringRef rest = path; rest.consume_front(directory + "/"))
      return rest.str();
  // TableGen looks in the working directory first.
  return sys::path::is_relative(path) ? path.str().str() : "";
}

static const Record *enumIn(const Record &attribute) {
  return attribute.isSubClassOf("EnumAttr") ? attribute.getValueAsDef("enum")
                                            : &attribute;
}

std::optional<Enum> upraise::tblgen::describeEnum(const Record &attribute) {
  const Record *def = enumIn(attribute);
  if (!def->isSubClassOf("EnumInfo"))
    return std::nullopt;
  Enum result;
  ods::EnumInfo info(def);
  result.cppType =
      (info.getCppNamespace() + "::" + info.getEnumClassName()).str();
  result.cppAttribute = ods::Attribute(&attribute).getStorageType().str();
  result.width = info.getBitwidth();
  if (def != &attribute) {
    result.dialect =
        attribute.getValueAsDef("dialect")->getValueAsString("name").str();
    result.mnemonic =
        attribute.getValueAsOptionalString("mnemonic").value_or("").str();
  }
  for (const ods::EnumCase &each : info.getAllCases()) {
    StringRef symbol = each.getSymbol();
    result.cases.push_back(
        {each.getStr().str(),
         (result.cppType + (isDigit(symbol[0]) ? "::_" : "::") + symbol).str(),
         each.getValue()});
  }
  return result;
}

const Enum *OpTable::getEnum(const Record &attribute) {
  const Record *def = enumIn(attribute);
  if (!def->isSubClassOf("EnumInfo") || ods::EnumInfo(def).isBitEnum())
    return nullptr;
  auto [entry, isNew] = enums.try_emplace(&attribute);
  if (isNew)
    entry->second = describeEnum(attribute).value_or(Enum());
  return &entry->second;
}

/// ODS has no such notion, but its summaries say what a constraint admits.
static unsigned classify(const ods::TypeConstraint &constraint) {
  std::string summary = constraint.getSummary().lower();
  auto mentions = [&](StringRef word) {
    return StringRef(summary).contains(word);
  };
  unsigned types = (mentions("float") ? unsigned(Floats) : 0) |
                   (mentions("integer") || mentions("index") || mentions("bool")
                        ? unsigned(Integers)
                        : 0);
  return types == 0 || mentions("any") || mentions("complex")
             ? unsigned(AnyType)
             : types;
}

static std::string numberFormatOf(const ods::Attribute &attribute) {
  StringRef storage = attribute.getStorageType();
  StringRef name = attribute.getDef().getName();
  if (storage == "::mlir::DenseI64ArrayAttr" ||
      storage == "::mlir::DenseI32ArrayAttr")
    return storage.contains("I64") ? "array<i64>" : "array<i32>";
  if (name == "I64ArrayAttr" || name == "I32ArrayAttr")
    return name.contains("I64") ? "[i64]" : "[i32]";
  if (storage == "::mlir::BoolAttr")
    return "i1";
  std::optional<ods::Type> type = attribute.getValueType();
  if (!type ||
      (storage != "::mlir::IntegerAttr" && storage != "::mlir::FloatAttr"))
    return "";
  return type->getDefName().lower();
}

/// The attribute inside any OptionalAttr, DefaultValuedAttr or ConfinedAttr.
static const Record *unwrap(const Record *attribute) {
  bool isWrapper = attribute->isSubClassOf("OptionalAttr") ||
                   attribute->isSubClassOf("DefaultValuedAttr") ||
                   attribute->isSubClassOf("DefaultValuedOptionalAttr") ||
                   attribute->isSubClassOf("ConfinedAttr");
  return isWrapper ? unwrap(attribute->getValueAsDef("baseAttr")) : attribute;
}

static bool namesAxes(const Record *attribute) {
  return attribute->isSubClassOf("AxisListAttr") ||
         (attribute->isSubClassOf("OptionalAttr") &&
          namesAxes(attribute->getValueAsDef("baseAttr")));
}

static OpArgument describe(const ods::NamedProperty &named) {
  using Presence = OpArgument::Presence;
  OpArgument property{named.name.str(), "", Sort::Attribute};
  StringRef storage = named.prop.getStorageType();
  property.presence = isPermissionFlag(named.name)   ? Presence::Ignored
                      : named.prop.hasDefaultValue() ? Presence::Defaulted
                                                     : Presence::Required;
  property.cppAttribute = "::mlir::Attribute";
  property.isProperty = true;
  property.isString = storage == "std::string";
  property.numberFormat = storage == "int64_t"   ? "i64"
                          : storage == "int32_t" ? "i32"
                          : storage == "bool"    ? "i1"
                                                 : "";
  return property;
}

const Op &OpTable::get(const Record &def) {
  auto [entry, isNew] = ops.try_emplace(&def);
  Op &op = entry->second;
  if (!isNew)
    return op;

  ods::Operator source(def);
  const ods::Dialect &dialect = source.getDialect();
  op.name = source.getOperationName();
  op.cppClass = source.getQualCppClassName();
  op.cppDialect =
      (dialect.getCppNamespace() + "::" + dialect.getCppClassName()).str();
  op.header = findHeader(def, dialect.getCppClassName());
  for (const ods::NamedTypeConstraint &result : source.getResults())
    op.resultTypes.push_back(classify(result.constraint));
  op.hasVariadicResults = source.getNumVariableLengthResults() > 0;
  op.hasRegions = source.getNumRegions() > 0;
  if (def.getValue("groupTerminator"))
    op.terminator = def.getValueAsString("groupTerminator");
  op.hasSuccessors = source.getNumSuccessors() > 0;
  op.isCommutative = source.getTrait("::mlir::OpTrait::IsCommutative") &&
                     source.getNumOperands() == 2 &&
                     source.getNumVariableLengthOperands() == 0;
  op.isComparison =
      op.resultTypes.size() == 1 &&
      source.getResult(0).constraint.getDefName().starts_with("BoolLike");
  op.isCast = source.getTrait("::mlir::CastOpInterface::Trait") != nullptr;

  for (const ods::Argument &argument : source.getArgs()) {
    if (auto *operand = dyn_cast<ods::NamedTypeConstraint *>(argument)) {
      bool isVariadic = operand->isVariableLength();
      op.variadicGroups |= unsigned(isVariadic) << op.numOperandGroups % 32;
      op.arguments.push_back(
          {operand->name.str(), "", isVariadic ? Sort::Operands : Sort::Value,
           op.numOperandGroups++, classify(operand->constraint)});
      continue;
    }
    auto *named = dyn_cast<ods::NamedAttribute *>(argument);
    if (!named) {
      op.namedAttributes.push_back(
          describe(*cast<ods::NamedProperty *>(argument)));
      continue;
    }
    // The rewriter fills these in, and the view follows them.
    if (unwrap(&named->attr.getDef())->isSubClassOf("OperandMapsAttr"))
      continue;
    using Presence = OpArgument::Presence;
    ods::Attribute attribute(unwrap(&named->attr.getDef()));
    OpArgument described{named->name.str(), source.getGetterName(named->name),
                         Sort::Attribute};
    described.presence = isPermissionFlag(named->name)   ? Presence::Ignored
                         : named->attr.hasDefaultValue() ? Presence::Defaulted
                         : named->attr.isOptional()      ? Presence::Optional
                                                         : Presence::Required;
    described.cppAttribute = attribute.getStorageType().str();
    described.isSymbol =
        StringRef(described.cppAttribute).ends_with("SymbolRefAttr");
    described.isString =
        described.isSymbol || described.cppAttribute == "::mlir::StringAttr";
    described.numberFormat = numberFormatOf(attribute);
    described.enumeration = getEnum(attribute.getDef());
    if (described.enumeration)
      described.sort = Sort::Case;
    else if (namesAxes(&named->attr.getDef()) || op.name == "linalg.softmax")
      described.sort = Sort::Axes;
    (described.presence == Presence::Required ? op.arguments
                                              : op.namedAttributes)
        .push_back(described);
  }
  return op;
}
