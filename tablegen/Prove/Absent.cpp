// Takes the prover's place in a build without Z3 and MPFR.

#include "Prove/Evidence.h"

using namespace llvm;
using namespace upraise::tblgen;

static LogicalResult refuse() {
  errs() << "error: this upraise-tblgen cannot prove or measure, because it "
            "was built without Z3 and MPFR; install them with their headers, "
            "and configure and build it again\n";
  return failure();
}

std::unique_ptr<proof::Library> proof::Library::load() {
  (void)refuse();
  return nullptr;
}

LogicalResult proof::gatherEvidence(const CompiledRules &, const Library &,
                                    const EvidenceOptions &, raw_ostream &,
                                    RuleNotes &) {
  return refuse();
}
