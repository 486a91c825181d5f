// The entry to proofs and measurements. Only upraise-tblgen links them.

#ifndef UPRAISE_TABLEGEN_PROVE_EVIDENCE_H
#define UPRAISE_TABLEGEN_PROVE_EVIDENCE_H

#include "Emit/Catalogue.h"
#include "Prove/Library.h"

#include <chrono>

namespace upraise::tblgen::proof {

struct EvidenceOptions {
  /// Whether to prove the exact rules, and to measure the others.
  bool proves = false, measures = false;
  bool allowsUnproved = false, usesOnlyZ3 = false, isExhaustive = false;
  std::chrono::milliseconds timeout{};
  /// The names of the rules to check. Without any, all are checked.
  std::vector<std::string> only;
};

/// Writes a line for each rule and a summary to `report`, and reports each rule
/// that is false or left open as an error.
llvm::LogicalResult gatherEvidence(const CompiledRules &compiled,
                                   const Library &library,
                                   const EvidenceOptions &options,
                                   llvm::raw_ostream &report,
                                   RuleNotes &evidence);

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_EVIDENCE_H
