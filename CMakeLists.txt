cmake_minimum_required(VERSION 3.25)
project(Upraise VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra -Wno-unused-parameter)
# clang 22 warns about the inside of libstdc++ 12's stable_sort.
add_compile_options(-Wno-deprecated-declarations)

include(cmake/Toolchain.cmake)
include(cmake/Targets.cmake)
include(cmake/Rules.cmake)

add_library(UpraiseMatch INTERFACE)
add_library(Upraise::Match ALIAS UpraiseMatch)
target_include_directories(UpraiseMatch INTERFACE include)
target_link_libraries(UpraiseMatch INTERFACE UpraiseMLIR)

add_subdirectory(tablegen)
add_subdirectory(include/upraise)
add_subdirectory(lib)
add_subdirectory(bench)

enable_testing()
add_subdirectory(test)
