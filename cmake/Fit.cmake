# Whether a compiler, and the way in which a program is linked, fit an MLIR. Our
# own build and the installed package both use this. docs/integration.md says why.

# How the compiler that made FILE spells the name of one trait, or nothing.
function(_upraise_read_spelling result file)
  set(pattern "DesiredTypeName = (mlir::OpTrait::ZeroRegions<[^];]*>)[];]")
  file(STRINGS "${file}" found REGEX "${pattern}" LIMIT_COUNT 1)
  set(${result} "" PARENT_SCOPE)
  if(found MATCHES "${pattern}")
    set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
  endif()
endfunction()

function(_upraise_spelling_of_mlir result)
  # The smallest comes first, but it has no plain text if it was built for LTO.
  foreach(target MLIRIR MLIR mlir-opt)
    if(TARGET ${target} AND NOT spelling)
      get_target_property(file ${target} LOCATION)
      _upraise_read_spelling(spelling "${file}")
    endif()
  endforeach()
  set(${result} "${spelling}" PARENT_SCOPE)
endfunction()

function(_upraise_spelling_of_compiler result)
  set(source [[
    #include "mlir/Support/TypeID.h"
    namespace mlir::OpTrait { template <typename> class ZeroRegions {}; }
    mlir::TypeID probe() { return mlir::TypeID::get<mlir::OpTrait::ZeroRegions>(); }
  ]])
  set(archive ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/UpraiseProbe.a)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  try_compile(compiles SOURCE_FROM_VAR Probe.cpp source NO_CACHE
    CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${LLVM_INCLUDE_DIRS};${MLIR_INCLUDE_DIRS}"
    COMPILE_DEFINITIONS -fno-lto -w CXX_STANDARD 17 COPY_FILE ${archive} OUTPUT_VARIABLE log)
  if(NOT compiles)
    message(FATAL_ERROR "${CMAKE_CXX_COMPILER} cannot compile MLIR's headers:\n${log}")
  endif()
  _upraise_read_spelling(spelling ${archive})
  set(${result} "${spelling}" PARENT_SCOPE)
endfunction()

# Sets RESULT to a message if the C++ compiler gives MLIR's traits other ids than
# MLIR's libraries have. It runs no program, so it works for any target machine.
function(_upraise_check_compiler result)
  set(${result} "" PARENT_SCOPE)
  set(pair "${CMAKE_CXX_COMPILER} ${CMAKE_CXX_COMPILER_VERSION} ${MLIR_DIR} ${LLVM_PACKAGE_VERSION}")
  if(pair STREQUAL "${UPRAISE_FITTING_PAIR}")
    return()
  endif()
  set(spelling "")
  _upraise_spelling_of_mlir(theirs)
  _upraise_spelling_of_compiler(ours)
  if(NOT theirs OR NOT ours)
    message(WARNING "Upraise cannot tell whether ${CMAKE_CXX_COMPILER} fits the MLIR in ${MLIR_DIR}. "
      "Make sure that it is the kind of compiler that built that MLIR.")
  elseif(theirs STREQUAL ours)
    set(UPRAISE_FITTING_PAIR "${pair}" CACHE INTERNAL "")
  else()
    set(builder clang)
    if(theirs MATCHES "TypeID::get")
      set(builder g++)
    endif()
    string(CONCAT message
      "The compiler does not fit this MLIR, so rules and passes would silently miss its traits. "
      "Configure a new build directory with the compiler that built MLIR, which looks like ${builder}. "
      "MLIR makes a trait's id from its name, and the two spell that differently:\n"
      "  ${CMAKE_CXX_COMPILER}: ${ours}\n  ${MLIR_DIR}: ${theirs}\n")
    set(${result} "${message}" PARENT_SCOPE)
  endif()
endfunction()

# All that TARGET links, through the project's own libraries.
function(_upraise_libraries_of result target)
  get_property(waiting TARGET ${target} PROPERTY LINK_LIBRARIES)
  set(seen "")
  while(NOT "${waiting}" STREQUAL "")
    list(POP_FRONT waiting library)
    string(REGEX REPLACE "^\\$<(LINK_ONLY|BUILD_INTERFACE):(.*)>$" "\\2" library "${library}")
    if(NOT library IN_LIST seen)
      list(APPEND seen "${library}")
      if(TARGET "${library}" AND NOT library MATCHES "^Upraise::")
        get_property(is_imported TARGET ${library} PROPERTY IMPORTED)
        get_property(more TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
        if(NOT is_imported)
          list(APPEND waiting ${more})
        endif()
      endif()
    endif()
  endwhile()
  set(${result} "${seen}" PARENT_SCOPE)
endfunction()

function(_upraise_check_user target)
  _upraise_libraries_of(libraries ${target})
  if(NOT libraries MATCHES "Upraise::(Match|SsaMatch|Dialect|Transforms|MLIR)")
    return()
  endif()
  get_property(misfit GLOBAL PROPERTY UPRAISE_MISFIT)
  if(misfit)
    message(FATAL_ERROR "'${target}' cannot use Upraise. ${misfit}")
  endif()
  get_property(components GLOBAL PROPERTY MLIR_ALL_LIBS)
  get_property(is_static GLOBAL PROPERTY UPRAISE_IS_STATIC)
  list(REMOVE_ITEM components MLIR MLIRTableGen)
  if("MLIR" IN_LIST libraries)
    if(is_static)
      message(FATAL_ERROR "'${target}' would have two copies of MLIR: it links libMLIR.so, and Upraise "
        "links static libraries. Build Upraise with -DUPRAISE_STATIC_MLIR=OFF.")
    endif()
    return()
  endif()
  foreach(library IN LISTS libraries)
    if(library IN_LIST components)
      if(NOT is_static AND libraries MATCHES "Upraise::(Dialect|Transforms)")
        message(FATAL_ERROR "'${target}' would have two copies of MLIR: it links ${library}, and "
          "${CMAKE_MATCH_0} links libMLIR.so. Link MLIR in place of ${library} and its like, or "
          "build Upraise with -DUPRAISE_LIBRARY_ONLY=ON -DUPRAISE_STATIC_MLIR=ON.")
      endif()
      set_property(TARGET ${target} PROPERTY UPRAISE_NAMES_COMPONENTS TRUE)
      return()
    endif()
  endforeach()
endfunction()

function(_upraise_check_users directory)
  get_property(targets DIRECTORY ${directory} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    get_property(misfit GLOBAL PROPERTY UPRAISE_MISFIT)
    if(type MATCHES "EXECUTABLE|SHARED|MODULE" OR (misfit AND type MATCHES "STATIC|OBJECT"))
      _upraise_check_user(${target})
    endif()
  endforeach()
  get_property(children DIRECTORY ${directory} PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _upraise_check_users(${child})
  endforeach()
endfunction()

# Looks at each target that links Upraise, once the project has defined them all.
function(_upraise_check_users_later misfit is_static)
  get_property(is_planned GLOBAL PROPERTY UPRAISE_IS_STATIC SET)
  set_property(GLOBAL PROPERTY UPRAISE_MISFIT "${misfit}")
  set_property(GLOBAL PROPERTY UPRAISE_IS_STATIC ${is_static})
  if(NOT is_planned)
    cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL _upraise_check_users ${CMAKE_SOURCE_DIR})
  endif()
endfunction()
