#include "Drr/Pattern.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;
using namespace upraise::tblgen::drr;

Reference::Reference(StringRef written) : name(written) {
  auto [pack, digits] = written.rsplit("__");
  if (unsigned number = 0; !digits.getAsInteger(10, number)) {
    name = pack.str();
    index = number;
  }
}

bool Term::needsAttribute() const {
  StringRef test = constraint ? StringRef(constraint->code) : "";
  return argument->arity == Arity::Optional && test.contains("$_self") &&
         !test.contains("!$_self");
}

bool Term::matchesConstant() const {
  return native && children.size() == 1 && children[0].constraint &&
         children[0].constraint->on == Constraint::On::Attribute &&
         native->code == "::mlir::success(::mlir::matchPattern($_self->"
                         "getResult(0), ::mlir::m_Constant(&$0)))";
}

void Term::walk(function_ref<void(const Term &)> visit) const {
  visit(*this);
  for (const Term &child : children)
    child.walk(visit);
  if (returnTypes)
    for (const Term &type : *returnTypes)
      type.walk(visit);
}

static std::string listOf(ArrayRef<Term> terms) {
  return join(map_to_vector(terms, [](const Term &term) { return term.str(); }),
              ", ");
}

std::string Term::str() const {
  std::string label = name.empty() ? "" : ":$" + name;
  if (is(Kind::Text))
    return '"' + text + '"';
  if (is(Kind::Leaf))
    return constraint || native ? text + label
                                : "$" + (name.empty() ? "_" : name);
  std::string arguments = listOf(children);
  if (returnTypes)
    arguments += ", (returnType " + listOf(*returnTypes) + ")";
  if (!location.empty())
    arguments += ", (location " + listOf(location) + ")";
  StringRef listed = StringRef(arguments).ltrim(", ");
  return ("(" + text + label + (listed.empty() ? "" : " ") + listed + ")")
      .str();
}

std::vector<std::string> Pattern::generatedOps() const {
  std::set<std::string> names;
  for (const Term &result : results)
    result.walk([&](const Term &term) {
      if (term.op)
        names.insert(term.op->op->name);
    });
  return {names.begin(), names.end()};
}

std::string Pattern::str() const {
  std::string text =
      source.str() + " -> " + (results.empty() ? "nothing" : listOf(results));
  for (const Condition &condition : conditions) {
    text += &condition == conditions.data() ? " if (" : " and (";
    text += condition.constraint->name;
    if (!condition.self.empty())
      text += ":$" + condition.self;
    if (!condition.names.empty())
      text += " $" + join(condition.names, ", $");
    text += ")";
  }
  return supplements.empty() ? text : text + ", then " + listOf(supplements);
}
