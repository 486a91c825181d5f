// MLIR lets a pass load no dialect once it is initialized or runs.

#include "upraise/Transforms/Passes.h"

#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/FileUtilities.h"

#include <doctest/doctest.h>

using namespace mlir;

TEST_CASE("up-raise depends on the dialects that its rule files create") {
  StringRef suffix, text;
  SUBCASE("TableGen") {
    suffix = "td";
    text = R"(include "mlir/Dialect/Index/IR/IndexOps.td"
              include "upraise/Rules.td"
              def Sum : Rule<(Arith_AddIOp $a, $b), (Index_AddOp $a, $b)>;)";
  }
  SUBCASE("PDLL") {
    suffix = "pdll";
    text = "Pattern => replace op<arith.addi>(a: Value, b: Value) with "
           "op<index.add>(a, b);";
  }
  SmallString<128> path;
  int file = 0;
  REQUIRE(!llvm::sys::fs::createTemporaryFile("rules", suffix, file, path));
  llvm::FileRemover remover(path);
  llvm::raw_fd_ostream(file, /*shouldClose=*/true) << text;

  DialectRegistry known, needed;
  known.insert<index::IndexDialect>();
  MLIRContext context(known);
  upraise::RaisePassOptions options;
  options.ruleFiles = {std::string(path)};
  PassManager passes(&context);
  passes.addPass(upraise::createRaisePass(options));

  // A pass manager does this before it initializes its passes.
  passes.getDependentDialects(needed);
  context.appendDialectRegistry(needed);
  for (StringRef name : needed.getDialectNames())
    context.getOrLoadDialect(name);
  CHECK(context.getLoadedDialect<index::IndexDialect>() != nullptr);

  size_t loaded = context.getLoadedDialects().size();
  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(&context));
  CHECK(succeeded(passes.run(*module)));
  CHECK(context.getLoadedDialects().size() == loaded);
}
