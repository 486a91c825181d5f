add_library(UpraiseTransforms ${UPRAISE_LIBRARY_TYPE}
  Expand.cpp
  GivenRules.cpp
  Input.cpp
  InterpretGuards.cpp
  InterpretResults.cpp
  InterpretSteps.cpp
  LoadRules.cpp
  Pdl.cpp
  Preload.cpp
  Program.cpp
  Raise.cpp
  RaiseRules.cpp
  RuleFiles.cpp
  Tosa/Float8.cpp
  Tosa/Lower.cpp
  Tosa/TransposeConv.cpp
  TransformOps.cpp
  Unshare.cpp
  WhyNot.cpp
  WhyNotDrr.cpp)
upraise_use_mlir(UpraiseTransforms MLIRControlFlowDialect MLIRFuncDialect MLIRIndexDialect
  MLIRLinalgTransforms MLIRParser MLIRPDLDialect MLIRPDLInterpDialect MLIRTosaToArith MLIRTosaToLinalg
  MLIRTosaToSCF MLIRTosaToTensor MLIRTosaTransforms MLIRTransformDialect)
target_include_directories(UpraiseTransforms PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
upraise_publish(UpraiseTransforms Transforms)
target_link_libraries(UpraiseTransforms PUBLIC UpraiseDialect PRIVATE UpraiseRuleCompiler UpraiseUpstream)
# A host may have a TableGen of its own.
target_link_options(UpraiseTransforms PRIVATE LINKER:--exclude-libs,ALL)
set_source_files_properties(Pdl.cpp PROPERTIES
  COMPILE_DEFINITIONS UPRAISE_PDLL="${LLVM_TOOLS_BINARY_DIR}/mlir-pdll")
if(NOT LLVM_ENABLE_ASSERTIONS)
  # Otherwise the transform dialect's headers call checks that this MLIR lacks.
  set_source_files_properties(TransformOps.cpp PROPERTIES
    COMPILE_DEFINITIONS NDEBUG SKIP_PRECOMPILE_HEADERS ON)
endif()
upraise_add_rules(UpraiseTransforms RULES
  ${PROJECT_SOURCE_DIR}/patterns/raise/Raise.td
  ${PROJECT_SOURCE_DIR}/patterns/lower/Expand.td
  ${PROJECT_SOURCE_DIR}/patterns/lower/Tosa.td)
# Calls among the inline functions of Match/ then skip the PLT.
target_link_options(UpraiseTransforms PRIVATE LINKER:-Bsymbolic-functions)
