#include "Machine.h"
#include "Rule/Forms.h"

#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::interpreter;
using tblgen::Slot;
using tblgen::Sort;
using tblgen::Step;
using Kind = Step::Kind;

Literal interpreter::toLiteral(const tblgen::Literal &literal) {
  if (literal.isInteger)
    return Literal::integer(std::stoll(literal.text));
  return Literal::real(std::strtod(literal.text.c_str(), nullptr),
                       literal.tolerance);
}

Limit interpreter::toLimit(StringRef form) {
  return form == "signedMin"   ? Limit::SignedMin
         : form == "signedMax" ? Limit::SignedMax
                               : Limit::UnsignedMax;
}

Arrangement interpreter::toArrangement(StringRef form) {
  StringRef name = tblgen::arrangementOf(form);
  return name == "Concat" ? Arrangement::Concat
         : name == "Pad"  ? Arrangement::Pad
                          : Arrangement::Interleave;
}

bool interpreter::isOp(Operation *op, const tblgen::Op &expected) {
  if (&expected == &tblgen::anyStructuredOp())
    return isa<StructuredOp>(op);
  if (&expected == &tblgen::anyRenamableOp())
    return isa<RenamableOp>(op);
  StringRef name = op->getName().getStringRef();
  return name == expected.name || llvm::is_contained(expected.members, name) ||
         (StringRef(expected.name) == "arith.select" &&
          ElementView::shows<arith::SelectOp>(op));
}

static Attribute attributeOf(Operation *op, const Step &step) {
  return inLayoutOf(op, attributeNamed(op, step.argument->name));
}

/// Without its C++ class, an enum's own attribute can only be read as text.
static std::optional<uint64_t> caseOf(Attribute attribute,
                                      const tblgen::Enum &enumeration) {
  if (auto integer = dyn_cast_if_present<IntegerAttr>(attribute))
    return integer.getValue().getZExtValue();
  if (!attribute)
    return std::nullopt;
  std::string text;
  llvm::raw_string_ostream(text) << attribute;
  StringRef keyword = StringRef(text).rtrim("\">");
  keyword = keyword.substr(keyword.find_last_of("< \"") + 1);
  const tblgen::EnumCase *found = enumeration.find(keyword);
  return found ? std::optional<uint64_t>(found->value) : std::nullopt;
}

/// The enum of which `step` names a case, if it does.
static const tblgen::Enum *enumOf(const Step &step) {
  return step.kind == Kind::AttributeIs ? step.argument->enumeration
         : step.kind == Kind::CaseIs    ? step.ins[0].enumeration
         : step.kind == Kind::Case      ? step.outs[0].enumeration
                                        : nullptr;
}

ReadyStep::ReadyStep(const Step &step)
    : step(step), literals(llvm::map_range(step.literals, toLiteral)) {
  if (step.kind == Kind::IsLiteral || step.kind == Kind::RestIs)
    literals.push_back(toLiteral(step.literal));
  if (const tblgen::Enum *enumeration = enumOf(step))
    enumCase = enumeration->find(step.text)->value;
  if (step.guard && step.guard->isBuiltin) {
    guard = findBuiltinGuard(step.guard->name);
    for (const tblgen::GuardOperand &operand : step.operands)
      literals.push_back(toLiteral(operand.literal));
  }
}

template <typename Function>
auto Machine::withFlat(Slot slot, Function function) const {
  if (const auto *integers = std::get_if<Integers>(&slots[slot.number]))
    return function(**integers);
  const auto *product = std::get_if<Product>(&slots[slot.number]);
  return product ? function(**product) : function(*get<Sum>(slot));
}

bool Machine::test(const ReadyStep &ready) {
  const Step &step = ready.step;
  const std::vector<Slot> &ins = step.ins;
  auto term = [&](unsigned i) { return get<Term>(ins[i]); };
  auto attribute = [&] { return attributeOf(term(0).op, step); };
  switch (step.kind) {
  case Kind::IsOp:
    if (tblgen::isAboutElements(step.op)) {
      std::optional<Term> element = step.op == &tblgen::elementRoot()
                                        ? view.elementRoot(root)
                                        : view.regroupedRoot(root);
      set({}, element ? *element : view.root(root));
      return element.has_value();
    }
    return term(0).op && isOp(term(0).op, *step.op);
  case Kind::IsResult:
    return isResult(term(0), step.number);
  case Kind::HasOperands:
    return get<OperandGroup>(ins[0]).size == step.number;
  case Kind::AttributeIs:
    if (const tblgen::Enum *enumeration = step.argument->enumeration)
      return caseOf(attribute(), *enumeration) == ready.enumCase;
    return holdsText(attribute(), step.text);
  case Kind::YieldsValue:
    return yieldsValue(term(0).op);
  case Kind::AttributeHolds:
    return holdsNumbers(attribute(), ready.literals, step.number != 0);
  case Kind::AttributeAbsent:
    return bool(attribute()) == step.negated;
  case Kind::AttributeDefault:
    return hasDefault(term(0).op, step.argument->name);
  case Kind::CaseIs:
    return get<uint64_t>(ins[0]) == ready.enumCase;
  case Kind::Same:
    switch (ins[0].sort) {
    case Sort::Value:
      return view.same(term(0), term(1));
    case Sort::Operands:
      return get<OperandGroup>(ins[0]) == get<OperandGroup>(ins[1]);
    case Sort::Case:
      return get<uint64_t>(ins[0]) == get<uint64_t>(ins[1]);
    case Sort::Axes:
      return get<AxisSet>(ins[0]) == get<AxisSet>(ins[1]);
    case Sort::Attribute:
      break;
    }
    return get<Attribute>(ins[0]) == get<Attribute>(ins[1]);
  case Kind::IsLiteral:
    return isLiteral(view, term(0), ready.literals[0]);
  case Kind::IsLimit:
    return isLimit(view, term(0), toLimit(step.text), term(1));
  case Kind::IsCount:
    return view.isCount(term(0), get<AxisSet>(ins[1]));
  case Kind::Guard:
    return testGuard(ready);
  case Kind::RestIs:
    if (ins.size() > 2)
      return get<Product>(ins[0])->restIs(get<Pick>(ins[1]), ready.literals[0],
                                          get<AxisSet>(ins[2]));
    return withFlat(ins[0], [&](const auto &flat) {
      return flat.restIs(get<Pick>(ins[1]), ready.literals[0]);
    });
  default:
    return step.outs.empty() || testAndLoad(step);
  }
}

bool Machine::testAndLoad(const Step &step) {
  const std::vector<Slot> &ins = step.ins;
  auto term = [&](unsigned i) { return get<Term>(ins[i]); };
  AxisSet axes;
  Attribute number;
  Term whole;
  auto fill = [&](bool holds, const auto &value) {
    set(step.outs[0], value);
    return holds;
  };
  switch (step.kind) {
  case Kind::Reduction: {
    Operation *combiner = view.combinerOf(term(0), axes);
    return fill(combiner && combiner->getName().getStringRef() == step.op->name,
                axes);
  }
  case Kind::Index:
    return fill(view.isIndex(term(0), axes), axes);
  case Kind::Recurrence:
    return fill(view.isRecurrence(term(0), step.number, axes), axes);
  case Kind::Splice:
    return fill(view.isSplice(term(0), toArrangement(step.text), step.number,
                              step.negated, axes),
                axes);
  case Kind::Half:
    return fill(view.isHalf(term(0), get<AxisSet>(ins[1]),
                            toArrangement(step.text),
                            tblgen::numberOfHalf(step.text), whole),
                whole);
  case Kind::Number:
    return fill(foldsToNumber(view, term(0), number), number);
  case Kind::Rest:
    return withFlat(ins[0], [&](const auto &flat) {
      return fill(flat.restIsNumber(get<Pick>(ins[1]), number), number);
    });
  default: {
    SmallVector<mlir::Value> elements;
    for (Slot slot : llvm::drop_begin(ins))
      elements.push_back(get<Term>(slot).element().value);
    Attribute maps =
        matchIndexing(view, step.text, term(0).op, elements, step.number != 0);
    return fill(bool(maps), maps);
  }
  }
}

Machine::Value Machine::load(const ReadyStep &ready) {
  const Step &step = ready.step;
  if (step.kind == Kind::Case)
    return ready.enumCase;
  if (step.kind == Kind::Nothing)
    return step.outs[0].sort == Sort::Value ? Value(Term())
                                            : Value(Attribute());
  auto term = get<Term>(step.ins[0]);
  switch (step.kind) {
  case Kind::Operand:
    if (step.ins.size() == 1)
      return view.operand(term, step.number);
    return view.operand(term,
                        step.ins[1].sort == Sort::Operands
                            ? get<OperandGroup>(step.ins[1]).begin + step.number
                            : get<uint64_t>(step.ins[1]) ^ step.number);
  case Kind::OperandGroup:
    return OperandGroup::of(term.op, step.argument->group,
                            step.op->numOperandGroups, step.op->variadicGroups);
  case Kind::FirstResult:
    return firstResult(view, term);
  case Kind::Whole:
    return wholeOf(view, term);
  case Kind::Yielded:
    return yieldedBy(view, term);
  case Kind::Accumulator:
    return accumulatorOf(view, term);
  case Kind::Piece:
    return view.piece(term, step.number);
  case Kind::Carried:
    return view.carried(term, step.number,
                        step.text == "Start"   ? Carried::Start
                        : step.text == "Sofar" ? Carried::Sofar
                                               : Carried::Next);
  default:
    break;
  }
  Attribute attribute = attributeOf(term.op, step);
  if (step.argument->sort == Sort::Case)
    return caseOf(attribute, *step.argument->enumeration).value_or(0);
  if (step.argument->sort == Sort::Axes)
    return view.axesAt(
        term,
        isa<IntegerAttr>(attribute)
            ? dimensionsIn(cast<IntegerAttr>(attribute).getInt())
            : dimensionsIn(cast<DenseI64ArrayAttr>(attribute).asArrayRef()));
  return attribute;
}

bool Machine::take(const ReadyStep &ready) {
  if (ready.step.isTest())
    return test(ready);
  set(ready.step.outs[0], load(ready));
  return true;
}

// Inlined, its lists would enlarge the frame of each `run`.
LLVM_ATTRIBUTE_NOINLINE void Machine::flatten(const Step &step, Next next) {
  auto with = [&](const auto &flat) {
    set(step.outs[0], &flat);
    next();
  };
  auto term = get<Term>(step.ins[0]);
  if (step.number != 0)
    with(FlatIntegers<ElementView>(view, term,
                                   llvm::StringSwitch<IntegerChain>(step.text)
                                       .Case("sum", IntegerChain::Sum)
                                       .Case("product", IntegerChain::Product)
                                       .Case("and", IntegerChain::And)
                                       .Case("or", IntegerChain::Or)
                                       .Default(IntegerChain::Xor)));
  else if (StringRef(step.text) == "sum")
    with(FlatSum<ElementView>(view, term));
  else
    with(FlatProduct<ElementView>(view, term));
}

void Machine::run(const ReadyStep &ready, Next next) {
  const Step &step = ready.step;
  auto with = [&](auto value) {
    set(step.outs.back(), value);
    next();
  };
  if (!needsRun(step)) {
    if (take(ready))
      next();
  } else if (step.kind == Kind::Flatten) {
    flatten(step, next);
  } else if (step.kind == Kind::Swap) {
    with(uint64_t(0));
    if (!hasTwinOperands(get<Term>(step.ins[0]).op))
      with(uint64_t(1));
  } else if (step.kind == Kind::AnyOperand) {
    for (unsigned i = 0; i < get<Term>(step.ins[0]).op->getNumOperands(); ++i)
      with(view.operand(get<Term>(step.ins[0]), i));
  } else if (step.kind == Kind::Sibling) {
    for (mlir::Value sibling :
         siblingsOf(root, get<Term>(step.ins[1]).element().value))
      with(view.resolve({sibling, Access()}));
  } else if (step.kind == Kind::AnyInput) {
    for (unsigned i = 0; i < numInputsOf(get<Term>(step.ins[0])); ++i)
      with(argumentOf(view, get<Term>(step.ins[0]), i));
  } else {
    withFlat(step.ins[0], [&](const auto &flat) {
      Pick pick = step.ins.size() > 1 ? get<Pick>(step.ins[1]).then() : Pick();
      while (step.negated ? flat.nextInverse(pick) : flat.next(pick)) {
        set(step.outs[0], pick);
        with(flat[pick]);
      }
    });
  }
}

void Machine::join(const Step &choice, ArrayRef<Slot> yields) {
  for (auto [out, yield] : llvm::zip(choice.outs, yields))
    set(out, slots[yield.number]);
}

void Machine::bind(Slot slot, Match &match) const {
  std::visit(
      [&](const auto &value) {
        if constexpr (!llvm::is_one_of<std::decay_t<decltype(value)>, Pick,
                                       Product, Sum, Integers>::value)
          match.bind(value);
      },
      slots[slot.number]);
}

std::optional<Machine::Term> Machine::subjectOf(const Step &step) const {
  if (step.kind == Kind::RestIs || step.kind == Kind::Rest ||
      step.kind == Kind::Pick)
    return withFlat(step.ins[0], [](const auto &flat) { return flat.whole(); });
  ArrayRef<Slot> ins = step.ins;
  if (step.kind == Kind::Indexing)
    for (Slot slot : ins.drop_front())
      if (isComputedIn(get<Term>(ins[0]).op, get<Term>(slot).element().value))
        return get<Term>(slot);
  for (Slot slot : step.kind == Kind::Same ? ins.drop_front() : ins)
    if (const auto *term = std::get_if<Term>(&slots[slot.number]))
      return *term;
  return std::nullopt;
}
