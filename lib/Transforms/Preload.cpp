#include "Preload.h"

#include "mlir/IR/BuiltinDialect.h"
#include "llvm/ADT/StringMap.h"

#include <mutex>

using namespace mlir;

namespace {
/// Every context has the builtin dialect, so this applies at once.
struct Preload : DialectExtension<Preload, BuiltinDialect> {
  explicit Preload(StringRef name) : name(name) {}
  void apply(MLIRContext *context, BuiltinDialect *) const override {
    context->getOrLoadDialect(name);
  }

  std::string name;
};
} // namespace

void upraise::preloadDialect(DialectRegistry &registry, StringRef name) {
  // A registry keeps one extension for each id.
  static std::mutex mutex;
  static llvm::StringMap<SelfOwningTypeID> ids;
  std::scoped_lock lock(mutex);
  registry.addExtension(ids[name], std::make_unique<Preload>(name));
}
