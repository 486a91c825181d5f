add_library(UpraiseRuleCompiler STATIC
  Rule/Ops.cpp
  Rule/Read.cpp
  Rule/Rule.cpp
  Normalize/Fragments.cpp
  Normalize/Normalize.cpp
  Normalize/Pattern.cpp
  Normalize/Result.cpp
  Normalize/Sorts.cpp
  Check/Check.cpp
  Dag/Dag.cpp
  Emit/Emit.cpp
  Emit/Matcher.cpp
  Emit/Results.cpp
  Emit/Text.cpp
  Compile.cpp)
target_include_directories(UpraiseRuleCompiler PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(UpraiseRuleCompiler SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_precompile_headers(UpraiseRuleCompiler PRIVATE
  <llvm/ADT/APFloat.h> <llvm/ADT/StringMap.h> <llvm/TableGen/Record.h> <llvm/Support/FormatVariadic.h>)
# By file: the targets would pull in the static LLVMSupport and its zstd.
target_link_libraries(UpraiseRuleCompiler PUBLIC
  $<TARGET_FILE:MLIRTableGen> $<TARGET_FILE:LLVMTableGen> LLVM)
