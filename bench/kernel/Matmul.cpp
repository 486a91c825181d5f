// Times relu(x * w + bias) as a share of the core's peak. The two take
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
!out = tensor<{0}x{2}x{4}>
func.func @main(%x: tensor<{0}x{1}x{3}>, %w: tensor<{1}x{2}x{3}> {{up.weight},
                %bias: tensor<{2}x{4}> {{up.weight}) -> !out {{
  %a = arith.{5} %x : tensor<{0}x{1}x{3}> to tensor<{0}x{1}x{4}>
  %b = arith.{6} %w : tensor<{1}x{2}x{3}> to tensor<{1}x{2}x{4}>
  %empty = tensor.empty() : !out
  %init = linalg.broadcast ins(%bias : tensor<{2}x{4}>) outs(%empty : !out) dimensions = [0]
  %sums = linalg.matmul ins(%a, %b : tensor<{0}x{1}x{4}>, tensor<{1}x{2}x{4}>)
                        outs(%init : !out) -> !out
  %result = up.relu {7} %sums : !out
  return %result : !out
})";

namespace {

struct Precision {
  const char *factor, *sum, *leftCast, *rightCast, *order;
  upraise::bench::Peak peak;
};

/// Random f32, whose bits also serve as narrower numbers.
struct Matrix {
  Matrix(const char *element, std::vector<int64_t> sizes, std::mt19937 &random)
      : element(element), shape(std::move(sizes)), data(product_of(shape)) {
    std::normal_distribution<float> normal;
    for (uint32_t &word : data) {
      // Both halves are ordinary numbers in bf16.
      word = bit_cast<uint32_t>(normal(random)) & 0xFFFF0000;
      word |= bit_cast<uint32_t>(normal(random)) >> 16;
    }
  }
  UpraiseTensor view() {
    return {element, int64_t(shape.size()), shape.data(), data.data()};
  }

  const char *element;
  std::vector<int64_t> shape;
  std::vector<uint32_t> data;
};

} // namespace

static UpraiseModel *compileMatmul(const Precision &in, int64_t m, int64_t k,
                                   int64_t n) {
  mlir::DialectRegistry registry;
  upraise::registerCompilerDialects(registry);
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  auto module = mlir::parseSourceString<mlir::ModuleOp>(
      formatv(source, m, k, n, in.factor, in.sum, in.leftCast, in.rightCast,
              in.order)
          .str(),
      &context);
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

static LogicalResult measure(const Precision &precision, int64_t m, int64_t k,
                             int64_t n) {
  std::unique_ptr<UpraiseModel, decltype(&upraiseUnload)> model(
      compileMatmul(precision, m, k, n), upraiseUnload);
  std::mt19937 random(1);
  Matrix x(precision.factor, {m, k}, random),
      w(precision.factor, {k, n}, random), bias(precision.sum, {n}, random),
      y(precision.sum, {m, n}, random);
  UpraiseTensor weights[] = {w.view(), bias.view()}, in = x.view(),
                out = y.view();
  if (!model || upraisePrepare(model.get(), weights, 2) ||
      upraiseRun(model.get(), &in, 1, &out, 1))
    return failure();

  constexpr int rounds = 301;
  double flops = 2.0 * double(m * k * n);
  std::vector<double> ours, peak;
  for (int round = 0; round < rounds; ++round) {
    peak.push_back(gigaflops([&] { return precision.peak(flops); }));
    ours.push_back(gigaflops([&] {
      upraiseRun(model.get(), &in, 1, &out, 1);
      return flops;
    }));
  }
  outs() << formatv("{0,4} {1,16} {2,8:f1} {3,8:f1} {4,7:P1}\n",
                    precision.factor, formatv("{0}x{1}x{2}", m, k, n).str(),
                    median(ours), median(peak), median(ours) / median(peak));
  return success();
}

int main() {
  constexpr int64_t shapes[][3] = {{128, 768, 768},    {128, 768, 3072},
                                   {128, 3072, 768},   {197, 384, 1000},
                                   {1024, 1024, 1024}, {1, 768, 3072}};
  using namespace upraise::bench;
  const Precision precisions[] = {
      {"f32", "f32", "bitcast", "bitcast", "propagate_nan", f32Peak},
      {"bf16", "f32", "extf", "extf", "propagate_nan", bf16Peak},
      {"i8", "i32", "extui", "extsi", "signed", int8Peak}};
  outs() << "            M x K x N    GOP/s     peak   share  (medians)\n";
  for (const Precision &precision : precisions) {
    for (auto [m, k, n] : shapes) {
      if (precision.peak && failed(measure(precision, m, k, n))) {
        errs() << "error: " << upraiseLastError() << '\n';
        return 1;
      }
    }
  }
  return 0;
}
