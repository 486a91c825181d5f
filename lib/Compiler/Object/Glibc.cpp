#include "Object/Glibc.h"

#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/VersionTuple.h"

#include <map>
#include <set>

using namespace llvm;
using namespace upraise;

/// That of RHEL 9. Ubuntu 22.04 has 2.35.
static constexpr VersionTuple oldestGlibc(2, 34);

using Versions = std::map<std::string, std::set<VersionTuple>>;

/// The versions of glibc's symbols that a shared library defines, or imports.
static Expected<Versions> versionsIn(StringRef path, bool areDefined) {
  auto file = object::ObjectFile::createObjectFile(path);
  if (!file)
    return file.takeError();
  auto &elf = cast<object::ELFObjectFileBase>(*file->getBinary());
  auto entries = elf.readDynsymVersions();
  if (!entries)
    return entries.takeError();
  Versions all;
  for (auto [symbol, entry] : zip(elf.getDynamicSymbolIterators(), *entries)) {
    StringRef number = entry.Name;
    VersionTuple version;
    uint32_t flags = expectedToOptional(symbol.getFlags()).value_or(0);
    if (!(flags & object::SymbolRef::SF_Undefined) == areDefined &&
        number.consume_front("GLIBC_") && !version.tryParse(number))
      all[expectedToOptional(symbol.getName()).value_or("").str()].insert(
          version);
  }
  return all;
}

Expected<std::string> compiler::scriptForOlderGlibc(StringRef model,
                                                    StringRef library) {
  Expected<Versions> imported = versionsIn(model, false);
  if (!imported)
    return imported.takeError();
  if (all_of(*imported, [](const auto &symbol) {
        return *symbol.second.rbegin() <= oldestGlibc;
      }))
    return "";
  Expected<Versions> defined = versionsIn(library, true);
  if (!defined)
    return defined.takeError();
  std::string symbols, nodes;
  std::map<VersionTuple, std::string> members;
  for (const auto &[name, versions] : *defined) {
    if (!imported->count(name))
      continue;
    // The user's own code may call a function that is new altogether.
    auto newer = versions.upper_bound(oldestGlibc);
    members[*(newer == versions.begin() ? newer : std::prev(newer))] +=
        name + "; ";
    symbols += name + " = 0;\n";
  }
  for (const auto &[version, names] : members)
    nodes += "GLIBC_" + version.getAsString() + " { " + names + "};\n";
  return symbols.empty() ? "" : symbols + "VERSION {\n" + nodes + "}\n";
}
