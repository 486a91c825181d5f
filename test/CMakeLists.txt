include(${PROJECT_SOURCE_DIR}/cmake/TestTools.cmake)

set(UPRAISE_MLIR_VERSION ${LLVM_VERSION_MAJOR} CACHE INTERNAL "For the Python tests")

if(has_lit)
  set(features mlir-${LLVM_VERSION_MAJOR})
  if(UPRAISE_HAS_PROVER)
    list(APPEND features prover)
  endif()
  set(excluded Inputs released)
  if(UPRAISE_LIBRARY_ONLY)
    list(APPEND excluded Compiler Upstream)
  endif()
  configure_file(lit.site.cfg.py.in lit.site.cfg.py)
  set(paths ${CMAKE_CURRENT_BINARY_DIR})
  if(LLVM_VERSION_MAJOR EQUAL 21)
    list(APPEND paths ${CMAKE_CURRENT_BINARY_DIR}/Upstream/TosaNegate.mlir)
  endif()
  add_test(NAME lit COMMAND ${UPRAISE_LIT} -v ${paths})
endif()

set(proved raise/Raise lower/Cpu)
if(NOT UPRAISE_HAS_PROVER)
  set(proved "")
elseif(UPRAISE_LIBRARY_ONLY)
  set(proved raise/Raise)
endif()
foreach(check prove measure)
  foreach(file IN LISTS proved)
    cmake_path(GET file FILENAME name)
    add_test(NAME ${check}.${name}
      COMMAND upraise-tblgen ${PROJECT_SOURCE_DIR}/patterns/${file}.td --${check})
  endforeach()
endforeach()

if(UPRAISE_HAS_DOCTEST)
  # Links nothing of ours, as a user of the headers would.
  add_executable(upraise-match-tests
    Match/CombinatorsTest.cpp
    Match/DagTest.cpp
    Match/ElementViewTest.cpp
    Match/Main.cpp
    Match/PatternsTest.cpp)
  target_link_libraries(upraise-match-tests PRIVATE Upraise::Match doctest::doctest)
  target_precompile_headers(upraise-match-tests REUSE_FROM UpraisePrecompiled)
  set_target_properties(upraise-match-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(upraise-match-tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  upraise_add_rules(upraise-match-tests RULES Match/Circle.td Match/Test.td)
  add_test(NAME doctest.Match COMMAND upraise-match-tests)

  add_executable(upraise-transforms-tests Match/Main.cpp Transforms/DialectsTest.cpp
    Upstream/PatternsTest.cpp)
  target_link_libraries(upraise-transforms-tests PRIVATE Upraise::Transforms UpraiseUpstream doctest::doctest)
  target_precompile_headers(upraise-transforms-tests REUSE_FROM UpraisePrecompiled)
  set_target_properties(upraise-transforms-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME doctest.Transforms COMMAND upraise-transforms-tests)
endif()

if(NOT UPRAISE_LIBRARY_ONLY)
  add_subdirectory(fuzz/readers)
endif()

if(NOT has_pytest)
  return()
endif()

upraise_add_plugin(forms RULES Transforms/Forms.td)
set_target_properties(forms PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The slowest directory runs file by file, so that two cores can share it.
file(GLOB paths CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} Transforms/test_*.py)
list(APPEND paths Package tablegen tree)
if(NOT UPRAISE_LIBRARY_ONLY)
  list(APPEND paths Compiler Runtime Tools Upstream bench fuzz python)
endif()
foreach(path IN LISTS paths)
  add_test(NAME pytest.${path}
    COMMAND ${UPRAISE_PYTHON} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/${path})
  set_tests_properties(pytest.${path} PROPERTIES
    ENVIRONMENT "UPRAISE_BUILD_DIR=${PROJECT_BINARY_DIR};LLVM_TOOLS_DIR=${LLVM_TOOLS_BINARY_DIR}")
endforeach()

# The long ones start first, so that no core waits for one at the end.
get_property(tests DIRECTORY PROPERTY TESTS)
list(FILTER tests INCLUDE REGEX "^(prove.Raise|pytest.(python|Package|Compiler|tablegen))$")
set_tests_properties(${tests} PROPERTIES COST 300)

if(UPRAISE_SANITIZE)
  # These load our libraries into programs that are built without it.
  set_property(TEST pytest.Package APPEND PROPERTY ENVIRONMENT LD_PRELOAD=${UPRAISE_SANITIZER_LIBRARY})
endif()
