# The settings for a build by pip, which knows no presets.

find_program(UPRAISE_CLANG clang++-22)
find_program(UPRAISE_LLD ld.lld-22)
find_program(UPRAISE_MLIR_TBLGEN mlir-tblgen-22)
if(NOT UPRAISE_CLANG OR NOT UPRAISE_LLD OR NOT UPRAISE_MLIR_TBLGEN)
  message(FATAL_ERROR "Building Upraise needs clang, LLVM and MLIR 22. To install them:\n"
    "  sudo apt-get install clang-22 libmlir-22-dev libmpfr-dev libz3-dev lld-22 llvm-22-dev "
    "mlir-22-tools")
endif()

set(CMAKE_C_COMPILER clang-22 CACHE STRING "")
set(CMAKE_CXX_COMPILER ${UPRAISE_CLANG} CACHE STRING "")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "")
set(CMAKE_EXE_LINKER_FLAGS -fuse-ld=lld CACHE STRING "")
set(CMAKE_SHARED_LINKER_FLAGS -fuse-ld=lld CACHE STRING "")
