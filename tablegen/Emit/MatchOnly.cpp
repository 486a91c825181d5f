// Writes a struct of typed bindings for each match-only rule.

#include "Emit/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;

static std::string fieldType(const Binding &binding) {
  switch (binding.sort) {
  case Sort::Value:
    return binding.op ? binding.op->cppClass : "Element";
  case Sort::Operands:
    return "::mlir::ValueRange";
  case Sort::Case:
    return binding.enumeration->cppType;
  case Sort::Axes:
    return "AxisSet";
  case Sort::Attribute:
    return binding.cppAttribute;
  }
  llvm_unreachable("unknown sort");
}

static std::string fieldValue(const NormalRule &rule, unsigned index) {
  const Binding &binding = rule.bindings[index];
  std::string bound = cppBinding(rule, index);
  if (binding.sort == Sort::Value && binding.op)
    return formatv("::llvm::cast<{0}>(view.resolve({1}).op)",
                   fieldType(binding), bound);
  if (binding.sort == Sort::Attribute)
    return formatv("::llvm::cast_if_present<{0}>({1})", fieldType(binding),
                   bound);
  return binding.sort == Sort::Operands ? bound + ".values()" : bound;
}

void upraise::tblgen::emitMatchOnly(const std::vector<NormalRule> &rules,
                                    StringRef ruleSet, Code &code) {
  for (auto [rank, rule] : enumerate(rules)) {
    const Rule &source = *rule.source;
    if (!source.isMatchOnly)
      continue;
    std::string name = cppIdentifier(source.origin.name);
    code.blank();
    code.comment(source.origin.fileAndLine() + ": " + source.pattern.str());
    code.open("struct " + name);
    SmallVector<std::string> values;
    for (auto [index, binding] : enumerate(rule.bindings)) {
      code.line(fieldType(binding) + " " + cppIdentifier(binding.name) + ";");
      values.push_back(fieldValue(rule, index));
    }
    code.blank();
    code.line("template <typename View = ElementView>");
    code.open("static ::std::optional<" + name +
              "> at(::mlir::Operation *root_)");
    code.line("View view;");
    code.line(
        formatv("Match match = Match::only({0}::rules, {1});", ruleSet, rank));
    code.line(ruleSet + "::match(view, root_, match);");
    code.line("if (!match)");
    code.line("  return ::std::nullopt;");
    code.line("return " + name + "{" + join(values, ", ") + "};");
    code.close();
    code.close(";");
  }
}
