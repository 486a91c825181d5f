#include "Pdl.h"
#include "Rule/Source.h"

#include "mlir/Dialect/PDL/IR/PDLOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace mlir;
namespace sys = llvm::sys;

/// The distribution has PDLL's parser only inside the program mlir-pdll.
static LogicalResult compilePdll(StringRef path,
                                 ArrayRef<std::string> includeDirs,
                                 StringRef output, Location loc) {
  std::vector<std::string> directories = includeDirs;
  llvm::append_range(directories, upraise::tblgen::standardIncludeDirs());
  directories.push_back(sys::path::has_parent_path(path)
                            ? sys::path::parent_path(path).str()
                            : ".");
  // A word that starts with @ or - would be taken for flags.
  std::vector<std::string> words{UPRAISE_PDLL, "-x=mlir", "-o", output.str()};
  for (const std::string &directory : directories)
    words.push_back("-I=" + directory);
  words.push_back((sys::path::is_absolute(path) ? "" : "./") + path.str());
  SmallVector<StringRef> command(words.begin(), words.end());
  std::string error;
  if (sys::ExecuteAndWait(UPRAISE_PDLL, command, std::nullopt, {}, 0, 0,
                          &error) != 0)
    return emitError(loc, "mlir-pdll cannot compile this file")
           << (error.empty() ? "" : ": ") << error;
  return success();
}

LogicalResult upraise::loadPdl(StringRef path,
                               ArrayRef<std::string> includeDirs,
                               RewritePatternSet &patterns) {
  MLIRContext *context = patterns.getContext();
  Location loc = FileLineColLoc::get(context, path, 1, 1);
  SmallString<128> source = path;
  llvm::FileRemover removeCompiled;
  if (sys::path::extension(path) == ".pdll") {
    if (std::error_code error =
            sys::fs::createTemporaryFile("upraise", "mlir", source))
      return emitError(loc, "cannot make a temporary file: ")
             << error.message();
    removeCompiled.setFile(source);
    if (failed(compilePdll(path, includeDirs, source, loc)))
      return failure();
  }
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(source, context);
  if (!module)
    return failure();
  if (!llvm::all_of(*module->getBody(), llvm::IsaPred<pdl::PatternOp>))
    return emitError(loc, "a rule file in MLIR may hold only pdl.pattern ops");

  WalkResult walk = module->walk([&](Operation *op) -> WalkResult {
    auto rewrite = dyn_cast<pdl::RewriteOp>(op);
    if (isa<pdl::ApplyNativeConstraintOp, pdl::ApplyNativeRewriteOp>(op) ||
        (rewrite && rewrite.getName()))
      return emitError(path == source ? op->getLoc() : loc,
                       "a pattern that calls C++ cannot be loaded at run time");
    if (auto created = dyn_cast<pdl::OperationOp>(op);
        created && created.getOpName())
      context->getOrLoadDialect(created.getOpName()->split('.').first);
    return WalkResult::advance();
  });
  if (walk.wasInterrupted())
    return failure();
  patterns.add(PDLPatternModule(std::move(module)));
  return success();
}
