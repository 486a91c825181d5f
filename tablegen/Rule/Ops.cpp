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

/// Flags only permit more results, so a rule holds with or without them.
static bool isPermissionFlag(StringRef name) {
  return name == "fastmath" || name == "overflowFlags" || name == "isExact";
}

/// The header named after the dialect, beside the file that defines the op.
static std::string findHeader(const Record &def, StringRef cppDialect) {
  unsigned buffer = SrcMgr.FindBufferContainingLoc(def.getLoc().front());
  SmallString<128> path(SrcMgr.getMemoryBuffer(buffer)->getBufferIdentifier());
  StringRef stem = cppDialect;
  stem.consume_back("Dialect");
  sys::path::remove_filename(path);
  sys::path::append(path, stem + ".h");
  if (!sys::fs::exists(path))
    return "";
  for (const std::string &directory : SrcMgr.getIncludeDirs())
    if (StringRef rest = path; rest.consume_front(directory + "/"))
      return rest.str();
  return "";
}

const Enum *OpTable::getEnum(const Record &attribute) {
  const Record *def = &attribute;
  if (def->isSubClassOf("EnumAttr"))
    def = def->getValueAsDef("enum");
  if (!def->isSubClassOf("EnumInfo") || ods::EnumInfo(def).isBitEnum())
    return nullptr;

  auto [entry, isNew] = enums.try_emplace(&attribute);
  Enum &result = entry->second;
  if (!isNew)
    return &result;
  ods::EnumInfo info(def);
  result.cppType =
      (info.getCppNamespace() + "::" + info.getEnumClassName()).str();
  result.cppAttribute = ods::Attribute(&attribute).getStorageType().str();
  for (const ods::EnumCase &each : info.getAllCases()) {
    StringRef symbol = each.getSymbol();
    result.cases.push_back(
        {each.getStr().str(),
         (result.cppType + (isDigit(symbol[0]) ? "::_" : "::") + symbol)
             .str()});
  }
  return &result;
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
  op.numResults = source.getNumResults();
  op.hasVariadicOperands = source.getNumVariableLengthOperands() > 0;
  op.hasVariadicResults = source.getNumVariableLengthResults() > 0;
  op.hasRegions = source.getNumRegions() > 0;
  op.isCommutative = source.getTrait("::mlir::OpTrait::IsCommutative") &&
                     source.getNumOperands() == 2;
  op.isComparison =
      op.numResults == 1 &&
      source.getResult(0).constraint.getDefName().starts_with("BoolLike");
  op.isCast = source.getTrait("::mlir::CastOpInterface::Trait") != nullptr;

  for (const ods::Argument &argument : source.getArgs()) {
    if (auto *operand = dyn_cast<ods::NamedTypeConstraint *>(argument)) {
      op.arguments.push_back({operand->name.str(), "", Sort::Value});
      continue;
    }
    auto *named = dyn_cast<ods::NamedAttribute *>(argument);
    if (!named) {
      op.defaultedAttributes.push_back(
          cast<ods::NamedProperty *>(argument)->name.str());
      continue;
    }
    if (isPermissionFlag(named->name))
      continue;
    const ods::Attribute &attribute = named->attr;
    OpArgument described{named->name.str(), source.getGetterName(named->name),
                         Sort::Attribute};
    described.isString = attribute.getStorageType() == "::mlir::StringAttr";
    described.enumeration = getEnum(attribute.getDef());
    if (described.enumeration)
      described.sort = Sort::Case;
    else if (attribute.isSubClassOf("AxisListAttr"))
      described.sort = Sort::Axes;

    if (attribute.hasDefaultValue())
      op.defaultedAttributes.push_back(described.name);
    else if (attribute.isOptional())
      op.absentAttributes.push_back(described);
    else
      op.arguments.push_back(described);
  }
  return op;
}
