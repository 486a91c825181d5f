# Finds the tools that run the tests. The library alone does without those that
# are missing, and leaves out their tests.

function(_upraise_leave_out tests what)
  if(NOT UPRAISE_LIBRARY_ONLY)
    message(FATAL_ERROR "The ${tests} need ${what}. Run ./dev test, or add -DBUILD_TESTING=OFF.")
  endif()
  message(STATUS "Upraise: no ${tests}, for want of ${what}")
endfunction()

find_program(UPRAISE_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR})
find_program(UPRAISE_FILECHECK FileCheck HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/libexec/llvm)
if(UPRAISE_LIT AND UPRAISE_FILECHECK)
  set(has_lit TRUE)
  cmake_path(GET UPRAISE_FILECHECK PARENT_PATH UPRAISE_FILECHECK_DIR)
else()
  _upraise_leave_out("lit tests" "lit and FileCheck")
endif()

find_package(doctest QUIET HINTS ${LLVM_INSTALL_PREFIX})
if(doctest_FOUND)
  upraise_can_build(UPRAISE_HAS_DOCTEST [[
    #define DOCTEST_CONFIG_DISABLE
    #include <doctest/doctest.h>
    #include <filesystem>
    int main() {}
  ]] doctest::doctest)
endif()
if(NOT UPRAISE_HAS_DOCTEST)
  _upraise_leave_out("unit tests" doctest)
endif()

if(UPRAISE_PYTHON)
  # ./dev fills its environment after this runs.
  set(has_pytest TRUE)
else()
  find_program(UPRAISE_PYTHON3 python3)
  set(UPRAISE_PYTHON ${UPRAISE_PYTHON3})
  execute_process(COMMAND ${UPRAISE_PYTHON} -c "import ml_dtypes, numpy, pytest"
    RESULT_VARIABLE failed ERROR_QUIET)
  if(failed EQUAL 0 OR NOT UPRAISE_LIBRARY_ONLY)
    set(has_pytest TRUE)
  else()
    _upraise_leave_out("Python tests" "pytest, NumPy and ml_dtypes")
  endif()
endif()
