#include "Runtime/Manifest.h"

#include <algorithm>
#include <array>
#include <sstream>

using namespace upraise::runtime;

static constexpr std::array<const char *, 3> roleNames = {"input", "weight",
                                                          "output"};

std::string Manifest::str() const {
  std::ostringstream os;
  os << "upraise-model " << formatVersion << '\n';
  os << "bytes " << preparedBytes << ' ' << prepareArenaBytes << ' '
     << runArenaBytes << '\n';
  for (const Tensor &tensor : tensors) {
    os << roleNames[tensor.role] << ' ' << tensor.type.element;
    for (int64_t size : tensor.type.shape)
      os << ' ' << size;
    os << '\n';
  }
  for (std::string check : checks) {
    std::replace_if(
        check.begin(), check.end(), [](char c) { return c == '\n' || c == 0; },
        ' ');
    os << "check " << check << '\n';
  }
  return os.str();
}

static bool parseLine(const std::string &line, Manifest &manifest) {
  std::istringstream words(line);
  std::string key;
  words >> key;
  if (key == "check") {
    manifest.checks.push_back(
        line.substr(std::min(line.size(), key.size() + 1)));
    return true;
  }
  if (key == "bytes")
    return bool(words >> manifest.preparedBytes >> manifest.prepareArenaBytes >>
                manifest.runArenaBytes);

  const auto *role = std::find(roleNames.begin(), roleNames.end(), key);
  upraise::TensorType type;
  if (role == roleNames.end() || !(words >> type.element))
    return false;
  for (int64_t size = 0; words >> size;)
    type.shape.push_back(size);
  manifest.tensors.push_back({UpraiseRole(role - roleNames.begin()), type});
  return words.eof();
}

std::optional<Manifest> Manifest::parse(const std::string &text,
                                        std::string &error) {
  std::istringstream lines(text);
  std::string line;
  std::getline(lines, line);
  if (line != "upraise-model " + std::to_string(formatVersion)) {
    error = "its format is '" + line + "', but this runtime reads version " +
            std::to_string(formatVersion);
    return std::nullopt;
  }
  Manifest manifest;
  while (std::getline(lines, line)) {
    if (!parseLine(line, manifest)) {
      error = "its manifest has the malformed line '" + line + "'";
      return std::nullopt;
    }
  }
  return manifest;
}
