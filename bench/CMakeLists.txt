add_executable(upraise-bench-kernel kernel/Matmul.cpp kernel/Peak.cpp)
upraise_use_mlir(upraise-bench-kernel)
target_link_libraries(upraise-bench-kernel PRIVATE UpraiseCompiler UpraiseRuntime)
set_source_files_properties(kernel/Peak.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-march=native;-ffp-contract=fast")
