#include "Rule/Forms.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

constexpr unsigned unlimited = Form::unlimited;

constexpr Form forms[] = {
    {"oneOf", Kind::OneOf, 1, unlimited},
    {"where", Kind::Where, 2, unlimited},
    {"not", Kind::Not, 1, 1},
    {"with", Kind::With, 3, 3},
    {"product", Kind::Product, 1, unlimited},
    {"over", Kind::Over, 1, 1},
    {"sum", Kind::Sum, 1, unlimited},
    {"minus", Kind::Minus, 1, 1},
    {"rest", Kind::Rest, 1, 1},
    {"element", Kind::Element, 1, 1},
    {"anyOperand", Kind::AnyOperand, 1, 1},
    {"etc", Kind::Etc, 0, 0},
    {"attr", Kind::Attr, 2, 2},
    {"absent", Kind::Absent, 0, 0},
    {"numbers", Kind::Numbers, 0, unlimited},
    {"variadic", Kind::Variadic, 0, unlimited},
    {"resultOf", Kind::Result, 2, 2},
    {"results", Kind::Results, 0, unlimited},
    {"rank", Kind::Rank, 1, 1},
    {"dim", Kind::Dim, 2, 2},
    {"bitWidth", Kind::BitWidth, 1, 1},
    {"constant", Kind::Constant, 1, 1},
    {"valueOf", Kind::ValueOf, 1, 1},
    {"reduce", Kind::Reduce, 3, 3}, // After its combiner.
    {"count", Kind::Count, 1, 1},
    {"index", Kind::Index, 1, 1},
    {"signedMin", Kind::SignedMin, 1, 1},
    {"signedMax", Kind::SignedMax, 1, 1},
    {"unsignedMax", Kind::UnsignedMax, 1, 1},
    {"same", Kind::Same, 1, 1},
    {"along", Kind::Along, 2, 2},
    {"typeOf", Kind::TypeOf, 1, 1},
    {"twiceAsWide", Kind::TwiceAsWide, 1, 1},
    {"atLeastF32", Kind::AtLeastF32, 1, 1},
    {"group", Kind::Group, 1, unlimited},
    {"stored", Kind::Stored, 0, 0},
    {"kernel", Kind::Kernel, 1, unlimited},
    {"structured", Kind::Structured, 3, unlimited},
    {"asNamed", Kind::AsNamed, 1, unlimited},
    {"choose", Kind::Choose, 3, 3},
    {"and", Kind::Bitwise, 2, unlimited},
    {"or", Kind::Bitwise, 2, unlimited},
    {"xor", Kind::Bitwise, 2, unlimited},
    {"concat", Kind::Splice, 3, unlimited},
    {"interleave", Kind::Splice, 3, unlimited},
    {"padded", Kind::Splice, 3, 3},
    {"lowerHalf", Kind::Half, 2, 2},
    {"upperHalf", Kind::Half, 2, 2},
    {"evens", Kind::Half, 2, 2},
    {"odds", Kind::Half, 2, 2},
    {"recurrence", Kind::Recurrence, 2, unlimited},
    {"carry", Kind::Carry, 3, 3},
    {"yields", Kind::Yields, 1, 1},
    {"without", Kind::Without, 2, 2},
    {"regrouped", Kind::Regrouped, 1, 1},
    {"together", Kind::Together, 2, unlimited},
    {"call", Kind::Call, 1, unlimited},
    {"permuted", Kind::Calculate, 2, 2},
    {"inverse", Kind::Calculate, 1, 1},
    {"joined", Kind::Calculate, 2, 2},
};

const Form *upraise::tblgen::findForm(StringRef name) {
  const Form *found =
      find_if(forms, [&](const Form &form) { return form.name == name; });
  return found == std::end(forms) ? nullptr : found;
}

StringRef upraise::tblgen::arrangementOf(StringRef form) {
  if (form == "padded")
    return "Pad";
  return form == "concat" || form.ends_with("Half") ? "Concat" : "Interleave";
}

unsigned upraise::tblgen::numberOfHalf(StringRef form) {
  return form == "upperHalf" || form == "odds";
}

const Op &upraise::tblgen::callOp() {
  static const Op op = [] {
    Op call;
    call.name = "func.call";
    call.header = "mlir/Dialect/Func/IR/FuncOps.h";
    call.cppDialect = "::mlir::func::FuncDialect";
    return call;
  }();
  return op;
}
