# Offers Z3 and MPFR as the target UpraiseSolvers, and sets UPRAISE_HAS_PROVER to
# whether they can be used.

add_library(UpraiseSolvers INTERFACE IMPORTED)
set(are_found TRUE)
foreach(library z3 mpfr)
  find_path(UPRAISE_${library}_INCLUDE_DIR ${library}.h HINTS ${LLVM_INSTALL_PREFIX}/include)
  find_library(UPRAISE_${library}_LIBRARY ${library} HINTS ${LLVM_INSTALL_PREFIX}/lib)
  if(UPRAISE_${library}_INCLUDE_DIR AND UPRAISE_${library}_LIBRARY)
    target_include_directories(UpraiseSolvers INTERFACE ${UPRAISE_${library}_INCLUDE_DIR})
    target_link_libraries(UpraiseSolvers INTERFACE ${UPRAISE_${library}_LIBRARY})
  else()
    set(are_found FALSE)
  endif()
endforeach()

if(are_found)
  upraise_can_build(UPRAISE_HAS_PROVER [[
    #include <mpfr.h>
    #include <z3++.h>
    int main() { return z3::context().bool_val(mpfr_get_version()).is_false(); }
  ]] UpraiseSolvers)
else()
  set(UPRAISE_HAS_PROVER FALSE CACHE INTERNAL "")
endif()

if(NOT UPRAISE_HAS_PROVER AND UPRAISE_LIBRARY_ONLY)
  message(STATUS "Upraise: no Z3 and MPFR that suit this compiler, so no --prove and no --measure")
elseif(NOT UPRAISE_HAS_PROVER)
  message(FATAL_ERROR "Upraise needs Z3 and MPFR, with their headers. Install them, or add "
    "-DUPRAISE_LIBRARY_ONLY=ON to build the library without proofs.")
endif()
