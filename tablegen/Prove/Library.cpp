#include "Prove/Library.h"

#include "Rule/Source.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;

constexpr unsigned maxVariantsOfDefinition = 4096;

void Library::addDefinitions(const NormalRule &rule) {
  if (!findUnknownForm(rule.plain).empty())
    return;
  for (Variant &variant : variantsOf(rule.plain, maxVariantsOfDefinition)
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
  auto facts = library->expansions ? readOpFacts(path) : std::nullopt;
  if (!facts)
    return nullptr;
  library->facts = std::move(*facts);
  for (const NormalRule &rule : library->expansions->rules)
    library->addDefinitions(rule);
  return library;
}

ArrayRef<Tie> Library::tiesOf(const Op &op) const {
  auto found = facts.ties.find(op.name);
  return found == facts.ties.end() ? ArrayRef<Tie>() : ArrayRef(found->second);
}

bool Library::refusesIndex(const Op &op, const std::string &operand) const {
  auto found = facts.withoutIndex.find(op.name);
  return found != facts.withoutIndex.end() &&
         is_contained(found->second, operand);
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

static bool isFor(const Variant &variant, const Keywords &keywords) {
  return all_of(variant.parts[0].uses, [&](const Use &use) {
    if (use.argument->sort != Sort::Case || use.node->is(Node::Kind::Absent))
      return true;
    auto given = keywords.find(use.argument->name);
    return given == keywords.end() ||
           given->second == (use.node->is(Node::Kind::Variable)
                                 ? variant.cases.at(use.node->name)
                                 : use.node->text);
  });
}

ArrayRef<const Definition *>
Library::definitionsOf(const Op &op, const Keywords &keywords) const {
  auto [known, isNew] = byKeywords.try_emplace({op.name, keywords});
  if (isNew)
    for (const Definition &definition : definitionsOf(op))
      if (isFor(definition.variant, keywords))
        known->second.push_back(&definition);
  return known->second;
}

std::string Library::defaultOf(const Op &op,
                               const OpArgument &attribute) const {
  auto found = facts.defaults.find(op.name + " " + attribute.name);
  if (found != facts.defaults.end() && attribute.enumeration)
    for (const EnumCase &each : attribute.enumeration->cases)
      if (StringRef(each.cppName).ends_with(found->second))
        return each.keyword;
  return "";
}
