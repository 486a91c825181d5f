#include "Drr/Emit.h"

#include "Drr/Writer.h"
#include "Emit/Emit.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::drr;
using On = Constraint::On;

namespace {

/// Of a pattern that shares its root op with others.
struct Place {
  unsigned root, rank;
};
using Places = DenseMap<const Pattern *, Place>;

/// Writes the function that finds the candidates at one root op.
struct DagWriter {
  const PatternSet &set;
  const Places &places;
  Code &code;

  void write(const DagNode &node);
  void writeStep(const Branch &branch, bool isFirstOfItsKind);
};

} // namespace

static std::string valueIn(Slot slot) {
  return "value" + std::to_string(slot.number);
}
static std::string opIn(Slot slot) {
  return "op" + std::to_string(slot.number);
}

static std::string conditionOn(StringRef code, const Twine &self) {
  mlir::tblgen::FmtContext context;
  context.withBuilder("rewriter").addSubst("_op", "*op").withSelf(self);
  return mlir::tblgen::tgfmt(code, &context);
}

/// The first of the steps that ask alike loads the answer for them all.
void DagWriter::writeStep(const Branch &branch, bool isFirstOfItsKind) {
  const Step &step = *branch.step;
  std::string in = valueIn(step.ins[0]), op = opIn(step.ins[0]);
  std::string out = step.outs.empty() ? "" : valueIn(step.outs[0]);
  std::string typed =
      step.op ? "::llvm::cast<" + step.op->cppClass + ">(" + op + ")" : "";
  auto declare = [&](const Twine &name, const Twine &value) {
    code.line("[[maybe_unused]] auto " + name + " = " + value + ";");
  };
  switch (step.kind) {
  case Step::Kind::IsOp:
    if (isFirstOfItsKind) {
      code.open("");
      declare(op, in + ".getDefiningOp()");
      declare("answer", "kindOf(" + op + ")");
    }
    return code.open("if (answer == ::mlir::TypeID::get<" + step.op->cppClass +
                     ">())");
  case Step::Kind::AttributeIs:
    if (isFirstOfItsKind) {
      code.open("");
      declare("answer", "bitsOf(" + typed + ".getProperties()." +
                            step.argument->getter + "())");
    }
    return code.open("if (answer == " + step.literal.text + "u)");
  case Step::Kind::Operand:
    code.open("");
    if (step.ins.size() == 1)
      return declare(out, formatv("{0}->getOperand({1})", op, step.number));
    return declare(out, formatv(step.ins[1].sort == Sort::Operands
                                    ? "{1}[{2}]"
                                    : "{0}->getOperand({2} ^ {1})",
                                op, valueIn(step.ins[1]), step.number));
  case Step::Kind::OperandGroup:
    code.open("");
    return declare(out, typed + ".getODSOperands(" +
                            Twine(step.argument->group) + ")");
  case Step::Kind::HasOperands:
    return code.open("if (" + in + ".size() == " + Twine(step.number) + ")");
  case Step::Kind::Same:
    return code.open("if (" + in + " == " + valueIn(step.ins[1]) + ")");
  case Step::Kind::Swap:
    return code.open(formatv("for (unsigned {0} = 0; {0} < 2; ++{0})", out));
  case Step::Kind::Guard:
    return code.open(
        "if (" + conditionOn(step.guard->function, in + ".getType()") + ")");
  default:
    llvm_unreachable("an outline has no such step");
  }
}

void DagWriter::write(const DagNode &node) {
  for (const Exit &exit : node.exits) {
    const Pattern *pattern = set.ranked[exit.rule];
    code.line(formatv("found.add({0}); // {1}", places.at(pattern).rank,
                      pattern->cppClass));
  }
  ArrayRef<Branch> branches = node.branches;
  for (auto [index, branch] : enumerate(branches)) {
    const Step &step = *branch.step;
    if (step.guard && !step.guard->isBuiltin) {
      write(*branch.next);
      continue;
    }
    writeStep(branch, index == 0 || !askAlike(*branches[index - 1].step, step));
    write(*branch.next);
    code.close();
    bool sharesAnswer =
        step.kind == Step::Kind::IsOp || step.kind == Step::Kind::AttributeIs;
    if (sharesAnswer && (index + 1 == branches.size() ||
                         !askAlike(step, *branches[index + 1].step)))
      code.close();
  }
}

static TestNames emitTests(const PatternSet &set, StringRef prefix,
                           Code &code) {
  TestNames tests;
  for (const Pattern &pattern : set.patterns)
    pattern.source.walk([&](const Term &term) {
      if (term.constraint)
        tests.insert(
            {term.constraint, (prefix + "_test" + Twine(tests.size())).str()});
    });
  for (const auto &[constraint, name] : tests) {
    std::string type = constraint->on == On::Type        ? "::mlir::Type"
                       : constraint->on == On::Attribute ? "::mlir::Attribute"
                                                         : constraint->cppType;
    StringRef self = constraint->on == On::Type        ? "type"
                     : constraint->on == On::Attribute ? "attr"
                                                       : "prop";
    code.comment(constraint->name);
    if (type.empty())
      code.line("template <typename T>");
    code.open("static bool " + name +
              "([[maybe_unused]] ::mlir::PatternRewriter &rewriter, "
              "[[maybe_unused]] ::mlir::Operation *op, [[maybe_unused]] " +
              (type.empty() ? "T" : type) + " " + self + ")");
    code.line("return !!(" + conditionOn(constraint->code, self) + ");");
    code.close();
    code.blank();
  }
  return tests;
}

static void emitClass(const Pattern &pattern, const TestNames &tests,
                      Code &code) {
  code.comment(pattern.origin.fileAndLine() + ": " + pattern.str());
  code.open("struct " + pattern.cppClass + " : public ::mlir::RewritePattern");
  code.line(pattern.cppClass + "(::mlir::MLIRContext *context)");
  code.line("    : ::mlir::RewritePattern(" + cppString(pattern.root().name) +
            ", " + Twine(pattern.benefit) + ", context, {" +
            join(map_to_vector(pattern.generatedOps(), cppString), ", ") +
            "}) {}");
  code.open("::llvm::LogicalResult matchAndRewrite(::mlir::Operation *op0, "
            "::mlir::PatternRewriter &rewriter) const override");
  Writer writer(pattern, tests, code);
  writer.writeMatch();
  code.blank();
  writer.writeRewrite();
  code.line("return ::mlir::success();");
  code.close();
  code.close(";");
  code.blank();
}

/// A pattern that is alone at its root has nothing to share.
static SmallVector<const Branch *> findSharedRoots(const PatternSet &set,
                                                   Places &places) {
  SmallVector<const Branch *> roots;
  for (const Branch &root : set.dag.branches) {
    if (root.best.rule == root.worst)
      continue;
    unsigned rank = 0;
    for (const Pattern *pattern : set.ranked)
      if (pattern->root().name == root.step->op->name)
        places[pattern] = {unsigned(roots.size()), rank++};
    roots.push_back(&root);
  }
  return roots;
}

/// Rules need headers, which cannot be included inside a namespace. So they
/// come with the first inclusion, which may ask for nothing else.
static void emitRules(const CompiledRules &compiled, const std::string &prefix,
                      Code &code, raw_ostream &os) {
  code.line("#ifndef " + prefix + "_has_rules");
  code.line("#define " + prefix + "_has_rules");
  code.line("namespace mlir { class MLIRContext; }");
  code.line(
      "static_assert(__is_same(mlir::MLIRContext, ::mlir::MLIRContext), " +
      cppString(compiled.name +
                ".td has Rules: first include this file outside any "
                "namespace, after #define GET_UPRAISE_RULES") +
      ");");
  code.line("#include \"upraise/Match/Patterns.h\"");
  emitRuleStruct(compiled, os);
  code.line("#endif");
  code.blank();
}

/// `populateWithGenerated` also adds the struct `rules`, if that is not empty.
static void emitPatterns(const PatternSet &set, const std::string &prefix,
                         const std::string &rules, Code &code,
                         raw_ostream &os) {
  TestNames tests = emitTests(set, prefix, code);
  for (const Pattern &pattern : set.patterns)
    emitClass(pattern, tests, code);

  Places places;
  SmallVector<std::string> dags;
  if (auto roots = findSharedRoots(set, places); !roots.empty()) {
    os << "namespace {\nnamespace " << prefix << " {\n" << sharingCode << '\n';
    for (const Branch *root : roots) {
      std::string name = "findAtRoot" + std::to_string(dags.size());
      dags.push_back(prefix + "::" + name);
      code.comment(root->step->op->name);
      code.open("void " + name +
                "([[maybe_unused]] ::mlir::Operation *op0, Candidates &found)");
      DagWriter{set, places, code}.write(*root->next);
      code.close();
      code.blank();
    }
    os << "} // namespace " << prefix << "\n} // namespace\n\n";
  }

  code.open("[[maybe_unused]] void populateWithGenerated([[maybe_unused]] "
            "::mlir::RewritePatternSet &patterns)");
  if (!dags.empty())
    code.line("const " + prefix + "::Dags tblgen_dags(new ::std::vector<" +
              prefix + "::Dag>{" + join(dags, ", ") + "});");
  for (const Pattern &pattern : set.patterns) {
    auto place = places.find(&pattern);
    if (place == places.end())
      code.line("patterns.add<" + pattern.cppClass +
                ">(patterns.getContext());");
    else
      code.line(formatv("{0}::add(patterns, new {1}(patterns.getContext()), "
                        "::llvm::getTypeName<{1}>(), tblgen_dags, {2}, {3});",
                        prefix, pattern.cppClass, place->second.root,
                        place->second.rank));
  }
  if (!rules.empty())
    code.line("::upraise::populatePatterns<::" + rules + ">(patterns);");
  code.close();
}

static std::string prefixOf(const CompiledRules &compiled) {
  return "upraise_" + cppIdentifier(compiled.name);
}

static std::string structOf(const CompiledRules &compiled) {
  return "upraise::" + cppIdentifier(compiled.name + "Rules");
}

void drr::emitRuleSetWithPatterns(const CompiledRules &compiled,
                                  raw_ostream &os) {
  emitRuleSet(compiled, os);
  if (!compiled.drr)
    return;
  std::string space = prefixOf(compiled) + "_drr";
  Code code(os);
  os << "\nnamespace {\nnamespace " << space << " {\n\n";
  code.line("using namespace ::mlir;");
  code.blank();
  emitPatterns(*compiled.drr, prefixOf(compiled), "", code, os);
  os << "\n} // namespace " << space << "\n} // namespace\n\n";
  code.open("inline void " + structOf(compiled) +
            "::populateDrr(::mlir::RewritePatternSet &patterns)");
  code.line(space + "::populateWithGenerated(patterns);");
  code.close();
}

void drr::emitRewriters(const CompiledRules &compiled, raw_ostream &os) {
  PatternSet none;
  const PatternSet &set = compiled.drr ? *compiled.drr : none;
  std::string prefix = prefixOf(compiled);
  Code code(os);
  code.comment(
      "Generated by upraise-tblgen. Edit the patterns, not this file.");
  code.blank();
  if (!compiled.rules.empty())
    emitRules(compiled, prefix, code, os);
  code.line("#ifndef GET_UPRAISE_RULES");
  code.blank();
  emitPatterns(set, prefix, compiled.rules.empty() ? "" : structOf(compiled),
               code, os);
  code.blank();
  code.line("#endif");
  code.line("#undef GET_UPRAISE_RULES");
}
