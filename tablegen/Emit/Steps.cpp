#include "Emit/Steps.h"
#include "Rule/Forms.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Step::Kind;

std::string upraise::tblgen::name(char prefix, Slot slot) {
  return prefix + std::to_string(slot.number);
}

std::string upraise::tblgen::name(Slot slot) {
  return name(slot.sort == Sort::Value ? 't' : 'a', slot);
}

std::string upraise::tblgen::names(ArrayRef<Slot> slots) {
  SmallVector<std::string> each;
  for (Slot slot : slots)
    each.push_back(name(slot));
  return join(each, ", ");
}

static std::string declaration(Slot slot) {
  switch (slot.sort) {
  case Sort::Value:
    return "typename View::Term " + name(slot);
  case Sort::Operands:
    return "OperandGroup " + name(slot);
  case Sort::Case:
    return slot.enumeration->cppType + " " + name(slot);
  case Sort::Axes:
    return "AxisSet " + name(slot);
  case Sort::Attribute:
    return "::mlir::Attribute " + name(slot);
  }
  llvm_unreachable("unknown sort");
}

std::string upraise::tblgen::declarations(ArrayRef<Slot> slots) {
  return join(map_to_vector(slots, declaration), ", ");
}

std::string StepText::constant(const Literal &literal) {
  StringRef text = literal.text;
  std::string stem = text.consume_front("-") ? "minus"
                     : literal.isInteger     ? "whole"
                                             : "real";
  std::string identifier = stem + cppIdentifier("_" + text.str());
  std::string value = cppLiteral(literal);
  while (constants.try_emplace(identifier, value).first->second != value)
    identifier += 'x';
  return identifier;
}

void StepText::emitConstants(Code &code) const {
  for (const auto &[identifier, value] : constants)
    code.line("static constexpr Literal " + identifier + " = " + value + ";");
}

std::string StepText::getter(const Step &step, StringRef suffix) {
  return formatv("::llvm::cast<{0}>({1}.op).{2}{3}()",
                 ops.at(step.ins[0].number)->cppClass, name(step.ins[0]),
                 step.argument->getter, suffix);
}

std::string StepText::attributeOf(const Step &step) {
  if (step.argument->getter.empty())
    return formatv("attributeNamed({0}.op, {1})", name(step.ins[0]),
                   cppString(step.argument->name));
  return "inLayoutOf(" + name(step.ins[0]) + ".op, " + getter(step, "Attr") +
         ")";
}

static std::string guardArgument(Guard::Takes takes,
                                 const GuardOperand &operand) {
  using Operand = GuardOperand::Kind;
  switch (operand.kind) {
  case Operand::Slot:
    return takes == Guard::Takes::Number
               ? "numberOf(view, " + name(operand.slot) + ")"
               : name(operand.slot);
  case Operand::Literal:
    return takes == Guard::Takes::Number
               ? cppLiteral(operand.literal) + ".number()"
               : operand.literal.text;
  case Operand::String:
    return cppString(operand.literal.text);
  case Operand::Rank:
    return "rankOf(" + name(operand.slot) + ".element())";
  case Operand::Dim:
    return "dimOf(" + name(operand.slot) + ".element(), " +
           operand.literal.text + ")";
  case Operand::BitWidth:
    return "bitWidthOf(" + name(operand.slot) + ".element())";
  }
  llvm_unreachable("unknown operand");
}

static std::string guardCall(const Step &step) {
  std::string call = (step.negated ? "!" : "") + step.guard->function + "(view";
  for (auto [takes, operand] : zip(step.guard->arguments, step.operands))
    call += ", " + guardArgument(takes, operand);
  return call + ")";
}

std::string StepText::condition(const Step &step) {
  const std::vector<Slot> &ins = step.ins;
  switch (step.kind) {
  case Kind::IsOp:
    ops[ins[0].number] = step.op;
    if (!step.op->members.empty())
      return formatv("::llvm::isa_and_present<{0}>({1}.op)", step.op->cppClass,
                     name(ins[0]));
    return formatv("{0}.template is<{1}>()", name(ins[0]), step.op->cppClass);
  case Kind::IsResult:
    return formatv("isResult({0}, {1})", name(ins[0]), step.number);
  case Kind::HasOperands:
    return formatv("{0}.size == {1}", name(ins[0]), step.number);
  case Kind::AttributeHolds:
    return formatv("holdsNumbers({0}, {1}, /*isList=*/{2})", attributeOf(step),
                   cppLiterals(step.literals), step.number != 0);
  case Kind::AttributeDefault:
    return formatv("hasDefault({0}.op, {1})", name(ins[0]),
                   cppString(step.argument->name));
  case Kind::AttributeIs:
    if (const Enum *enumeration = step.argument->enumeration)
      return getter(step) + " == " + enumeration->find(step.text)->cppName;
    return formatv("holdsText({0}, {1})", attributeOf(step),
                   cppString(step.text));
  case Kind::AttributeAbsent:
    return (step.negated ? "" : "!") + (step.argument->getter.empty()
                                            ? attributeOf(step)
                                            : getter(step, "Attr"));
  case Kind::YieldsValue:
    return "yieldsValue(" + name(ins[0]) + ".op)";
  case Kind::Number:
    return formatv("::mlir::Attribute {0}; foldsToNumber(view, {1}, {0})",
                   name(step.outs[0]), name(ins[0]));
  case Kind::Splice:
    return formatv("AxisSet {0}; view.isSplice({1}, {2}, {3}, {4}, {0})",
                   name(step.outs[0]), name(ins[0]), cppArrangement(step.text),
                   step.number, step.negated);
  case Kind::Half:
    return formatv("typename View::Term {0}; view.isHalf({1}, {2}, {3}, {0})",
                   name(step.outs[0]), names(ins), cppArrangement(step.text),
                   numberOfHalf(step.text));
  case Kind::Recurrence:
    return formatv("AxisSet {0}; view.isRecurrence({1}, {2}, {0})",
                   name(step.outs[0]), name(ins[0]), step.number);
  case Kind::CaseIs:
    return name(ins[0]) + " == " + ins[0].enumeration->find(step.text)->cppName;
  case Kind::Same:
    return ins[0].sort == Sort::Value ? "view.same(" + names(ins) + ")"
                                      : name(ins[0]) + " == " + name(ins[1]);
  case Kind::IsLiteral:
    return formatv("isLiteral(view, {0}, {1})", name(ins[0]),
                   constant(step.literal));
  case Kind::IsLimit:
    return formatv("isLimit(view, {0}, {1}, {2})", name(ins[0]),
                   cppLimit(step.text), name(ins[1]));
  case Kind::IsCount:
    return "view.isCount(" + names(ins) + ")";
  case Kind::Guard:
    return guardCall(step);
  case Kind::RestIs:
    return formatv("{0}.restIs({1}, {2}{3})", name('f', ins[0]),
                   name('p', ins[1]), constant(step.literal),
                   ins.size() > 2 ? ", " + name(ins[2]) : "");
  case Kind::Reduction:
    return formatv("AxisSet {0}; view.template reduces<{1}>({2}, {0})",
                   name(step.outs[0]), step.op->cppClass, name(ins[0]));
  case Kind::Index:
    return formatv("AxisSet {0}; view.isIndex({1}, {0})", name(step.outs[0]),
                   name(ins[0]));
  case Kind::Rest:
    return formatv("::mlir::Attribute {0}; {1}.restIsNumber({2}, {0})",
                   name(step.outs[0]), name('f', ins[0]), name('p', ins[1]));
  case Kind::Indexing: {
    SmallVector<std::string> elements;
    for (Slot slot : drop_begin(ins))
      elements.push_back(name(slot) + ".element().value");
    return formatv(
        "::mlir::Attribute {0}; ({0} = matchIndexing(view, {1}, {2}.op, "
        "{{{3}}, {4}))",
        name(step.outs[0]), cppString(step.text), name(ins[0]),
        join(elements, ", "), step.number != 0);
  }
  default:
    return "true";
  }
}

/// The function for a load that takes one term to another, if `kind` is one.
static StringRef termLoader(Kind kind) {
  return kind == Kind::FirstResult   ? "firstResult"
         : kind == Kind::Whole       ? "wholeOf"
         : kind == Kind::Yielded     ? "yieldedBy"
         : kind == Kind::Accumulator ? "accumulatorOf"
                                     : "";
}

void StepText::emitLoad(const Step &step, Code &code) {
  Slot out = step.outs[0];
  if (step.kind == Kind::Operand) {
    std::string index = std::to_string(step.number);
    if (step.ins.size() > 1 && step.ins[1].sort == Sort::Operands)
      index = name(step.ins[1]) + ".begin + " + index;
    else if (step.ins.size() > 1)
      index = (step.number ? "1 - " : "") + name('s', step.ins[1]);
    code.line(formatv("const auto {0} = view.operand({1}, {2});", name(out),
                      name(step.ins[0]), index));
  } else if (step.kind == Kind::OperandGroup) {
    code.line(
        formatv("const auto {0} = OperandGroup::of({1}.op, {2}, {3}, {4:x});",
                name(out), name(step.ins[0]), step.argument->group,
                step.op->numOperandGroups, step.op->variadicGroups));
  } else if (StringRef function = termLoader(step.kind); !function.empty()) {
    code.line(formatv("const auto {0} = {1}(view, {2});", name(out), function,
                      name(step.ins[0])));
  } else if (step.kind == Kind::Piece) {
    code.line(formatv("const auto {0} = view.piece({1}, {2});", name(out),
                      name(step.ins[0]), step.number));
  } else if (step.kind == Kind::Carried) {
    code.line(formatv("const auto {0} = view.carried({1}, {2}, Carried::{3});",
                      name(out), name(step.ins[0]), step.number, step.text));
  } else if (step.kind == Kind::Nothing) {
    code.line("const " + declaration(out) + " = {};");
  } else if (step.kind == Kind::Flatten && step.number) {
    code.line(formatv(
        "const FlatIntegers<View> {0}(view, {1}, IntegerChain::{2}{3});",
        name('f', out), name(step.ins[0]), toUpper(step.text[0]),
        step.text.substr(1)));
  } else if (step.kind == Kind::Flatten) {
    code.line(formatv("const Flat{0}<View> {1}(view, {2});",
                      step.text == "sum" ? "Sum" : "Product", name('f', out),
                      name(step.ins[0])));
  } else {
    std::string value =
        step.kind == Kind::Case ? out.enumeration->find(step.text)->cppName
        : out.sort == Sort::Axes
            ? "view.axesAt(" + name(step.ins[0]) + ", dimensionsIn(present(" +
                  getter(step) + ")))"
        : out.sort == Sort::Case ? "present(" + getter(step) + ")"
                                 : attributeOf(step);
    code.line("const " + declaration(out) + " = " + value + ";");
  }
}

void StepText::openLoop(const Step &step, Code &code) {
  if (step.kind == Kind::Swap) {
    code.open(formatv("for (unsigned {0} = 0; {0} < 2; ++{0})",
                      name('s', step.outs[0])));
  } else if (step.kind == Kind::AnyOperand) {
    std::string index = name('i', step.outs[0]), op = name(step.ins[0]);
    code.open(formatv("for (unsigned {0} = 0; {0} < {1}.op->getNumOperands(); "
                      "++{0})",
                      index, op));
    code.line(formatv("const auto {0} = view.operand({1}, {2});",
                      name(step.outs[0]), op, index));
  } else if (step.kind == Kind::Sibling) {
    std::string value = name('v', step.outs[0]);
    code.open(formatv(
        "for (::mlir::Value {0} : siblingsOf({1}.op, {2}.element().value))",
        value, name(step.ins[0]), name(step.ins[1])));
    code.line(formatv("const auto {0} = view.resolve({{{1}, Access()});",
                      name(step.outs[0]), value));
  } else if (step.kind == Kind::AnyInput) {
    std::string index = name('i', step.outs[0]), op = name(step.ins[0]);
    code.open(formatv("for (unsigned {0} = 0; {0} < numInputsOf({1}); ++{0})",
                      index, op));
    code.line(formatv("const auto {0} = argumentOf(view, {1}, {2});",
                      name(step.outs[0]), op, index));
  } else {
    std::string pick = name('p', step.outs[0]), flat = name('f', step.ins[0]);
    code.open(formatv("for (Pick {0} = {1}; {2}.{3}({0});)", pick,
                      step.ins.size() > 1 ? name('p', step.ins[1]) + ".then()"
                                          : "Pick()",
                      flat, step.negated ? "nextInverse" : "next"));
    code.line(
        formatv("const auto &{0} = {1}[{2}];", name(step.outs[1]), flat, pick));
  }
}
