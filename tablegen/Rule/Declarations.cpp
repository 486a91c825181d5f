#include "Rule/Declarations.h"

#include "Rule/Origins.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;
using namespace upraise::tblgen;

static void readKernel(const Record &def, Declaration &kernel) {
  kernel.descriptor = def.getValueAsString("descriptor");
  if (!Regex("^(::)?[[:alpha:]_][[:alnum:]_]*(::[[:alpha:]_][[:alnum:]_]*)*$")
           .match(kernel.descriptor))
    (void)kernel.origin.error("its descriptor must be a name in C++, but is '" +
                              kernel.descriptor + "'");
  const DagInit *parameters = def.getValueAsDag("parameters");
  for (unsigned i = 0; i < parameters->getNumArgs(); ++i) {
    Declaration::Parameter &parameter = kernel.parameters.emplace_back();
    parameter.name = parameters->getArgNameStr(i);
    const auto *given = dyn_cast<DefInit>(parameters->getArg(i));
    const Record *type = given ? given->getDef() : nullptr;
    if (type && type->isSubClassOf("IntegerIn"))
      parameter.values = type->getValueAsListOfInts("values");
    if (parameter.name.empty() || !type ||
        (parameter.values.empty() && type->getName() != "anInteger"))
      return (void)kernel.origin.error(
          "a kernel's parameter needs a type and a name, as in anInteger:$n or "
          "IntegerIn<[2, 4]>:$side");
  }
}

std::vector<Declaration>
upraise::tblgen::readDeclarations(const RecordKeeper &records) {
  std::vector<const Record *> defs =
      records.getAllDerivedDefinitionsIfDefined("Upraise_Declared").vec();
  llvm::sort(defs, LessRecordByID());
  std::vector<Declaration> all;
  for (const Record *def : defs) {
    Declaration declared{originOf(*def), def->getName().str(),
                         def->getValueAsString("name").str(),
                         def->isSubClassOf("Kernel")};
    if (declared.name.empty())
      (void)declared.origin.error("it needs a name");
    if (declared.isKernel)
      readKernel(*def, declared);
    for (const Declaration &other : all) {
      if (other.isKernel != declared.isKernel || other.name != declared.name)
        continue;
      (void)declared.origin.error(
          Twine("another ") + (other.isKernel ? "kernel" : "kind of group") +
          " is called '" + other.name + "'");
      other.origin.note("'" + other.origin.name + "' is defined here");
    }
    all.push_back(std::move(declared));
  }
  return all;
}

static std::string listOf(ArrayRef<Declaration::Parameter> parameters) {
  auto spell = [](const auto &parameter) { return "$" + parameter.name; };
  return parameters.empty() ? "no parameters"
                            : join(map_range(parameters, spell), ", ");
}

LogicalResult upraise::tblgen::checkKernelChoice(const Origin &origin,
                                                 const Node &choice) {
  const Node &name = choice.children[0];
  ArrayRef<Node> given = ArrayRef(choice.children).drop_front();
  const Declaration *kernel = name.declaration;
  if (!name.is(Node::Kind::String) || (kernel && !kernel->isKernel))
    return origin.error(
        name, "'kernel' needs a Kernel or a string in place of " + name.str());
  for (const Node &parameter : given)
    if (!parameter.literal.isInteger)
      return origin.error(parameter,
                          "a kernel's parameters are integers, but got " +
                              parameter.str());
  if (!kernel)
    return success();
  if (given.size() != kernel->parameters.size())
    return origin.error(choice, "the kernel '" + kernel->name + "' takes " +
                                    listOf(kernel->parameters) + ", but has " +
                                    Twine(given.size()) + " parameter(s)");
  for (auto [parameter, value] : zip(kernel->parameters, given))
    if (!parameter.values.empty() &&
        !is_contained(parameter.values, std::stoll(value.literal.text)))
      return origin.error(value,
                          "$" + parameter.name + " of the kernel '" +
                              kernel->name + "' is one of " +
                              join(map_range(parameter.values, itostr), ", ") +
                              ", but got " + value.str());
  return success();
}
