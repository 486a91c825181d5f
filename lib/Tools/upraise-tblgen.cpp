// Checks or proves a rule file, and writes it as C++, a picture or a catalogue.
// Or stands in for mlir-tblgen -gen-rewriters, or writes a rule file for an
// example.

#include "Drr/Emit.h"
#include "FromExample.h"
#include "Prove/Evidence.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Timer.h"
#include "llvm/TableGen/Error.h"

#include <cmath>

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;

/// If `spares`, it leaves a file that has this text alone, so that its users
/// need no rebuild.
static bool write(StringRef path, StringRef text, bool spares = true) {
  if (spares && sys::fs::is_regular_file(path))
    if (auto old = MemoryBuffer::getFile(path);
        old && (*old)->getBuffer() == text)
      return true;
  Error error = writeToOutput(path, [&](raw_ostream &os) {
    os << text;
    return Error::success();
  });
  if (!error)
    return true;
  errs() << path << ": error: cannot write it: "
         << errorToErrorCode(std::move(error)).message() << '\n';
  return false;
}

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  enum Format { Cpp, Picture, Statistics, Kernels, Catalogue };
  cl::OptionCategory category("Upraise options");
  cl::opt<std::string> input(cl::Positional, cl::init("-"), cl::desc("FILE.td"),
                             cl::cat(category));
  cl::opt<std::string> output("o", cl::init("-"), cl::desc("The file to write"),
                              cl::cat(category));
  cl::opt<std::string> depfile("d", cl::desc("Write the dependencies here"),
                               cl::cat(category));
  cl::list<std::string> includeDirs("I", cl::Prefix,
                                    cl::desc("Look for includes here too"),
                                    cl::cat(category));
  cl::opt<Format> format(
      "emit", cl::init(Cpp), cl::desc("What to write"), cl::cat(category),
      cl::values(
          clEnumValN(Cpp, "cpp", "The rule set, as a C++ header"),
          clEnumValN(Picture, "dot", "The DAG, for Graphviz"),
          clEnumValN(Statistics, "stats", "The size of the DAG"),
          clEnumValN(Kernels, "kernels", "The declared kernels, for C++"),
          clEnumValN(Catalogue, "catalogue", "Each rule, in Markdown")));
  cl::opt<bool> proves(
      "prove", cl::desc("Prove each exact scalar rule, and each DRR pattern"),
      cl::cat(category));
  cl::opt<bool> measures("measure",
                         cl::desc("Measure the error of each Rounding rule"),
                         cl::cat(category));
  cl::opt<double> timeout("timeout", cl::init(30), cl::value_desc("seconds"),
                          cl::desc("The solver's work for one query, in "
                                   "seconds of a typical core (default 30)"),
                          cl::cat(category));
  cl::opt<bool> allowsUnproved(
      "allow-unproved",
      cl::desc("Let rules pass that cannot be proved or measured"),
      cl::cat(category));
  cl::opt<bool> usesOnlyZ3(
      "z3-only", cl::desc("Give Z3 the queries that decision diagrams answer"),
      cl::cat(category));
  cl::opt<bool> isExhaustive(
      "exhaustive",
      cl::desc("Prove even a large rule in all its typings with rare types"),
      cl::cat(category));
  cl::list<std::string> only(
      "only", cl::CommaSeparated, cl::value_desc("names"),
      cl::desc("Prove or measure only these rules"), cl::cat(category));
  cl::opt<bool> isExample(
      "from-example",
      cl::desc("Read an MLIR file, and write a rule for each function in it"),
      cl::cat(category));
  cl::opt<bool> isDropIn(
      "gen-rewriters",
      cl::desc("Write populateWithGenerated, in place of mlir-tblgen"),
      cl::cat(category));
  cl::list<std::string> macros("D", cl::Prefix, cl::value_desc("macro"),
                               cl::desc("Define this for #ifdef"),
                               cl::cat(category));
  cl::opt<bool> writesIfChanged(
      "write-if-changed",
      cl::desc("With -gen-rewriters, leave an output alone that is up to date"),
      cl::cat(category));
  cl::opt<OnDeprecated> onDeprecated(
      "on-deprecated", cl::init(OnDeprecated::Warn),
      cl::desc("What to do if a DRR pattern uses a deprecated record"),
      cl::cat(category),
      cl::values(clEnumValN(OnDeprecated::None, "none", "Nothing"),
                 clEnumValN(OnDeprecated::Warn, "warn", "Warn"),
                 clEnumValN(OnDeprecated::Error, "error", "Fail")));
  cl::opt<bool> timesPhases("time-phases",
                            cl::desc("Time the reading and the writing"),
                            cl::cat(category));
  // Build systems pass these to mlir-tblgen, whose rewriters they do not
  // change.
  cl::opt<bool> longStrings("long-string-literals", cl::Hidden);
  cl::opt<bool> unusedArguments("no-warn-on-unused-template-args", cl::Hidden);
  cl::opt<bool> fatalFormats("asmformat-error-is-fatal", cl::Hidden);
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Upraise rule compiler\n");

  if (!input.getNumOccurrences() && !isDropIn) {
    errs() << "error: name a file to read; see --help\n";
    return 1;
  }

  if (isDropIn && (format.getNumOccurrences() || isExample)) {
    errs() << "error: -gen-rewriters cannot go with --emit or --from-example\n";
    return 1;
  }

  if (isDropIn && !depfile.empty() && output == "-") {
    errs() << "error: -d needs -o\n";
    return 1;
  }

  if (!(timeout >= 0.001 && timeout <= 1e6)) {
    errs() << "error: --timeout must be from 0.001 to 1000000 seconds\n";
    return 1;
  }

  if (!only.empty() && !proves && !measures) {
    errs() << "error: --only needs --prove or --measure\n";
    return 1;
  }

  if (isExample) {
    if (proves || measures || format.getNumOccurrences() || !depfile.empty()) {
      errs() << "error: --from-example takes no other option than -o\n";
      return 1;
    }
    std::optional<std::string> rules = upraise::rulesForExample(input);
    return rules && write(output, *rules) ? 0 : 1;
  }

  // Only the file that is parsed last can have errors with a location.
  std::unique_ptr<Library> library;
  if (proves || measures) {
    library = Library::load();
    if (!library)
      return 1;
  }
  TimerGroup phases("phases", "Phases of upraise-tblgen");
  Timer reading("read", "Read, check and merge", phases),
      writing("write", "Write the output", phases);
  std::unique_ptr<CompiledRules> compiled = [&] {
    TimeRegion region(timesPhases ? &reading : nullptr);
    return compileRules(input, includeDirs, {{macros, isDropIn}, onDeprecated});
  }();
  if (!compiled)
    return 1;
  RuleNotes evidence;
  bool holds = true;
  if (library) {
    bool emits =
        isDropIn || format.getNumOccurrences() || output.getNumOccurrences();
    EvidenceOptions options{
        proves,
        measures,
        allowsUnproved,
        usesOnlyZ3,
        isExhaustive,
        std::chrono::milliseconds(std::lround(timeout * 1000)),
        {only.begin(), only.end()}};
    raw_ostream &report = emits && output == "-" ? errs() : outs();
    holds = succeeded(
        gatherEvidence(*compiled, *library, options, report, evidence));
    // A catalogue says which rules fail, but C++ would run them.
    if (!emits || (!holds && format != Catalogue))
      return holds ? 0 : 1;
  }

  TimeRegion region(timesPhases ? &writing : nullptr);
  std::string text, dependencies;
  raw_string_ostream os(text), dependencyStream(dependencies);
  constexpr std::array emitters{drr::emitRuleSetWithPatterns, emitPicture,
                                emitStatistics, emitKernels};
  ErrorsPrinted = 0;
  if (isDropIn)
    drr::emitRewriters(*compiled, os);
  else if (format == Catalogue)
    emitCatalogueWithNotes(*compiled, evidence, os);
  else
    emitters[format](*compiled, os);
  emitDependencies(*compiled, output, dependencyStream);
  return ErrorsPrinted == 0 &&
                 write(output, text, writesIfChanged || !isDropIn) &&
                 (depfile.empty() || write(depfile, dependencies)) && holds
             ? 0
             : 1;
}
