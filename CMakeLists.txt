cmake_minimum_required(VERSION 3.25)
project(Upraise VERSION 0.1.0 LANGUAGES C CXX)

option(UPRAISE_LIBRARY_ONLY "Leave out the model compiler, its runtime and the benchmarks" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# The same flag for programs and libraries lets them share a precompiled header.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
add_compile_options(-fPIC)
add_compile_options(-Wall -Wextra -Wno-unused-parameter)
# clang 22 warns about the inside of libstdc++ 12's stable_sort.
add_compile_options(-Wno-deprecated-declarations)

include(cmake/Sanitize.cmake)
include(cmake/Toolchain.cmake)
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib)
if(NOT SKBUILD)
  list(APPEND CMAKE_INSTALL_RPATH ${LLVM_LIBRARY_DIR})
endif()
include(cmake/Targets.cmake)
include(cmake/Rules.cmake)

set_property(GLOBAL PROPERTY UPRAISE_RULE_INCLUDE_DIRS
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/patterns ${MLIR_INCLUDE_DIRS})

add_subdirectory(tablegen)
add_subdirectory(tablegen/Prove)
add_subdirectory(include/upraise)
add_subdirectory(lib)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
  option(BUILD_TESTING "Build the tests and benchmarks" ON)
endif()
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  if(NOT UPRAISE_LIBRARY_ONLY)
    add_subdirectory(bench)
  endif()
  enable_testing()
  add_subdirectory(test)
endif()
