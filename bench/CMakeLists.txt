add_executable(upraise-bench-kernel kernel/Matmul.cpp kernel/Peak.cpp)
upraise_use_mlir(upraise-bench-kernel)
target_link_libraries(upraise-bench-kernel PRIVATE UpraiseCompiler UpraiseRuntime)
set_source_files_properties(kernel/Peak.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-march=native;-ffp-contract=fast")

find_package(benchmark)
if(benchmark_FOUND)
  add_executable(upraise-bench-matcher matcher/Cases.cpp matcher/Drr.cpp matcher/Engines.cpp matcher/Main.cpp)
  upraise_use_mlir(upraise-bench-matcher)
  target_include_directories(upraise-bench-matcher PRIVATE
    ${PROJECT_SOURCE_DIR}/lib/Transforms ${PROJECT_SOURCE_DIR}/tablegen)
  target_link_libraries(upraise-bench-matcher PRIVATE UpraiseTransforms benchmark::benchmark)
  # The engines that it loads call back into it.
  set_target_properties(upraise-bench-matcher PROPERTIES ENABLE_EXPORTS ON)
  include(matcher/Flags.cmake)
endif()
