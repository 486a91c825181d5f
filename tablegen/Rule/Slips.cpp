#include "Rule/Slips.h"
#include "Rule/Source.h"
#include "Rule/Written.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;
using namespace upraise::tblgen;

/// A file that defines records, and the one to include for them if that is
/// another.
constexpr StringLiteral usualFiles[][2] = {
    {"upraise/Language.td", "upraise/Algebra.td"},
    {"upraise/Guards.td", "upraise/Rules.td"},
    {"upraise/Dialect/UpOps.td", "upraise/Rules.td"},
    {"upraise/Dialect/UpActivations.td", "upraise/Rules.td"},
    {"upraise/Dialect/UpRows.td", "upraise/Rules.td"},
    {"upraise/Dialect/UpMapped.td", "upraise/Rules.td"},
    {"mlir/Dialect/Arith/IR/ArithOps.td", "upraise/Rules.td"},
    {"mlir/Dialect/Math/IR/MathOps.td", "upraise/Rules.td"},
    {"upraise/Forms.td", "upraise/Algebra.td"},
    {"upraise/Algebra.td", ""},
    {"mlir/Dialect/Tensor/IR/TensorOps.td", ""},
    {"mlir/Dialect/Linalg/IR/LinalgOps.td", ""},
    {"mlir/Dialect/Linalg/IR/LinalgStructuredOps.td", ""},
    {"mlir/Dialect/Linalg/IR/LinalgNamedStructuredOps.yamlgen.td",
     "mlir/Dialect/Linalg/IR/LinalgStructuredOps.td"},
    {"mlir/Dialect/Func/IR/FuncOps.td", ""},
    {"mlir/Dialect/MemRef/IR/MemRefOps.td", ""},
    {"mlir/Dialect/Tosa/IR/TosaOps.td", ""},
    {"mlir/Dialect/Vector/IR/VectorOps.td", ""},
    {"mlir/Dialect/LLVMIR/LLVMOps.td", ""}};

static StringRef fileToInclude(StringRef name) {
  Regex definition(("(^|\n)(def|defvar|class) " + name + "[ <:;\n]").str());
  for (const auto &[file, include] : usualFiles)
    for (const std::string &directory : standardIncludeDirs())
      if (auto text = MemoryBuffer::getFile(directory + "/" + file);
          text && (*text)->getBuffer().contains(name) &&
          definition.match((*text)->getBuffer()))
        return include.empty() ? file : include;
  return "";
}

/// For an op that is called as in MLIR, with or without its dialect.
static std::string adviceOnOpName(StringRef word, const RecordKeeper &records) {
  StringRef bare = word.substr(word.find('.') + 1);
  for (const Record *op : records.getAllDerivedDefinitionsIfDefined("Op")) {
    if (op->getValueAsString("opName") != bare ||
        (bare != word &&
         op->getValueAsDef("opDialect")->getValueAsString("name") !=
             word.split('.').first))
      continue;
    bool hasShortName = records.getGlobal(bare) == op->getDefInit();
    return ("in a rule that op is called '" +
            (hasShortName ? bare : op->getName()) + "'")
        .str();
  }
  return "";
}

/// `word` starts with `name`.
static std::string adviceOnUnknown(StringRef name, StringRef word,
                                   const RecordKeeper &records) {
  if (StringRef file = fileToInclude(name); !file.empty())
    return ("add this before it: include \"" + file + "\"").str();
  if (std::string advice = adviceOnOpName(word, records); !advice.empty())
    return advice;
  if (name.size() == 1)
    return ("a name starts with a dollar sign, as in $" + name).str();
  if (records.getGlobal((name + "i").str()) &&
      records.getGlobal((name + "f").str()))
    return ("did you mean '" + name + "i' or '" + name + "f'?").str();
  // Some records lack the prefix that the others of their dialect have.
  if (StringRef bare = name.split('_').second;
      bare.ends_with("Op") &&
      (records.getDef(bare) || !fileToInclude(bare).empty()))
    return ("the record of that op is called '" + bare + "'").str();
  StringRef nearest;
  unsigned least = name.size() > 4 ? 3 : 2;
  auto consider = [&](StringRef known) {
    if (unsigned distance = name.edit_distance_insensitive(known, true, least);
        distance < least && !known.starts_with("_"))
      std::tie(nearest, least) = std::pair(known, distance);
  };
  for_each(make_first_range(records.getDefs()), consider);
  for_each(make_first_range(records.getGlobals()), consider);
  for_each(make_first_range(records.getClasses()), consider);
  return nearest.empty() ? "" : ("did you mean '" + nearest + "'?").str();
}

std::string upraise::tblgen::adviceOn(const SMDiagnostic &error,
                                      const RecordKeeper &records) {
  StringRef message = error.getMessage(), line = error.getLineContents();
  size_t column =
      std::min<size_t>(std::max(error.getColumnNo(), 0), line.size());
  size_t start = line.find_last_of(" ,(<", column + 1) + 1;
  StringRef word = line.drop_front(start).take_until(
      [](char c) { return StringRef(" ,)>;:").contains(c); });
  if (Regex("^-?[0-9]*(\\.[0-9]*([eE][-+]?[0-9]+)?|[0-9][eE][-+]?[0-9]+)$")
          .match(word))
    return ("TableGen has no floats, so write Real<\"" + word + "\">").str();
  if (word.starts_with("$") && (message.contains("when parsing a value") ||
                                message.contains("in dag init")))
    return ("a name can stand only inside a dag; as a whole result, write "
            "(same " +
            word + ")")
        .str();
  if (message.contains("'Rule:to' is of type int"))
    return ("as a whole result, write (same " + word + ")").str();
  if (message.contains("Too many template arguments") &&
      line.contains("NamedOp"))
    return "a NamedOp has a name, parameters and a definition, from which its "
           "fidelity follows";
  if (message.contains("'Rule:how'") ||
      message.contains("expecting a Fidelity") ||
      message.contains("Too many template arguments"))
    return "a Rule has a pattern, a result and perhaps Rounding; conditions go "
           "into (where pattern, guard...), and a benefit into 'let priority'";
  if (message.contains("'Rule:to'") && message.contains("list"))
    return "several results are written (results a, b)";
  for (StringRef unknown : {"Variable not defined: '", "Couldn't find class '",
                            "Expected a class name, got '"})
    if (message.consume_front(unknown))
      return adviceOnUnknown(leadingName(message), word, records);
  return "";
}

std::string upraise::tblgen::adviceOn(const Record &misplaced) {
  static constexpr StringLiteral fromDrr[][2] = {
      {"replaceWithValue", "write (same $x)"},
      {"either", "commutative ops match in both orders by themselves, and "
                 "(oneOf ...) gives other alternatives"},
      {"returnType", "write (typeOf $x) or (typeOf I32)"},
      {"location", "a new op gets the location of the root"},
      {"addBenefit", "write 'let priority = 1 in' before the rule"},
      {"NativeCodeCall", "C++ in a result is a Hook"},
      {"ConstantAttr", "write the number or the \"case\" itself"},
      {"EnumCase", "write the case as a string, such as \"ogt\""},
      {"AttrConstraint", "write the attribute as a $name, a number or a "
                         "\"case\", and test it with a guard"},
      {"Constraint", "a condition is a guard, as in (where pattern, guard)"}};
  for (const auto &[name, advice] : fromDrr)
    if (misplaced.getName() == name || misplaced.isSubClassOf(name))
      return ("; that is DRR's spelling: " + advice).str();
  if (misplaced.isSubClassOf("Fragment") || misplaced.isSubClassOf("Op"))
    return "; put it in parentheses, with its arguments";
  return "";
}
