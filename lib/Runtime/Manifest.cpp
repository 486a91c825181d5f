#include "Runtime/Manifest.h"

#include <algorithm>
#include <array>
#include <sstream>

using namespace upraise;
using namespace upraise::runtime;

static constexpr std::array<const char *, 3> roleNames = {"input", "weight",
                                                          "output"};

static std::string spell(Size size) {
  return size < 0 ? "?" + std::to_string(~size) : std::to_string(size);
}

static std::string spell(const TensorType &type) {
  std::string text = type.element;
  for (Size size : type.shape)
    text += ' ' + spell(size);
  return text;
}

static std::string oneLine(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == '\n' || c == 0; },
      ' ');
  return text;
}

std::string Manifest::str() const {
  std::ostringstream os;
  os << "upraise-model " << formatVersion << "\nfeatures";
  for (const std::string &feature : features)
    os << ' ' << feature;
  os << "\ntable " << tableLength << '\n';
  if (numSteps > 0)
    os << "steps " << numSteps << '\n';
  for (const Symbol &symbol : symbols)
    os << "symbol " << symbol.low << ' ' << symbol.high << ' '
       << oneLine(symbol.name) << '\n';
  os << "bytes";
  for (const Room &room : {toPrepare, toRun})
    os << ' ' << spell(room.arena) << ' ' << spell(room.scratch);
  os << '\n';
  for (const Tensor &tensor : tensors)
    os << roleNames[tensor.role] << ' ' << spell(tensor.type) << '\n';
  for (const Piece &piece : pieces) {
    os << "piece " << piece.bytes << ' ' << piece.recipe;
    for (int64_t weight : piece.weights)
      os << ' ' << weight;
    os << '\n';
  }
  for (const auto &[output, input, isInPlace] : updates)
    os << "update " << output << ' ' << input << ' ' << isInPlace << '\n';
  for (const auto &[expected, actual, message] : expectations)
    os << "expect " << spell(expected) << ' ' << spell(actual) << ' '
       << oneLine(message) << '\n';
  for (const Callback &callback : callbacks) {
    os << "callback " << oneLine(callback.name) << '\n';
    for (const TensorType &type : callback.operands)
      os << "operand " << spell(type) << '\n';
    for (const TensorType &type : callback.results)
      os << "result " << spell(type) << '\n';
  }
  for (const std::string &check : checks)
    os << "check " << oneLine(check) << '\n';
  return os.str();
}

namespace {

class LineReader {
public:
  explicit LineReader(Manifest &manifest) : manifest(manifest) {}
  bool readLine(const std::string &line);

private:
  std::string rest() {
    std::string text;
    std::getline(words.ignore(), text);
    return text;
  }
  bool read(Size &size);
  bool read(TensorType &type);
  bool readBytes();
  bool readPiece();
  bool readUpdate();
  /// The position of a tensor with that role, among those so far.
  bool read(int64_t &position, UpraiseRole role);

  std::istringstream words;
  Manifest &manifest;
  /// The tensors so far, by role.
  std::array<size_t, 3> counts = {};
};

} // namespace

bool LineReader::read(Size &size) {
  bool isInTable = (words >> std::ws).peek() == '?';
  if (!(words.ignore(isInTable) >> size) || size < 0 ||
      (isInTable && size >= manifest.tableLength))
    return false;
  size = isInTable ? ~size : size;
  return true;
}

bool LineReader::read(TensorType &type) {
  words >> type.element;
  while (words.good())
    if (!read(type.shape.emplace_back()))
      return false;
  return !words.fail();
}

bool LineReader::read(int64_t &position, UpraiseRole role) {
  return words >> position && size_t(position) < counts[role];
}

bool LineReader::readBytes() {
  if (manifest.version == 1) {
    Manifest::Piece &all = manifest.pieces.emplace_back();
    all.recipe = "all";
    if (!(words >> all.bytes) || all.bytes < 0)
      return false;
  }
  return read(manifest.toPrepare.arena) && read(manifest.toPrepare.scratch) &&
         read(manifest.toRun.arena) && read(manifest.toRun.scratch) &&
         std::min(manifest.toPrepare.arena, manifest.toPrepare.scratch) >= 0;
}

bool LineReader::readPiece() {
  Manifest::Piece &piece = manifest.pieces.emplace_back();
  words >> piece.bytes >> piece.recipe;
  while (words.good())
    if (!read(piece.weights.emplace_back(), UpraiseWeight))
      return false;
  return !words.fail() && piece.bytes >= 0;
}

bool LineReader::readUpdate() {
  auto &[output, input, isInPlace] = manifest.updates.emplace_back();
  return read(output, UpraiseOutput) && read(input, UpraiseInput) &&
         words >> isInPlace;
}

bool LineReader::readLine(const std::string &line) {
  words = std::istringstream(line);
  constexpr int64_t maxTableLength = 1 << 24;
  std::string key;
  words >> key;
  if (key == "check")
    return manifest.checks.push_back(rest()), true;
  if (key == "callback")
    return manifest.callbacks.push_back({rest(), {}, {}}), true;
  if (key == "features") {
    for (std::string feature; words >> feature;)
      manifest.features.push_back(feature);
    return true;
  }
  if (key == "table")
    return manifest.tableLength == 0 && words >> manifest.tableLength &&
           manifest.tableLength >= 0 && manifest.tableLength <= maxTableLength;
  if (key == "steps")
    return words >> manifest.numSteps && manifest.numSteps > 0;
  if (key == "bytes")
    return readBytes();
  if (key == "piece")
    return readPiece();
  if (key == "update")
    return readUpdate();
  if (key == "expect") {
    Manifest::Expectation &last = manifest.expectations.emplace_back();
    bool hasSizes = read(last.expected) && read(last.actual);
    last.message = rest();
    return hasSizes;
  }
  if (key == "symbol") {
    Manifest::Symbol &symbol = manifest.symbols.emplace_back();
    bool hasRange = bool(words >> symbol.low >> symbol.high);
    symbol.name = rest();
    return hasRange && int64_t(manifest.symbols.size()) <= manifest.tableLength;
  }
  if ((key == "operand" || key == "result") && !manifest.callbacks.empty()) {
    Manifest::Callback &last = manifest.callbacks.back();
    return read(
        (key == "operand" ? last.operands : last.results).emplace_back());
  }

  const auto *role = std::find(roleNames.begin(), roleNames.end(), key);
  if (role == roleNames.end())
    return false;
  manifest.tensors.push_back({UpraiseRole(role - roleNames.begin()), {}});
  Manifest::Tensor &tensor = manifest.tensors.back();
  // An input's sizes are symbols, and a weight's are numbers.
  Size lowest = tensor.role == UpraiseOutput  ? -manifest.tableLength
                : tensor.role == UpraiseInput ? -Size(manifest.symbols.size())
                                              : 0;
  ++counts[tensor.role];
  return read(tensor.type) &&
         std::all_of(tensor.type.shape.begin(), tensor.type.shape.end(),
                     [&](Size size) { return size >= lowest; });
}

std::optional<Manifest> Manifest::parse(const std::string &text,
                                        std::string &error) {
  std::istringstream lines(text);
  std::string line;
  std::getline(lines, line);
  Manifest manifest;
  while (line != "upraise-model " + std::to_string(manifest.version)) {
    if (--manifest.version == 0) {
      error = "its format is '" + line +
              "', but this runtime reads versions up to " +
              std::to_string(formatVersion);
      return std::nullopt;
    }
  }
  for (LineReader reader(manifest); std::getline(lines, line);) {
    if (!reader.readLine(line)) {
      error = "its manifest has the malformed line '" + line + "'";
      return std::nullopt;
    }
  }
  return manifest;
}
