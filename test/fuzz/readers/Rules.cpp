// Random rule records, through each stage of the rule compiler. Random text
// would test TableGen's parser, which is not ours.

#include "Emit/Emit.h"
#include "Rule/Source.h"

#include "llvm/TableGen/Record.h"

#include <fuzzer/FuzzedDataProvider.h>

using namespace llvm;
using namespace upraise::tblgen;

namespace {

class Writer {
public:
  Writer() {
    if (failed(parseRuleFile(UPRAISE_FUZZ_RULES, {}, records)))
      std::abort();
    const Record *words = records.getDef("Words");
    append_range(operators, words->getValueAsDag("operators")->getArgs());
    append_range(leaves, words->getValueAsDag("leaves")->getArgs());
    for (StringRef kind : {"Form", "Guard", "Fragment"})
      for (const Record *def : records.getAllDerivedDefinitions(kind))
        operators.push_back(def->getDefInit());
  }

  const RecordKeeper &write(FuzzedDataProvider &bytes) {
    for (StringRef rule : {"First", "Second"})
      for (StringRef field : {"pattern", "result"})
        const_cast<Record *>(records.getDef(rule))
            ->getValue(field)
            ->setValue(dag(bytes, 0));
    return records;
  }

private:
  static const Init *pick(FuzzedDataProvider &bytes,
                          ArrayRef<const Init *> all) {
    return all[bytes.ConsumeIntegralInRange<size_t>(0, all.size() - 1)];
  }

  const StringInit *name(FuzzedDataProvider &bytes) {
    return StringInit::get(records,
                           bytes.PickValueInArray({"a", "b", "c", "d", "_"}));
  }

  const DagInit *dag(FuzzedDataProvider &bytes, unsigned depth) {
    const Init *head = pick(bytes, operators);
    const StringInit *own = bytes.ConsumeBool() ? name(bytes) : nullptr;
    SmallVector<std::pair<const Init *, const StringInit *>> arguments;
    for (int left = 2 + bytes.ConsumeIntegralInRange(0, 6);
         arguments.size() < unsigned(left % 7);) {
      int kind = bytes.ConsumeIntegralInRange(0, depth < 6 ? 2 : 1);
      if (kind == 0)
        arguments.emplace_back(UnsetInit::get(records), name(bytes));
      else
        arguments.emplace_back(
            kind == 1 ? pick(bytes, leaves) : dag(bytes, depth + 1), nullptr);
    }
    return DagInit::get(head, own, arguments);
  }

  RecordKeeper records;
  std::vector<const Init *> operators, leaves;
};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static Writer writer;
  FuzzedDataProvider bytes(data, size);
  if (auto compiled = compileRecords("Fuzzed", writer.write(bytes)))
    for (auto emit : {emitRuleSet, emitPicture, emitStatistics, emitCatalogue})
      emit(*compiled, nulls());
  return 0;
}
