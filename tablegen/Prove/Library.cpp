#include "Prove/Library.h"

#include "Normalize/Passes.h"
#include "Rule/Source.h"

#include "mlir/TableGen/Operator.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;

constexpr unsigned maxVariantsOfDefinition = 4096;

/// The operands and the result to which `trait` gives one element type.
static Tie tieOf(const mlir::tblgen::Operator &op, const Record &trait) {
  Tie tie;
  if (trait.isSubClassOf("AllTypesMatch") ||
      trait.isSubClassOf("AllElementTypesMatch")) {
    for (StringRef name : trait.getValueAsListOfStrings("values"))
      tie.push_back(name == op.getResultName(0) ? "" : name.str());
    return tie;
  }
  StringRef name = trait.getName();
  if (name == "SameOperandsAndResultType" ||
      name == "SameOperandsAndResultElementType")
    tie.emplace_back();
  else if (name != "SameTypeOperands" && name != "SameOperandsElementType")
    return tie;
  for (const auto &operand : op.getOperands())
    tie.push_back(operand.name.str());
  return tie;
}

LogicalResult Library::readOds(StringRef path) {
  RecordKeeper records;
  if (failed(parseRuleFile(path, {}, records)))
    return failure();
  for (const Record *def : records.getAllDerivedDefinitions("Op")) {
    mlir::tblgen::Operator op(*def);
    if (op.getNumResults() == 0)
      continue;
    for (const auto &[name, attribute] : op.getAttributes())
      if (attribute.hasDefaultValue())
        defaults[op.getOperationName() + " " + name.str()] =
            attribute.getDefaultValue();
    for (const mlir::tblgen::Trait &trait : op.getTraits())
      if (Tie tie = tieOf(op, trait.getDef()); !tie.empty())
        ties[op.getOperationName()].push_back(std::move(tie));
  }
  return success();
}

void Library::addDefinitions(const NormalRule &rule) {
  Rule &copy = inlined.emplace_back(*rule.source);
  if (failed(inlineFragments(copy)) || !findUnknownForm(copy.pattern).empty())
    return;
  for (Variant &variant : variantsOf(copy.pattern, maxVariantsOfDefinition)
                              .value_or(std::vector<Variant>())) {
    // One that looks below the op is a special case of another.
    if (variant.parts.size() == 1 && variant.parts[0].node->is(Node::Kind::Op))
      definitions[variant.parts[0].node->op->name].push_back({&rule, variant});
  }
}

std::unique_ptr<Library> Library::load() {
  std::string path = shippedPatternsDir() + "/lower/Expand.td";
  auto library = std::make_unique<Library>();
  library->expansions = compileRules(path);
  if (!library->expansions || failed(library->readOds(path)))
    return nullptr;
  for (const NormalRule &rule : library->expansions->rules)
    library->addDefinitions(rule);
  return library;
}

ArrayRef<Tie> Library::tiesOf(const Op &op) const {
  auto found = ties.find(op.name);
  return found == ties.end() ? ArrayRef<Tie>() : ArrayRef(found->second);
}

bool Library::converts(const Op &op) const {
  return none_of(tiesOf(op),
                 [](const Tie &tie) { return is_contained(tie, ""); });
}

ArrayRef<Definition> Library::definitionsOf(const Op &op) const {
  auto found = definitions.find(op.name);
  return found == definitions.end() ? ArrayRef<Definition>()
                                    : ArrayRef(found->second);
}

std::string Library::defaultOf(const Op &op,
                               const OpArgument &attribute) const {
  auto found = defaults.find(op.name + " " + attribute.name);
  if (found != defaults.end() && attribute.enumeration)
    for (const EnumCase &each : attribute.enumeration->cases)
      if (StringRef(each.cppName).ends_with(found->second))
        return each.keyword;
  return "";
}
