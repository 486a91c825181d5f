// Checks arguments against ODS, and infers what each name stands for.

#include "Normalize/Passes.h"
#include "Rule/Declarations.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <mutex>
#include <set>

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

static std::string describe(Sort sort, const Enum *enumeration) {
  switch (sort) {
  case Sort::Value:
    return "a value";
  case Sort::Operands:
    return "a variadic group";
  case Sort::Case:
    return enumeration ? "a case of " + enumeration->cppType : "an enum case";
  case Sort::Axes:
    return "a set of axes";
  case Sort::Attribute:
    return "an attribute";
  }
  llvm_unreachable("unknown sort");
}

namespace {

struct Inference {
  const Origin &origin;
  Sorts &sorts;
  /// Each `with`, to be checked once the enum of its name is known.
  SmallVector<const Node *> cases = {};
  /// Names that must turn out to be values or attributes.
  SmallVector<const Node *> numbers = {}, optional = {};

  LogicalResult use(const Node &node, Sort sort,
                    const Enum *enumeration = nullptr);
  LogicalResult expectName(const Node &node, const Node &parent, Sort sort);
  LogicalResult checkCase(const Enum &enumeration, const Node &string);
  LogicalResult checkResultNumber(const Node &form, const Node &number,
                                  const Node &producer);
  LogicalResult checkResultType(const Op &op, const Node &type);
  LogicalResult visitGroup(const Node &node);
  LogicalResult visitNumber(const Node &node, const Node &guard);
  LogicalResult visitAttribute(const Node &parent,
                               OpArguments::Matched matched);
  LogicalResult visitCalculation(const Node &node);
  LogicalResult visitOp(const Node &node);
  LogicalResult visitGuard(const Node &node, const Node &guarded);
  LogicalResult visitChild(const Node &node, unsigned index);
  LogicalResult visitValue(const Node &node);
};

} // namespace

LogicalResult Inference::use(const Node &node, Sort sort,
                             const Enum *enumeration) {
  const std::string &name = node.name;
  Binding &known =
      sorts.try_emplace(name, Binding{name, sort, enumeration}).first->second;
  if (known.sort != sort ||
      (enumeration && known.enumeration && enumeration != known.enumeration))
    return origin.error(node, displayName(name) + " is used both as " +
                                  describe(known.sort, known.enumeration) +
                                  " and as " + describe(sort, enumeration));
  if (enumeration)
    known.enumeration = enumeration;
  return success();
}

LogicalResult Inference::expectName(const Node &node, const Node &parent,
                                    Sort sort) {
  if (!node.is(Kind::Variable))
    return origin.error(node, "'" + parent.text + "' needs the $name of " +
                                  describe(sort, nullptr) + " in place of " +
                                  node.str());
  return use(node, sort);
}

LogicalResult Inference::checkCase(const Enum &enumeration,
                                   const Node &string) {
  StringRef keyword = string.text;
  if (enumeration.find(keyword))
    return success();
  auto keywords = map_range(enumeration.cases,
                            [](const EnumCase &each) { return each.keyword; });
  return origin.error(string, "\"" + keyword + "\" is not one of " +
                                  join(to_vector(keywords), ", "));
}

LogicalResult Inference::checkResultNumber(const Node &form, const Node &number,
                                           const Node &producer) {
  unsigned index = 0;
  if (!number.literal.isInteger || !to_integer(number.literal.text, index))
    return origin.error(number, "'" + form.text +
                                    "' needs a result's number in place of " +
                                    number.str());
  if (producer.is(Kind::Op) && !producer.op->hasVariadicResults &&
      index >= producer.op->resultTypes.size())
    return origin.error(form, "'" + producer.op->name + "' has no result " +
                                  number.str());
  return success();
}

LogicalResult Inference::checkResultType(const Op &op, const Node &type) {
  if (!type.is(Kind::Type) || op.resultTypes.size() != 1)
    return success();
  bool isFloat = StringRef(type.text).contains('f');
  if (op.resultTypes[0] & (isFloat ? Floats : Integers))
    return success();
  return origin.error(type,
                      "type clash: '" + op.name + "' cannot give " + type.text);
}

LogicalResult Inference::visitCalculation(const Node &node) {
  if (node.is(Kind::Variable))
    return use(node, Sort::Attribute);
  if (node.is(Kind::ValueOf))
    return visitValue(node.children[0]);
  if (node.name.empty() &&
      (node.literal.isInteger ||
       (node.is(Kind::Numbers) && all_of(node.children, [](const Node &each) {
          return each.literal.isInteger;
        }))))
    return success();
  if (!node.name.empty() || !(isCalculation(node) || node.is(Kind::Minus)))
    return origin.error(
        node,
        "a calculation on attributes takes names and integers, but is given " +
            node.str());
  return success(all_of(node.children, [&](const Node &child) {
    return succeeded(visitCalculation(child));
  }));
}

LogicalResult Inference::visitAttribute(const Node &parent,
                                        OpArguments::Matched matched) {
  const auto &[node, argument] = matched;
  if (node->is(Kind::Variable)) {
    bool isNew = sorts.count(node->name) == 0;
    if (failed(use(*node, argument->sort, argument->enumeration)))
      return failure();
    std::string &type = sorts.at(node->name).cppAttribute;
    type = isNew || type == argument->cppAttribute ? argument->cppAttribute
                                                   : "::mlir::Attribute";
    return success();
  }
  if (const Declaration *declared = node->declaration;
      declared && argument->name == (declared->isKernel ? "kind" : "kernel"))
    return origin.error(*node, "'" + node->str() + "' is no " + argument->name);
  if (node->is(Kind::String) && argument->enumeration && node->name.empty())
    return checkCase(*argument->enumeration, *node);
  if (node->is(Kind::ValueOf) && argument->sort == Sort::Attribute)
    return visitValue(node->children[0]);
  if (isCalculation(*node) && argument->sort == Sort::Attribute)
    return visitCalculation(*node);
  auto isNumber = [](const Node &each) {
    return each.is(Kind::Literal) && each.name.empty();
  };
  bool holdsNumbers = isNumber(*node) || (node->is(Kind::Numbers) &&
                                          all_of(node->children, isNumber));
  if (node->name.empty() &&
      ((node->is(Kind::String) && argument->isString) ||
       (holdsNumbers && !argument->isString && !argument->enumeration) ||
       (node->is(Kind::Absent) &&
        argument->presence != OpArgument::Presence::Required)))
    return success();
  return origin.error(
      *node, "'" + argument->name + "' of '" + parent.op->name + "' is " +
                 describe(argument->sort, argument->enumeration) +
                 ", but is given " + node->str());
}

LogicalResult Inference::visitGroup(const Node &node) {
  if (node.is(Kind::Variable))
    return use(node, Sort::Operands);
  if (!node.is(Kind::Variadic) || !node.name.empty())
    return origin.error(
        node,
        "variadic operands are a $name or (variadic ...), but are given " +
            node.str());
  return success(all_of(node.children, [&](const Node &child) {
    return succeeded(visitValue(child));
  }));
}

LogicalResult Inference::visitOp(const Node &node) {
  OpArguments arguments = pairArguments(node);
  if (!arguments.error.empty())
    return origin.error(arguments.fault ? *arguments.fault : node,
                        arguments.error);
  for (OpArguments::Matched matched : arguments.matched)
    if (failed(matched.argument->isAttribute() ? visitAttribute(node, matched)
               : matched.argument->sort == Sort::Operands
                   ? visitGroup(*matched.node)
                   : visitValue(*matched.node)))
      return failure();
  for (const Node *other : {arguments.rest, arguments.type, arguments.yields})
    if (other && failed(visitValue(*other)))
      return failure();
  return arguments.type ? checkResultType(*node.op, arguments.type->children[0])
                        : success();
}

/// A name may be a constant's or an attribute's, which its other uses decide.
LogicalResult Inference::visitNumber(const Node &node, const Node &guard) {
  if (node.is(Kind::Variable))
    numbers.push_back(&node);
  if (node.is(Kind::Variable) || node.is(Kind::Literal))
    return success();
  if (node.is(Kind::Rank) || node.is(Kind::BitWidth) ||
      (node.is(Kind::Dim) && node.children[1].literal.isInteger))
    return expectName(node.children[0], node, Sort::Value);
  return origin.error(node, "'" + guard.text + "' needs a number in place of " +
                                node.str());
}

/// What a guard of the language needs in place of `text`, if it cannot read
/// that.
static StringRef expectedWord(StringRef guard, StringRef text) {
  if (guard.starts_with("never"))
    return text == "signed" || text == "unsigned"
               ? ""
               : "\"signed\" or \"unsigned\"";
  if (guard == "hasFastMath") {
    SmallVector<StringRef> flags;
    text.split(flags, ',');
    return all_of(flags,
                  [](StringRef flag) {
                    return is_contained({"none", "reassoc", "nnan", "ninf",
                                         "nsz", "arcp", "contract", "afn",
                                         "fast"},
                                        flag.trim());
                  })
               ? ""
               : "a fast-math flag";
  }
  // A type with parameters, or of a dialect, is compared as MLIR prints it.
  static const Regex type(
      "^([su]?i[0-9]+|index|none|b?f16|t?f32|f64|f80|f128|"
      "f4E2M1FN|f6E2M3FN|f6E3M2FN|f8E3M4|f8E8M0FNU|f8E5M2(FNUZ)?|"
      "f8E4M3(FN|FNUZ|B11FNUZ)?)$|[!<(]");
  return type.match(text) ? "" : "a type as MLIR spells it";
}

LogicalResult Inference::visitGuard(const Node &node, const Node &guarded) {
  using Takes = Guard::Takes;
  if (node.is(Kind::Not))
    return visitGuard(node.children[0], guarded);
  if (!node.is(Kind::Guard))
    return origin.error(node, "expected a guard, but got " + node.str());
  for (auto [takes, child] : zip(node.guard->arguments, node.children)) {
    if (takes == Takes::Integer || takes == Takes::String) {
      bool isInteger = takes == Takes::Integer;
      if (isInteger ? !child.literal.isInteger : !child.is(Kind::String))
        return origin.error(child, "'" + node.text + "' needs " +
                                       (isInteger ? "an integer" : "a string") +
                                       " in place of " + child.str());
      if (!isInteger && node.guard->isBuiltin)
        if (StringRef word = expectedWord(node.text, child.text); !word.empty())
          return origin.error(child, "'" + node.text + "' needs " + word +
                                         " in place of " + child.str());
    } else if (failed(takes == Takes::Number
                          ? visitNumber(child, node)
                          : expectName(child, node,
                                       takes == Takes::Axes ? Sort::Axes
                                       : takes == Takes::Attribute
                                           ? Sort::Attribute
                                           : Sort::Value))) {
      return failure();
    }
  }
  if (node.guard->isBuiltin && node.text == "isResultUnused")
    return checkResultNumber(
        node, node.children[1],
        guarded.name == node.children[0].name ? guarded : node.children[0]);
  return success();
}

LogicalResult Inference::visitChild(const Node &node, unsigned index) {
  const Node &child = node.children[index];
  auto expectString = [&] {
    return child.is(Kind::String)
               ? success()
               : origin.error(child, "'" + node.text +
                                         "' needs a string in place of " +
                                         child.str());
  };
  switch (node.kind) {
  case Kind::Where:
    return index == 0 ? visitValue(child) : visitGuard(child, node.children[0]);
  case Kind::With:
    if (index == 0 && node.enumeration)
      return use(child, Sort::Case, node.enumeration);
    return index == 0   ? expectName(child, node, Sort::Case)
           : index == 1 ? expectString()
                        : visitValue(child);
  case Kind::Reduce:
    return index == 1 ? expectName(child, node, Sort::Axes) : visitValue(child);
  case Kind::Count:
  case Kind::Index:
  case Kind::Along:
  case Kind::Splice:
    return index == 0 ? expectName(child, node, Sort::Axes) : visitValue(child);
  case Kind::Half:
    return index == 1 ? expectName(child, node, Sort::Axes) : visitValue(child);
  case Kind::Recurrence:
    if (index == 0)
      return expectName(child, node, Sort::Axes);
    if (!child.is(Kind::Carry) || !child.name.empty())
      return origin.error(
          child, "'recurrence' needs (carry $name, start, next) in place of " +
                     child.str());
    return success(
        succeeded(expectName(child.children[0], child, Sort::Value)) &&
        succeeded(visitValue(child.children[1])) &&
        succeeded(visitValue(child.children[2])));
  case Kind::Without:
    if (index == 1)
      return visitValue(child);
    if (!child.is(Kind::Variable))
      return expectName(child, node, Sort::Value);
    numbers.push_back(&child);
    optional.push_back(&child);
    return success();
  case Kind::Call:
    if (index == 0 && child.is(Kind::String) && child.text.empty())
      return origin.error(child, "'call' needs the name of a function");
    return index == 0 ? expectString() : visitValue(child);
  case Kind::Constant:
  case Kind::Rest:
    return expectName(child, node, Sort::Attribute);
  case Kind::Result:
    return index == 0 ? checkResultNumber(node, child, node.children[1])
                      : visitValue(child);
  case Kind::Hook:
    if (child.is(Kind::Variable))
      numbers.push_back(&child);
    return child.is(Kind::Variable) || child.is(Kind::String)
               ? success()
               : visitValue(child);
  case Kind::Wrap:
  case Kind::Group:
    if (child.declaration && child.declaration->isKernel)
      return origin.error(child, "'" + child.str() +
                                     "' is a kernel, and no kind of group");
    return index == 0 ? expectString() : expectName(child, node, Sort::Value);
  case Kind::Structured:
    if (index > 0)
      return visitValue(child);
    return success(
        succeeded(checkStructured(origin, node)) &&
        (child.name.empty() || succeeded(use(child, Sort::Attribute))));
  case Kind::AsNamed:
    // The pattern has bound the maps and the operands.
    return index == 1 ? success() : visitValue(child);
  case Kind::Kernel:
    return index == 0 ? checkKernelChoice(origin, node) : success();
  default:
    return visitValue(child);
  }
}

LogicalResult Inference::visitValue(const Node &node) {
  if (double number = 0; node.is(Kind::String) && to_float(node.text, number))
    return origin.error(node,
                        "expected a value, but got a string; write Real<" +
                            node.str() + ">");
  if (node.is(Kind::String) || node.is(Kind::Guard) || node.is(Kind::Variadic))
    return origin.error(node, "expected a value, but got " + node.str());
  if (!node.name.empty() && failed(use(node, Sort::Value)))
    return failure();
  if (node.is(Kind::Op))
    return visitOp(node);
  if (node.is(Kind::With))
    cases.push_back(&node);
  for (unsigned i = 0; i < node.children.size(); ++i)
    if (failed(visitChild(node, i)))
      return failure();
  return success();
}

/// For a name that no op has as an attribute, and that only ties some
/// alternatives to others: the cases that it is given. One alone is a slip.
static const Enum *ownEnum(StringRef name, ArrayRef<const Node *> withs) {
  std::set<std::string> keywords;
  for (const Node *with : withs)
    if (with->children[0].name == name)
      keywords.insert(with->children[1].text);
  if (keywords.size() < 2)
    return nullptr;
  static std::mutex mutex;
  static std::map<std::set<std::string>, Enum> known;
  std::lock_guard lock(mutex);
  auto [entry, isNew] =
      known.try_emplace(keywords, Enum{"int", "", {}, 32, "", ""});
  if (isNew)
    for (auto [value, keyword] : enumerate(keywords))
      entry->second.cases.push_back(
          {keyword, std::to_string(value), int64_t(value)});
  return &entry->second;
}

LogicalResult upraise::tblgen::inferSorts(const Rule &rule, Sorts &sorts) {
  Inference inference{rule.origin, sorts};
  if (failed(inference.visitValue(rule.pattern)) ||
      failed(inference.visitValue(rule.result)))
    return failure();
  for (const Node *name : inference.numbers) {
    Sort sort =
        sorts.try_emplace(name->name, Binding{name->name, Sort::Value, nullptr})
            .first->second.sort;
    if (sort != Sort::Value && sort != Sort::Attribute)
      return rule.origin.error(*name,
                               name->str() + " is " + describe(sort, nullptr) +
                                   ", but a value or an attribute is needed");
  }
  for (const Node *name : inference.optional)
    sorts.at(name->name).isOptional = true;
  for (const Node *with : inference.cases) {
    const std::string &name = with->children[0].name;
    const Enum *&enumeration = sorts.at(name).enumeration;
    if (!enumeration)
      enumeration = ownEnum(name, inference.cases);
    if (!enumeration)
      return rule.origin.error(*with, displayName(name) +
                                          " is never an op's "
                                          "attribute, so its enum is unknown");
    if (failed(inference.checkCase(*enumeration, with->children[1])))
      return failure();
  }
  return success();
}
