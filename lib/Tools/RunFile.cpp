#include "Tools/RunFile.h"
#include "Tools/Npy.h"
#include "upraise/Runtime/Runtime.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace upraise;
using namespace upraise::tools;

static LogicalResult fail(StringRef file, const Twine &message) {
  errs() << file << ": error: " << message << '\n';
  return failure();
}

static LogicalResult readArray(StringRef path, std::vector<Array> &arrays) {
  auto file = MemoryBuffer::getFile(path);
  if (!file)
    return fail(path, "cannot read it: " + file.getError().message());
  Expected<Array> array = parseNpy((*file)->getBuffer());
  if (!array)
    return fail(path, toString(array.takeError()));
  arrays.push_back(std::move(*array));
  return success();
}

static UpraiseTensor viewOf(Array &array) {
  return {array.type.element.c_str(), int64_t(array.type.shape.size()),
          array.type.shape.data(), array.data.data()};
}

static Error execute(UpraiseModel *model, ArrayRef<bool> isWeight,
                     std::vector<Array> &arguments, std::vector<Array> &results,
                     int64_t threads) {
  for (int64_t i = 0; i < upraiseCount(model, UpraiseOutput); ++i) {
    UpraiseTensor type = upraiseDescribe(model, UpraiseOutput, i);
    Expected<Array> result =
        Array::zeros({type.element, {type.shape, type.shape + type.rank}});
    if (!result)
      return result.takeError();
    results.push_back(std::move(*result));
  }
  SmallVector<UpraiseTensor> weights, inputs;
  for (auto [argument, weight] : zip(arguments, isWeight))
    (weight ? weights : inputs).push_back(viewOf(argument));
  SmallVector<UpraiseTensor> outputs = map_to_vector(results, viewOf);
  UpraiseOptions options{threads, nullptr, nullptr, nullptr};
  if (upraisePrepare(model, weights.data(), int64_t(weights.size())) ||
      upraiseRunWith(model, inputs.data(), int64_t(inputs.size()),
                     outputs.data(), int64_t(outputs.size()), &options))
    return createStringError(upraiseLastError());
  return Error::success();
}

LogicalResult tools::runFile(StringRef source, CompileOptions options,
                             ArrayRef<std::string> inputs,
                             ArrayRef<std::string> outputs, int64_t threads) {
  std::vector<Array> arguments, results;
  auto &types = options.arguments.emplace();
  for (const std::string &path : inputs) {
    if (failed(readArray(path, arguments)))
      return failure();
    types.push_back({arguments.back().type, path});
  }
  options.numResults = outputs.size();

  SmallString<128> library;
  if (std::error_code error =
          sys::fs::createTemporaryFile("upraise", "so", library))
    return fail(source, "cannot make a temporary file: " + error.message());
  FileRemover removeLibrary(library);
  FailureOr<CompileReport> report = compileFile(source, options, library);
  if (failed(report))
    return failure();
  std::unique_ptr<UpraiseModel, decltype(&upraiseUnload)> model(
      upraiseLoad(library.c_str()), upraiseUnload);
  if (!model)
    return fail(source, upraiseLastError());
  if (Error error =
          execute(model.get(), report->isWeight, arguments, results, threads))
    return fail(source, toString(std::move(error)));

  for (size_t i = 0; i < results.size(); ++i) {
    Error error = writeToOutput(outputs[i], [&](raw_ostream &os) {
      writeNpy(results[i], os);
      return Error::success();
    });
    if (error)
      return fail(outputs[i], "cannot write it: " +
                                  errorToErrorCode(std::move(error)).message());
  }
  return success();
}
