#include "Pdl.h"
#include "Preload.h"
#include "Rule/Files.h"
#include "Rule/Source.h"

#include "mlir/Dialect/PDL/IR/PDLOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using upraise::PdlFile;
namespace sys = llvm::sys;

PdlFile::PdlFile(StringRef path, ArrayRef<std::string> includeDirs)
    : path(path) {
  if (isPdll())
    compilePdll(includeDirs);
  else
    read(path);
}

bool PdlFile::isPdll() const { return sys::path::extension(path) == ".pdll"; }

void PdlFile::read(StringRef source) {
  if (auto file = llvm::MemoryBuffer::getFile(source))
    text = tblgen::asUtf8(std::move(*file))->getBuffer();
  else
    error = "cannot read it: " + file.getError().message();
}

/// The distribution has PDLL's parser only inside the program mlir-pdll.
void PdlFile::compilePdll(ArrayRef<std::string> includeDirs) {
  SmallString<128> output;
  if (std::error_code code =
          sys::fs::createTemporaryFile("upraise", "mlir", output)) {
    error = "cannot make a temporary file: " + code.message();
    return;
  }
  llvm::FileRemover removeOutput(output);
  std::vector<std::string> directories = includeDirs;
  llvm::append_range(directories, upraise::tblgen::standardIncludeDirs());
  directories.push_back(sys::path::has_parent_path(path)
                            ? sys::path::parent_path(path).str()
                            : ".");
  // A word that starts with @ or - would be taken for flags.
  std::vector<std::string> words{UPRAISE_PDLL, "-x=mlir", "-o",
                                 std::string(output)};
  for (const std::string &directory : directories)
    words.push_back("-I=" + directory);
  words.push_back((sys::path::is_absolute(path) ? "" : "./") + path);
  SmallVector<StringRef> command(words.begin(), words.end());
  std::string why;
  if (sys::ExecuteAndWait(UPRAISE_PDLL, command, std::nullopt, {}, 0, 0,
                          &why) == 0)
    read(output);
  else
    error =
        "mlir-pdll cannot compile this file" + (why.empty() ? "" : ": " + why);
}

/// Parsing would load dialects, so this looks at the text: at what starts each
/// name of an op, a type or an attribute. A word that is no dialect is ignored.
void PdlFile::getDependentDialects(DialectRegistry &registry) const {
  llvm::Regex start("[\"!#]([A-Za-z_][A-Za-z0-9_]*)[.<]");
  SmallVector<StringRef, 2> found;
  for (StringRef rest = text; start.match(rest, &found);
       rest = rest.drop_front(found[0].end() - rest.begin()))
    preloadDialect(registry, found[1]);
}

LogicalResult PdlFile::load(RewritePatternSet &patterns) const {
  MLIRContext *context = patterns.getContext();
  Location loc = FileLineColLoc::get(context, path, 1, 1);
  if (!error.empty())
    return emitError(loc, error);
  auto module = parseSourceString<ModuleOp>(text, context,
                                            isPdll() ? path + ".mlir" : path);
  if (!module)
    return failure();
  if (!llvm::all_of(*module->getBody(), llvm::IsaPred<pdl::PatternOp>))
    return emitError(loc, "a rule file in MLIR may hold only pdl.pattern ops");

  WalkResult walk = module->walk([&](Operation *op) -> WalkResult {
    auto rewrite = dyn_cast<pdl::RewriteOp>(op);
    if (isa<pdl::ApplyNativeConstraintOp, pdl::ApplyNativeRewriteOp>(op) ||
        (rewrite && rewrite.getName()))
      return emitError(isPdll() ? loc : op->getLoc(),
                       "a pattern that calls C++ cannot be loaded at run time");
    return WalkResult::advance();
  });
  if (walk.wasInterrupted())
    return failure();
  patterns.add(PDLPatternModule(std::move(module)));
  return success();
}
