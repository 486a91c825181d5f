add_library(UpraiseCompiler STATIC
  Compile.cpp
  Graph/Choose.cpp
  Graph/Contraction.cpp
  Graph/Guards.cpp
  Graph/Index.cpp
  Graph/Layout.cpp
  Graph/Memory.cpp
  Graph/Outline.cpp
  Graph/Rules.cpp
  Graph/Shapes.cpp
  Graph/Signature.cpp
  Kernels/Build.cpp
  Kernels/Emitter.cpp
  Kernels/Evaluator.cpp
  Kernels/Loops.cpp
  Kernels/Reduce.cpp
  Kernels/Tile.cpp
  Object/Entry.cpp
  Object/Library.cpp
  Object/Lower.cpp
  Object/Target.cpp)
upraise_use_mlir(UpraiseCompiler)
target_include_directories(UpraiseCompiler PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(UpraiseCompiler PUBLIC UpraiseTransforms UpraiseManifest)

find_program(UPRAISE_LINKER ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
set_source_files_properties(Object/Library.cpp PROPERTIES
  COMPILE_DEFINITIONS UPRAISE_LINKER="${UPRAISE_LINKER}")

set(patterns ${PROJECT_SOURCE_DIR}/patterns)
upraise_add_rules(UpraiseCompiler RULES
  ${patterns}/fuse/Contractions.td
  ${patterns}/fuse/Epilogues.td
  ${patterns}/fuse/Producers.td
  ${patterns}/fuse/Start.td
  ${patterns}/lower/Cpu.td
  ${patterns}/lower/Kernels.td)
