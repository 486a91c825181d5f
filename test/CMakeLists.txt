find_program(UPRAISE_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
find_package(doctest REQUIRED)
if(NOT UPRAISE_PYTHON)
  find_program(UPRAISE_PYTHON python3 REQUIRED)
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py)
add_test(NAME lit COMMAND ${UPRAISE_LIT} -v ${CMAKE_CURRENT_BINARY_DIR})

foreach(check prove measure)
  foreach(file raise/Raise lower/Cpu)
    cmake_path(GET file FILENAME name)
    add_test(NAME ${check}.${name}
      COMMAND upraise-tblgen ${PROJECT_SOURCE_DIR}/patterns/${file}.td --${check})
  endforeach()
endforeach()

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

upraise_add_plugin(forms RULES Transforms/Forms.td)
set_target_properties(forms PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_subdirectory(fuzz/readers)

# The slowest directory runs file by file, so that two cores can share it.
file(GLOB transforms CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} Transforms/test_*.py)
foreach(path ${transforms} Package Compiler Runtime Tools Upstream bench fuzz python tablegen tree)
  add_test(NAME pytest.${path}
    COMMAND ${UPRAISE_PYTHON} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/${path})
  set_tests_properties(pytest.${path} PROPERTIES
    ENVIRONMENT "UPRAISE_BUILD_DIR=${PROJECT_BINARY_DIR};LLVM_TOOLS_DIR=${LLVM_TOOLS_BINARY_DIR}")
endforeach()

# The long ones start first, so that no core waits for one at the end.
set_tests_properties(prove.Raise pytest.python pytest.Package pytest.Compiler pytest.tablegen
  PROPERTIES COST 300)

if(UPRAISE_SANITIZE)
  # These load our libraries into programs that are built without it.
  set_property(TEST pytest.Package APPEND PROPERTY ENVIRONMENT LD_PRELOAD=${UPRAISE_SANITIZER_LIBRARY})
endif()
