#include "Object/SizeTable.h"
#include "IR/Program.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace upraise;
using namespace upraise::compiler;

SizeTable::SizeTable(const Symbols &symbols) : symbols(symbols) {
  for (unsigned id = 0; id < symbols.all().size(); ++id)
    place(Poly::variable(id));
}

runtime::Size SizeTable::place(const Poly &size) {
  if (std::optional<int64_t> constant = size.constant(); constant >= 0)
    return *constant;
  return ~positions.try_emplace(size, length()).first->second;
}

TensorType SizeTable::describe(TensorAttr tensor) {
  TensorType type{elementName(tensor.getElement()), {}};
  for (const Poly &size : tensor.getSizes())
    type.shape.push_back(place(size));
  return type;
}

static Value *evaluate(IRBuilder<> &builder, const Poly &size,
                       ArrayRef<Value *> symbols) {
  Value *sum = builder.getInt64(0);
  for (const Poly::Term &term : size.terms()) {
    Value *product = builder.getInt64(term.factor);
    for (unsigned id : term.variables)
      product = builder.CreateMul(product, symbols[id]);
    sum = builder.CreateAdd(sum, product);
  }
  return sum;
}

static Value *derive(IRBuilder<> &builder, const Symbols::Symbol &symbol,
                     ArrayRef<Value *> earlier) {
  auto valueOf = [&](const Poly &operand) {
    return evaluate(builder, operand, earlier);
  };
  if (symbol.kind == Symbols::Symbol::Kind::Computed) {
    Value *whole =
        builder.CreateIntrinsic(builder.getInt64Ty(), Intrinsic::fptosi_sat,
                                symbol.formula->build(builder, valueOf));
    return builder.CreateBinaryIntrinsic(Intrinsic::smax, whole,
                                         builder.getInt64(0));
  }
  auto x = map_to_vector(symbol.operands, valueOf);
  if (symbol.kind == Symbols::Symbol::Kind::Choice)
    return builder.CreateSelect(builder.CreateIsNeg(x[0]), x[2], x[1]);
  Value *isAbove = builder.CreateIsNeg(builder.CreateSRem(x[0], x[1]));
  return builder.CreateAdd(builder.CreateSDiv(x[0], x[1]),
                           builder.CreateSExt(isAbove, x[0]->getType()));
}

void SizeTable::addFunction(Module &module, ArrayRef<Poly> doubtful) const {
  IRBuilder<> builder(module.getContext());
  Function *function = Function::Create(
      FunctionType::get(builder.getInt32Ty(), builder.getPtrTy(), false),
      Function::ExternalLinkage, runtime::sizesSymbol, module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  auto entryAt = [&](int64_t position) {
    return builder.CreateConstGEP1_64(builder.getInt64Ty(), function->getArg(0),
                                      position);
  };
  SmallVector<Value *> values;
  for (const Symbols::Symbol &symbol : symbols.all())
    values.push_back(symbol.kind == Symbols::Symbol::Kind::Given
                         ? builder.CreateLoad(builder.getInt64Ty(),
                                              entryAt(int64_t(values.size())))
                         : builder.CreateSub(derive(builder, symbol, values),
                                             builder.getInt64(symbol.bias)));
  for (const auto &[size, position] : positions)
    builder.CreateStore(evaluate(builder, size, values), entryAt(position));
  Value *isBad = builder.getFalse();
  for (const Poly &size : doubtful)
    isBad = builder.CreateOr(
        isBad, builder.CreateIsNeg(evaluate(builder, size, values)));
  builder.CreateRet(builder.CreateZExt(isBad, builder.getInt32Ty()));
}
