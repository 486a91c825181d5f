// Times relu(x * w + bias) as a share of the core's FMA peak. The two take
// turns, so that both see the same clock and the same neighbours.

#include "Peak.h"
#include "upraise/Compiler/Compile.h"
#include "upraise/Runtime/Runtime.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"

#include <chrono>
#include <random>

using namespace llvm;

constexpr const char *source = R"(
!out = tensor<{0}x{2}xf32>
func.func @main(%x: tensor<{0}x{1}xf32>, %w: tensor<{1}x{2}xf32> {{up.weight},
                %bias: tensor<{2}xf32> {{up.weight}) -> !out {{
  %empty = tensor.empty() : !out
  %init = linalg.broadcast ins(%bias : tensor<{2}xf32>) outs(%empty : !out) dimensions = [0]
  %sums = linalg.matmul ins(%x, %w : tensor<{0}x{1}xf32>, tensor<{1}x{2}xf32>)
                        outs(%init : !out) -> !out
  %result = up.relu propagate_nan %sums : !out
  return %result : !out
})";

namespace {

struct Matrix {
  Matrix(std::vector<int64_t> sizes, std::mt19937 &random)
      : shape(std::move(sizes)), data(product_of(shape)) {
    std::normal_distribution<float> normal;
    for (float &element : data)
      element = normal(random);
  }
  UpraiseTensor view() {
    return {"f32", int64_t(shape.size()), shape.data(), data.data()};
  }

  std::vector<int64_t> shape;
  std::vector<float> data;
};

} // namespace

static UpraiseModel *compileMatmul(int64_t m, int64_t k, int64_t n) {
  mlir::DialectRegistry registry;
  upraise::registerCompilerDialects(registry);
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  auto module = mlir::parseSourceString<mlir::ModuleOp>(
      formatv(source, m, k, n).str(), &context);
  SmallString<128> path;
  if (!module || sys::fs::createTemporaryFile("upraise", "so", path))
    return nullptr;
  FileRemover remove(path);
  return succeeded(upraise::compile(*module, upraise::CompileOptions(), path))
             ? upraiseLoad(path.c_str())
             : nullptr;
}

/// `run` returns how many operations it did.
static double gigaflops(function_ref<double()> run) {
  auto start = std::chrono::steady_clock::now();
  double flops = run();
  std::chrono::duration<double, std::nano> time =
      std::chrono::steady_clock::now() - start;
  return flops / time.count();
}

static double median(std::vector<double> values) {
  sort(values);
  return values[values.size() / 2];
}

static LogicalResult measure(int64_t m, int64_t k, int64_t n) {
  std::unique_ptr<UpraiseModel, decltype(&upraiseUnload)> model(
      compileMatmul(m, k, n), upraiseUnload);
  std::mt19937 random(1);
  Matrix x({m, k}, random), w({k, n}, random), bias({n}, random),
      y({m, n}, random);
  UpraiseTensor weights[] = {w.view(), bias.view()}, in = x.view(),
                out = y.view();
  if (!model || upraisePrepare(model.get(), weights, 2) ||
      upraiseRun(model.get(), &in, 1, &out, 1))
    return failure();

  constexpr int rounds = 301;
  double flops = 2.0 * double(m * k * n);
  std::vector<double> ours, peak;
  for (int round = 0; round < rounds; ++round) {
    peak.push_back(gigaflops([&] { return upraise::bench::runFmas(flops); }));
    ours.push_back(gigaflops([&] {
      upraiseRun(model.get(), &in, 1, &out, 1);
      return flops;
    }));
  }
  outs() << formatv("{0,16} {1,8:f1} {2,8:f1} {3,7:P1}\n",
                    formatv("{0}x{1}x{2}", m, k, n).str(), median(ours),
                    median(peak), median(ours) / median(peak));
  return success();
}

int main() {
  constexpr int64_t shapes[][3] = {{128, 768, 768},    {128, 768, 3072},
                                   {128, 3072, 768},   {197, 384, 1000},
                                   {1024, 1024, 1024}, {1, 768, 3072}};
  outs() << "       M x K x N  GFLOP/s     peak   share  (medians)\n";
  for (auto [m, k, n] : shapes) {
    if (failed(measure(m, k, n))) {
      errs() << "error: " << upraiseLastError() << '\n';
      return 1;
    }
  }
  return 0;
}
