file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(UpraiseUpstream STATIC ${sources})
upraise_use_mlir(UpraiseUpstream)
target_include_directories(UpraiseUpstream PUBLIC ${PROJECT_SOURCE_DIR}/lib)
