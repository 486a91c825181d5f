add_executable(upraise-tblgen upraise-tblgen.cpp)
target_link_libraries(upraise-tblgen PRIVATE UpraiseRuleCompiler)
set(rule_includes ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/patterns ${MLIR_INCLUDE_DIRS})
list(TRANSFORM rule_includes REPLACE ".+" "\"-I\\0\"")
list(JOIN rule_includes "," rule_includes)
target_compile_definitions(upraise-tblgen PRIVATE "UPRAISE_INCLUDE_FLAGS=${rule_includes}")

add_executable(upraise-opt upraise-opt.cpp)
upraise_use_mlir(upraise-opt)
target_link_libraries(upraise-opt PRIVATE UpraiseTransforms)

add_executable(upraise-compile upraise-compile.cpp)
upraise_use_mlir(upraise-compile)
target_link_libraries(upraise-compile PRIVATE UpraiseCompiler)

add_executable(upraise-run upraise-run.cpp Npy.cpp RunFile.cpp)
upraise_use_mlir(upraise-run)
target_link_libraries(upraise-run PRIVATE UpraiseCompiler UpraiseRuntime)
