#include "Rule/Vocabulary.h"

#include "Rule/Source.h"

#include "llvm/TableGen/Record.h"

using namespace llvm;
using namespace upraise::tblgen;

std::unique_ptr<Vocabulary> Vocabulary::read() {
  RecordKeeper records;
  if (failed(parseRuleFile(standardIncludeDirs()[0] + "/upraise/Algebra.td", {},
                           records)))
    return nullptr;
  auto all = std::make_unique<Vocabulary>();
  auto add = [&](StringRef spelling, const Record &def) {
    const Op &op = all->ops.get(def);
    all->words.try_emplace(op.name, Word{spelling.str(), &op});
  };
  for (const auto &[name, value] : records.getGlobals())
    if (const auto *def = dyn_cast<DefInit>(value);
        def && def->getDef()->isSubClassOf("Op"))
      add(name, *def->getDef());
  for (const Record *def : records.getAllDerivedDefinitions("Op"))
    add(def->getName(), *def);
  for (auto [family, op] : {std::pair("IntegerCompare", "arith.cmpi"),
                            {"FloatCompare", "arith.cmpf"}})
    for (const Record *def : records.getAllDerivedDefinitions(family))
      all->compares.emplace(op, def->getName());
  return all;
}
