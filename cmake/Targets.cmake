# How the project's own targets are built.

# MLIR's headers take most of a file's compile time, so all targets share one
# precompiled copy.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(UpraisePrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(UpraisePrecompiled PRIVATE UpraiseMLIR)
target_precompile_headers(UpraisePrecompiled PRIVATE ${PROJECT_SOURCE_DIR}/cmake/Precompiled.h)

set(UPRAISE_INCLUDE_DIRS
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)

# Makes TARGET known to users as Upraise::NAME, installed or not.
function(upraise_publish target name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY UPRAISE_PUBLISHED ${target})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE)
    add_executable(Upraise::${name} ALIAS ${target})
  else()
    add_library(Upraise::${name} ALIAS ${target})
  endif()
endfunction()

# upraise_use_mlir(TARGET MLIRPass...) gives TARGET our headers, the precompiled
# header, and MLIR with these components.
function(upraise_use_mlir target)
  target_include_directories(${target} PUBLIC ${UPRAISE_INCLUDE_DIRS})
  target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
  upraise_link_mlir(${target} PUBLIC ${ARGN})
  target_link_libraries(${target} PRIVATE UpraiseMatch)
  target_precompile_headers(${target} REUSE_FROM UpraisePrecompiled)
  # A shared library then gets the very flags of the precompiled header.
  set_target_properties(${target} PROPERTIES DEFINE_SYMBOL "" POSITION_INDEPENDENT_CODE OFF)
  add_dependencies(${target} UpraiseOds)
endfunction()

# What MLIR's registerAllDialects, registerAllExtensions and registerAllPasses call.
set(UPRAISE_ALL_OF_MLIR "")
foreach(kind DIALECT CONVERSION EXTENSION)
  get_property(libraries GLOBAL PROPERTY MLIR_${kind}_LIBS)
  list(APPEND UPRAISE_ALL_OF_MLIR ${libraries})
endforeach()
if(TARGET MLIRRegisterAllDialects)
  list(APPEND UPRAISE_ALL_OF_MLIR MLIRRegisterAllDialects MLIRRegisterAllExtensions MLIRRegisterAllPasses)
endif()

# upraise_ods(INPUT OUTPUT FLAG...) runs mlir-tblgen, and makes UpraiseOds wait for it.
add_custom_target(UpraiseOds)
function(upraise_ods input output)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${output})
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  cmake_path(GET generated PARENT_PATH directory)
  file(MAKE_DIRECTORY ${directory})
  add_custom_command(
    OUTPUT ${generated}
    COMMAND mlir-tblgen ${ARGN} ${includes} -I${PROJECT_SOURCE_DIR}/include
            ${CMAKE_CURRENT_SOURCE_DIR}/${input} --write-if-changed -o ${generated} -d ${generated}.d
    DEPENDS ${input}
    DEPFILE ${generated}.d
    VERBATIM)
  string(MAKE_C_IDENTIFIER ${output} name)
  add_custom_target(UpraiseOds_${name} DEPENDS ${generated})
  add_dependencies(UpraiseOds UpraiseOds_${name})
endfunction()
