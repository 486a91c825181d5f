// Steps in a few words, for pictures and for saying why a rule did not match.

#include "Normalize/Normalize.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;

std::string Step::describe() const {
  switch (kind) {
  case Kind::Always:
    return "anything";
  case Kind::IsOp:
    if (op == &anyRenamableOp())
      return "a dense generic, map, contract or elementwise with one output";
    return op == &anyStructuredOp() ? "a dense linalg op with one output"
                                    : "'" + op->name + "'";
  case Kind::IsResult:
    return "result " + std::to_string(number) + " of its op";
  case Kind::HasOperands:
    return std::to_string(number) + " operand(s) in '" + text + "'";
  case Kind::AttributeIs:
    return "'" + argument->name + "' to be \"" + text + "\"";
  case Kind::AttributeHolds: {
    auto each =
        map_to_vector(literals, [](const Literal &l) { return l.text; });
    return "'" + argument->name + "' to hold " + join(each, ", ");
  }
  case Kind::AttributeAbsent:
    return "'" + argument->name + "' to be " + (negated ? "set" : "absent");
  case Kind::AttributeDefault:
    return "'" + argument->name + "' to have its default";
  case Kind::CaseIs:
    if (ins[0].enumeration == &polarity())
      return text == "holds" ? "the arms in the other order"
                             : "the arms as written";
    return "the case \"" + text + "\"";
  case Kind::Same:
    return "the same as for the first use of the name";
  case Kind::IsLiteral:
    return "the constant " + literal.text;
  case Kind::IsLimit:
    return "the constant " + text;
  case Kind::IsCount:
    return "the number of elements that are reduced";
  case Kind::Guard:
    return std::string(negated ? "not " : "") + guard->name;
  case Kind::RestIs:
    return "nothing else but the constant " + literal.text +
           (ins.size() > 2 ? " over the count" : "");
  case Kind::Reduction:
    return "a reduction with '" + op->name + "' along whole axes";
  case Kind::Index:
    return "the index along an axis";
  case Kind::Rest:
    return "nothing else but constants";
  case Kind::Operand:
    return "operand " + std::to_string(number);
  case Kind::OperandGroup:
  case Kind::Attribute:
    return "'" + argument->name + "'";
  case Kind::FirstResult:
    return "its op";
  case Kind::Case:
    return "with \"" + text + "\"";
  case Kind::Flatten:
    return "as a " + text;
  case Kind::Whole:
    return "as a whole";
  case Kind::Yielded:
    return "what its region yields";
  case Kind::Accumulator:
    return "the output's element";
  case Kind::Indexing:
    return "operands that are indexed as \"" + text + "\"" +
           (number ? ", and no others" : "");
  case Kind::AnyInput:
    return "an input";
  case Kind::YieldsValue:
    return "a region that yields a value";
  case Kind::Number:
    return "a constant";
  case Kind::Nothing:
    return "nothing";
  case Kind::Splice:
    return text == "padded"
               ? "a pad of static sizes"
               : "a '" + text + "' of " + std::to_string(number) +
                     " pieces of " +
                     (negated ? "one static size" : "static sizes");
  case Kind::Piece:
    return "piece " + std::to_string(number);
  case Kind::Half:
    return "the '" + text + "' of a tensor";
  case Kind::Recurrence:
    return "a reduction with " + std::to_string(number) +
           " result(s) along whole axes";
  case Kind::Carried:
    return StringRef(text).lower() + " of value " + std::to_string(number);
  case Kind::Sibling:
    return "another user";
  case Kind::Swap:
    return "either order";
  case Kind::AnyOperand:
    return "an operand";
  case Kind::Pick:
    return negated ? "a part that divides or subtracts" : "another part";
  case Kind::Choice:
    return "one of " + std::to_string(alternatives.size());
  }
  llvm_unreachable("unknown step");
}
