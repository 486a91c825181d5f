# Finds LLVM and MLIR, and says how to link them.

if(UPRAISE_LIBRARY_ONLY)
  find_program(UPRAISE_LLVM_CONFIG NAMES llvm-config-22 llvm-config-21 llvm-config NAMES_PER_DIR)
else()
  find_program(UPRAISE_LLVM_CONFIG NAMES llvm-config-22 llvm-config)
endif()
if(UPRAISE_LLVM_CONFIG)
  execute_process(COMMAND ${UPRAISE_LLVM_CONFIG} --prefix
    OUTPUT_VARIABLE llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(MLIR REQUIRED CONFIG HINTS ${llvm_prefix})

if(NOT LLVM_VERSION_MAJOR MATCHES "^(21|22)$")
  message(FATAL_ERROR "Upraise needs MLIR 21 or 22, but ${MLIR_DIR} has ${LLVM_PACKAGE_VERSION}. "
    "Set MLIR_DIR to the lib/cmake/mlir of another.")
endif()

# A project that adds ours as a subdirectory may have said this in MLIR's own way.
set(is_static ON)
if(TARGET MLIR AND LLVM_LINK_LLVM_DYLIB AND (MLIR_LINK_MLIR_DYLIB OR NOT DEFINED MLIR_LINK_MLIR_DYLIB))
  set(is_static OFF)
endif()
option(UPRAISE_STATIC_MLIR "Link MLIR's component libraries in place of libMLIR.so" ${is_static})
if(NOT UPRAISE_STATIC_MLIR AND NOT (TARGET MLIR AND TARGET LLVM))
  message(FATAL_ERROR "${MLIR_DIR} has no libMLIR.so. Add -DUPRAISE_STATIC_MLIR=ON.")
endif()

if(NOT UPRAISE_LIBRARY_ONLY AND (NOT LLVM_VERSION_MAJOR EQUAL 22 OR UPRAISE_STATIC_MLIR))
  message(FATAL_ERROR "The model compiler needs MLIR 22 as a shared library, which this build, with "
    "MLIR ${LLVM_PACKAGE_VERSION} and UPRAISE_STATIC_MLIR=${UPRAISE_STATIC_MLIR}, does not have. "
    "Add -DUPRAISE_LIBRARY_ONLY=ON to build the library without it.")
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Fit.cmake)
_upraise_check_compiler(misfit)
if(misfit)
  message(FATAL_ERROR "${misfit}")
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
  _upraise_check_users_later("" ${UPRAISE_STATIC_MLIR})
endif()

# A process must have one copy of MLIR. These conditions hold for the program or
# library that is being linked, which may be a user's.
#  - If it names a component itself, Fit.cmake marks it, and it gets components.
#  - A plugin gets no static library: the program that loads it has them.
set(UPRAISE_GETS_COMPONENTS $<BOOL:$<TARGET_PROPERTY:UPRAISE_NAMES_COMPONENTS>>)
if(UPRAISE_STATIC_MLIR)
  set(is_plugin $<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>)
  set(UPRAISE_GETS_COMPONENTS $<OR:${UPRAISE_GETS_COMPONENTS},$<NOT:${is_plugin}>>)
  set(UPRAISE_LIBRARY_TYPE STATIC)
else()
  set(UPRAISE_LIBRARY_TYPE SHARED)
endif()
if(LLVM_LINK_LLVM_DYLIB OR NOT UPRAISE_STATIC_MLIR)
  set(UPRAISE_LLVM_SUPPORT LLVM)
else()
  set(UPRAISE_LLVM_SUPPORT $<${UPRAISE_GETS_COMPONENTS}:LLVMSupport>)
endif()

# What it takes to compile against LLVM's and MLIR's headers.
add_library(UpraiseLLVM INTERFACE)
set_target_properties(UpraiseLLVM PROPERTIES EXPORT_NAME LLVM)
# The installed package asks the MLIR that it finds.
target_include_directories(UpraiseLLVM SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS};${MLIR_INCLUDE_DIRS}>")
target_compile_features(UpraiseLLVM INTERFACE cxx_std_17)
target_link_libraries(UpraiseLLVM INTERFACE ${UPRAISE_LLVM_SUPPORT})
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(UpraiseLLVM INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()

add_library(UpraiseMLIR INTERFACE)
set_target_properties(UpraiseMLIR PROPERTIES EXPORT_NAME MLIR)
target_link_libraries(UpraiseMLIR INTERFACE $<${UPRAISE_GETS_COMPONENTS}:MLIRIR>)
if(NOT UPRAISE_STATIC_MLIR)
  target_link_libraries(UpraiseMLIR INTERFACE $<$<NOT:${UPRAISE_GETS_COMPONENTS}>:MLIR>)
endif()
target_link_libraries(UpraiseMLIR INTERFACE UpraiseLLVM)

# upraise_link_mlir(TARGET PUBLIC|PRIVATE|INTERFACE MLIRPass...) gives TARGET
# MLIR's headers, and either libMLIR.so or MLIRIR and these components.
function(upraise_link_mlir target scope)
  foreach(component IN LISTS ARGN)
    if(NOT TARGET ${component})
      message(FATAL_ERROR "MLIR ${LLVM_PACKAGE_VERSION} has no library ${component}")
    endif()
    target_link_libraries(${target} ${scope} $<${UPRAISE_GETS_COMPONENTS}:${component}>)
  endforeach()
  target_link_libraries(${target} ${scope} UpraiseMLIR)
endfunction()

# Sets RESULT to whether SOURCE compiles and links with the targets that follow.
# What CMake has found may be the system's, while the compiler has another libc.
function(upraise_can_build result source)
  if(NOT ${result})
    try_compile(${result} SOURCE_FROM_VAR Check.cpp source LINK_LIBRARIES ${ARGN})
  endif()
endfunction()
