# Finds LLVM and MLIR 22, and offers them as the target UpraiseMLIR.

# MLIR derives trait ids from the compiler's spelling of a type name, so g++
# silently disagrees with a libMLIR that clang built.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "Upraise needs clang. Run ./dev build, or cmake --preset default.")
endif()

if(NOT MLIR_DIR)
  find_program(UPRAISE_LLVM_CONFIG NAMES llvm-config-22 llvm-config REQUIRED)
  execute_process(
    COMMAND ${UPRAISE_LLVM_CONFIG} --prefix
    OUTPUT_VARIABLE llvm_prefix
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(MLIR_DIR ${llvm_prefix}/lib/cmake/mlir CACHE PATH "MLIR's CMake package")
endif()
find_package(MLIR 22.1 REQUIRED CONFIG)

add_library(UpraiseMLIR INTERFACE)
target_include_directories(UpraiseMLIR SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_link_libraries(UpraiseMLIR INTERFACE MLIR LLVM)
target_compile_features(UpraiseMLIR INTERFACE cxx_std_17)
set_target_properties(UpraiseMLIR PROPERTIES EXPORT_NAME MLIR)
