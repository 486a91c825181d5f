// Our dialect and passes, for stock mlir-opt.

#include "upraise/Transforms/Passes.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Upraise", LLVM_VERSION_STRING,
          [](mlir::DialectRegistry *registry) {
            upraise::registerDialectAndExtensions(*registry);
          }};
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Upraise", LLVM_VERSION_STRING,
          upraise::registerUpraisePasses};
}
