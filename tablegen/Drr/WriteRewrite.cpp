// One pattern's results. Each op is made by the builder that DRR would call,
// since users write builders for just those calls.

#include "Drr/Writer.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::drr;
using Kind = Term::Kind;

constexpr StringLiteral valueList = "::llvm::SmallVector<::mlir::Value, 4>";

static void appendEach(Code &code, const Twine &range, const Twine &list,
                       StringRef suffix = "") {
  code.line("for (auto tblgen_each : " + range + ")");
  code.line("  " + list + ".push_back(tblgen_each" + suffix + ");");
}

std::string Writer::locationOf(const Term &term) const {
  if (term.location.empty())
    return "odsLoc";
  Strings places;
  std::string label;
  for (const Term &each : term.location) {
    if (!each.is(Kind::Text))
      for (const std::string &value : valuesOf(each.name))
        places.push_back(value + ".getLoc()");
    else if (!each.text.empty() || term.location.size() == 1)
      label = "rewriter.getStringAttr(" + cppString(each.text) + ")";
  }
  if (term.location.size() == 1 && places.size() <= 1)
    return places.empty() ? "::mlir::NameLoc::get(" + label + ")" : places[0];
  return "rewriter.getFusedLoc({" + join(places, ", ") + "}" +
         (label.empty() ? "" : ", " + label) + ")";
}

std::string Writer::leafValue(const Term &leaf) {
  if (leaf.constraint && leaf.constraint->constant)
    return leaf.constraint->constant->code;
  if (!leaf.native)
    return use(leaf.name);
  context.withSelf(use(leaf.name));
  return fill(leaf.native->code);
}

/// A dag has been built by now.
std::string Writer::operandValue(const Term &term) {
  bool isGroup = term.argument && term.argument->arity == Arity::Variadic;
  return term.is(Kind::Leaf) && !isGroup ? leafValue(term)
                                         : use(term.reference());
}

std::string Writer::attributeValue(const Term &term) {
  return term.is(Kind::Leaf) ? leafValue(term) : term.reference();
}

std::string Writer::buildCall(const Term &call) {
  Strings arguments;
  for (const Term &child : call.children)
    arguments.push_back(child.is(Kind::Leaf) ? leafValue(child) : build(child));
  context.addSubst("_loc", locationOf(call));
  std::string expression = fill(call.native->code, arguments);
  if (call.symbol.empty())
    return expression;
  code.line("[[maybe_unused]] auto " + call.symbol + " = " + expression + ";");
  return call.symbol;
}

/// For a builder that takes one parameter for each argument.
std::string Writer::separateArguments(const Term &op) {
  Strings values(op.children.size());
  for (auto [child, value] : zip(op.children, values)) {
    if (child.argument->isAttribute())
      continue;
    value = local("operand");
    if (child.argument->arity != Arity::Variadic) {
      code.line("::mlir::Value " + value + " = " + operandValue(child) + ";");
      continue;
    }
    code.line(valueList + " " + value + ";");
    appendEach(code, operandValue(child), value);
  }
  std::string listed;
  for (auto [child, value] : zip(op.children, values))
    listed += ", " + (value.empty() ? attributeValue(child) : value);
  return listed;
}

/// For a builder that takes all operands, and all attributes, as one each.
void Writer::collectArguments(const Term &op) {
  bool hasProperties = op.op->keepsAttributesInProperties;
  code.line(valueList + " tblgen_values;");
  code.line((hasProperties ? op.op->op->cppClass + "::Properties"
                           : "::llvm::SmallVector<::mlir::NamedAttribute, 4>") +
            " tblgen_props{};");
  auto setAttribute = [&](const std::string &name, const std::string &value) {
    if (hasProperties)
      return code.line(formatv("tblgen_props.{0} = ::llvm::dyn_cast_if_present<"
                               "decltype(tblgen_props.{0})>({1});",
                               name, value));
    code.line("if (auto tblgen_given = " + value + ")");
    code.line("  tblgen_props.emplace_back(rewriter.getStringAttr(" +
              cppString(name) + "), tblgen_given);");
  };
  Strings sizes;
  for (const Term &child : op.children) {
    const Argument &argument = *child.argument;
    if (argument.isProperty) {
      code.line("tblgen_props." + argument.setter + "(" +
                attributeValue(child) + ");");
    } else if (argument.isAttribute()) {
      setAttribute(argument.name, attributeValue(child));
    } else if (argument.arity == Arity::Variadic) {
      std::string range = operandValue(child);
      appendEach(code, range, "tblgen_values");
      sizes.push_back("static_cast<int32_t>(" + range + ".size())");
    } else if (argument.arity == Arity::Optional) {
      std::string value = local("operand");
      code.line("::mlir::Value " + value + " = " + operandValue(child) + ";");
      code.line("if (" + value + ")");
      code.line("  tblgen_values.push_back(" + value + ");");
      sizes.push_back(value + " ? 1 : 0");
    } else {
      code.line("tblgen_values.push_back(" + operandValue(child) + ");");
      sizes.push_back("1");
    }
  }
  std::string listed = "{" + join(sizes, ", ") + "}";
  if (op.op->hasSegmentSizes && hasProperties)
    code.line("tblgen_props.operandSegmentSizes = " + listed + ";");
  else if (op.op->hasSegmentSizes)
    setAttribute("operandSegmentSizes",
                 "rewriter.getDenseI32ArrayAttr(" + listed + ")");
}

void Writer::collectTypes(const Term &op) {
  code.line("::llvm::SmallVector<::mlir::Type, 4> tblgen_types;");
  if (!op.returnTypes) {
    for (unsigned i = 0; i < op.op->results.size(); ++i)
      appendEach(code,
                 "castedOp0.getODSResults(" + Twine(op.firstResult + i) + ")",
                 "tblgen_types", ".getType()");
    return;
  }
  for (const Term &each : *op.returnTypes) {
    std::string type = each.is(Kind::Text)   ? fill(each.text)
                       : each.is(Kind::Call) ? buildCall(each)
                                             : leafValue(each) + ".getType()";
    code.line("tblgen_types.push_back(" + type + ");");
  }
}

void Writer::buildOp(const Term &op) {
  for (const Term &child : op.children)
    if (!child.is(Kind::Leaf))
      build(child);
  const std::string &cppClass = op.op->op->cppClass;
  code.line("[[maybe_unused]] " + cppClass + " " + op.symbol + ";");
  code.open("");
  std::string arguments = ", tblgen_values, tblgen_props";
  if (op.types == Term::Types::Builder)
    arguments = separateArguments(op);
  else
    collectArguments(op);
  if (op.types == Term::Types::Given || op.types == Term::Types::Root) {
    collectTypes(op);
    arguments.insert(0, ", tblgen_types");
  }
  code.line(op.symbol + " = " + cppClass + "::create(rewriter, " +
            locationOf(op) + arguments + ");");
  code.close();
}

/// Returns what a NativeCodeCall is given for it: an op as the op itself, and a
/// call that returns nothing as its text.
std::string Writer::build(const Term &term) {
  if (term.is(Kind::Call) && term.symbol.empty())
    return buildCall(term);
  if (term.is(Kind::Call)) {
    buildCall(term);
  } else if (term.op) {
    buildOp(term);
  } else if (term.is(Kind::Variadic)) {
    for (const Term &element : term.children)
      if (!element.is(Kind::Leaf))
        build(element);
    code.line(valueList + " " + term.symbol + ";");
    for (const Term &element : term.children)
      code.line(term.symbol + ".push_back(" + operandValue(element) + ");");
  }
  const std::string &name = term.reference();
  return Reference(name).index ? use(name) : name;
}

void Writer::buildAtTop(const Term &term, bool replaces) {
  std::string built = build(term);
  if (term.is(Kind::Call) && term.symbol.empty())
    return code.line(built + ";");
  if (!replaces)
    return;
  Reference reference(term.reference());
  const Symbol &symbol = pattern.symbolOf(reference);
  auto append = [&](const Twine &range) {
    appendEach(code, range, "tblgen_repl_values");
  };
  if (symbol.kind == Symbol::Kind::Operand)
    return append(reference.name);
  // A call may have returned a value, an op or any kind of range.
  if (symbol.kind == Symbol::Kind::Value)
    return append(valueList + "{{" + reference.name + "}}");
  if (symbol.kind == Symbol::Kind::Values)
    return append(valueList + "{" + use(term.reference()) + "}");
  for (unsigned i = 0; i < symbol.numValues; ++i)
    if (i == reference.index.value_or(i))
      append(reference.name + ".getODSResults(" + Twine(i) + ")");
}

void Writer::writeRewrite() {
  Strings places;
  for (unsigned i = 0; i < pattern.numOps; ++i)
    places.push_back(formatv("tblgen_ops[{0}]->getLoc()", i));
  code.line("[[maybe_unused]] auto odsLoc = rewriter.getFusedLoc({" +
            join(places, ", ") + "});");
  context.addSubst("_loc", "odsLoc");
  bool hasResults = !pattern.source.op->results.empty();
  if (hasResults)
    code.line(valueList + " tblgen_repl_values;");
  for (auto [index, result] : enumerate(pattern.results))
    buildAtTop(result, index >= pattern.firstReplacement);
  for (const Term &supplement : pattern.supplements)
    buildAtTop(supplement, false);
  code.line(hasResults ? "rewriter.replaceOp(op0, tblgen_repl_values);"
                       : "rewriter.eraseOp(op0);");
}
