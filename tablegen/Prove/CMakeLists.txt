# Apart from UpraiseRuleCompiler, which the MLIR libraries embed, so that only
# upraise-tblgen needs Z3 and MPFR.
add_library(UpraiseProver STATIC)
target_link_libraries(UpraiseProver PUBLIC UpraiseRuleCompiler)
target_compile_options(UpraiseProver PRIVATE ${UPRAISE_GENERATOR_FLAGS})
target_precompile_headers(UpraiseProver REUSE_FROM UpraiseRuleCompiler)

include(${PROJECT_SOURCE_DIR}/cmake/Solvers.cmake)
if(NOT UPRAISE_HAS_PROVER)
  target_sources(UpraiseProver PRIVATE Absent.cpp)
  return()
endif()

target_link_libraries(UpraiseProver PRIVATE UpraiseSolvers)
target_sources(UpraiseProver PRIVATE
  Builder.cpp
  Candidates.cpp
  Circuits.cpp
  Diagrams.cpp
  Drr.cpp
  DrrCpp.cpp
  DrrResult.cpp
  DrrSource.cpp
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
