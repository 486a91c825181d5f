# The bulk of the matcher, which a pass would otherwise compile from the headers.

add_library(UpraiseSsaMatch STATIC Core.cpp)
upraise_publish(UpraiseSsaMatch SsaMatch)
target_include_directories(UpraiseSsaMatch PUBLIC ${UPRAISE_INCLUDE_DIRS})
target_compile_definitions(UpraiseSsaMatch PUBLIC UPRAISE_MATCH_LIBRARY)
upraise_link_mlir(UpraiseSsaMatch PUBLIC MLIRArithDialect MLIRMathDialect MLIRPass MLIRTransformUtils)

add_library(UpraiseMatch STATIC ElementView.cpp Loops.cpp)
upraise_publish(UpraiseMatch Match)
target_link_libraries(UpraiseMatch PUBLIC UpraiseSsaMatch)
upraise_link_mlir(UpraiseMatch PUBLIC MLIRLinalgDialect MLIRVectorDialect)
target_precompile_headers(UpraiseMatch REUSE_FROM UpraisePrecompiled)

# Each plugin then calls its own copy, and calls it directly.
set_target_properties(UpraiseSsaMatch UpraiseMatch PROPERTIES CXX_VISIBILITY_PRESET hidden)
