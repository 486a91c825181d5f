# Apart from UpraiseRuleCompiler, which the MLIR libraries embed, so that only
# upraise-tblgen needs Z3 and MPFR.
add_library(UpraiseProver STATIC
  Builder.cpp
  Candidates.cpp
  Circuits.cpp
  Diagrams.cpp
  Evaluate.cpp
  Evidence.cpp
  Functions.cpp
  Instance.cpp
  Lemmas.cpp
  Library.cpp
  Measure.cpp
  Pattern.cpp
  Prove.cpp
  Query.cpp
  Ranks.cpp
  Result.cpp
  Rewrite.cpp
  Samples.cpp
  Solver.cpp
  SymbolicFloats.cpp
  SymbolicFormats.cpp
  SymbolicGuards.cpp
  SymbolicIntegers.cpp
  Term.cpp
  Type.cpp
  Typing.cpp
  Variant.cpp)
target_link_libraries(UpraiseProver PUBLIC UpraiseRuleCompiler)
target_precompile_headers(UpraiseProver REUSE_FROM UpraiseRuleCompiler)

foreach(library z3 mpfr)
  find_path(UPRAISE_${library}_INCLUDE_DIR ${library}.h REQUIRED)
  find_library(UPRAISE_${library}_LIBRARY ${library} REQUIRED)
  target_include_directories(UpraiseProver SYSTEM PRIVATE ${UPRAISE_${library}_INCLUDE_DIR})
  target_link_libraries(UpraiseProver PRIVATE ${UPRAISE_${library}_LIBRARY})
endforeach()
