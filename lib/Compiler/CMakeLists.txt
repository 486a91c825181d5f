file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(UpraiseCompiler STATIC ${sources})
upraise_use_mlir(UpraiseCompiler)
target_include_directories(UpraiseCompiler PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(UpraiseCompiler SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(UpraiseCompiler PUBLIC UpraiseTransforms UpraiseManifest PRIVATE UpraiseUpstream)

set(here -I${CMAKE_CURRENT_SOURCE_DIR})
upraise_ods(IR/Flow.td IR/FlowOps.h.inc ${here} -gen-op-decls -op-include-regex=flow)
upraise_ods(IR/Flow.td IR/FlowOps.cpp.inc ${here} -gen-op-defs -op-include-regex=flow)
upraise_ods(IR/Cpu.td IR/CpuDialect.h.inc ${here} -gen-dialect-decls -dialect=cpu)
upraise_ods(IR/Cpu.td IR/CpuDialect.cpp.inc ${here} -gen-dialect-defs -dialect=cpu)
upraise_ods(IR/Cpu.td IR/CpuAttributes.h.inc ${here} -gen-attrdef-decls -attrdefs-dialect=cpu)
upraise_ods(IR/Cpu.td IR/CpuAttributes.cpp.inc ${here} -gen-attrdef-defs -attrdefs-dialect=cpu)
upraise_ods(IR/Cpu.td IR/CpuEnums.h.inc ${here} -gen-enum-decls)
upraise_ods(IR/Cpu.td IR/CpuEnums.cpp.inc ${here} -gen-enum-defs)
upraise_ods(IR/Cpu.td IR/CpuOps.h.inc ${here} -gen-op-decls)
upraise_ods(IR/Cpu.td IR/CpuOps.cpp.inc ${here} -gen-op-defs)
upraise_ods(IR/Cpu.td IR/CpuTypes.h.inc ${here} -gen-typedef-decls -typedefs-dialect=cpu)
upraise_ods(IR/Cpu.td IR/CpuTypes.cpp.inc ${here} -gen-typedef-defs -typedefs-dialect=cpu)
upraise_ods(IR/Lines.td IR/LinesOps.h.inc ${here} -gen-op-decls)
upraise_ods(IR/Lines.td IR/LinesOps.cpp.inc ${here} -gen-op-defs)

find_program(UPRAISE_LINKER ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
set_source_files_properties(Object/Tool.cpp Object/UserCode.cpp PROPERTIES
  COMPILE_DEFINITIONS UPRAISE_LINKER="${UPRAISE_LINKER}")

set(patterns ${PROJECT_SOURCE_DIR}/patterns)
set(table ${CMAKE_CURRENT_BINARY_DIR}/Kernels/Declared.inc)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/Kernels)
add_custom_command(
  OUTPUT ${table}
  COMMAND Upraise::tblgen ${patterns}/lower/Backend.td --emit=kernels -o ${table} -d ${table}.d
  DEPENDS Upraise::tblgen ${patterns}/lower/Backend.td
  DEPFILE ${table}.d
  VERBATIM)
target_sources(UpraiseCompiler PRIVATE ${table})

upraise_add_rules(UpraiseCompiler RULES
  ${patterns}/fuse/Anchors.td
  ${patterns}/fuse/Decoders.td
  ${patterns}/fuse/Epilogues.td
  ${patterns}/fuse/Fold.td
  ${patterns}/fuse/Gates.td
  ${patterns}/fuse/Lines.td
  ${patterns}/fuse/Maps.td
  ${patterns}/fuse/Named.td
  ${patterns}/fuse/Prologues.td
  ${patterns}/fuse/Start.td
  ${patterns}/lower/Cpu.td
  ${patterns}/lower/Indices.td
  ${patterns}/lower/Kernels.td
  ${patterns}/lower/LineKernels.td
  ${patterns}/narrow/Narrow.td)
