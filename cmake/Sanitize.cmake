# The address and undefined-behaviour sanitizers, for the preset `sanitize`.

option(UPRAISE_SANITIZE "Build with sanitizers, and link the fuzzers" OFF)
if(NOT UPRAISE_SANITIZE)
  return()
endif()

# LLVM's libraries have no type information to check objects against.
set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -fsanitize-address-outline-instrumentation)
# As a shared library, it can be preloaded into the stock tools that load our plugins.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
  OUTPUT_VARIABLE UPRAISE_SANITIZER_LIBRARY OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET UPRAISE_SANITIZER_LIBRARY PARENT_PATH directory)
add_link_options(${sanitizers} -shared-libasan LINKER:-rpath,${directory})

function(_upraise_finish_sanitizing)
  # Python and plain C programs load the runtime, so it can only trap.
  foreach(target UpraiseManifest UpraiseRuntime)
    target_compile_options(${target} PRIVATE -fno-sanitize=address -fsanitize-trap=undefined)
  endforeach()
  target_link_options(UpraiseRuntime PRIVATE -fno-sanitize=all)
  # upraise-run gets a copy with all checks.
  file(GLOB runtime ${PROJECT_SOURCE_DIR}/lib/Runtime/*.cpp)
  target_sources(upraise-run PRIVATE ${runtime})
  # The prover shares its precompiled header, and so needs the same flags.
  foreach(target UpraiseRuleCompiler UpraiseProver)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endfunction()
cmake_language(DEFER CALL _upraise_finish_sanitizing)
