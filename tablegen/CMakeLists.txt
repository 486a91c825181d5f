add_library(UpraiseRuleCompiler STATIC
  Rule/Declarations.cpp
  Rule/Files.cpp
  Rule/Forms.cpp
  Rule/Includes.cpp
  Rule/OpFacts.cpp
  Rule/Ops.cpp
  Rule/Origins.cpp
  Rule/Print.cpp
  Rule/Read.cpp
  Rule/Rule.cpp
  Rule/Slips.cpp
  Rule/Source.cpp
  Rule/Vocabulary.cpp
  Rule/Written.cpp
  Normalize/Arguments.cpp
  Normalize/Attributes.cpp
  Normalize/Axes.cpp
  Normalize/Chains.cpp
  Normalize/Choices.cpp
  Normalize/Classes.cpp
  Normalize/Compares.cpp
  Normalize/Describe.cpp
  Normalize/Fragments.cpp
  Normalize/Links.cpp
  Normalize/NamedOps.cpp
  Normalize/Nodes.cpp
  Normalize/Normalize.cpp
  Normalize/Pattern.cpp
  Normalize/Result.cpp
  Normalize/Roots.cpp
  Normalize/Sorts.cpp
  Normalize/SpellOut.cpp
  Normalize/Structured.cpp
  Normalize/Waiting.cpp
  Check/Circles.cpp
  Check/Overlaps.cpp
  Check/Shape.cpp
  Check/Specificity.cpp
  Check/Types.cpp
  Check/Unify.cpp
  Dag/Choices.cpp
  Dag/Dag.cpp
  Dag/Order.cpp
  Drr/Bind.cpp
  Drr/Check.cpp
  Drr/Cpp.cpp
  Drr/Emit.cpp
  Drr/Find.cpp
  Drr/Fold.cpp
  Drr/Outline.cpp
  Drr/Pattern.cpp
  Drr/Read.cpp
  Drr/Sharing.cpp
  Drr/WriteMatch.cpp
  Drr/WriteRewrite.cpp
  Emit/Emit.cpp
  Emit/Kernels.cpp
  Emit/Matcher.cpp
  Emit/MatchOnly.cpp
  Emit/Reports.cpp
  Emit/Results.cpp
  Emit/Steps.cpp
  Emit/Text.cpp
  Emit/Uses.cpp
  Compile.cpp)
target_include_directories(UpraiseRuleCompiler PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
# Without optimization, it takes ten times as long over a large rule file.
set(UPRAISE_GENERATOR_FLAGS "" CACHE STRING "More flags for the rule compiler, such as -O1 in a debug build")
target_compile_options(UpraiseRuleCompiler PRIVATE ${UPRAISE_GENERATOR_FLAGS})
target_precompile_headers(UpraiseRuleCompiler PRIVATE
  <llvm/ADT/APFloat.h> <llvm/ADT/StringMap.h> <llvm/TableGen/Record.h> <llvm/Support/FormatVariadic.h>)
list(GET MLIR_INCLUDE_DIRS 0 mlir_include_dir)
set_source_files_properties(Rule/Source.cpp PROPERTIES COMPILE_DEFINITIONS
  "UPRAISE_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";UPRAISE_MLIR_INCLUDE_DIR=\"${mlir_include_dir}\"")
# By file: the targets would pull in the static LLVMSupport and its zstd.
target_link_libraries(UpraiseRuleCompiler PUBLIC
  $<TARGET_FILE:MLIRTableGen> $<TARGET_FILE:LLVMTableGen> UpraiseLLVM ${CMAKE_DL_LIBS})

set_property(SOURCE Rule/Includes.cpp PROPERTY INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include)
if(LLVM_VERSION_MAJOR LESS 22)
  # Its parser has no hook for included files, so the linker makes one.
  get_target_property(archive LLVMTableGen LOCATION)
  if(NOT archive MATCHES "\\.a$")
    message(FATAL_ERROR "Upraise needs LLVM 22, or an LLVM 21 that was built without BUILD_SHARED_LIBS")
  endif()
  set(pattern "_ZN4llvm9SourceMgr14AddIncludeFile[A-Za-z0-9_]*5SMLocERS[0-9A-Z]*_")
  file(STRINGS ${archive} symbol REGEX ${pattern} LIMIT_COUNT 1)
  string(REGEX MATCH ${pattern} symbol "${symbol}")
  set_property(SOURCE Rule/Includes.cpp PROPERTY
    COMPILE_DEFINITIONS UPRAISE_ADD_INCLUDE_FILE="__wrap_${symbol}")
  target_link_options(UpraiseRuleCompiler INTERFACE LINKER:--wrap=${symbol},--undefined=__wrap_${symbol})
endif()
