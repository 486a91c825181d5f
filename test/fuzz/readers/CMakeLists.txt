# A libFuzzer target for each reader of files. They compile in any build, so
# that they keep up with the code, and link in the sanitizer build.

function(upraise_add_fuzzer name)
  set(target upraise-fuzz-${name})
  if(UPRAISE_SANITIZE)
    add_executable(${target} ${ARGN})
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer)
    # libFuzzer would put libstdc++ ahead of the shared sanitizer, which has to come first.
    target_link_options(${target} PRIVATE -fsanitize=fuzzer -static-libsan)
  else()
    add_library(${target} OBJECT ${ARGV1})
  endif()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib)
endfunction()

upraise_add_fuzzer(manifest Manifest.cpp ${PROJECT_SOURCE_DIR}/lib/Runtime/Manifest.cpp)

upraise_add_fuzzer(npy Npy.cpp ${PROJECT_SOURCE_DIR}/lib/Tools/Npy.cpp)
target_link_libraries(upraise-fuzz-npy PRIVATE UpraiseMLIR)

upraise_add_fuzzer(rules Rules.cpp)
target_link_libraries(upraise-fuzz-rules PRIVATE UpraiseRuleCompiler)
target_compile_definitions(upraise-fuzz-rules PRIVATE UPRAISE_FUZZ_RULES="${CMAKE_CURRENT_SOURCE_DIR}/Rules.td")

upraise_add_fuzzer(weights Weights.cpp ${PROJECT_SOURCE_DIR}/lib/Runtime/Checksum.cpp
  ${PROJECT_SOURCE_DIR}/lib/Runtime/WeightsFile.cpp)
