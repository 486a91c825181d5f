add_library(UpraiseCompiler STATIC
  Compile.cpp
  Graph/Choose.cpp
  Graph/Fold.cpp
  Graph/Guards.cpp
  Graph/Index.cpp
  Graph/Layout.cpp
  Graph/Memory.cpp
  Graph/Outline.cpp
  Graph/Path.cpp
  Graph/Roles.cpp
  Graph/Rules.cpp
  Graph/Scalars.cpp
  Graph/Shapes.cpp
  Graph/Steps.cpp
  Graph/Weights.cpp
  Import/Lift.cpp
  Import/Normalize.cpp
  Import/Signature.cpp
  Kernels/Attention.cpp
  Kernels/Blocks.cpp
  Kernels/Body.cpp
  Kernels/Build.cpp
  Kernels/Emitter.cpp
  Kernels/Epilogue.cpp
  Kernels/Evaluator.cpp
  Kernels/General.cpp
  Kernels/Loops.cpp
  Kernels/Math.cpp
  Kernels/Probe.cpp
  Kernels/Product.cpp
  Kernels/Reduce.cpp
  Kernels/Row.cpp
  Kernels/Rows.cpp
  Kernels/Tile.cpp
  Kernels/Window.cpp
  Kernels/Winograd.cpp
  Object/BFloat16.cpp
  Object/Entry.cpp
  Object/Library.cpp
  Object/LongBlocks.cpp
  Object/Lower.cpp
  Object/Optimize.cpp
  Object/Rounding.cpp
  Object/SizeTable.cpp
  Object/Target.cpp
  Sizes/Expect.cpp
  Sizes/Formula.cpp
  Sizes/Infer.cpp
  Sizes/Poly.cpp
  Sizes/Resolve.cpp
  Sizes/Sizes.cpp
  Sizes/Symbols.cpp)
upraise_use_mlir(UpraiseCompiler)
target_include_directories(UpraiseCompiler PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(UpraiseCompiler PUBLIC UpraiseTransforms UpraiseManifest)

find_program(UPRAISE_LINKER ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
set_source_files_properties(Object/Library.cpp PROPERTIES
  COMPILE_DEFINITIONS UPRAISE_LINKER="${UPRAISE_LINKER}")

set(patterns ${PROJECT_SOURCE_DIR}/patterns)
upraise_add_rules(UpraiseCompiler RULES
  ${patterns}/fuse/Anchors.td
  ${patterns}/fuse/Epilogues.td
  ${patterns}/fuse/Fold.td
  ${patterns}/fuse/Maps.td
  ${patterns}/fuse/Named.td
  ${patterns}/fuse/Prologues.td
  ${patterns}/fuse/Start.td
  ${patterns}/lower/Cpu.td
  ${patterns}/lower/Indices.td
  ${patterns}/lower/Kernels.td)
